//! The cross-validation inside one training set.

use std::ops::Range;

use cp_core::internal::in_parallel;
use cp_data::{Output, Seed, Table, Training};
use cp_metrics::{Metric, Sampling, Threshold};
use cp_resample::Strata;

use super::{Procedure, applies};
use crate::error::Within;
use crate::fitted::Stepped;
use crate::{Pipeline, Result};

/// One inner fold, with the shared steps fitted once for all models and trials.
pub(super) struct InnerFold {
    pub analysis: Stepped,
    pub assessment: Table,
}

/// Judges out-of-fold predictions, which come fold after fold in one list.
pub(super) struct Inner {
    pub outcome: Vec<bool>,
    /// The study's tuning metric.
    pub metric: Metric,
    spans: Vec<Range<usize>>,
    rule: Threshold,
    sampling: Sampling,
}

impl Inner {
    /// The study's folds, or `count` of them.
    pub fn new(
        procedure: &Procedure,
        training: &Training,
        count: Option<usize>,
        seed: Seed,
    ) -> Result<(Inner, Vec<InnerFold>)> {
        let tuning = &procedure.pipeline.tuning;
        let (known, strata) = (training.response().known()?, Strata::of(training));
        let count = strata.feasible_folds(count.or(tuning.folds).unwrap_or(5));
        let folds = strata.repeated_folds(count, tuning.repeats.unwrap_or(1), seed)?;

        let (mut outcome, mut spans) = (Vec::new(), Vec::new());
        for fold in &folds {
            spans.push(outcome.len()..outcome.len() + fold.assessment.len());
            outcome.extend(fold.assessment.iter().map(|&row| known[row]));
        }
        let prepare = |index: usize| -> Result<_> {
            let fold = &folds[index];
            let (analysis, assessment) = training.fold(&fold.analysis, &fold.assessment)?;
            let analysis = procedure.prepare(analysis, seed.child("fold", index));
            let analysis = analysis.within(format_args!("inner fold {}", index + 1))?;
            Ok(InnerFold { analysis, assessment: assessment.predictors().clone() })
        };
        let folds = in_parallel(folds.len(), prepare)?;
        Ok((
            Inner { outcome, spans, ..Inner::without_folds(&procedure.pipeline, training)? },
            folds,
        ))
    }

    pub fn without_folds(pipeline: &Pipeline, training: &Training) -> Result<Inner> {
        let (metric, sampling) = (pipeline.tuning.metric, pipeline.sampling);
        // The inner predictions are not yet shifted to the population, whose risk a fixed threshold is.
        let rule = match pipeline.threshold {
            Threshold::Fixed(risk) => {
                Threshold::Fixed(sampling.to_sample(training.outcome())?(risk))
            }
            rule => rule,
        };
        Ok(Inner { outcome: Vec::new(), metric, spans: Vec::new(), rule, sampling })
    }

    /// The threshold that the study's rule gives. A fixed one is a risk, so a score keeps its own
    /// boundary of 0; and where the rule finds none, every row is called positive.
    pub fn threshold(&self, output: Output, predictions: &[f64]) -> f64 {
        match (output, self.rule) {
            (Output::Class, _) => 0.5,
            (Output::Score, Threshold::Fixed(_)) => 0.0,
            (_, Threshold::Fixed(threshold)) => threshold,
            (_, rule) => match rule.choose_for(self.sampling, &self.outcome, predictions) {
                Ok(cutoff) => cutoff.threshold,
                Err(_) => predictions.iter().copied().fold(f64::MAX, f64::min),
            },
        }
    }

    /// The metric in each fold; NaN where it is undefined.
    pub fn values(&self, metric: Metric, output: Output, predictions: &[f64]) -> Vec<f64> {
        let threshold = metric.needs_threshold().then(|| self.threshold(output, predictions));
        let value = |span: &Range<usize>| {
            let (outcome, predictions) = (&self.outcome[span.clone()], &predictions[span.clone()]);
            applies(metric, output)
                .then(|| metric.evaluate(outcome, predictions, threshold).ok())?
        };
        self.spans.iter().map(|span| value(span).unwrap_or(f64::NAN)).collect()
    }

    /// The metric's mean over the folds in which it is defined.
    pub fn mean(&self, metric: Metric, output: Output, predictions: &[f64]) -> f64 {
        cp_stats::mean(&self.values(metric, output, predictions))
    }
}

/// A metric's value turned so that lower is better and undefined is worst.
pub(super) fn loss(metric: Metric, value: f64) -> f64 {
    if value.is_nan() { f64::INFINITY } else { metric.loss(value) }
}
