//! The open traits that learners and models implement, and what they are given.

mod direction;
mod learner;
mod monitor;
mod outcome;
mod samples;
mod space;

pub use direction::Direction;
pub use learner::{Learner, Model, Output, Path, PathPoint, Prepared, Refit};
pub use monitor::Monitor;
pub use outcome::{Cause, FollowUp, Outcome};
pub use samples::{Capabilities, Feature, Samples};
pub use space::{Range, Settings, Size, Space, with_settings};
