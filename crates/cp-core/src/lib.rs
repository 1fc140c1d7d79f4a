#![doc = include_str!("../README.md")]

#[doc(hidden)]
pub mod internal;

mod check;
mod error;
mod learn;
mod neighbours;
mod odds;
mod seed;
mod structure;

pub use check::{check_rows, check_width};
pub use error::{Error, Result};
pub use learn::{
    Capabilities, Cause, Direction, Feature, FollowUp, Learner, Model, Monitor, Outcome, Output,
    Path, PathPoint, Prepared, Range, Refit, Samples, Settings, Size, Space, with_settings,
};
pub use neighbours::{Neighbour, Neighbours, Query};
pub use odds::{logit, sigmoid};
pub use seed::Seed;
pub use structure::{
    Contribution, Item, Layer, Node, Points, Scale, Split, SplitRule, Structure, Tree, equation,
};
