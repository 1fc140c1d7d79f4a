//! Helpers that clinpred's own crates share. They may change in any release.

mod counts;
mod cpu;
mod indices;
pub mod kernels;
mod risks;
mod text;

pub use crate::vectorised;
pub use counts::{platt_smoothing, vote};
pub use cpu::{dispatch, in_parallel};
pub use indices::{ascending, descending, from_sort_key, pick, sort_key, spread};
pub use risks::{clip, finite_logit};
pub use text::{EXACT_DIGITS, counted, did_you_mean, excerpt, plain_number};
