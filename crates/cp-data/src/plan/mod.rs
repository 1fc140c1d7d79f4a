//! From a raw table to a cohort.

mod codes;
mod flow;
mod order;
mod outcome;
mod patients;
mod predictors;
mod screen;

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use flow::Selection;
pub use flow::{FlowStep, Record, Rule};
pub use screen::Question;

use crate::{BlankIds, Code, Cohort, Derivation, Recipe, Result, Table};

/// How to make a cohort of a table: the `[cohort]` table of a study file.
///
/// Rows pass the [`rules`](CohortPlan::rules) in order, are reduced to
/// [one per patient](CohortPlan::one_per_patient) if that is asked for, and must have an outcome.
/// Every setting may name a [derived](CohortPlan::derive) column. A plan does only what it says; a
/// study first has it [`screened`](CohortPlan::screened) for missing codes and repeated patients.
///
/// ```
/// use cp_data::{CohortPlan, Column, Derivation, Rule, Table};
///
/// let table = Table::new(vec![
///     Column::numeric("age", vec![71.0, 15.0, 64.0, 80.0]),
///     Column::numeric("crp", vec![12.0, 3.0, 140.0, 55.0]),
///     Column::categorical("died", [Some("no"), Some("no"), Some("yes"), None]),
/// ])?;
/// let plan = CohortPlan {
///     rules: vec![Rule::exclude("Children", "age < 18")?],
///     derive: vec![Derivation::formula("crp", "log(crp)")?],
///     ..CohortPlan::new("died")
/// };
/// let built = plan.build(&table)?;
/// assert_eq!(built.flow.iter().map(|step| step.remaining).collect::<Vec<_>>(), [4, 3, 2]);
/// assert_eq!((built.cohort.events(), &*built.event), (1, "yes"));
/// # Ok::<(), cp_data::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CohortPlan {
    /// The column with the outcome, which has two values.
    pub outcome: String,
    /// The value that is the event. It may be left out for 0/1, no/yes and false/true.
    pub event: Option<Code>,
    /// The predictors. By default they are all columns but the outcome and those tied to it by
    /// derivations; the patient, time and centre; dates, identifiers and empty columns.
    pub predictors: Option<Vec<String>>,
    /// Columns that are not predictors.
    pub exclude: Vec<String>,
    /// Predictors that are known at the moment of prediction, however well they predict.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub confirmed: Vec<String>,
    /// Columns in which no value is taken for a missing code unasked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub as_is: Vec<String>,
    /// The column that identifies patients, if one can have several rows.
    pub patient: Option<String>,
    /// What a blank in that column means. Without this, it is an error.
    pub blank_ids: Option<BlankIds>,
    /// Rows that agree on these columns are one patient's too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub same_patient: Vec<String>,
    /// Whether rows are of different patients unless `patient` says otherwise, however alike.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub independent: bool,
    /// The column of dates or years, for temporal validation.
    pub time: Option<String>,
    /// The column of centres, for validation across them.
    pub centre: Option<String>,
    /// Keeps one record of each patient.
    pub one_per_patient: Option<Record>,
    /// The columns that order a patient's records; by default `time`, if any. Ties go by the
    /// order of the rows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub order_by: Vec<String>,
    /// The levels of some columns, from lowest to highest.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub order: BTreeMap<String, Vec<String>>,
    /// Inclusion and exclusion rules.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
    /// Derivations, each of which sees the results of those before it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub derive: Vec<Derivation>,
}

/// A cohort, and the account of how it was built.
#[derive(Clone, Debug)]
pub struct Built {
    /// The cohort. Every column that is not a predictor is in its context.
    pub cohort: Cohort,
    /// The participant flow, starting with all rows.
    pub flow: Vec<FlowStep>,
    /// The outcome's value in rows with the event.
    pub event: String,
    /// What a reader should know, as sentences.
    pub notes: Vec<String>,
    /// The cohort's rows as they were in the table, before any derivation.
    pub raw: Table,
}

impl CohortPlan {
    /// A plan that names only the outcome.
    pub fn new(outcome: &str) -> CohortPlan {
        CohortPlan { outcome: outcome.into(), ..CohortPlan::default() }
    }

    /// Builds the cohort.
    pub fn build(&self, table: &Table) -> Result<Built> {
        let expected = "the column that holds the outcome";
        crate::Error::check_setting("outcome", "absent", !self.outcome.is_empty(), expected)?;
        // A pass over no rows finds any unknown column before there is work to lose.
        let columns = self.derived(&table.take(&[])?, &mut Vec::new())?;
        let roles = [&self.patient, &self.time, &self.centre].into_iter().flatten();
        let listed = self.predictors.iter().flatten().chain(&self.exclude).chain(&self.order_by);
        let listed = listed.chain(&self.confirmed).chain(&self.as_is).chain(&self.same_patient);
        let ruled = self.rules.iter().flat_map(Rule::columns);
        for name in [&self.outcome].into_iter().chain(roles).chain(listed).chain(ruled) {
            columns.column(name)?;
        }

        let mut selection = Selection::new(self, table)?;
        selection.apply_rules()?;
        selection.keep_one_per_patient()?;
        selection.keep_known_outcomes()?;
        let Selection { raw, flow, mut notes, .. } = selection;

        let derived = order::apply(self, self.derived(&raw, &mut notes)?, &mut notes)?;
        let (outcome, event) = outcome::read(&derived, &self.outcome, self.event.as_ref())?;
        let patients = patients::number(self, &derived, &mut notes)?;
        let predictors = predictors::choose(self, &derived, &patients, &mut notes)?;
        let predictors = derived.select(predictors)?;
        let context = derived.select(derived.names().filter(|n| predictors.get(n).is_none()))?;
        let cohort =
            Cohort::new(predictors, outcome)?.with_context(context)?.with_patients(patients)?;
        let mut seen = HashSet::new();
        notes.retain(|note| seen.insert(note.clone()));
        Ok(Built { cohort, flow, event, notes, raw })
    }

    /// Builds another cohort with these `predictors`, for external validation.
    ///
    /// The rules apply as before. The table need not have the columns that were excluded or went
    /// unused, nor the patient, time or centre. Of the `context` columns, such as subgroups, it
    /// derives those that it has the inputs for. It is [screened](CohortPlan::screened) for codes
    /// and repeated patients of its own.
    pub fn build_external(
        &self,
        table: &Table,
        predictors: impl IntoIterator<Item = impl AsRef<str>>,
        context: &[String],
    ) -> Result<Built> {
        let available = |name: &&String| {
            self.recipe([name]).inputs.iter().all(|input| table.get(input).is_some())
        };
        let role = |name: &Option<String>| name.as_ref().filter(available).cloned();
        let mut plan = CohortPlan {
            predictors: Some(self.recipe(predictors).outputs),
            exclude: Vec::new(),
            confirmed: Vec::new(),
            as_is: self.as_is.iter().filter(available).cloned().collect(),
            blank_ids: None,
            same_patient: Vec::new(),
            patient: role(&self.patient),
            time: role(&self.time),
            centre: role(&self.centre),
            ..self.clone()
        };
        plan.one_per_patient = self.one_per_patient.filter(|_| plan.patient.is_some());
        plan.order_by = plan.one_per_patient.map(|_| self.record_order()).unwrap_or_default();
        let context: Vec<String> = context.iter().filter(available).cloned().collect();
        let roles = [&plan.patient, &plan.time, &plan.centre].into_iter().flatten();
        let used = (plan.predictors.iter().flatten().chain(roles).chain([&plan.outcome]))
            .chain(&plan.order_by)
            .chain(&context)
            .chain(plan.rules.iter().flat_map(Rule::columns));
        let Recipe { derivations, outputs, .. } = self.recipe(used);
        plan.derive = derivations;
        plan.order.retain(|name, _| outputs.contains(name));

        let plan = plan.screened(table, &[], &context)?;
        let mut built = plan.build(table)?;
        if let (Some(patient), None, []) = (&self.patient, &plan.patient, &plan.same_patient[..]) {
            built.notes.push(format!("There is no `{patient}`, so each row counts as a patient."));
        }
        Ok(built)
    }

    /// How to get these predictors for new patients.
    pub fn recipe(&self, predictors: impl IntoIterator<Item = impl AsRef<str>>) -> Recipe {
        Recipe::new(&self.derive, predictors)
    }

    fn derived(&self, table: &Table, notes: &mut Vec<String>) -> Result<Table> {
        self.derive.iter().try_fold(table.clone(), |table, next| next.apply(&table, notes))
    }

    fn record_order(&self) -> Vec<String> {
        if self.order_by.is_empty() {
            Vec::from_iter(self.time.clone())
        } else {
            self.order_by.clone()
        }
    }
}
