//! Scoring many resamples of one set of predictions.

use std::cell::LazyCell;

use super::Predictions;
use super::refit::Refit;
use crate::Metric::{self, *};
use crate::calibration::{clip, scaled_brier, squared_error, surprise};
use crate::ranking::{Ranking, dot};
use crate::threshold::check_threshold;
use crate::{Error, Result, Sampling, check_risks};

/// All that can be worked out before the resamples are drawn: the order and the logarithms.
pub(super) struct Scorer<'a> {
    /// Each metric on the rows as they are.
    pub estimates: Vec<Option<f64>>,
    set: Predictions<'a>,
    sampling: Sampling,
    ranking: Ranking,
    /// Each level's log loss for an event, and for a non-event.
    surprises: [Vec<f64>; 2],
    refit: Option<Refit>,
}

impl<'a> Scorer<'a> {
    pub fn new(outcome: &[bool], set: &Predictions<'a>, sampling: Sampling) -> Result<Self> {
        sampling.check()?;
        let ranking = Ranking::new(outcome, set.scores)?;
        if let Some(metric) = set.metrics.iter().find(|metric| metric.needs_threshold()) {
            check_threshold(set.threshold.ok_or(Error::NoThreshold(metric.label()))?)?;
        }
        if set.metrics.iter().any(|metric| metric.needs_risks()) {
            check_risks(outcome, set.scores)?;
        }
        let wants = |metric| set.metrics.contains(&metric);
        let risks = if wants(LogLoss) { ranking.scores.as_slice() } else { &[] };
        let surprises = [true, false]
            .map(|event| risks.iter().map(|&risk| surprise(event, clip(risk))).collect());
        let refit = (wants(CalibrationIntercept) || wants(CalibrationSlope))
            .then(|| Refit::new(ranking.tally().weighted(sampling)));
        let scorer =
            Scorer { estimates: Vec::new(), set: *set, sampling, ranking, surprises, refit };
        Ok(Scorer { estimates: scorer.estimate(outcome), ..scorer })
    }

    /// The calibration line is fitted to every row here, where a resample's is approximated.
    fn estimate(&self, outcome: &[bool]) -> Vec<Option<f64>> {
        let (Predictions { scores, threshold, metrics }, sampling) = (self.set, self.sampling);
        let weighted = LazyCell::new(|| self.score(&vec![1; outcome.len()], &mut Vec::new()));
        let estimate = |(position, metric): (usize, &Metric)| match metric {
            _ if sampling == Sampling::Cohort => metric.evaluate(outcome, scores, threshold).ok(),
            CalibrationIntercept => sampling.calibration_intercept(outcome, scores).ok()?.estimate,
            CalibrationSlope => sampling.calibration_line(outcome, scores).ok()?.slope.estimate,
            _ => weighted[position],
        };
        metrics.iter().enumerate().map(estimate).collect()
    }

    /// Each metric when every row occurs `copies[row]` times.
    pub fn score(&self, copies: &[u32], buffer: &mut Vec<u32>) -> Vec<Option<f64>> {
        let tally = self.ranking.resample(copies, buffer).weighted(self.sampling);
        let (events, others) = tally.classes();
        if matches!(self.sampling, Sampling::CaseControl { .. }) && events.min(others) == 0 {
            return vec![None; self.set.metrics.len()];
        }
        let rows = events as f64 + tally.weight * others as f64;
        let brier = LazyCell::new(|| tally.sum(squared_error) / rows);
        let table = LazyCell::new(|| self.set.threshold.map(|at| tally.confusion(at)));
        let summary = LazyCell::new(|| self.refit.as_ref().map(|refit| refit.summarise(tally)));
        let value = |metric: &Metric| match metric {
            Auc => Some(tally.auc()),
            AveragePrecision => (others > 0).then(|| tally.average_precision()),
            Brier => Some(*brier),
            ScaledBrier => Some(scaled_brier(*brier, events as f64 / rows)),
            LogLoss => {
                let [of_event, of_other] = &self.surprises;
                let sum = dot(tally.events, of_event, |x| x)
                    + tally.weight * dot(tally.others, of_other, |x| x);
                Some(sum / rows)
            }
            CalibrationIntercept => summary.as_ref()?.intercept(),
            CalibrationSlope => summary.as_ref()?.slope(),
            ObservedExpected => Some(events as f64 / tally.expected()),
            Ece => Some(tally.ece()),
            ConfidenceEce => Some(tally.confidence_ece()),
            Accuracy | Sensitivity | Specificity | Ppv | Npv | F1 | MacroPrecision
            | MacroRecall | MacroF1 | Mcc | Kappa => {
                metric.of_weighted((*table)?.weighted(tally.weight))
            }
        };
        self.set.metrics.iter().map(|metric| value(metric).filter(|x| x.is_finite())).collect()
    }
}

impl Sampling {
    /// A [metric's value](Metric::evaluate) in the population behind the rows.
    pub fn evaluate(
        self,
        metric: Metric,
        outcome: &[bool],
        scores: &[f64],
        threshold: Option<f64>,
    ) -> Result<f64> {
        // What the rows do not define, weights do not either, and this says why.
        let unweighted = metric.evaluate(outcome, scores, threshold)?;
        if self.weight(outcome)? == 1.0 {
            return Ok(unweighted);
        }
        let set = Predictions { scores, threshold, metrics: &[metric] };
        Scorer::new(outcome, &set, self)?.estimates[0].ok_or(Error::UndefinedRatio(metric.label()))
    }
}
