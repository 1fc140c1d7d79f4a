//! Turning scores into calls, and judging the calls.

mod confusion;
mod proportion;
mod rule;
mod weighted;

pub use confusion::Confusion;
pub use proportion::Proportion;
pub use proportion::wilson;
pub use rule::{Cutoff, Threshold};
pub(crate) use weighted::WeightedConfusion;

pub(crate) fn check_threshold(threshold: f64) -> cp_core::Result<()> {
    cp_core::Error::check_setting("threshold", threshold, threshold.is_finite(), "a finite number")
}
