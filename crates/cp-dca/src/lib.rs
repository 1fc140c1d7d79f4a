#![doc = include_str!("../README.md")]

mod analysis;
mod curve;
mod error;

pub use analysis::Dca;
pub use cp_metrics::{Bootstrap, Estimate, Replicates, Resamples};
pub use curve::{DecisionCurve, DecisionPoint};
pub use error::{Error, Result};
