//! Measures that are sums over the rows.

use cp_stats::{Estimate, normal_two_sided};

use super::{CalibrationTest, clip};
use crate::{Error, Result, check_risks};

/// The Brier score, the mean of `(outcome - risk)²`: `Brier` in `rms::val.prob`.
pub fn brier(outcome: &[bool], risks: &[f64]) -> Result<f64> {
    mean_over_rows(outcome, risks, squared_error)
}

/// The mean of `-ln(risk)` over events and `-ln(1 - risk)` over the rest: R's binomial deviance
/// divided by twice the rows.
///
/// It is infinite if a risk of 0 or 1 is wrong. [`Metric::LogLoss`](crate::Metric::LogLoss) clips.
pub fn log_loss(outcome: &[bool], risks: &[f64]) -> Result<f64> {
    mean_over_rows(outcome, risks, surprise)
}

/// Events over the sum of the risks; above 1, the risks are too low.
///
/// The interval is normal on the log scale with variance `(1 - prevalence) / events` (Debray and
/// others, 2017), as in `metamisc::oecalc`. Without events there are no limits.
pub fn observed_expected(outcome: &[bool], risks: &[f64]) -> Result<Estimate> {
    let expected = mean_over_rows(outcome, risks, |_, risk| risk)?;
    let observed = mean_over_rows(outcome, risks, |event, _| f64::from(event))?;
    let ratio = observed / expected;
    if !ratio.is_finite() {
        return Err(Error::UndefinedRatio("observed/expected"));
    }
    if observed == 0.0 || observed == 1.0 {
        return Ok(Estimate::point(ratio));
    }
    let variance = (1.0 - observed) / (observed * outcome.len() as f64);
    Ok(Estimate::wald(0.0, variance.sqrt()).map(|log| ratio * log.exp()))
}

/// Spiegelhalter's (1986) test that the Brier score is what right risks would give:
/// `z = Σ (y - p)(1 - 2p) / √Σ (1 - 2p)² p (1 - p)`. `S:z` and `S:p` in `rms::val.prob`.
pub fn spiegelhalter(outcome: &[bool], risks: &[f64]) -> Result<CalibrationTest> {
    let excess = mean_over_rows(outcome, risks, |y, p| (f64::from(y) - p) * (1.0 - 2.0 * p))?;
    let variance = mean_over_rows(outcome, risks, |_, p| (1.0 - 2.0 * p).powi(2) * p * (1.0 - p))?;
    let statistic = excess / (variance / outcome.len() as f64).sqrt();
    if !statistic.is_finite() {
        return Err(Error::ZeroVariance("Spiegelhalter's statistic"));
    }
    Ok(CalibrationTest { statistic, df: None, p_value: normal_two_sided(statistic) })
}

pub(crate) fn clipped_log_loss(outcome: &[bool], risks: &[f64]) -> Result<f64> {
    mean_over_rows(outcome, risks, |event, risk| surprise(event, clip(risk)))
}

pub(crate) fn scaled_brier(brier: f64, prevalence: f64) -> f64 {
    1.0 - brier / (prevalence * (1.0 - prevalence))
}

pub(crate) fn squared_error(event: bool, risk: f64) -> f64 {
    (f64::from(event) - risk).powi(2)
}

/// Minus the log of the chance given to what happened.
pub(crate) fn surprise(event: bool, risk: f64) -> f64 {
    -(f64::from(!event) - risk).abs().ln()
}

fn mean_over_rows(outcome: &[bool], risks: &[f64], term: impl Fn(bool, f64) -> f64) -> Result<f64> {
    check_risks(outcome, risks)?;
    let sum = outcome.iter().zip(risks).fold(0.0, |sum, (&event, &risk)| sum + term(event, risk));
    Ok(sum / outcome.len() as f64)
}
