//! What a table says about its protocol.

use cp_data::{CohortPlan, Simulation, Table};

use crate::{Protocol, Result};
use cp_pipeline::internal::Within;

impl Protocol {
    /// The protocol, with what would be unsafe to leave to the user: a simulated cohort is labelled
    /// so, and each cohort's plan is [screened](CohortPlan::screened). A study does this itself.
    pub fn screened(&self, table: &Table) -> Result<Protocol> {
        self.check_formula_columns(table)?;
        let mut protocol = self.clone();
        protocol.report.simulated |= Simulation::drew(table);
        let mut used = self.validation.subgroups.clone();
        for analysis in &mut protocol.odds_ratios {
            let variables = analysis.variables.iter().flatten().chain(&analysis.extended);
            let variables: Vec<String> = variables.cloned().collect();
            match &mut analysis.cohort {
                Some(own) => *own = own.screened(table, &[], &variables).within(&analysis.name)?,
                None => used.extend(variables),
            }
        }
        let plan = self.development_plan().screened(table, &self.validation.scores, &used)?;
        // A formula's columns stay implied, so that a variant can have another formula.
        let CohortPlan { exclude, predictors, .. } = protocol.cohort;
        let predictors = if self.formula.is_some() { predictors } else { plan.predictors.clone() };
        protocol.cohort = CohortPlan { exclude, predictors, ..plan };
        Ok(protocol)
    }
}
