//! A fit's regressions, as a paper prints them.

use cp_data::{Encoder, Seed, Training};
use cp_regression::{Effects, PrintedModel};

use super::inner::loss;
use super::{Fit, Procedure};
use crate::Result;
use crate::fitted::coarsened;

impl Procedure {
    /// The rows that the model at this position is given when the procedure is fitted with this seed.
    pub fn rows_of(&self, position: usize, training: &Training, seed: Seed) -> Result<Training> {
        let method = &self.methods[position];
        let shared = self.prepare(training.clone(), seed)?;
        Ok(shared.then(&method.steps, seed.child(&method.name, 1))?.training)
    }

    /// A candidate that was fitted on these rows, if it is one regression.
    pub fn printed(
        &self,
        fit: &Fit,
        position: usize,
        training: &Training,
        settings: &Effects,
    ) -> Result<Option<PrintedModel>> {
        let Some((method, tuned)) = self.methods.get(position).zip(fit.tuned.get(position)) else {
            return Ok(None);
        };
        let covariance = |rows: &Training, encoder: &Encoder| {
            // Copies and blends of patients would pass for more information.
            if method.sampler.is_some() {
                return Ok(None);
            }
            let rows = if method.learner.keeps_values() { &coarsened(rows)? } else { rows };
            // A model whose information is singular is still printed, without intervals.
            Ok(method.learner.covariance(&tuned.settings, &encoder.samples(rows)?).ok().flatten())
        };
        fit.candidate(position)?.0.printed(training, settings, covariance)
    }
}

impl Fit {
    /// The position of the regression with the best tuning metric on the inner folds.
    pub fn best_printable(&self) -> Option<usize> {
        let is_printable = |&position: &usize| {
            self.predictors[position].as_ref().is_some_and(|p| p.is_printable())
        };
        let badness = |&position: &usize| {
            let (candidate, metric) = (&self.candidates[position], self.inner.metric);
            loss(metric, self.inner.mean(metric, candidate.output, &candidate.out_of_fold))
        };
        (0..self.tuned.len()).filter(is_printable).min_by(|a, b| badness(a).total_cmp(&badness(b)))
    }
}
