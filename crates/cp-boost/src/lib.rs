#![doc = include_str!("../README.md")]

mod binning;
mod boosting;
mod cpu;
mod forest;
mod grower;
mod histogram;
mod import;
mod partition;
mod split;
mod tree;

pub use boosting::{Boost, BoostModel, EarlyStopping, Gbm, OrderedBoost};
pub use cp_core::{Direction, Learner, Model, Monitor, Samples, Seed, Structure};
pub use forest::{Cart, CartModel, Forest, ForestModel, PermutationImportance};
pub use grower::Growth;
pub use import::{GivenLevels, ImportError, Imported, ImportedColumn, UnplacedLevels};
pub use tree::{ByteColumn, ByteTest, Ensemble, Node, Router, Scale, Split, SplitRule, Tree};

/// What every learner here takes.
const CAPABILITIES: cp_core::Capabilities = cp_core::Capabilities {
    missing: true,
    categories: true,
    weights: true,
    monotone: false,
    needs_scaling: false,
    follow_up: false,
    stopping_share: None,
};
