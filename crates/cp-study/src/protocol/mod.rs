//! Everything that a study will do, as one value.

mod changed;
mod check;
mod defaults;
mod file;
mod formula;
mod odds_ratios;
mod thresholds;
mod validation;
mod variant;

use std::path::PathBuf;

use cp_data::{CohortPlan, ReadOptions, Seed};
use cp_metrics::{Sampling, Threshold};
use cp_pipeline::Pipeline;
use cp_pipeline::internal::Procedure;
use cp_regression::{Effects, Regression};
use cp_stats::TableOne;
pub use odds_ratios::OddsRatioPlan;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
pub use validation::{External, Validation};
pub use variant::Variant;

use crate::{
    Candidate, Choice, Explain, Monotone, Part, Presentation, Registry, Result, Tuning, Vote,
};

/// The version of the study file that this release writes.
const FORMAT: u32 = 1;

/// Everything that a study will do: built in Rust, or read from a study file.
///
/// Each field is a key or table of that file. Whatever is left out gets a default that scales
/// with the cohort.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Protocol {
    /// The version of the file format.
    #[default(FORMAT)]
    pub format: u32,
    /// The cohort's file, relative to the study file.
    pub data: Option<PathBuf>,
    /// The source of all randomness.
    #[default(Seed(1))]
    pub seed: Seed,
    /// How each model's threshold is chosen, from out-of-fold predictions on its training rows.
    pub threshold: Threshold,
    /// How the final model is chosen among the candidates.
    pub choice: Choice,
    /// Whether risks distorted by a sampler are shifted back to the real prevalence.
    #[default(true)]
    pub correct_risks: bool,
    /// For a case-control sample, the population's share of events. It then holds in the risks and
    /// in every measure of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prevalence: Option<f64>,
    /// Whether the saved model may hold patients' rows, as kNN, SVM and kNN imputation need.
    pub allow_patient_rows: bool,
    /// How to read the file.
    pub read: ReadOptions,
    /// How to make a cohort of it.
    pub cohort: CohortPlan,
    /// Preparation for all models, in order, fitted again in every fold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Part>,
    /// Resampling of the training rows, after the steps.
    pub sampler: Option<Part>,
    /// A prespecified regression. Without [`models`](Protocol::models) it is the only candidate, and
    /// its columns are the predictors. A study file may give just its terms, as text.
    #[serde(
        deserialize_with = "Regression::text_or_table",
        skip_serializing_if = "Option::is_none"
    )]
    pub formula: Option<Regression>,
    /// The candidate models, simplest first.
    pub models: Vec<Candidate>,
    /// Further candidates that combine those models.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub votes: Vec<Vote>,
    /// The predictors that must raise or lower the risk.
    #[serde(skip_serializing_if = "Monotone::is_empty")]
    pub monotone: Monotone,
    /// The inner cross-validation that tunes and compares them.
    pub tuning: Tuning,
    /// How the whole procedure is judged.
    pub validation: Validation,
    /// How the final model is explained.
    pub explain: Explain,
    /// The odds ratios to give from a model that is a regression.
    #[serde(skip_serializing_if = "Effects::is_default")]
    pub effects: Effects,
    /// How Table 1 summarises and tests.
    pub table_one: TableOne,
    /// What the report says beside the results.
    pub report: Presentation,
    /// Sensitivity analyses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// Odds-ratio analyses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub odds_ratios: Vec<OddsRatioPlan>,
}

impl Protocol {
    /// The default protocol for this outcome column.
    pub fn new(outcome: &str) -> Protocol {
        Protocol { cohort: CohortPlan::new(outcome), ..Protocol::default() }
    }

    /// The pipeline that it validates, with its parts looked up.
    pub(crate) fn procedure(&self, registry: &Registry) -> Result<Procedure> {
        let Protocol { steps, sampler, votes, monotone, tuning, choice, .. } = self.clone();
        let (threshold, correct_risks, registry) =
            (self.threshold, self.correct_risks, registry.clone());
        Procedure::new(Pipeline {
            steps,
            sampler,
            models: self.candidates(),
            votes,
            monotone,
            tuning,
            choice,
            threshold,
            correct_risks,
            sampling: Sampling::new(self.prevalence),
            registry,
        })
    }

    /// Its cohort's plan, under which the existing scores and the markers are not predictors.
    pub(crate) fn development_plan(&self) -> CohortPlan {
        let mut plan = self.cohort.clone();
        plan.exclude.extend(self.validation.scores.iter().cloned());
        self.add_formula_columns(&mut plan);
        // A list of predictors says by itself which are.
        plan.exclude
            .extend(self.validation.markers.iter().filter(|_| plan.predictors.is_none()).cloned());
        plan
    }

    /// The paths of its cohort and of any external ones.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.data
            .iter_mut()
            .chain(self.validation.external.iter_mut().map(|cohort| &mut cohort.data))
    }
}
