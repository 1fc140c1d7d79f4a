//! What a table says about its plan. What is nearly certain is written into the plan, and what
//! could mean two things becomes a question.

use serde_json::json;

use super::{Built, CohortPlan, codes, order};
use crate::audit::leaks;
use crate::audit::repeats::{Rows, ids, linkage, lookalikes};
use crate::{BlankIds, Column, Error, Finding, Result, Table};

const ALIKE: &str = "are alike and share their outcome, as one patient's would, and splitting a \
                     patient's rows inflates the estimate";
const ELSE: &str = "If every row is another patient, say so with `cohort.independent = true`";

/// A doubt that only the owner of the data can settle, and on which the estimate depends.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Question {
    /// These predictors were probably recorded after the outcome.
    #[error(
        "{}What is known only after the moment of prediction makes a model look far better than it \
         is. Leave it out with `cohort.exclude = {names}` or, if it is known in time, keep it with \
         `cohort.confirmed = {names}`.",
        .0.iter().map(|finding| format!("{finding}.\n")).collect::<String>(),
        names = json!(Vec::from_iter(_0.iter().flat_map(|finding| &finding.column)))
    )]
    Leaks(Vec<Finding>),
    /// Rows with the same value of this column may be one patient's.
    #[error(
        "rows with the same `{0}` {ALIKE}. If it identifies patients, use `cohort.patient = {name}`. {ELSE}.",
        name = json!(_0)
    )]
    Identifier(String),
    /// Many pairs of rows, such as those with these numbers, may be one patient's.
    #[error(
        "many rows, such as rows {} and {}, {ALIKE}. Name a column that identifies patients with \
         `cohort.patient`, adding one or filling in its blanks if need be. {ELSE}.",
        .0[0], .0[1]
    )]
    Lookalikes([usize; 2]),
}

impl CohortPlan {
    /// The plan, with what its table makes nearly certain written out.
    ///
    /// - Codes such as 999 among ages become missing, in the predictors, the time, the `scores` and
    ///   the other columns that are `used`, unless they are kept [`as_is`](CohortPlan::as_is).
    /// - Repeated patients are found, by an identifier of any name or by rows that agree beyond
    ///   chance, unless the rows are [`independent`](CohortPlan::independent).
    /// - A score with levels such as low, medium and high gets their [`order`](CohortPlan::order).
    ///
    /// Screening the result again changes nothing.
    pub fn screened(
        &self,
        table: &Table,
        scores: &[String],
        used: &[String],
    ) -> Result<CohortPlan> {
        let (mut plan, built) = self.with_codes_missing(table, &[scores, used].concat())?;
        for name in scores.iter().filter(|name| !self.order.contains_key(*name)) {
            if let Ok(levels) = built.cohort.column(name)?.categories() {
                let usual = order::usual(levels).ok_or_else(|| Error::Setting {
                    name: format!("order.{name}"),
                    value: "absent".into(),
                    expected: format!(
                        "the score's levels from the lowest risk to the highest, as in \
                         `cohort.order.{name} = [\"first\", \"second\", \"third\"]`"
                    ),
                })?;
                plan.order.insert(name.clone(), usual);
            }
        }
        plan.find_patients(table, &built)?;
        Ok(plan)
    }

    /// Passes unless a model of this cohort might be judged on what it has only remembered or
    /// been told, which is then the [`Question`].
    pub fn check_honesty(&self, built: &Built) -> std::result::Result<(), Question> {
        let cohort = &built.cohort;
        let mut leaks = leaks(cohort.predictors(), cohort.outcome());
        leaks.retain(|leak| leak.column.as_ref().is_none_or(|name| !self.confirmed.contains(name)));
        if !leaks.is_empty() {
            return Err(Question::Leaks(leaks));
        }
        if self.independent {
            return Ok(());
        }
        let rows = Rows::of(cohort);
        let mut candidates = self.possible_ids(&built.raw);
        // A confirmed column may well settle the outcome of its groups.
        candidates.retain(|column| !self.confirmed.iter().any(|name| name == column.name()));
        if let Some(name) = ids::doubtful(&rows, &candidates) {
            return Err(Question::Identifier(name.into()));
        }
        let Some((a, b)) = lookalikes::find(&rows) else { return Ok(()) };
        Err(Question::Lookalikes([a.min(b), a.max(b)].map(|i| built.raw.row_numbers()[i])))
    }

    /// The plan with its codes made missing, and its cohort if each blank id is another patient.
    fn with_codes_missing(&self, table: &Table, used: &[String]) -> Result<(CohortPlan, Built)> {
        let mut plan = self.clone();
        // Blanking a code can change which rows pass the rules, and so what else is a code.
        loop {
            let blank_ids = plan.blank_ids.or(Some(BlankIds::Separate));
            let built = CohortPlan { blank_ids, ..plan.clone() }.build(table)?;
            let predictors = built.cohort.predictors().names().map(String::from);
            let others = used.iter().chain(&plan.time).cloned();
            let used: Vec<String> = predictors.chain(others).collect();
            if !codes::blank(&mut plan, &built, &used) {
                return Ok((plan, built));
            }
        }
    }

    fn find_patients(&mut self, table: &Table, built: &Built) -> Result<()> {
        let mut rows = Rows::of(&built.cohort);
        match (&self.patient, self.blank_ids) {
            (None, _) if !self.independent => {
                if let Some((name, blanks)) = ids::certain(&rows, &self.possible_ids(&built.raw)) {
                    (self.patient, self.blank_ids) = (Some(name.into()), blanks);
                }
            }
            (Some(name), None) => {
                self.blank_ids = built.raw.get(name).and_then(|id| ids::blanks(&rows, id))
            }
            _ => {}
        }
        if self.independent || !self.same_patient.is_empty() {
            return Ok(());
        }
        let has_blank_ids = self.blank_ids.is_some();
        // An id is no predictor, and the rows that it joins need no other link.
        if self.patient.is_some() {
            rows = Rows::of(&self.build(table)?.cohort);
        }
        let for_blanks = || linkage::key_of_known(&rows).filter(|_| has_blank_ids);
        self.same_patient = linkage::find_key(&rows).or_else(for_blanks).unwrap_or_default();
        Ok(())
    }

    /// Being excluded does not stop a column from identifying patients.
    fn possible_ids<'a>(&self, raw: &'a Table) -> Vec<&'a Column> {
        let roles = [&self.patient, &self.time, &self.centre].into_iter().flatten();
        let mut taken = self.recipe([&self.outcome]).inputs;
        taken.extend(roles.cloned());
        raw.columns().iter().filter(|c| !taken.iter().any(|name| name == c.name())).collect()
    }
}
