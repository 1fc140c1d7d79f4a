//! Selection by the LASSO.

use cp_data::{Error, Result, Seed};
use cp_models::{CrossValidation, ElasticNet, Measure};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Details, Method};
use crate::candidates::Candidates;

/// Keeps the variables that have a coefficient in a cross-validated logistic LASSO (Tibshirani
/// 1996): R's `cv.glmnet(family = "binomial")`.
///
/// A category of three or more levels has a column for every level, so that no reference level has
/// to be chosen, and is kept if any has a coefficient.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lasso {
    /// Which penalty to take. Default: `"1se"`.
    #[default(Lambda::OneSe)]
    pub lambda: Lambda,
    /// How the folds score a penalty. Default: by deviance.
    #[default(Measure::Deviance)]
    pub measure: Measure,
    /// The number of folds, or fewer if an outcome is too rare. Default 10.
    #[default(10)]
    pub folds: usize,
}

/// A rule for choosing the penalty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lambda {
    /// The one with the best score: `lambda.min`.
    #[serde(rename = "min")]
    Min,
    /// The strongest within a standard error of the best: `lambda.1se`.
    #[serde(rename = "1se")]
    OneSe,
}

/// What the [`Lasso`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LassoEvidence {
    /// The name of each coefficient.
    pub columns: Vec<String>,
    /// Each column's population standard deviation. Multiplying by it puts the coefficients on one
    /// scale.
    pub standard_deviations: Vec<f64>,
    /// The coefficients and the score at each penalty.
    pub cross_validation: CrossValidation,
    /// The index of the penalty taken.
    pub chosen: usize,
}

impl Method for Lasso {
    fn label(&self) -> &'static str {
        "LASSO"
    }

    fn phrase(&self) -> String {
        let lambda = if self.lambda == Lambda::Min { "lambda.min" } else { "lambda.1se" };
        let measure = if self.measure == Measure::Auc { "AUC" } else { "deviance" };
        format!("the LASSO ({lambda} by {}-fold cross-validated {measure})", self.folds)
    }

    fn check(&self) -> Result<()> {
        Error::check_at_least("folds", self.folds, 2)
    }

    fn choose(&self, candidates: &Candidates, seed: Seed) -> Result<(Vec<usize>, Details)> {
        let design = candidates.for_regression()?;
        let samples = &design.samples;
        let cv = ElasticNet::lasso().cross_validate(samples, self.folds, self.measure, seed)?;
        let chosen = if self.lambda == Lambda::Min { cv.best } else { cv.one_se };
        let coefficients = &cv.path.coefficients[chosen];
        let enters = |&v: &usize| design.groups[v].clone().any(|j| coefficients[j] != 0.0);
        let kept = (0..design.groups.len()).filter(enters).collect();
        let evidence = LassoEvidence {
            columns: samples.features().iter().map(|feature| feature.name.clone()).collect(),
            standard_deviations: samples.x().columns().into_iter().map(|x| x.std(0.0)).collect(),
            cross_validation: cv,
            chosen,
        };
        Ok((kept, Details::Lasso(evidence)))
    }
}
