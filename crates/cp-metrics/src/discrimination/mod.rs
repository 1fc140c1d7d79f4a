//! How well scores rank the rows with the event above the others.

mod curves;
mod delong;

pub use curves::{
    PrecisionRecallCurve, PrecisionRecallPoint, RocCurve, RocPoint, precision_recall_curve,
    roc_curve,
};
pub use delong::{AucDifference, DeLong, delong, delong_paired};

use crate::Result;
use crate::ranking::{Ranking, Tally};

/// The area under the ROC curve: the share of pairs of an event and a non-event in which the
/// event scores higher, with ties counting half.
///
/// Equals `pROC::auc(direction = "<")` and scikit-learn's `roc_auc_score`. Unlike pROC's defaults,
/// it never flips a score that points the wrong way and never drops a row.
pub fn auc(outcome: &[bool], scores: &[f64]) -> Result<f64> {
    Ok(Ranking::of_both_classes(outcome, scores)?.tally().auc())
}

/// The area under the precision-recall curve as a step sum, `Σ (Rₖ - Rₖ₋₁) Pₖ` over thresholds.
///
/// Equals scikit-learn's `average_precision_score` and R's `yardstick::average_precision`.
pub fn average_precision(outcome: &[bool], scores: &[f64]) -> Result<f64> {
    Ok(Ranking::of_both_classes(outcome, scores)?.tally().average_precision())
}

impl Tally<'_> {
    pub fn auc(self) -> f64 {
        let (mut half_wins, mut all_events, mut below) = (0u64, 0u64, 0u64);
        for (&events, &others) in self.events.iter().zip(self.others) {
            half_wins += u64::from(events) * (2 * below + u64::from(others));
            all_events += u64::from(events);
            below += u64::from(others);
        }
        half_wins as f64 / (2 * all_events * below) as f64
    }

    pub fn average_precision(self) -> f64 {
        let (mut sum, mut found, mut mistaken) = (0.0, 0i64, 0i64);
        for (&events, &others) in self.events.iter().zip(self.others).rev() {
            found += i64::from(events);
            mistaken += i64::from(others);
            let called = found as f64 + self.weight * mistaken as f64;
            sum += (i64::from(events) * found) as f64 / called.max(1.0);
        }
        sum / found as f64
    }
}
