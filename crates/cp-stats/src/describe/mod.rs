//! Summaries of one or two variables. NaN is a missing value and is skipped.

mod correlation;
mod smd;
mod summary;

pub use correlation::{Correlation, pearson, spearman};
pub(crate) use correlation::{complete_pairs, correlate};
pub use smd::Smd;
pub use summary::{mean, midranks, quantiles, sd, sorted};
pub(crate) use summary::{present, quantile_of_sorted, sum_of_squares};
