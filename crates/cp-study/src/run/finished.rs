//! Validating a finished model, or a column of risks, on new patients.

use cp_data::{Built, CohortPlan, Column, Output, Overlap, Recipe, Rule, Simulation, Table};

use super::{Finished, Study, sample_size};
use crate::results::{
    CohortSummary, Description, Methods, Results, SetSize, Unseen, find_warnings,
};
use crate::validate::{Evaluator, Existing};
use crate::{Protocol, Result, SavedModel, SetKind, Update, Validation};
use cp_pipeline::internal::{Scored, Scores};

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
    pub fn validate(&self, table: &Table, subject: Subject) -> Result<Finished> {
        self.protocol.threshold.check()?;
        let (name, recipe) = match subject {
            Subject::Model(model, _) => (model.card.name.as_str(), model.card.recipe.clone()),
            Subject::Risks(column) => (column, Recipe::new(&[], [column])),
        };
        let protocol = screen(self.protocol, subject, &recipe.inputs, table)?;
        let built = build(&protocol.cohort, &recipe, table)?;
        let (cohort, evaluator) = (&built.cohort, Evaluator::new(self.protocol));
        let Validation { subgroups, scores, .. } = &protocol.validation;
        subgroups.iter().try_for_each(|name| cohort.column(name).map(drop))?;
        let mut notes = Vec::new();
        for name in scores {
            notes.extend(Existing::note(cohort.column(name)?));
        }
        let (rows, outcome) = (cohort.predictors(), cohort.outcome());
        let overlap = match subject {
            Subject::Model(model, _) => model.card.overlap(rows)?,
            Subject::Risks(_) => None,
        };
        let (set, kind) = match overlap {
            None => ("Validation", SetKind::External),
            Some(Overlap::Same) => ("Development data", SetKind::Apparent),
            Some(Overlap::Percent(_)) => ("Partly development data", SetKind::Apparent),
        };
        let (mut described, mut unseen) = (cohort.clone(), Vec::new());
        let (scores, model) = match subject {
            Subject::Risks(column) => {
                let column = rows.column(column)?;
                notes.extend(Existing::note(column));
                (evaluator.existing(outcome, Output::Risk, risks(column, rows)?), None)
            }
            Subject::Model(model, update) => {
                notes.extend(model.card.notes.iter().cloned().chain(model.cautions(rows)?));
                unseen = Unseen::count(set, model.caveats(rows)?);
                described = described.with_predictors(model.card.admit(rows)?)?;
                let scores = match (model.predict(rows)?, model.card.threshold) {
                    (values, Some(threshold)) => Scores::new(model.output(), values, threshold),
                    (values, None) => evaluator.existing(outcome, model.output(), values),
                };
                let updated =
                    update.map(|update| model.updated(rows, outcome, update)).transpose()?;
                (scores, updated)
            }
        };
        let validation_size = (overlap.is_none() && scores.output == Output::Risk)
            .then(|| sample_size::for_validation(outcome, &scores.values))
            .flatten();
        let scored =
            Scored::once(cohort.clone().into_holdout(), vec![name.into()], 0, vec![scores]);
        let evaluation =
            self.stage("Performance").once(|| evaluator.evaluate(set, kind, &scored))?;
        let mut results = Results {
            format: Results::FORMAT,
            cohort: CohortSummary::new(
                &built,
                &self.protocol.cohort.outcome,
                vec![SetSize::of(set, cohort)],
            ),
            primary: evaluation.primary(),
            leading_predictor: None,
            warnings: Vec::new(),
            methods: Methods::of_validation(&protocol),
            description: Description {
                unseen,
                overlap,
                validation_size,
                ..self.describe_cohort(&described)?
            },
            development: None,
            points_scores: Vec::new(),
            evaluations: vec![evaluation],
            centres: None,
            refits: None,
            regressions: Vec::new(),
            stability: Vec::new(),
            explanations: Vec::new(),
            variants: Vec::new(),
            odds_ratios: Vec::new(),
        };
        results.cohort.notes.extend(notes);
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
        results.warnings = find_warnings(&results, false);
        Ok(Finished { results, model, predictions: scored.table()?, protocol })
    }
}

/// The protocol, screened with these `inputs` for its predictors.
fn screen(
    protocol: &Protocol,
    subject: Subject,
    inputs: &[String],
    table: &Table,
) -> Result<Protocol> {
    let (own, mut protocol) = (&protocol.cohort, protocol.clone());
    // Only a model knows which codes it was trained on.
    let models_own = inputs.iter().filter(|_| matches!(subject, Subject::Model(..)));
    protocol.cohort.as_is.extend(models_own.cloned());
    let Validation { scores, subgroups, .. } = &protocol.validation;
    let mut plan = predicting(&protocol.cohort, inputs).screened(table, scores, subgroups)?;
    if let Subject::Risks(column) = subject
        && plan.build(table)?.cohort.column(column)?.missing_count() > 0
    {
        plan.rules.push(Rule::without_blanks("Risk missing", column)?);
    }
    let CohortPlan { predictors, exclude, as_is, .. } = own.clone();
    protocol.cohort = CohortPlan { predictors, exclude, as_is, ..plan };
    protocol.report.simulated |= Simulation::drew(table);
    Ok(protocol)
}

fn predicting(plan: &CohortPlan, inputs: &[String]) -> CohortPlan {
    CohortPlan { predictors: Some(inputs.to_vec()), exclude: Vec::new(), ..plan.clone() }
}

/// The cohort, with the recipe's inputs as predictors. The plan may share derivations with the
/// recipe, as that of the model's own study does, and those must not run twice.
fn build(plan: &CohortPlan, recipe: &Recipe, table: &Table) -> Result<Built> {
    let built = predicting(plan, &recipe.inputs).build(table)?;
    let mut others = plan.derive.clone();
    others.retain(|derivation| !recipe.derivations.contains(derivation));
    let inputs = Recipe::new(&others, &recipe.inputs).apply(&built.raw)?;
    Ok(Built { cohort: built.cohort.with_predictors(inputs)?, ..built })
}

fn risks(column: &Column, table: &Table) -> Result<Vec<f64>> {
    let values = column.numbers()?;
    match values.iter().position(|risk| !(0.0..=1.0).contains(risk)) {
        None => Ok(Existing::read(column).values),
        Some(at) => Err(cp_data::Error::Value {
            row: table.row_numbers()[at],
            column: column.name().into(),
            value: values[at].to_string(),
            remedy: "a risk is from 0 to 1, so divide percentages by 100".into(),
        }
        .into()),
    }
}
