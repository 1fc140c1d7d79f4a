//! How a study is judged.

use std::path::PathBuf;

use cp_data::{Code, ReadOptions};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// How the whole procedure is judged. Each setting adds a section to the report.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Validation {
    /// The outer folds of the nested cross-validation; 0 turns it off.
    pub folds: Option<usize>,
    /// How often the outer folds are drawn.
    pub repeats: Option<usize>,
    /// A share of patients to set aside at random. The final model does not see them.
    pub holdout: Option<f64>,
    /// Sets aside the rows whose `cohort.time` is this number, year or `"2018-07-01"`, or later.
    pub temporal_from: Option<Code>,
    /// Whether to leave out each `cohort.centre` in turn.
    pub by_centre: bool,
    /// Bootstrap refits of the whole procedure, for optimism correction and instability.
    pub refits: usize,
    /// Bootstraps on which only the steps are fitted, to see how often each predictor is kept.
    pub selection_bootstraps: usize,
    /// The same, on this many repeats of five folds.
    pub selection_repeats: usize,
    /// Whether to show performance on the training rows too, which is optimistic.
    pub apparent: bool,
    /// Columns whose levels are judged separately.
    pub subgroups: Vec<String>,
    /// Columns that hold an existing score to compare with. They are not predictors.
    pub scores: Vec<String>,
    /// Columns, or formulas such as `log(crp)`, whose added value to the model is judged. They are
    /// not predictors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<String>,
    /// The risks at which net benefit is judged. Two are the ends of a range, and any other number
    /// the rows of its table. By default the rows lie around the prevalence.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub thresholds: Vec<f64>,
    /// Resamples of the predictions behind each interval.
    #[default(2000)]
    pub bootstraps: usize,
    /// Whether those resamples keep the number of events.
    pub stratified: bool,
    /// Other cohorts, with the same columns.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub external: Vec<External>,
}

/// An external cohort.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct External {
    /// Its name in the report.
    pub name: String,
    /// Its file, relative to the study file.
    pub data: PathBuf,
    /// How to read it, such as its sheet. What the study's own `read` says of values applies too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read: ReadOptions,
    /// Its population's share of events, if it is a case-control sample. The study's own
    /// `prevalence` does not apply to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prevalence: Option<f64>,
}

fn is_default(options: &ReadOptions) -> bool {
    *options == ReadOptions::default()
}
