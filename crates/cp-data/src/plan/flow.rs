//! Which rows enter a cohort, and the count of those that do not.

use std::cmp::Ordering;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{CohortPlan, patients};
use crate::{Column, Error, Formula, Result, Table};

/// An inclusion or exclusion rule. It has one of `include` and `exclude`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// What the participant flow calls it; by default, its condition.
    pub label: Option<String>,
    /// Keeps only the rows known to meet this condition.
    pub include: Option<Formula>,
    /// Removes the rows known to meet this condition.
    pub exclude: Option<Formula>,
}

impl Rule {
    /// Keeps only the rows known to meet `condition`, the text of a [`Formula`].
    pub fn include(label: &str, condition: &str) -> Result<Rule> {
        Ok(Rule { label: Some(label.into()), include: Some(condition.parse()?), exclude: None })
    }

    /// Removes the rows known to meet `condition`, the text of a [`Formula`].
    pub fn exclude(label: &str, condition: &str) -> Result<Rule> {
        Ok(Rule { label: Some(label.into()), include: None, exclude: Some(condition.parse()?) })
    }

    /// Removes the rows in which a column is missing.
    pub fn without_blanks(label: &str, column: &str) -> Result<Rule> {
        Rule::exclude(label, &format!("{} is missing", Formula::quote(column)))
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &String> {
        self.include.iter().chain(&self.exclude).flat_map(Formula::columns)
    }
}

/// Which of a patient's records to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    /// The earliest.
    First,
    /// The latest.
    Last,
}

/// One box of a participant flow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlowStep {
    /// Why rows were removed; in the first step, what the rows are.
    pub label: String,
    /// The number of rows removed.
    pub removed: usize,
    /// The number of rows left.
    pub remaining: usize,
}

impl FlowStep {
    /// The label of the step that removes the rows without an outcome.
    pub const OUTCOME_MISSING: &str = "Outcome missing";
}

/// The rows still in the running. Only they are derived for each test, so a rule can remove the
/// rows that a derivation would fail on.
pub(super) struct Selection<'a> {
    plan: &'a CohortPlan,
    pub raw: Table,
    pub flow: Vec<FlowStep>,
    pub notes: Vec<String>,
}

impl<'a> Selection<'a> {
    pub fn new(plan: &'a CohortPlan, table: &Table) -> Result<Selection<'a>> {
        let all =
            FlowStep { label: "Rows in the data".into(), removed: 0, remaining: table.rows() };
        let mut notes = Vec::new();
        let raw = patients::fill_down(plan, table, &mut notes)?;
        Ok(Selection { plan, raw, flow: vec![all], notes })
    }

    pub fn apply_rules(&mut self) -> Result<()> {
        for rule in &self.plan.rules {
            let (include, exclude) = (rule.include.as_ref(), rule.exclude.as_ref());
            let Some(condition) = include.xor(exclude) else {
                let label = rule.label.as_deref().unwrap_or("rules");
                let expected = "a rule with either `include` or `exclude`";
                return Error::check_setting(label, "ambiguous", false, expected);
            };
            let label = rule.label.clone().unwrap_or_else(|| condition.to_string());
            let columns = self.derive(condition.columns())?;
            let mut met = condition.holds(&label, &columns, &mut self.notes)?;
            let (unknown, including) =
                (met.iter().filter(|m| m.is_none()).count(), rule.include.is_some());
            let reason = if including { format!("Did not meet: {label}") } else { label.clone() };
            self.keep(reason, met.iter().map(|&met| met != Some(!including)))?;
            if unknown > 0 && including {
                met.retain(|&met| met != Some(false));
                self.keep(format!("Not known to meet: {label}"), met.iter().map(Option::is_some))?;
            } else if unknown > 0 {
                self.notes.push(format!(
                    "The exclusion \"{label}\" could not be decided for {unknown} of {} rows, \
                     which were kept.",
                    met.len()
                ));
            }
        }
        Ok(())
    }

    pub fn keep_one_per_patient(&mut self) -> Result<()> {
        let Some(record) = self.plan.one_per_patient else { return Ok(()) };
        let Some(patient) = &self.plan.patient else {
            let expected = "the column that identifies patients, for `one_per_patient`";
            return Error::check_setting("patient", "absent", false, expected);
        };
        let patients = patients::by_identifier(self.plan, &self.derive([patient])?, patient)?;
        let order = self.derive(&self.plan.record_order())?;
        let keys = order.columns().iter().map(Column::numbers).collect::<Result<Vec<_>>>()?;
        let wanted =
            |order: Ordering| if record == Record::First { order } else { order.reverse() };
        // A record with no time is chosen only if no other has one.
        let preference = |a: usize, b: usize| {
            let by_key = keys.iter().map(|key| match key[a].partial_cmp(&key[b]) {
                Some(order) => wanted(order),
                None => key[a].is_nan().cmp(&key[b].is_nan()),
            });
            by_key.fold(Ordering::Equal, Ordering::then).then(wanted(a.cmp(&b)))
        };
        let mut chosen: HashMap<u32, usize> = HashMap::new();
        for (row, &patient) in patients.iter().enumerate() {
            let best = chosen.entry(patient).or_insert(row);
            if preference(row, *best).is_lt() {
                *best = row;
            }
        }
        let others = if record == Record::First { "Later" } else { "Earlier" };
        let kept = patients.iter().enumerate().map(|(row, patient)| chosen[patient] == row);
        self.keep(format!("{others} records of the same patient"), kept)
    }

    pub fn keep_known_outcomes(&mut self) -> Result<()> {
        let outcome = &self.plan.outcome;
        let missing = self.derive([outcome])?.column(outcome)?.missing();
        if !missing.contains(&true) {
            return Ok(());
        }
        self.keep(FlowStep::OUTCOME_MISSING.into(), missing.into_iter().map(|missing| !missing))
    }

    fn derive<'n>(&self, names: impl IntoIterator<Item = &'n String>) -> Result<Table> {
        self.plan.recipe(names).apply(&self.raw)
    }

    fn keep(&mut self, label: String, kept: impl Iterator<Item = bool>) -> Result<()> {
        let rows: Vec<usize> = kept.enumerate().filter(|(_, kept)| *kept).map(|(i, _)| i).collect();
        let removed = self.raw.rows() - rows.len();
        if rows.is_empty() && removed > 0 {
            return Err(Error::NoRowsLeft { step: label, removed, notes: self.notes.join(" ") });
        }
        self.raw = self.raw.take(&rows)?;
        self.flow.push(FlowStep { label, removed, remaining: rows.len() });
        Ok(())
    }
}
