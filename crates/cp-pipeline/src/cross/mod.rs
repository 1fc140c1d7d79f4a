//! Cross-validation of a whole pipeline.

mod folds;
mod scored;

use cp_core::internal::pick;
use cp_data::{Cohort, Seed};
use cp_metrics::Metric;
use cp_resample::Strata;
pub use folds::{PROBE_ROWS, cross_validate};
pub use scored::{Round, Scored, Scores};

use crate::procedure::Procedure;
use crate::progress::Stage;
use crate::{Pipeline, Result};

/// Each row's prediction by a fit that saw neither it nor its patient.
pub struct CrossValidation(Scored);

impl Pipeline {
    /// Fits the whole pipeline, tuning included, on all but each of so many `folds` in turn. They are
    /// stratified by outcome, and keep each patient's rows together.
    pub fn cross_validate(
        &self,
        cohort: &Cohort,
        folds: usize,
        seed: Seed,
    ) -> Result<CrossValidation> {
        let procedure = Procedure::new(self.clone())?;
        let splits = Strata::of(cohort).folds(folds, seed.child("outer", 0))?;
        let silent = Stage { name: "", listener: &|_| {}, cancelled: None };
        let seed = seed.child("outer", 1);
        let (scored, _) =
            cross_validate(&procedure, cohort, (&splits, folds), seed, silent, |_| Ok(()))?;
        Ok(CrossValidation(scored))
    }
}

impl CrossValidation {
    /// The predictions, in the order of the rows.
    pub fn predictions(&self) -> &[f64] {
        &self.0.rounds[0].models[self.0.headline].values
    }

    /// The fold in which each row was predicted, from 0.
    pub fn folds(&self) -> &[usize] {
        &self.0.rounds[0].folds
    }

    /// A metric in each fold, at the threshold that was chosen without that fold.
    pub fn values(&self, metric: Metric) -> Result<Vec<f64>> {
        let (round, outcome) = (&self.0.rounds[0], self.0.rows.response().known()?);
        let Scores { values, thresholds, .. } = &round.models[self.0.headline];
        let in_fold = |rows: Vec<usize>| {
            let threshold = Some(thresholds[rows[0]]);
            Ok(metric.evaluate(&pick(outcome, &rows), &pick(values, &rows), threshold)?)
        };
        round.rows_by_fold().map(in_fold).collect()
    }

    /// The mean of those [`values`](CrossValidation::values).
    pub fn mean(&self, metric: Metric) -> Result<f64> {
        Ok(cp_stats::mean(&self.values(metric)?))
    }
}
