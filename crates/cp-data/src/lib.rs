#![doc = include_str!("../README.md")]

pub mod conformance;
pub mod disclosure;
pub mod text;

mod audit;
mod cell;
mod cohort;
mod derive;
mod encode;
mod fingerprint;
mod formula;
mod plan;
mod reading;
mod schema;
mod simulate;
mod steps;
mod table;

pub use audit::{
    BlankIds, ColumnSummary, Finding, Summary, Suspicion, auc_alone, audit, describable,
    looks_like_identifier,
};
pub use cell::Code;
pub use cohort::{Cohort, HeldOut, Holdout, Train, Training, Whole};
use cp_core::internal::{
    ascending, descending, did_you_mean, kernels, pick, sort_key, spread, vectorised,
};
pub use cp_core::{
    Capabilities, Cause, Contribution, Direction, Error, Feature, FollowUp, Learner, Model,
    Monitor, Neighbour, Neighbours, Outcome, Output, Path, PathPoint, Prepared, Query, Range,
    Refit, Result, Samples, Scale, Seed, Settings, Size, Space, Structure, check_rows, check_width,
    logit, sigmoid, with_settings,
};
pub use derive::{Bands, BloodIndex, BloodIndices, Derivation, Merge, MissingCodes, Recipe};
pub use encode::Encoder;
pub use fingerprint::{Fingerprint, Overlap};
pub use formula::Formula;
pub use plan::{Built, CohortPlan, FlowStep, Question, Record, Rule};
pub use reading::{DateOrder, Decimal, Note, ReadOptions, ReadRule};
pub use schema::{Caveat, Concern, Domain, Schema, Variable};
pub use simulate::{Simulated, Simulation};
pub use steps::{
    DropColumns, Dropped, FittedStep, KnownLevels, Role, Sampler, Selected, Step, UnseenLevels,
    UnseenRule,
};
pub use table::{Categories, Column, Table, Values};
