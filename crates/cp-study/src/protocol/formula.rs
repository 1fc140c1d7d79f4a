//! What a formula means for the rest of a protocol.

use cp_data::{CohortPlan, Table};
use cp_pipeline::internal::Within;
use cp_regression::Regression;

use super::Protocol;
use crate::{Candidate, Error, Result};

/// The fewest refits on which the headline may rest.
const FEWEST_REFITS: usize = 50;

impl Protocol {
    /// The name of the candidate that [`formula`](Protocol::formula) gives.
    pub const PRESPECIFIED: &str = "Prespecified model";

    /// The formula, if it is the only model. Nothing is then tuned or chosen.
    pub fn sole_formula(&self) -> Option<&Regression> {
        self.formula.as_ref().filter(|_| self.models.is_empty())
    }

    /// Whether no rows are ever left out, so that only bootstrap refits can validate the model.
    pub(crate) fn is_bootstrap_only(&self) -> bool {
        let plan = &self.validation;
        let has_unseen =
            plan.holdout.is_some() || plan.temporal_from.is_some() || !plan.external.is_empty();
        plan.folds == Some(0) && !has_unseen
    }

    /// All candidates that are not votes, the formula first.
    pub(super) fn candidates(&self) -> Vec<Candidate> {
        let formula =
            self.formula.iter().map(|f| Candidate::of(Protocol::PRESPECIFIED, f).untuned());
        formula.chain(self.models.clone()).collect()
    }

    /// Makes the formula's columns predictors; the only ones, unless others are listed or needed.
    pub(super) fn add_formula_columns(&self, plan: &mut CohortPlan) {
        let Some(formula) = &self.formula else { return };
        if self.models.is_empty() || plan.predictors.is_some() {
            let (predictors, mut columns) =
                (plan.predictors.get_or_insert_default(), formula.terms.columns());
            columns.retain(|column| !predictors.contains(column));
            predictors.extend(columns);
        }
    }

    pub(super) fn check_formula(&self) -> Result<()> {
        if let Some(formula) = &self.formula {
            formula.check()?;
            let (outcome, written) = (&self.cohort.outcome, formula.terms.outcome());
            Error::require(
                written.is_none_or(|written| written == outcome),
                format_args!(
                    "the formula's outcome is not `{outcome}`; correct it, or leave out all up to the ~"
                ),
            )?;
        }
        if !self.is_bootstrap_only() {
            return Ok(());
        }
        // The correction is too small for a procedure that tunes, selects or fits closely.
        Error::require(
            self.sole_formula().is_some()
                && self.sampler.is_none()
                && self.validation.refits >= FEWEST_REFITS,
            format_args!(
                "with `folds = 0` nothing validates the model; add a hold-out, temporal or external \
                 set or, for a `formula` without other models or a sampler, {FEWEST_REFITS} or more `refits`"
            ),
        )?;
        Error::require(
            self.variants.is_empty(),
            "variants are compared on rows that were left out, so remove `folds = 0`; `refits` can stay",
        )
    }

    /// Finds a column that the formula or the effects name, but that is neither there nor derived.
    pub(crate) fn check_formula_columns(&self, table: &Table) -> Result<()> {
        let unknown = |name: &str| {
            let is_derived = !self.cohort.recipe([name]).derivations.is_empty();
            table.column(name).err().filter(|_| !is_derived)
        };
        if let Some(formula) = &self.formula {
            formula.terms.check_columns(|name| unknown(name).map(|fault| fault.to_string()))?;
        }
        let mut named = self.effects.contrasts.keys().chain(self.effects.at.keys());
        named.find_map(|name| unknown(name)).map_or(Ok(()), Err).within("[effects]")
    }
}
