//! The open traits of steps and samplers, and the simplest steps.

mod drop;
mod traits;
mod unseen;

pub use drop::{DropColumns, Dropped};
pub use traits::{FittedStep, Role, Sampler, Selected, Step, UnseenRule};
pub use unseen::{KnownLevels, UnseenLevels};
