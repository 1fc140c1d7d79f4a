#![doc = include_str!("../README.md")]

mod agnostic;
mod background;
mod deep;
mod linear;

mod shap;
mod tree;

pub use agnostic::{Importance, ModelShap, partial_dependence, permutation_importance};
pub use background::Background;
pub use cp_data::{Error, Result, Seed};
pub use deep::deep_shap;
pub use linear::{additive_shap, linear_shap};
pub use shap::{Scale, Shap};
pub use tree::{Interactions, InterventionalShap, TreeInteractions, TreeShap};
