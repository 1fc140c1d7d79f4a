//! How a model's risks are expected to be spread among patients.

use cp_core::internal::finite_logit;
use cp_core::{Error, logit, sigmoid};

use super::check_between;
use crate::{Result, normal_density, normal_quantile};

/// How a model's risks are spread among the patients. The wider they are, the fewer patients it
/// takes to estimate the calibration slope.
///
/// Distributions are integrated, where `pmvalsampsize` simulates them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum RiskDistribution {
    /// As the AUC and the prevalence imply, if the log-odds are normal with one variance in both
    /// classes. This is the last resort, for when nothing else is known of the model.
    #[default]
    FromAuc,
    /// The log-odds are normal.
    Normal {
        /// Their mean.
        mean: f64,
        /// Their standard deviation.
        sd: f64,
    },
    /// The risks have the beta distribution with these two shapes.
    Beta(f64, f64),
    /// The risks of some patients who are like those to come.
    Risks(Vec<f64>),
}

/// Values of the log-odds, each with its share of the patients.
pub(super) struct LogOdds(Vec<(f64, f64)>);

impl RiskDistribution {
    pub(super) fn log_odds(&self, auc: f64, prevalence: f64) -> Result<LogOdds> {
        Ok(match *self {
            RiskDistribution::FromAuc => LogOdds::from_auc(auc, prevalence)?,
            RiskDistribution::Normal { mean, sd } => {
                Error::check_range("the mean of the log-odds", mean, -20.0..=20.0)?;
                check_between("the standard deviation of the log-odds", sd, 0.0, 20.0)?;
                LogOdds::new(normal(mean, sd, 1.0))
            }
            RiskDistribution::Beta(a, b) => {
                Error::check_range("the first shape", a, 0.05..=1000.0)?;
                Error::check_range("the second shape", b, 0.05..=1000.0)?;
                // The density of the log-odds is riskᵃ (1 - risk)ᵇ; dividing by its peak keeps it in
                // range. Its tails fall as exp(-shape |log-odds|).
                let log_density = |x: f64| a * sigmoid(x).ln() + b * sigmoid(-x).ln();
                let (peak, spread) = ((a / b).ln(), (1.0 / a + 1.0 / b).sqrt());
                let reach = (12.0 * spread).max(25.0 / a.min(b));
                let values = steps(peak, reach);
                LogOdds::new(values.map(|x| (x, (log_density(x) - log_density(peak)).exp())))
            }
            RiskDistribution::Risks(ref risks) => {
                Error::check_at_least("the number of risks", risks.len(), 2)?;
                risks.iter().try_for_each(|&risk| Error::check_range("a risk", risk, 0.0..=1.0))?;
                LogOdds::new(risks.iter().map(|&risk| (finite_logit(risk), 1.0)))
            }
        })
    }
}

impl LogOdds {
    fn new(weighted: impl Iterator<Item = (f64, f64)>) -> LogOdds {
        let mut values: Vec<(f64, f64)> = weighted.collect();
        let total: f64 = values.iter().map(|(_, weight)| weight).sum();
        values.iter_mut().for_each(|(_, weight)| *weight /= total);
        LogOdds(values)
    }

    /// Calibrated log-odds that are normal in each class, with one standard deviation `s`, have
    /// means `s²` apart, and an AUC of `Φ(s / √2)`.
    pub fn from_auc(auc: f64, prevalence: f64) -> Result<LogOdds> {
        check_between("auc", auc, 0.5, 1.0)?;
        let (prior, sd) = (logit(prevalence), 2f64.sqrt() * normal_quantile(auc));
        let events = normal(prior + sd * sd / 2.0, sd, prevalence);
        Ok(LogOdds::new(events.chain(normal(prior - sd * sd / 2.0, sd, 1.0 - prevalence))))
    }

    /// The mean over patients of a function of their log-odds.
    pub fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().map(|&(log_odds, share)| share * of(log_odds)).sum()
    }
}

/// Evenly spaced values around a centre. They integrate a smooth function almost exactly, and are
/// close enough together to integrate a step to four digits.
fn steps(centre: f64, reach: f64) -> impl Iterator<Item = f64> {
    const EACH_SIDE: i32 = 50_000;
    (-EACH_SIDE..=EACH_SIDE)
        .map(move |step| centre + reach * f64::from(step) / f64::from(EACH_SIDE))
}

fn normal(mean: f64, sd: f64, weight: f64) -> impl Iterator<Item = (f64, f64)> {
    steps(0.0, 9.0).map(move |z| (mean + sd * z, weight * normal_density(z)))
}
