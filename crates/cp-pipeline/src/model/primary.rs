//! How well a model did, as its card says.

use cp_stats::Estimate;
use serde::{Deserialize, Serialize};

/// The headline estimate, with 95% intervals: of the whole procedure under nested
/// cross-validation, and otherwise of the final model on the first set that it has not seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Primary {
    /// The area under the ROC curve; under cross-validation, the mean over folds.
    pub auc: Estimate,
    /// The Brier score.
    pub brier: Estimate,
    /// The log loss.
    pub log_loss: Estimate,
    /// Calibration in the large, with the slope fixed at 1.
    pub calibration_intercept: Estimate,
    /// The calibration slope.
    pub calibration_slope: Estimate,
    /// The name of the set.
    pub set: String,
    /// Its kind.
    pub kind: SetKind,
    /// Its rows.
    pub rows: usize,
    /// Those with the event.
    pub events: usize,
}

/// Where an evaluation's rows come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SetKind {
    /// The development rows, each predicted by a run of the whole procedure that did not see it.
    CrossValidation,
    /// The development rows, with the optimism that bootstrap refits show taken off.
    Bootstrap,
    /// Patients set aside at random.
    Holdout,
    /// A later period.
    Temporal,
    /// Another cohort.
    External,
    /// The very rows that the models were fitted on.
    Apparent,
}
