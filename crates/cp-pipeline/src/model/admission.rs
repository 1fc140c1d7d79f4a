//! What a saved model makes of cells that it was not trained for.

use std::collections::BTreeMap;

use cp_core::equation::{Basis, Factor};
use cp_core::internal::excerpt;
use cp_data::disclosure::OTHER;
use cp_data::{Caveat, Concern, Derivation, Domain, Formula, Role, Structure, Table, UnseenRule};

use crate::{ModelCard, Result, SavedModel};

impl ModelCard {
    /// New patients' raw measurements as the model [may take them](cp_data::Schema::admit). An
    /// imported model takes whatever its library does.
    pub fn admit(&self, table: &Table) -> Result<Table> {
        Ok(match self.outcome {
            Some(_) => self.inputs.admit(table, &self.recipe)?,
            None => self.inputs.conform(table)?,
        })
    }
}

impl SavedModel {
    /// Each cell that is missing, a code for missing, outside the training range or not a known
    /// level; row by row.
    pub fn caveats(&self, table: &Table) -> Result<Vec<Caveat>> {
        let ModelCard { inputs, recipe, outcome, .. } = &self.card;
        let mut caveats = inputs.caveats_with(table, recipe)?;
        // A paper names only the levels that have a term.
        caveats
            .retain(|c| !(self.card.published && matches!(c.concern, Concern::RareLevel { .. })));
        // To an imported model a code is a number like any other.
        for caveat in caveats.iter_mut().filter(|_| outcome.is_none()) {
            if let Concern::MissingCode { value } = caveat.concern
                && let Some(input) = inputs.variables.iter().find(|v| v.name == caveat.column)
                && let Domain::Numeric { range: Some(range), .. } = input.domain
            {
                caveat.concern = Concern::OutOfRange { value, range };
            }
        }
        Ok(caveats)
    }

    /// The [caveats](SavedModel::caveats) other than blanks, as a sentence for each column and
    /// kind: how many rows, the first of them, and what was done. None quotes a value.
    pub fn cautions(&self, table: &Table) -> Result<Vec<String>> {
        let mut counts = BTreeMap::new();
        for Caveat { row, column, concern, .. } in self.caveats(table)? {
            if concern != Concern::Missing {
                counts.entry((column, concern.phrase())).or_insert((0, row, concern)).0 += 1;
            }
        }
        let describe = |((column, what), (count, row, concern)): ((String, _), (usize, _, _))| {
            let done = self.treatment(&column, &concern);
            format!("`{column}` has {what} in {count} row(s), first in row {row}; {done}.")
        };
        Ok(counts.into_iter().map(describe).collect())
    }

    /// Refuses a level that the model does not name, if its study asked for unseen ones to be
    /// refused. The step cannot, since rare levels are pooled before it.
    pub(crate) fn check_levels(&self, table: &Table) -> Result<()> {
        if self.card.published {
            return self.check_listed_levels(table);
        }
        if !self.unseen_rules().any(|rule| rule == UnseenRule::Refuse) {
            return Ok(());
        }
        for Caveat { row, column, concern, .. } in self.caveats(table)? {
            if let Concern::RareLevel { label } = concern
                && !self.merges_others(&column)
            {
                let value = format!("`{}`, which was rare or absent in training", excerpt(&label));
                let remedy = format!("write {OTHER} to pool it with the rare levels");
                return Err(cp_data::Error::Value { row, column, value, remedy }.into());
            }
        }
        Ok(())
    }

    /// A published model has no average patient to stand in for a level that it does not list.
    fn check_listed_levels(&self, table: &Table) -> Result<()> {
        for Caveat { row, column, concern, .. } in self.caveats(table)? {
            if let Concern::UnseenLevel { label } = concern {
                let value = format!("`{}`", excerpt(&label));
                let remedy = "correct it, or add it to the model's [levels]".into();
                return Err(cp_data::Error::Value { row, column, value, remedy }.into());
            }
        }
        Ok(())
    }

    /// Whether every member is an equation that gives this column a term for each level, as it may
    /// even a column of numbers.
    fn has_level_terms(&self, column: &str) -> bool {
        let is_levels = |factor: &Factor| {
            let read = factor.expression.parse::<Formula>();
            matches!(factor.basis, Basis::Levels { .. })
                && read.is_ok_and(|read| read.as_column() == Some(column))
        };
        self.predictor.members.iter().all(|member| match member.model.state.structure() {
            Structure::Equation(equation) => equation.factors.iter().any(is_levels),
            _ => false,
        })
    }

    fn unseen_rules(&self) -> impl Iterator<Item = UnseenRule> {
        let steps = self.predictor.members.iter().flat_map(|member| &member.preparation.steps);
        steps.filter_map(|step| match step.state.role() {
            Role::HandlesUnseen(rule) => Some(rule),
            _ => None,
        })
    }

    /// Whether a derivation gives a level to every label of this column.
    fn merges_others(&self, column: &str) -> bool {
        self.card.recipe.derivations.iter().any(|derivation| {
            matches!(derivation, Derivation::Merge(m) if m.column == column && m.others.is_some())
        })
    }

    fn treatment(&self, column: &str, concern: &Concern) -> &'static str {
        let mut preparations = self.predictor.members.iter().map(|member| &member.preparation);
        match concern {
            Concern::UnseenLevel { .. } | Concern::RareLevel { .. }
                if self.merges_others(column) =>
            {
                "it was merged into the study's level for `others`"
            }
            Concern::UnseenLevel { .. } if self.card.outcome.is_none() => {
                "it was treated as its library treats one"
            }
            Concern::UnseenLevel { .. } if self.unseen_rules().next().is_some() => {
                "it was left to the study's `unseen_levels` step"
            }
            Concern::UnseenLevel { .. }
                if preparations.any(|p| p.encoder.mistakes_unseen_levels(column)) =>
            {
                "this older model scores it as the commonest level, so rerun its study"
            }
            Concern::UnseenLevel { .. } | Concern::OutOfRange { .. }
                if self.has_level_terms(column) =>
            {
                "it counted as the reference level, or as `(other)` if the model has that"
            }
            _ => concern.treatment(),
        }
    }
}
