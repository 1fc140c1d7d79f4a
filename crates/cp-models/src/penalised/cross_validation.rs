//! Choosing the elastic net's penalty by cross-validation.

use cp_core::internal::in_parallel;
use cp_core::internal::kernels::dot;
use cp_core::{Error, Result, Samples, Seed, sigmoid};
use cp_resample::{Fold, Strata};
use serde::{Deserialize, Serialize};

use super::column::{Column, combine};
use super::{ElasticNet, PenaltyPath};
use crate::input::{shares, weights};

/// How cross-validation scores a penalty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Twice the mean log loss, with risks kept 1e-5 from 0 and 1. Lower is better.
    #[default]
    Deviance,
    /// The area under the ROC curve, in which rows count equally. Higher is better.
    Auc,
}

/// A path with each penalty's cross-validated score: R's `cv.glmnet`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    /// The path on all rows.
    pub path: PenaltyPath,
    /// What was measured.
    pub measure: Measure,
    /// Each penalty's mean score over the folds, which count by their size.
    pub mean: Vec<f64>,
    /// The standard error of each mean.
    pub standard_error: Vec<f64>,
    /// The index of the best penalty, the strongest of any that tie: `lambda.min`.
    pub best: usize,
    /// The index of the strongest penalty within a standard error of the best: `lambda.1se`.
    pub one_se: usize,
}

impl ElasticNet {
    /// Scores the whole [path](ElasticNet::path) on stratified folds that keep each patient's rows
    /// together. There are fewer than `folds` if too few patients have the rarer outcome.
    pub fn cross_validate(
        &self,
        samples: &Samples,
        folds: usize,
        measure: Measure,
        seed: Seed,
    ) -> Result<CrossValidation> {
        let strata = Strata::new(samples.y(), samples.patients())?;
        let folds = strata.folds(strata.feasible_folds(folds), seed)?;
        self.cross_validate_on(samples, &folds, None, measure)
    }

    /// Scores a path on the given folds. Each is fitted at the given `lambdas`; without them, as
    /// in glmnet, each has its own sequence and is interpolated to that of all rows.
    pub fn cross_validate_on(
        &self,
        samples: &Samples,
        folds: &[Fold],
        lambdas: Option<&[f64]>,
        measure: Measure,
    ) -> Result<CrossValidation> {
        Error::check_setting("folds", folds.len(), folds.len() >= 2, "at least 2")?;
        let path = self.path(samples, lambdas)?;
        let score = |fold: &Fold| -> Result<(f64, Vec<f64>)> {
            let own = self.trace(&samples.take(&fold.analysis)?, lambdas)?;
            let held = samples.take(&fold.assessment)?;
            let size: f64 = weights(&held).iter().sum();
            Error::check_setting("a fold's weight", size, size > 0.0, "above 0")?;
            Ok((size, measure.along(&own, &path.lambdas, &held)?))
        };
        let scored = in_parallel(folds.len(), |fold| score(&folds[fold]))?;

        let total: f64 = scored.iter().map(|(size, _)| size).sum();
        let summarise = |point: usize| {
            let average = |of: &dyn Fn(f64) -> f64| {
                scored.iter().map(|(size, scores)| size * of(scores[point])).sum::<f64>() / total
            };
            let mean = average(&|score| score);
            (mean, (average(&|score| (score - mean).powi(2)) / (folds.len() - 1) as f64).sqrt())
        };
        let (mean, standard_error): (Vec<_>, Vec<_>) =
            (0..path.lambdas.len()).map(summarise).unzip();
        let loss = |point: usize| if measure == Measure::Auc { -mean[point] } else { mean[point] };
        let best = (0..mean.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(0);
        let one_se =
            (0..best).find(|&k| loss(k) <= loss(best) + standard_error[best]).unwrap_or(best);
        Ok(CrossValidation { path, measure, mean, standard_error, best, one_se })
    }
}

impl Measure {
    /// The score of `path` on the `held` rows at each of the `lambdas`.
    fn along(self, path: &PenaltyPath, lambdas: &[f64], held: &Samples) -> Result<Vec<f64>> {
        let (x, shares) = (held.x(), shares(held));
        let columns: Vec<_> = x.columns().into_iter().map(Column::new).collect();
        let mut sums = vec![0.0; shares.len()];
        let score = |&lambda: &f64| {
            let (intercept, coefficients) = path.interpolate(lambda);
            combine(&columns, &coefficients, &mut sums);
            let deviance = |(sum, &event): (&f64, &bool)| {
                let towards_truth = if event { intercept + sum } else { -intercept - sum };
                -2.0 * sigmoid(towards_truth).clamp(1e-5, 1.0 - 1e-5).ln()
            };
            Ok(match self {
                Measure::Deviance => {
                    dot(&sums.iter().zip(held.y()).map(deviance).collect::<Vec<_>>(), &shares)
                }
                Measure::Auc => cp_metrics::auc(held.y(), &sums)?,
            })
        };
        lambdas.iter().map(score).collect()
    }
}
