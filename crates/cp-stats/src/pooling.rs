//! Random-effects pooling of one estimate from each of several centres.

use serde::{Deserialize, Serialize};

use crate::describe::sum_of_squares;
use crate::distribution::t_95;
use crate::error::{check_length, check_rows, check_values};
use crate::root::bisect;
use crate::{Estimate, Method, Result, Test};

/// How to estimate the variance τ² between centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pooling {
    /// Restricted maximum likelihood.
    #[default]
    Reml,
    /// DerSimonian and Laird's method of moments.
    DerSimonianLaird,
}

/// The result of [`Pooling::pool`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    /// The average over centres, with its Hartung-Knapp interval.
    pub average: Estimate,
    /// The same with the interval in which a new centre's true value should lie:
    /// `± t(k - 1) √(τ² + se²)` for `k` centres.
    pub prediction: Estimate,
    /// The standard deviation of the centres' true values.
    pub tau: f64,
    /// The share, from 0 to 1, of a typical estimate's variance that lies between centres.
    pub i_squared: f64,
    /// Cochran's test that all centres have one true value.
    pub heterogeneity: Test,
}

impl Pooling {
    /// Averages two or more estimates with weights `1 / (se² + τ²)`. Pool on a scale where they
    /// are about normal, such as the logit of an AUC, and [`map`](Estimate::map) the result back.
    ///
    /// The Hartung-Knapp factor is never taken below 1, so centres that agree by chance cannot
    /// shrink the interval to nothing. R's `metafor::rma(yi, sei = se, method, test = "adhoc")`.
    pub fn pool(self, estimates: &[f64], standard_errors: &[f64]) -> Result<Pooled> {
        check_length("standard errors", estimates.len(), standard_errors.len())?;
        check_rows("pooling", 2, estimates.len())?;
        check_values("the estimate", estimates, f64::is_finite, "finite")?;
        let usable = |se: f64| (1e-50..1e50).contains(&se);
        check_values("the standard error", standard_errors, usable, "positive and finite")?;

        let df = (estimates.len() - 1) as f64;
        let at = |tau2: f64| Weighted::new(estimates, standard_errors, tau2);
        let fixed = at(0.0);
        let tau2 = match self {
            Pooling::DerSimonianLaird => ((fixed.q - df) / fixed.trace).max(0.0),
            Pooling::Reml => {
                // The likelihood can have several peaks, so every doubling of τ² is searched.
                let largest = standard_errors.iter().fold(0.0, |most, se| f64::max(most, se * se));
                let top = 4.0 * (sum_of_squares(estimates) + largest);
                let brackets = (0..60).map(|i| top * 0.5f64.powi(i));
                let peaks = brackets
                    .filter(|&high| at(high / 2.0).score > 0.0 && at(high).score <= 0.0)
                    .map(|high| bisect(high / 2.0, high, |tau2| -at(tau2).score));
                let likelier =
                    |best, tau2| if at(tau2).deviance < at(best).deviance { tau2 } else { best };
                peaks.fold(0.0, likelier)
            }
        };
        let random = at(tau2);
        let variance = (random.q / df).max(1.0) / random.total;
        Ok(Pooled {
            average: Estimate::around(random.mean, t_95(df) * variance.sqrt()),
            prediction: Estimate::around(random.mean, t_95(df) * (tau2 + variance).sqrt()),
            tau: tau2.sqrt(),
            i_squared: tau2 / (tau2 + df / fixed.trace),
            heterogeneity: Test::chi_square(Method::CochranQ, fixed.q, estimates.len() - 1),
        })
    }
}

/// Sums under the weights of one τ².
struct Weighted {
    total: f64,
    mean: f64,
    /// The weighted sum of squares about the mean.
    q: f64,
    /// `Σw - Σw² / Σw`.
    trace: f64,
    /// Minus twice the restricted log-likelihood.
    deviance: f64,
    /// How fast the deviance falls with τ².
    score: f64,
}

impl Weighted {
    fn new(estimates: &[f64], standard_errors: &[f64], tau2: f64) -> Weighted {
        let sum = |of: &dyn Fn(f64, f64) -> f64| -> f64 {
            let studies = estimates.iter().zip(standard_errors);
            studies.map(|(&y, se)| of(1.0 / (se * se + tau2), y)).sum()
        };
        let total = sum(&|w, _| w);
        let mean = sum(&|w, y| w * y) / total;
        let q = sum(&|w, y| w * (y - mean).powi(2));
        let trace = total - sum(&|w, _| w * w) / total;
        let deviance = q + total.ln() - sum(&|w, _| w.ln());
        Weighted {
            total,
            mean,
            q,
            trace,
            deviance,
            score: sum(&|w, y| (w * (y - mean)).powi(2)) - trace,
        }
    }
}
