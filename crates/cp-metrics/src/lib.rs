#![doc = include_str!("../README.md")]

mod bootstrap;
mod calibration;
mod discrimination;
mod error;
mod input;
mod metric;
mod ranking;
mod sampling;
mod threshold;

pub use bootstrap::{Bootstrap, Predictions, Replicates, Resamples};
pub use calibration::{
    Bins, CalibrationGroup, CalibrationLine, CalibrationPoint, CalibrationTest, GroupedCalibration,
    Recalibrated, Recalibration, SmoothCalibration, brier, calibration_intercept, calibration_line,
    clipped_risks, design_effect, grouped_calibration, log_loss, observed_expected,
    smooth_calibration, spiegelhalter,
};
pub use cp_core::Seed;
pub use cp_stats::{Estimate, Smoother};
pub use discrimination::{
    AucDifference, DeLong, PrecisionRecallCurve, PrecisionRecallPoint, RocCurve, RocPoint, auc,
    average_precision, delong, delong_paired, precision_recall_curve, roc_curve,
};
pub use error::{Error, Result};
pub use input::{check_risks, count_classes};
pub use metric::Metric;
pub use sampling::Sampling;
pub use threshold::{Confusion, Cutoff, Proportion, Threshold, wilson};
