//! Finding one model's settings.

use cp_core::internal::in_parallel;
use cp_data::{Output, Path, PathPoint, Range, Seed, Settings};
use cp_metrics::{Metric, Recalibrated, calibration_intercept};
use cp_tune::{Search, Tuner};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Method;
use super::inner::{Inner, InnerFold, loss};
use crate::error::Within;
use crate::fitted::{Member, Stepped, recalibrate};
use crate::{Error, Result};

/// A path is left once this many points in a row are worse than its best.
const PATIENCE: usize = 3;

/// Settings that were tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The tuned fields, at the best point of the path.
    pub settings: Settings,
    /// The tuning metric there, as the mean over the inner folds.
    pub score: Option<f64>,
    /// The metric along the path, as far as it was followed.
    pub path: Vec<PathScore>,
}

/// The tuning metric at one point of a learner's path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathScore {
    /// The value of the field that the path walks.
    pub at: f64,
    /// The tuning metric.
    pub score: f64,
}

/// The best settings found, and how they did.
#[derive(Default)]
pub(super) struct Tuned {
    pub settings: Settings,
    pub correction: Option<Recalibrated>,
    pub out_of_fold: Vec<f64>,
    pub trials: Vec<Trial>,
    loss: f64,
}

impl Method {
    /// Searches on these folds or, given the settings `found` by an earlier search, scores those.
    pub(super) fn tune(
        &self,
        inner: &Inner,
        folds: &[InnerFold],
        found: Option<Settings>,
        seed: Seed,
    ) -> Result<Tuned> {
        let folds = in_parallel(folds.len(), |index| -> Result<_> {
            let prepared = self.prepare(&folds[index].analysis, seed.child("fold", index));
            let (preparation, samples) =
                prepared.within(format_args!("inner fold {}", index + 1))?;
            Ok((samples, preparation.apply(&folds[index].assessment)?))
        })?;
        let walks = self.path_field().is_some();
        let ready = in_parallel(folds.len(), |index| {
            let (samples, x) = &folds[index];
            self.learner.prepare(samples, x.view(), walks)
        })?;

        let (mut space, mut search) = (self.space(folds[0].0.size()), self.search);
        if let Some(found) = found {
            for (field, range) in &mut space {
                *range = Range::choice(found.get(field).cloned());
            }
            search = Search::Random { trials: 1 };
        }
        let mut tuner = Tuner::new(&search, &space, seed.child("search", 0))?;
        let (mut best, mut trials) = (None::<Tuned>, Vec::new());
        while let batch = tuner.ask()
            && !batch.is_empty()
        {
            let results = in_parallel(batch.len(), |trial| {
                // Trials share each fold's seed, so that they differ in their settings alone.
                let path = |fold: usize| ready[fold].path(&batch[trial], seed.child("fit", fold));
                self.walk(&batch[trial], in_parallel(ready.len(), path)?, inner)
            })?;
            for (settings, mut result) in batch.into_iter().zip(results) {
                tuner.tell(settings, result.loss);
                trials.append(&mut result.trials);
                if best.as_ref().is_none_or(|best| result.loss < best.loss) {
                    best = Some(result);
                }
            }
        }
        let best = best.ok_or_else(|| Error::Protocol("the search has no trials".into()))?;
        Ok(Tuned { trials, ..best })
    }

    pub(super) fn fit(&self, shared: &Stepped, tuned: &Tuned, seed: Seed) -> Result<Member> {
        let (preparation, samples) = self.prepare(shared, seed)?;
        let model = self.learner.fit(&tuned.settings, &samples, seed);
        // A sampler's rows are no longer those of the file.
        let rows = shared.training.predictors();
        let model =
            model.map_err(|e| if self.sampler.is_none() { rows.renumbered(e) } else { e })?;
        Ok(Member { preparation, model, correction: tuned.correction.clone() })
    }

    /// Follows one trial's paths through all folds in step, and keeps the best point.
    fn walk(&self, trial: &Settings, mut paths: Vec<Path>, inner: &Inner) -> Result<Tuned> {
        // Only a proper score falls and then rises along a path; others are followed to its end.
        let is_proper = matches!(self.metric, Metric::LogLoss | Metric::Brier);
        let patience = if is_proper { PATIENCE } else { usize::MAX };
        let (mut best, mut scores, mut worse) = (None::<(Tuned, f64)>, Vec::new(), 0);
        while worse < patience
            && let Some(points) =
                paths.par_iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>()
        {
            self.monitor.step()?;
            let points = points.into_iter().collect::<cp_data::Result<Vec<PathPoint>>>()?;
            let mut settings = trial.clone();
            settings.extend(points[0].settings.clone());
            let at = points[0].settings.values().find_map(serde_json::Value::as_f64);
            let predictions: Vec<f64> =
                points.into_iter().flat_map(|point| point.predictions).collect();

            let correction = self.correction(inner, &predictions);
            let out_of_fold = recalibrate(correction.as_ref(), predictions)?;
            let score = inner.mean(self.metric, self.learner.output(), &out_of_fold);
            scores.extend(at.filter(|_| score.is_finite()).map(|at| PathScore { at, score }));
            let loss = loss(self.metric, score);
            match &best {
                Some((best, _)) if loss >= best.loss => {
                    worse += usize::from(loss > best.loss + 1e-12)
                }
                _ => {
                    let trials = Vec::new();
                    best = Some((Tuned { settings, correction, out_of_fold, trials, loss }, score));
                    worse = 0;
                }
            }
        }
        let (best, score) =
            best.ok_or_else(|| Error::Protocol("the learner's path has no point".into()))?;
        let (settings, score) = (best.settings.clone(), score.is_finite().then_some(score));
        let trial = Trial { settings, score, path: scores };
        Ok(Tuned { trials: vec![trial], ..best })
    }

    /// The shift in log-odds that gives sampled fits the real prevalence on out-of-fold rows.
    /// The textbook shift, from the two prevalences, overshoots for trees, which learn copies by
    /// heart.
    fn correction(&self, inner: &Inner, risks: &[f64]) -> Option<Recalibrated> {
        let wanted =
            self.correct_risks && self.sampler.is_some() && self.learner.output() == Output::Risk;
        let intercept =
            wanted.then(|| calibration_intercept(&inner.outcome, risks).ok())??.estimate?;
        Some(Recalibrated::Line { intercept, slope: 1.0 })
    }
}
