#![doc = include_str!("../README.md")]

pub mod calculator;
#[cfg(feature = "cli")]
pub mod command;
#[cfg(feature = "cli")]
pub mod terminal;

mod error;
mod files;
#[cfg(feature = "run")]
mod run;

pub use cp_boost as boost;
pub use cp_data as data;
pub use cp_dca as dca;
pub use cp_explain as explain;
pub use cp_impute as impute;
pub use cp_io as io;
pub use cp_metrics as metrics;
pub use cp_models as models;
pub use cp_pipeline as pipeline;
pub use cp_regression as regression;
pub use cp_report as report;
pub use cp_resample as resample;
pub use cp_select as select;
pub use cp_stats as stats;
pub use cp_study as study;
pub use cp_tune as tune;
pub use error::{Error, Result};
pub use files::{
    load_model, load_model_with_levels, load_protocol, read_cohort, read_patients,
    read_patients_keeping,
};
#[cfg(feature = "run")]
pub use run::Run;
