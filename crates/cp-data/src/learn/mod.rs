//! The open traits that learners, steps and samplers implement, and what they are given.

mod learner;
mod samples;
mod space;
mod step;

pub use learner::{Capabilities, Learner, Model, Output, Path, PathPoint, Prepared, Refit};
pub use samples::{Feature, Samples};
pub use space::{Range, Settings, Size, Space, with_settings};
pub use step::{FittedStep, Sampler, Step};
