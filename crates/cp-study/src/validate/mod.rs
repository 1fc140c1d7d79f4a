//! Judging a procedure or a model on rows that it has not seen.

mod centres;
mod comparison;
mod curves;
mod evaluation;
mod evaluator;
mod existing;
mod intervals;
mod markers;
mod recalibration;
mod refits;
mod scoring;
mod stability;
mod updating;

pub(crate) use centres::by_centre;
pub use centres::{Centres, PooledMetric};
pub use comparison::{ComparedModel, Comparison, NetBenefitDifference};
use cp_pipeline::internal::{Scored, Scores};
pub use curves::{Calibration, Curves, RiskBin};
pub use evaluation::{Difference, Evaluation, Performance, Subset};
pub(crate) use evaluator::{Evaluator, levels};
pub(crate) use existing::Existing;
pub(crate) use markers::check_marker;
pub use markers::{AddedValue, Extension, MarkerTerm};
pub use recalibration::Recalibration;
pub(crate) use refits::refit;
pub use refits::{Instability, Optimism, PatientRange, Refits};
pub(crate) use scoring::Scoring;
pub use stability::Stability;
pub(crate) use stability::{Decision, selection_stability};
