//! Validating a finished model, or a column of risks, on new patients.

use std::borrow::Cow;

use cp_data::{Built, CohortPlan, Output, Overlap, Recipe, Rule, Simulation, Table};

use super::{Finished, Study, sample_size};
use crate::results::{
    CohortSummary, Description, Methods, Results, SetSize, Unseen, find_warnings,
};
use crate::validate::{Evaluator, Existing, Recalibration, Scoring, check_marker};
use crate::{Protocol, Result, SavedModel, SetKind, Update, Validation};
use cp_pipeline::internal::{RiskColumn, Scored, Scores};

/// What [`Study::validate`] judges.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A model, which the outcome then holds recalibrated to these patients if an update is asked
    /// for. It is judged as it was.
    Model(&'a SavedModel, Option<Update>),
    /// The column of risks with this name.
    Risks(&'a str),
    /// The same, and the outcome holds a model that takes such a risk and gives it recalibrated.
    UpdatedRisks(&'a str, Update),
}

impl Subject<'_> {
    fn update(self) -> Option<Update> {
        match self {
            Subject::Model(_, update) => update,
            Subject::Risks(_) => None,
            Subject::UpdatedRisks(_, update) => Some(update),
        }
    }
}

impl Study<'_> {
    /// Judges something finished on the table's patients. Of the protocol it uses the cohort, the
    /// threshold rule, the prevalence, and of its validation the bootstraps, subgroups, scores,
    /// markers and thresholds.
    pub fn validate(&self, table: &Table, subject: Subject) -> Result<Finished> {
        self.protocol.check_decisions()?;
        let (name, recipe) = match subject {
            Subject::Model(model, _) => (model.card.name.as_str(), model.card.recipe.clone()),
            Subject::Risks(column) | Subject::UpdatedRisks(column, _) => {
                (column, Recipe::new(&[], [column]))
            }
        };
        let protocol = screen(self.protocol, subject, &recipe.inputs, table)?;
        let built = build(&protocol.cohort, &recipe, table)?;
        let (cohort, evaluator) = (&built.cohort, Evaluator::new(self.protocol));
        let Validation { subgroups, scores, markers, .. } = &protocol.validation;
        markers.iter().try_for_each(|name| check_marker(cohort.column(name)?))?;
        subgroups.iter().try_for_each(|name| cohort.column(name).map(drop))?;
        let mut notes = Vec::new();
        for name in scores {
            notes.extend(Existing::note(cohort.column(name)?));
        }
        let (rows, outcome) = (cohort.predictors(), cohort.outcome());
        let overlap = match subject {
            Subject::Model(model, _) => model.card.overlap(rows)?,
            _ => None,
        };
        let (set, kind) = match overlap {
            None => ("Validation", SetKind::External),
            Some(Overlap::Same) => ("Development data", SetKind::Apparent),
            Some(Overlap::Percent(_)) => ("Partly development data", SetKind::Apparent),
        };
        let (mut described, mut unseen) = (cohort.clone(), Vec::new());
        let (scores, original) = match subject {
            Subject::Risks(_) | Subject::UpdatedRisks(..) => {
                let (model, column) =
                    (model_of_risks(name, &built, &protocol)?, rows.column(name)?);
                notes.extend(Existing::note(column));
                let risks = Existing::read(column).values;
                (evaluator.existing(outcome, Output::Risk, risks), Cow::Owned(model))
            }
            Subject::Model(model, _) => {
                notes.extend(model.card.notes.iter().cloned().chain(model.cautions(rows)?));
                unseen = Unseen::count(set, model.caveats(rows)?);
                described = described.with_predictors(model.card.admit(rows)?)?;
                let scores = match (model.predict(rows)?, model.card.threshold) {
                    (values, Some(threshold)) => Scores::new(model.output(), values, threshold),
                    (values, None) => evaluator.existing(outcome, model.output(), values),
                };
                (scores, Cow::Borrowed(model))
            }
        };
        // The criteria are for a cohort that is new to the model.
        let is_new_cohort = overlap.is_none() && protocol.prevalence.is_none();
        let validation_size = (is_new_cohort && scores.output == Output::Risk)
            .then(|| sample_size::for_validation(outcome, &scores.values))
            .flatten();
        let once = |scores| {
            Scored::once(cohort.clone().into_holdout(), vec![name.into()], 0, vec![scores])
        };
        let recalibrate = |update| {
            let scoring = Scoring::new(&protocol);
            let updated = original.updated_for(scoring.sampling, rows, outcome, update)?;
            let before = once(Scores::new(Output::Risk, original.predict(rows)?, 0.5));
            Ok((updated, Recalibration::new(scoring, &before, update)?))
        };
        let recalibrate = |update| self.stage("Recalibration").once(|| recalibrate(update));
        let (model, recalibration) = subject.update().map(recalibrate).transpose()?.unzip();
        let scored = once(scores);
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
            recalibration,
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
    let (own, mut protocol) = (&protocol.cohort, protocol.with_derived_markers(table));
    // Only a model knows which codes it was trained on.
    let models_own = inputs.iter().filter(|_| matches!(subject, Subject::Model(..)));
    protocol.cohort.as_is.extend(models_own.cloned());
    let Validation { scores, subgroups, markers, .. } = &protocol.validation;
    let used = [&subgroups[..], markers].concat();
    let mut plan = predicting(&protocol.cohort, inputs).screened(table, scores, &used)?;
    if let Subject::Risks(column) | Subject::UpdatedRisks(column, _) = subject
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

/// The model that repeats a column of risks, and predicts the outcome of these rows.
fn model_of_risks(name: &str, built: &Built, protocol: &Protocol) -> Result<SavedModel> {
    let rows = built.cohort.predictors();
    let limits = Existing::limits(rows.column(name)?);
    let mut model = RiskColumn { name: name.into(), limits }.into_model(rows)?;
    model.card.outcome = Some(protocol.cohort.outcome.clone());
    model.card.event = Some(built.event.clone());
    model.card.presentation.simulated = protocol.report.simulated;
    Ok(model)
}
