#![doc = include_str!("../README.md")]

mod candidates;
mod design;
mod frequencies;
mod methods;
mod selection;
mod selector;

pub use cp_models::{CrossValidation, Measure, PenaltyPath};
pub use frequencies::{Frequencies, Frequency};
pub use methods::Details;
pub use methods::boruta::{Boruta, BorutaEvidence, BorutaVariable, Decision};
pub use methods::correlation::{CorrelatedPair, Correlation, CorrelationEvidence};
pub use methods::forward::{Criterion, Forward, ForwardEvidence, ForwardStep};
pub use methods::importance::{Importance, ImportanceLearner, VariableImportance};
pub use methods::lasso::{Lambda, Lasso, LassoEvidence};
pub use methods::rfe::{Rfe, RfeEvidence, RfePoint};
pub use methods::univariable::Univariable;
pub use selection::{Evidence, Selection};
pub use selector::Selector;
