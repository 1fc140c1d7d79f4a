//! How well risks match the share of rows that have the event.

mod grouped;
mod line;
mod overall;
mod population;
mod recalibrate;
mod smooth;

use serde::{Deserialize, Serialize};

pub(crate) use cp_core::internal::{clip, finite_logit as log_odds};
pub use grouped::{Bins, CalibrationGroup, GroupedCalibration, grouped_calibration};
pub use line::{CalibrationLine, calibration_intercept, calibration_line};
pub use overall::{brier, log_loss, observed_expected, spiegelhalter};
pub(crate) use overall::{clipped_log_loss, scaled_brier, squared_error, surprise};
pub use recalibrate::{Recalibrated, Recalibration};
pub use smooth::{CalibrationPoint, SmoothCalibration, design_effect, smooth_calibration};

/// A test that the risks are right.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationTest {
    /// A chi-square if there is a `df`, and otherwise a z.
    pub statistic: f64,
    /// The degrees of freedom.
    pub df: Option<usize>,
    /// The p-value.
    pub p_value: f64,
}

/// How many risks are clipped before a logarithm is taken. Report it when it is not zero.
///
/// Risks of 0 and 1 have no log-odds, so the calibration intercept and slope, recalibration and
/// [`Metric::LogLoss`](crate::Metric::LogLoss) keep every risk at least 2.2e-16 (machine epsilon,
/// as in scikit-learn) from both. A certain prediction then counts for nothing if it is right and
/// heavily against the model if it is wrong. `rms::val.prob` drops such rows instead.
pub fn clipped_risks(risks: &[f64]) -> usize {
    risks.iter().filter(|&&risk| clip(risk) != risk).count()
}
