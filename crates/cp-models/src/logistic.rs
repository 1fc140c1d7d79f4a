//! Logistic regression by maximum likelihood.

use cp_core::{Capabilities, Learner, Output, Result, Samples, Seed, Size};
use cp_stats::Error::{NotConverged, Separation};
use ndarray::{Array2, aview1};
use serde::{Deserialize, Serialize};

use crate::input::{shares, weights};
use crate::{AdditiveModel, ElasticNet, Term};

/// Logistic regression without a penalty: R's `glm(y ~ x, binomial)`. It has nothing to tune.
///
/// A column that earlier ones determine gets the coefficient 0. Where the columns separate the
/// outcomes, or are at least as many as the rows, there is no finite estimate. The model is then
/// ridge regression with a standard normal prior on each standardised coefficient, and its
/// [`caveat`](AdditiveModel::caveat) says so. For odds ratios and their intervals, see
/// [`cp_stats::Logistic`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Logistic {}

impl Learner for Logistic {
    const NAME: &'static str = "logistic";
    type Model = AdditiveModel;

    fn fit(&self, samples: &Samples, seed: Seed) -> Result<AdditiveModel> {
        samples.check(self.capabilities())?;
        let Size { rows, features, .. } = samples.size();
        if features >= rows {
            return penalised(samples, seed, "There are no more rows than columns");
        }
        let regression = cp_stats::Logistic { weights: samples.weights(), ..Default::default() };
        let (intercept, slopes) = match regression.coefficients(samples.x(), samples.y()) {
            Err(Separation { .. } | NotConverged(_)) => {
                return penalised(samples, seed, "The predictors separate some outcomes perfectly");
            }
            other => other?,
        };
        let means = aview1(&shares(samples)).dot(&samples.x());
        let terms = slopes.iter().zip(means).map(|(&b, mean)| Term::line(b, mean));
        AdditiveModel::new(intercept, terms.collect(), Output::Risk)
    }

    fn covariance(&self, samples: &Samples) -> Result<Option<Array2<f64>>> {
        samples.check(self.capabilities())?;
        let Size { rows, features, .. } = samples.size();
        let regression = cp_stats::Logistic { weights: samples.weights(), ..Default::default() };
        let fit = (features < rows).then(|| regression.fit(samples.x(), samples.y()).ok());
        // An aliased column's coefficient is held at 0.
        Ok(fit.flatten().map(|fit| fit.covariance().mapv(|x| if x.is_nan() { 0.0 } else { x })))
    }

    fn describe(&self) -> String {
        "logistic regression".into()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { weights: true, ..Capabilities::default() }
    }
}

fn penalised(samples: &Samples, seed: Seed, reason: &str) -> Result<AdditiveModel> {
    let lambda = 1.0 / weights(samples).iter().sum::<f64>();
    let model = ElasticNet { alpha: 0.0, lambda, ..ElasticNet::default() }.fit(samples, seed)?;
    let caveat = format!("{reason}, so a weak ridge penalty keeps the coefficients finite.");
    Ok(AdditiveModel { caveat: Some(caveat), ..model })
}
