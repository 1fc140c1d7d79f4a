//! Validating a finished model, or a column of risks, on new patients.

use cp_data::{Built, CohortPlan, Column, Output, Recipe, Table};

use super::{Description, Methods, Outcome, Study, Unseen, implied, warnings};
use crate::validate::{Judge, Scored, Scores};
use crate::{CohortSummary, Primary, Result, Results, SavedModel, SetKind, SetSize, Update};

const SET: &str = "Validation";

/// What [`Study::validate`] judges.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A model, which the outcome then holds recalibrated to these patients if an update is asked
    /// for. It is judged as it was.
    Model(&'a SavedModel, Option<Update>),
    /// The column of risks with this name.
    Risks(&'a str),
}

impl Study<'_> {
    /// Judges something finished on the table's patients. Of the protocol it uses the cohort, the
    /// threshold rule, the bootstraps, the subgroups and the scores.
    pub fn validate(&self, table: &Table, subject: Subject) -> Result<Outcome> {
        self.protocol.threshold.check()?;
        let (name, recipe) = match subject {
            Subject::Model(model, _) => (model.card.name.as_str(), model.card.recipe.clone()),
            Subject::Risks(column) => (column, Recipe::new(&[], [column])),
        };
        let protocol = implied::complete(self.protocol.clone(), table)?;
        let built = build(&protocol.cohort, &recipe, table)?;
        let (cohort, judge) = (&built.cohort, Judge::new(self.protocol));
        for name in
            self.protocol.validation.subgroups.iter().chain(&self.protocol.validation.scores)
        {
            cohort.column(name)?;
        }
        let (rows, outcome) = (cohort.predictors(), cohort.outcome());
        let (scores, unseen, model) = match subject {
            Subject::Risks(column) => (
                judge.existing(outcome, Output::Risk, risks(rows.column(column)?, rows)?),
                Vec::new(),
                None,
            ),
            Subject::Model(model, update) => {
                let scores = match (model.predict(rows)?, model.card.threshold) {
                    (values, Some(threshold)) => Scores::new(model.output(), values, threshold),
                    (values, None) => judge.existing(outcome, model.output(), values),
                };
                let updated =
                    update.map(|update| model.updated(rows, outcome, update)).transpose()?;
                (scores, Unseen::count(SET, &model.card.inputs, rows)?, updated)
            }
        };
        let scored =
            Scored::once(cohort.clone().into_holdout(), vec![name.into()], 0, vec![scores]);
        let evaluation =
            self.stage("Performance").once(|| judge.evaluate(SET, SetKind::External, &scored))?;
        let mut results = Results {
            cohort: CohortSummary::new(
                &built,
                &self.protocol.cohort.outcome,
                vec![SetSize::of(SET, cohort)],
            ),
            primary: Primary::of(&evaluation),
            warnings: Vec::new(),
            methods: Methods::of_validation(&protocol),
            description: Description { unseen, ..self.describe_cohort(cohort)? },
            development: None,
            evaluations: vec![evaluation],
            centres: None,
            refits: None,
            stability: Vec::new(),
            explanations: Vec::new(),
            variants: Vec::new(),
            odds_ratios: Vec::new(),
        };
        if !matches!(subject, Subject::Model(judged, _) if judged.card.threshold.is_some()) {
            results.cohort.notes.push(
                "The threshold was set on these same rows, which flatters the calls made at it."
                    .into(),
            );
        }
        let update = model.as_ref().and_then(|updated| updated.card.notes.last());
        results.cohort.notes.extend(
            update.map(|note| format!("The model is judged as it was, and saved anew. {note}")),
        );
        results.warnings = warnings::find(&results, false);
        Ok(Outcome { results, model, predictions: scored.table()?, protocol })
    }
}

/// The cohort, with the recipe's inputs as predictors. The plan may share derivations with the
/// recipe, as that of the model's own study does, and those must not run twice.
fn build(plan: &CohortPlan, recipe: &Recipe, table: &Table) -> Result<Built> {
    let predictors = Some(recipe.inputs.clone());
    let built = CohortPlan { predictors, exclude: Vec::new(), ..plan.clone() }.build(table)?;
    let mut others = plan.derive.clone();
    others.retain(|derivation| !recipe.derivations.contains(derivation));
    let inputs = Recipe::new(&others, &recipe.inputs).apply(&built.raw)?;
    Ok(Built { cohort: built.cohort.with_predictors(inputs)?, ..built })
}

fn risks(column: &Column, table: &Table) -> Result<Vec<f64>> {
    let values = column.numbers()?;
    let Some(at) = values.iter().position(|risk| !(0.0..=1.0).contains(risk)) else {
        return Ok(values.to_vec());
    };
    let (value, remedy) = match values[at] {
        risk if risk.is_nan() => {
            ("a blank".into(), "give every patient a risk, or remove the rows without one")
        }
        risk => (risk.to_string(), "a risk is from 0 to 1, so divide percentages by 100"),
    };
    Err(cp_data::Error::Value {
        row: table.row_numbers()[at],
        column: column.name().into(),
        value,
        remedy: remedy.into(),
    }
    .into())
}
