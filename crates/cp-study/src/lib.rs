#![doc = include_str!("../README.md")]

mod explain;
mod protocol;
mod results;
mod run;
mod validate;

pub use cp_pipeline::{
    Band, Candidate, CandidateSummary, Cells, Choice, Development, Error, Explain, Explanation,
    FigureFormat, FoldMean, Label, ModelCard, ModelExplainer, ModelMethod, Monotone,
    ObservedTotals, Part, PathScore, Presentation, Primary, Progress, Published, Registry, Result,
    SavedModel, ScoreCard, ScoredVariable, SetKind, Trial, Tuning, Update, Vote, VoteKind,
};
pub use explain::{CohortExplanation, ExplainedVariable};
pub use protocol::{External, OddsRatioPlan, Protocol, Validation, Variant};
pub use results::{
    CohortSummary, Description, LeadingPredictor, Methods, OddsRatioAnalysis, PrintedRegression,
    RequiredSize, Results, SetSize, Unseen, VariantResults, Warning,
};
pub use run::{Finished, Study, Subject};
pub use validate::{
    AddedValue, Calibration, Centres, ComparedModel, Comparison, Curves, Difference, Evaluation,
    Extension, Instability, MarkerTerm, NetBenefitDifference, Optimism, PatientRange, Performance,
    PooledMetric, Recalibration, Refits, RiskBin, Stability, Subset,
};
