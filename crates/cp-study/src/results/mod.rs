//! All that a study found, as plain data.

mod description;
mod methods;
mod regression;
mod warning;

use cp_data::{Built, Cohort, FlowStep};
use cp_metrics::Metric;
use cp_resample::Strata;
use cp_stats::{Characteristics, OddsRatioTable, Test};
pub use description::{Description, RequiredSize, Unseen};
pub use methods::Methods;
pub use regression::PrintedRegression;
use serde::{Deserialize, Serialize};
pub use warning::Warning;
pub(crate) use warning::find_warnings;

use crate::{
    Centres, CohortExplanation, Comparison, Development, Evaluation, Primary, Recalibration,
    Refits, ScoreCard, Stability,
};

/// All that a study, or a validation of a finished model, found. It depends only on the data,
/// the protocol and the seed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    /// The version of this layout.
    pub format: u32,
    /// Who was studied.
    pub cohort: CohortSummary,
    /// The headline estimate.
    pub primary: Primary,
    /// The predictor that carries nearly all of that performance, if one does.
    pub leading_predictor: Option<LeadingPredictor>,
    /// What a reader must not miss.
    pub warnings: Vec<Warning>,
    /// What was done.
    pub methods: Methods,
    /// The patients' characteristics.
    pub description: Description,
    /// How the final model was developed, unless it was only validated.
    pub development: Option<Development>,
    /// Each candidate that is a points score, as fitted on all development rows.
    #[serde(default)]
    pub points_scores: Vec<ScoreCard>,
    /// Every model on each set of rows. The first gives the primary estimate.
    pub evaluations: Vec<Evaluation>,
    /// Leave-one-centre-out validation.
    pub centres: Option<Centres>,
    /// Optimism and instability.
    pub refits: Option<Refits>,
    /// The final model printed whole, if it is a regression, and any other regression that is printed.
    #[serde(default)]
    pub regressions: Vec<PrintedRegression>,
    /// How often each model and predictor was chosen.
    pub stability: Vec<Stability>,
    /// SHAP values: the final model's, then those of any others.
    pub explanations: Vec<CohortExplanation>,
    /// Sensitivity analyses.
    pub variants: Vec<VariantResults>,
    /// Odds-ratio analyses.
    pub odds_ratios: Vec<OddsRatioAnalysis>,
    /// The update of a finished model, if one was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recalibration: Option<Recalibration>,
}

impl Results {
    pub(crate) const FORMAT: u32 = 1;

    /// The sensitivity analysis with this name.
    pub fn variant(&self, name: &str) -> Option<&VariantResults> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    /// The set with this name, in a sensitivity analysis or else in the main one.
    pub fn evaluation(&self, variant: Option<&str>, set: &str) -> Option<&Evaluation> {
        let sets = match variant {
            Some(name) => &self.variant(name)?.evaluations,
            None => &self.evaluations,
        };
        sets.iter().find(|evaluation| evaluation.name == set)
    }
}

/// Who was studied.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CohortSummary {
    /// The rows that met the rules and have an outcome.
    pub rows: usize,
    /// Those with the event.
    pub events: usize,
    /// The distinct patients among them.
    pub patients: usize,
    /// The outcome column.
    pub outcome: String,
    /// Its value for the event.
    pub event: String,
    /// The candidate predictors.
    pub predictors: Vec<String>,
    /// The participant flow, starting with all rows of the file.
    pub flow: Vec<FlowStep>,
    /// What the rows were divided into.
    pub sets: Vec<SetSize>,
    /// How the cohort was built, as sentences.
    pub notes: Vec<String>,
}

impl CohortSummary {
    /// The rows that met the rules but were left out for having no outcome.
    pub fn without_outcome(&self) -> usize {
        let steps = self.flow.iter().filter(|step| step.label == FlowStep::OUTCOME_MISSING);
        steps.map(|step| step.removed).sum()
    }

    pub(crate) fn new(built: &Built, outcome: &str, sets: Vec<SetSize>) -> CohortSummary {
        let cohort = &built.cohort;
        CohortSummary {
            rows: cohort.rows(),
            events: cohort.events(),
            patients: Strata::of(cohort).patients(),
            outcome: outcome.into(),
            event: built.event.clone(),
            predictors: cohort.predictors().names().map(Into::into).collect(),
            flow: built.flow.clone(),
            sets,
            notes: built.notes.clone(),
        }
    }
}

/// The size of one part of a cohort.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetSize {
    /// Its name.
    pub name: String,
    /// Its rows.
    pub rows: usize,
    /// Those with the event.
    pub events: usize,
}

impl SetSize {
    pub(crate) fn of<Role>(name: &str, rows: &Cohort<Role>) -> SetSize {
        SetSize { name: name.into(), rows: rows.rows(), events: rows.events() }
    }
}

impl Evaluation {
    pub(crate) fn primary(&self) -> Primary {
        let metric = |metric| self.all.headline().metric(metric);
        Primary {
            auc: metric(Metric::Auc),
            brier: metric(Metric::Brier),
            log_loss: metric(Metric::LogLoss),
            calibration_intercept: metric(Metric::CalibrationIntercept),
            calibration_slope: metric(Metric::CalibrationSlope),
            set: self.name.clone(),
            kind: self.kind,
            rows: self.all.rows,
            events: self.all.events,
        }
    }
}

/// One sensitivity analysis.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VariantResults {
    /// Its name.
    pub name: String,
    /// Its headline estimate.
    pub primary: Primary,
    /// How its final model was developed.
    pub development: Development,
    /// Its models on each set, without curves.
    pub evaluations: Vec<Evaluation>,
    /// The main analysis against it, on each named set where they share patients and folds.
    #[serde(default)]
    pub comparisons: Vec<(String, Comparison)>,
    /// The test between the two final models, if they are nested regressions that were specified in
    /// advance and fitted by maximum likelihood, on one row for each patient.
    #[serde(default)]
    pub likelihood_ratio: Option<Test>,
}

/// A predictor that does nearly as well alone as the model does, while no other comes close. Were
/// it recorded too late, the model would be worth only what it is without it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LeadingPredictor {
    /// Its name.
    pub name: String,
    /// Its AUC on its own, in the development rows.
    pub auc_alone: f64,
    /// The headline estimate of the whole procedure without it, unless the protocol needs it.
    pub without: Option<Primary>,
}

/// The results of an [`OddsRatioPlan`](crate::OddsRatioPlan).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OddsRatioAnalysis {
    /// Its name.
    pub name: String,
    /// Its patients.
    pub cohort: CohortSummary,
    /// Their variables by outcome, if they are not the study's own cohort.
    pub by_outcome: Option<Characteristics>,
    /// A sentence for each step.
    pub steps: Vec<String>,
    /// Each variable on its own.
    pub univariable: OddsRatioTable,
    /// The variables together.
    pub multivariable: OddsRatioTable,
    /// Together with the further variables, if there are any.
    pub extended: Option<OddsRatioTable>,
}
