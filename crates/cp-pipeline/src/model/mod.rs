//! A finished model, with all that it needs to meet new patients.

mod admission;
mod file;
mod import;
mod of_risks;
mod presentation;
mod primary;
mod published;
mod update;

use cp_data::{Fingerprint, Output, Overlap, ReadOptions, Recipe, Schema, Seed, Table, Training};
use cp_metrics::Sampling;
pub use presentation::{FigureFormat, Label, Presentation, Published};
pub use primary::{Primary, SetKind};
use serde::{Deserialize, Serialize};
pub use update::Update;

use crate::explain::{Background, Explainer};
use crate::fitted::Predictor;
use crate::procedure::{Fit, Procedure, Refit};
use crate::{Explain, Explanation, Pipeline, Result, ScoreCard};

/// The final model of a study, or one trained elsewhere. It takes a table of raw measurements,
/// matches its columns by name and derives what it needs.
#[derive(Clone)]
pub struct SavedModel {
    /// What it predicts, from what, and how well.
    pub card: ModelCard,
    pub(crate) predictor: Predictor,
    pub(crate) background: Option<Background>,
}

/// What a [`SavedModel`] predicts, from what, and how well.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelCard {
    /// The candidate's name.
    pub name: String,
    /// The outcome column.
    pub outcome: Option<String>,
    /// The outcome's value for the event.
    pub event: Option<String>,
    /// Whether its coefficients were typed in from a paper, rather than fitted here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub published: bool,
    /// The title, labels and units, and whether the cohort was simulated.
    pub presentation: Presentation,
    /// How the training file was read.
    pub read: ReadOptions,
    /// The raw columns that it takes, as they were in training.
    pub inputs: Schema,
    /// How the predictors are derived from them.
    pub recipe: Recipe,
    /// The threshold at and above which a row is called positive.
    pub threshold: Option<f64>,
    /// How it is explained by default.
    pub explain: Explain,
    /// The study's headline estimate.
    pub validation: Option<Primary>,
    /// The fingerprints of the rows that it was fitted and updated on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fitted_on: Vec<Fingerprint>,
    /// What a user should know, as sentences.
    pub notes: Vec<String>,
}

/// A [`SavedModel`], prepared for any number of explanations.
pub struct ModelExplainer {
    card: ModelCard,
    explainer: Explainer,
}

impl Pipeline {
    /// Fits the steps, tunes and chooses if there is anything to choose, and fits the model.
    pub fn fit(&self, training: &Training, seed: Seed) -> Result<SavedModel> {
        Procedure::new(self.clone())?.model(training, seed)
    }
}

impl Procedure {
    /// The model that it chooses on these rows.
    pub fn model(&self, training: &Training, seed: Seed) -> Result<SavedModel> {
        let fit = self.fit(training, Refit::Chosen, seed)?;
        let recipe = Recipe::new(&[], fit.candidate(fit.chosen)?.0.inputs());
        self.saved(&fit, training, (training.predictors(), recipe), seed)
    }

    /// The chosen model of a fit, which takes the `raw` columns that the `recipe` derives the
    /// training rows' predictors from.
    pub fn saved(
        &self,
        fit: &Fit,
        training: &Training,
        (raw, recipe): (&Table, Recipe),
        seed: Seed,
    ) -> Result<SavedModel> {
        let ((predictor, threshold), patients) = (fit.candidate(fit.chosen)?, training.patients());
        let mut card = ModelCard {
            name: self.names()[fit.chosen].into(),
            outcome: Some("outcome".into()),
            event: Some("true".into()),
            inputs: Schema::publishable(&raw.select(&recipe.inputs)?, patients, &recipe)?,
            recipe,
            threshold: Some(threshold),
            ..ModelCard::default()
        };
        let note =
            |population| format!("Fitted to a case-control sample, and shifted to {population}.");
        card.notes.extend(population(self.pipeline.sampling).map(note));
        card.fitted_on.push(card.fingerprint(raw, patients)?);
        let background = Some(Background::of(predictor, training, seed)?);
        Ok(SavedModel { card, predictor: predictor.clone(), background })
    }
}

impl SavedModel {
    /// Each row's prediction: the same alone as in a batch.
    pub fn predict(&self, table: &Table) -> Result<Vec<f64>> {
        self.check_levels(table)?;
        self.predictor.predict(&self.card.predictors(table)?)
    }

    /// What its predictions are.
    pub fn output(&self) -> Output {
        self.predictor.output()
    }

    /// The heading of a column of its predictions: `risk`, `score` or `class`.
    pub fn heading(&self) -> &'static str {
        heading(self.output())
    }

    /// Whether saving it would save patients' rows.
    pub fn holds_patient_rows(&self) -> bool {
        self.predictor.members.iter().any(|member| member.holds_patient_rows())
    }

    /// What becomes of missing values, as a phrase: "imputed" or "handled by the trees".
    pub fn missing_values_are(&self) -> &'static str {
        let members = &self.predictor.members;
        match members.iter().filter(|member| member.imputes()).count() {
            0 if self.card.published => "filled in as the model states",
            0 => "handled by the trees",
            imputing if imputing == members.len() => "imputed",
            _ => "imputed for one part of the model and handled by the trees in another",
        }
    }

    /// Picks the best SHAP method for this model: TreeSHAP, additive or DeepSHAP values summed
    /// into clinical variables, or else enumeration or sampling over the whole pipeline.
    pub fn explainer(&self, settings: &Explain) -> Result<ModelExplainer> {
        let explainer = Explainer::new(&self.predictor, self.background.as_ref(), settings)?;
        Ok(ModelExplainer { card: self.card.clone(), explainer })
    }

    /// Its card, if it is a points score, with the events at each total among these rows.
    pub fn score_card(&self, training: &Training) -> Result<Option<ScoreCard>> {
        let predictors = self.card.predictors(training.predictors())?;
        self.predictor.score_card(&self.card.name, &training.clone().with_predictors(predictors)?)
    }
}

impl ModelCard {
    /// How much of a table the model was fitted or updated on, if that is beyond doubt.
    pub fn overlap(&self, table: &Table) -> Result<Option<Overlap>> {
        let inputs = self.inputs.conform(table)?;
        Ok(self.fitted_on.iter().find_map(|known| known.overlap(&inputs)))
    }

    fn fingerprint(&self, table: &Table, patients: &[u32]) -> Result<Fingerprint> {
        Ok(Fingerprint::of(&self.inputs.conform(table)?, patients))
    }

    fn predictors(&self, table: &Table) -> Result<Table> {
        Ok(self.recipe.apply(&self.admit(table)?)?)
    }
}

impl ModelExplainer {
    /// Explains each row of raw measurements.
    pub fn explain(&self, table: &Table) -> Result<Explanation> {
        self.explainer.explain(&self.card.predictors(table)?)
    }
}

/// A stated prevalence, as a phrase.
fn population(sampling: Sampling) -> Option<String> {
    let Sampling::CaseControl { prevalence } = sampling else { return None };
    // Single precision prints 7%, where double would print 7.000000000000001%.
    Some(format!("a population in which {}% have the event", (100.0 * prevalence) as f32))
}

pub(crate) fn heading(output: Output) -> &'static str {
    match output {
        Output::Risk => "risk",
        Output::Score => "score",
        Output::Class => "class",
    }
}
