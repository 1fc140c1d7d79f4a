//! How many patients it takes to develop a model.

use cp_core::{Error, logit, sigmoid};
use serde::{Deserialize, Serialize};

use super::distribution::LogOdds;
use super::{Z, check_between};
use crate::Result;

/// The minimum sample size for developing a model with a yes/no outcome, by Riley and colleagues
/// (Statistics in Medicine, 2019). R's `pmsampsize::pmsampsize(type = "b")`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SampleSize {
    /// Candidate coefficients, counting each level and spline term. It has no usable default.
    pub parameters: usize,
    /// The share of patients with the event. It has no usable default.
    pub prevalence: f64,
    /// How good the model is expected to be; by default a Nagelkerke R² of 0.15, the usual
    /// cautious guess.
    pub anticipated: Anticipated,
    /// The least acceptable shrinkage factor; 0.9 by default.
    pub shrinkage: f64,
}

/// The expected performance of a model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anticipated {
    /// The Cox-Snell R².
    CoxSnell(f64),
    /// Nagelkerke's R². As in `pmsampsize`, the Cox-Snell R² that it implies is rounded to three
    /// decimals, though here not below 0.01.
    Nagelkerke(f64),
    /// The AUC, for log-odds that are normal with one variance in both classes. The R² that it
    /// implies is integrated, where `pmsampsize` simulates it.
    Auc(f64),
}

/// The result of a [`SampleSize`] calculation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MinimumSampleSize {
    /// The patients needed: the largest of the three criteria.
    pub rows: usize,
    /// The events expected among them.
    pub events: f64,
    /// For the shrinkage `S`: `parameters / ((S - 1) ln(1 - R² / S))`.
    pub for_shrinkage: usize,
    /// For an optimism of at most 0.05 in Nagelkerke's R².
    pub for_optimism: usize,
    /// To estimate the prevalence within 0.05.
    pub for_prevalence: usize,
    /// The Cox-Snell R² used.
    pub cox_snell: f64,
    /// The highest possible at this prevalence.
    pub max_cox_snell: f64,
}

impl Default for SampleSize {
    fn default() -> Self {
        let anticipated = Anticipated::Nagelkerke(0.15);
        SampleSize { parameters: 0, prevalence: 0.0, anticipated, shrinkage: 0.9 }
    }
}

impl SampleSize {
    /// The sample size that meets all three criteria.
    pub fn minimum(&self) -> Result<MinimumSampleSize> {
        let SampleSize { parameters, prevalence, anticipated, shrinkage } = *self;
        Error::check_at_least("parameters", parameters, 1)?;
        check_between("prevalence", prevalence, 0.0, 1.0)?;
        let max_cox_snell = 1.0 - (-2.0 * entropy(logit(prevalence))).exp();
        let cox_snell = match anticipated {
            Anticipated::CoxSnell(r2) => r2,
            Anticipated::Nagelkerke(r2) => match r2 * max_cox_snell {
                small @ ..0.01 => small,
                r2 => (r2 * 1000.0).round() / 1000.0,
            },
            Anticipated::Auc(auc) => {
                let loss = LogOdds::from_auc(auc, prevalence)?.mean(entropy);
                1.0 - (2.0 * (loss - entropy(logit(prevalence)))).exp()
            }
        };
        check_between("cox_snell", cox_snell, 0.0, max_cox_snell)?;
        check_between("shrinkage", shrinkage, cox_snell, 1.0)?;

        let needed = |shrinkage: f64| {
            (parameters as f64 / ((shrinkage - 1.0) * (-cox_snell / shrinkage).ln_1p())).ceil()
                as usize
        };
        let for_shrinkage = needed(shrinkage);
        let for_optimism = needed(cox_snell / (cox_snell + 0.05 * max_cox_snell));
        let for_prevalence = ((Z / 0.05).powi(2) * prevalence * (1.0 - prevalence)).ceil() as usize;
        let rows = for_shrinkage.max(for_optimism).max(for_prevalence);
        let events = rows as f64 * prevalence;
        Ok(MinimumSampleSize {
            rows,
            events,
            for_shrinkage,
            for_optimism,
            for_prevalence,
            cox_snell,
            max_cox_snell,
        })
    }

    /// The further criterion of Riley and colleagues (BMJ, 2020), which `pmsampsize` and
    /// [`minimum`](SampleSize::minimum) leave out: the patients needed for the risks to be off by
    /// no more than `error` on average. They suggest 0.05 at most.
    ///
    /// It is van Smeden's fit to simulations, with `φ` the share of the rarer outcome:
    /// `ln error = -0.508 - 0.544 ln n + 0.259 ln φ + 0.504 ln parameters`. There is none beyond the
    /// 30 parameters that were simulated.
    pub fn for_mean_error(&self, error: f64) -> Result<Option<usize>> {
        let SampleSize { parameters, prevalence, .. } = *self;
        Error::check_at_least("parameters", parameters, 1)?;
        check_between("prevalence", prevalence, 0.0, 1.0)?;
        check_between("the mean error", error, 0.0, 1.0)?;
        let rarer = prevalence.min(1.0 - prevalence);
        let at_one_row = -0.508 + 0.259 * rarer.ln() + 0.504 * (parameters as f64).ln();
        Ok((parameters <= 30).then(|| ((at_one_row - error.ln()) / 0.544).exp().ceil() as usize))
    }
}

/// The expected log loss of a correct prediction with these log-odds.
fn entropy(log_odds: f64) -> f64 {
    let size = log_odds.abs();
    (-size).exp().ln_1p() + size * sigmoid(-size)
}
