//! ROC and precision-recall curves.

use serde::{Deserialize, Serialize};

use crate::ranking::Ranking;
use crate::{Result, Sampling};

/// Sensitivity against specificity, from calling no row positive to calling them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RocCurve {
    /// To be joined by straight lines.
    pub points: Vec<RocPoint>,
}

/// One point of a [`RocCurve`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RocPoint {
    /// The lowest score called positive; `None` where no row is.
    pub threshold: Option<f64>,
    /// The share of events called positive.
    pub sensitivity: f64,
    /// The share of non-events called negative.
    pub specificity: f64,
}

/// Precision against recall, from the highest threshold to the lowest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrecisionRecallCurve {
    /// Each precision holds from the previous point's recall (or 0) up to its own.
    pub points: Vec<PrecisionRecallPoint>,
}

/// One point of a [`PrecisionRecallCurve`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrecisionRecallPoint {
    /// The lowest score called positive.
    pub threshold: f64,
    /// The share of positive calls that are events.
    pub precision: f64,
    /// The share of events called positive.
    pub recall: f64,
}

/// The ROC curve, with a point for each distinct score.
///
/// Has the points of `pROC::coords(roc, "all")`, whose thresholds are the midpoints between ours.
pub fn roc_curve(outcome: &[bool], scores: &[f64]) -> Result<RocCurve> {
    let ranking = Ranking::of_both_classes(outcome, scores)?;
    let mut points = vec![RocPoint { threshold: None, sensitivity: 0.0, specificity: 1.0 }];
    points.extend(ranking.tally().thresholds().map(|(score, table)| RocPoint {
        threshold: Some(score),
        sensitivity: table.sensitivity().share(),
        specificity: table.specificity().share(),
    }));
    Ok(RocCurve { points })
}

/// The precision-recall curve, with a point for each distinct score.
///
/// Equals scikit-learn's `precision_recall_curve` and R's `yardstick::pr_curve`, less the point
/// that they add at recall 0, where precision is undefined.
pub fn precision_recall_curve(outcome: &[bool], scores: &[f64]) -> Result<PrecisionRecallCurve> {
    let ranking = Ranking::of_both_classes(outcome, scores)?;
    let points = ranking.tally().thresholds().map(|(threshold, table)| PrecisionRecallPoint {
        threshold,
        precision: table.ppv().share(),
        recall: table.sensitivity().share(),
    });
    Ok(PrecisionRecallCurve { points: points.collect() })
}

impl RocCurve {
    /// Keeps both ends and at most `most` points in all, evenly spaced along the curve.
    pub fn thin(self, most: usize) -> Self {
        Self { points: thin(self.points, most, |point| (point.sensitivity, point.specificity)) }
    }
}

impl PrecisionRecallCurve {
    /// The curve of rows with this `outcome`, as it would be in their population.
    pub fn in_population(mut self, sampling: Sampling, outcome: &[bool]) -> Result<Self> {
        let to_population = sampling.to_population(outcome)?;
        self.points.iter_mut().for_each(|point| point.precision = to_population(point.precision));
        Ok(self)
    }

    /// Keeps both ends and at most `most` points in all, evenly spaced along the curve.
    pub fn thin(self, most: usize) -> Self {
        Self { points: thin(self.points, most, |point| (point.precision, point.recall)) }
    }
}

fn thin<P: Copy>(points: Vec<P>, most: usize, place: impl Fn(&P) -> (f64, f64)) -> Vec<P> {
    let gaps = most.max(2) - 1;
    if points.len() <= gaps + 1 {
        return points;
    }
    let mut travelled = vec![0.0];
    for (index, pair) in points.windows(2).enumerate() {
        let (from, to) = (place(&pair[0]), place(&pair[1]));
        travelled.push(travelled[index] + (to.0 - from.0).abs() + (to.1 - from.1).abs());
    }
    let last = points.len() - 1;
    let reach = |mark| travelled[last] * (mark as f64 / gaps as f64);
    let first_past = |mark| travelled.partition_point(|&distance| distance < reach(mark));
    let mut kept: Vec<usize> = (0..gaps).map(first_past).chain([last]).collect();
    kept.dedup();
    kept.into_iter().map(|index| points[index]).collect()
}
