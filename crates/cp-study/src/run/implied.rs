//! What a table says about its protocol.

use cp_data::{CohortPlan, Derivation, Formula, Simulation, Table};

use crate::{Protocol, Result};
use cp_pipeline::internal::Within;

impl Protocol {
    /// The protocol, with what would be unsafe to leave to the user: a simulated cohort is labelled
    /// so, and each cohort's plan is [screened](CohortPlan::screened). A study does this itself.
    pub fn screened(&self, table: &Table) -> Result<Protocol> {
        self.check_formula_columns(table)?;
        let mut protocol = self.with_derived_markers(table);
        protocol.report.simulated |= Simulation::drew(table);
        let mut used = [&self.validation.subgroups[..], &self.validation.markers].concat();
        for analysis in &mut protocol.odds_ratios {
            let variables = analysis.variables.iter().flatten().chain(&analysis.extended);
            let variables: Vec<String> = variables.cloned().collect();
            match &mut analysis.cohort {
                Some(own) => *own = own.screened(table, &[], &variables).within(&analysis.name)?,
                None => used.extend(variables),
            }
        }
        let plan = protocol.development_plan().screened(table, &self.validation.scores, &used)?;
        // A formula's columns stay implied, so that a variant can have another formula.
        let CohortPlan { exclude, predictors, .. } = protocol.cohort;
        let predictors = if self.formula.is_some() { predictors } else { plan.predictors.clone() };
        protocol.cohort = CohortPlan { exclude, predictors, ..plan };
        Ok(protocol)
    }

    /// The protocol with a derived column for each marker that is a formula. The columns that it
    /// reads are then no predictors, or the model would hold the marker already.
    pub(super) fn with_derived_markers(&self, table: &Table) -> Protocol {
        let mut protocol = self.clone();
        // Whoever lists the predictors, or their terms, has said which they are.
        let is_listed = self.cohort.predictors.is_some() || self.sole_formula().is_some();
        let plan = &mut protocol.cohort;
        for name in &self.validation.markers {
            let is_known = table.get(name).is_some() || !plan.recipe([name]).derivations.is_empty();
            let formula = name.parse::<Formula>().ok().filter(|_| !is_known);
            if let Some(formula) = formula.filter(|formula| formula.columns() != [name.as_str()]) {
                let is_new = |column: &&String| !is_listed && !plan.exclude.contains(column);
                let sources: Vec<String> =
                    formula.columns().iter().filter(is_new).cloned().collect();
                plan.exclude.extend(sources);
                plan.derive.push(Derivation::Formula { name: name.clone(), formula });
            }
        }
        protocol
    }
}
