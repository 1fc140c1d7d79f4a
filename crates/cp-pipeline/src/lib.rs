#![doc = include_str!("../README.md")]

mod cross;
mod error;
mod explain;
mod fitted;
mod model;
mod printed;
mod procedure;
mod progress;
mod registry;
mod risk_column;
mod settings;

pub use cp_metrics::{Metric, Sampling};
pub use cross::CrossValidation;
pub use error::{Error, Result};
pub use explain::{Cells, Explain, Explanation};
pub use model::{
    FigureFormat, Label, ModelCard, ModelExplainer, Presentation, Primary, Published, SavedModel,
    SetKind, Update,
};
pub use printed::{Band, ObservedTotals, ScoreCard, ScoredVariable};
pub use procedure::{CandidateSummary, Development, FoldMean, ModelMethod, PathScore, Trial};
pub use progress::Progress;
pub use registry::{Part, Registry};
pub use settings::{Candidate, Choice, Monotone, Pipeline, Tuning, Vote, VoteKind};

/// The parts that `cp-study` is built on. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cross::{PROBE_ROWS, Round, Scored, Scores, cross_validate};
    pub use crate::error::Within;
    pub use crate::explain::{Background, Explainer};
    pub use crate::fitted::{Predictor, Stepped};
    pub use crate::procedure::{Fit, Procedure, Refit, applies};
    pub use crate::progress::Stage;
    pub use crate::registry::fields;
    pub use crate::risk_column::RiskColumn;
}
