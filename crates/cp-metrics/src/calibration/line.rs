//! Logistic regressions of the outcome on the log-odds of the risks.

use cp_stats::{Estimate, Logistic, LogisticFit};
use ndarray::{Array2, Axis, aview1};
use serde::{Deserialize, Serialize};

use super::{clip, log_odds};
use crate::{Error, Result, Sampling, check_risks, count_classes};

/// The fit `logit P(event) = joint_intercept + slope x logit(risk)`, with Wald intervals.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationLine {
    /// `Intercept` in `rms::val.prob`. It is not the [`calibration_intercept`], which fixes the
    /// slope at 1.
    pub joint_intercept: Estimate,
    /// The calibration slope; below 1, the risks are too extreme.
    pub slope: Estimate,
}

/// Calibration in the large, with its Wald interval: the shift in log-odds that makes the mean
/// risk right. Below 0, the risks are too high.
///
/// R's `glm(y ~ offset(qlogis(p)), binomial)` on [clipped risks](crate::clipped_risks). No shift
/// moves a risk of 0 or 1, so it is an error if there are as many 1s as events, or as many 0s as
/// non-events.
pub fn calibration_intercept(outcome: &[bool], risks: &[f64]) -> Result<Estimate> {
    Sampling::Cohort.calibration_intercept(outcome, risks)
}

/// The calibration slope and the intercept fitted with it.
///
/// R's `glm(y ~ qlogis(p), binomial)` on [clipped risks](crate::clipped_risks), except that
/// constant risks and separation are errors.
pub fn calibration_line(outcome: &[bool], risks: &[f64]) -> Result<CalibrationLine> {
    Sampling::Cohort.calibration_line(outcome, risks)
}

impl Sampling {
    /// The [`calibration_intercept`] in the population: R's `glm` with weights.
    pub fn calibration_intercept(self, outcome: &[bool], risks: &[f64]) -> Result<Estimate> {
        let offset = checked_log_odds(outcome, risks)?;
        let (weight, weights) = (self.weight(outcome)?, self.weights(outcome)?);
        let certain = |bound| -> f64 {
            let rows = outcome.iter().zip(risks).filter(|(_, risk)| clip(**risk) == clip(bound));
            rows.map(|(&event, _)| if event { 1.0 } else { weight }).sum()
        };
        let (events, others) = count_classes(outcome)?;
        if certain(1.0) >= events as f64 || certain(0.0) >= weight * others as f64 {
            return Err(Error::Saturated);
        }
        let settings = Logistic {
            offset: Some(&offset),
            weights: weights.as_deref(),
            // Nearly certain predictions make the likelihood flat, though its peak is finite.
            allow_separation: true,
            ..Default::default()
        };
        let fit = settings.fit(Array2::zeros((outcome.len(), 0)).view(), outcome)?;
        Ok(self.wald(fit.intercept, fit.standard_errors()[0]))
    }

    /// The [`calibration_line`] in the population: R's `glm` with weights.
    pub fn calibration_line(self, outcome: &[bool], risks: &[f64]) -> Result<CalibrationLine> {
        let log_odds = checked_log_odds(outcome, risks)?;
        let fit = fit_line(outcome, &log_odds, self.weights(outcome)?.as_deref())?;
        let errors = fit.standard_errors();
        Ok(CalibrationLine {
            joint_intercept: self.wald(fit.intercept, errors[0]),
            slope: self.wald(fit.coefficients[0], errors[1]),
        })
    }

    /// A weighted fit takes its weights for patients, so its standard errors are too small, and
    /// only the bootstrap gives it limits.
    fn wald(self, estimate: f64, standard_error: f64) -> Estimate {
        match self {
            Sampling::Cohort => Estimate::wald(estimate, standard_error),
            _ => Estimate::point(estimate),
        }
    }
}

pub(super) fn checked_log_odds(outcome: &[bool], risks: &[f64]) -> Result<Vec<f64>> {
    check_risks(outcome, risks)?;
    count_classes(outcome)?;
    Ok(risks.iter().map(|&risk| log_odds(risk)).collect())
}

pub(super) fn fit_line(
    outcome: &[bool],
    log_odds: &[f64],
    weights: Option<&[f64]>,
) -> Result<LogisticFit> {
    let column = aview1(log_odds).insert_axis(Axis(1));
    match (Logistic { weights, ..Default::default() }).fit(column, outcome) {
        Ok(fit) if !fit.aliased.is_empty() => Err(Error::ConstantScore),
        Err(cp_stats::Error::Separation { .. }) => Err(Error::Separation),
        fit => Ok(fit?),
    }
}
