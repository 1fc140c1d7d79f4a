//! Odds-ratio analyses beside the prediction model.

use cp_data::Table;
use cp_pipeline::internal::Stepped;

use super::Study;
use crate::{CohortSummary, OddsRatioAnalysis, OddsRatioPlan, Protocol, Result};

impl Study<'_> {
    pub(super) fn odds_ratios(
        &self,
        plan: &OddsRatioPlan,
        protocol: &Protocol,
        table: &Table,
    ) -> Result<OddsRatioAnalysis> {
        let mut cohort = plan.cohort.clone().unwrap_or_else(|| protocol.development_plan());
        if let Some(variables) = &plan.variables {
            cohort.predictors = Some([variables.as_slice(), &plan.extended].concat());
            cohort.exclude.clear();
        }
        let (built, seed) = (cohort.build(table)?, protocol.seed.child(&plan.name, 0));
        let (rows, steps) =
            Stepped::by(&plan.steps, &self.registry, built.cohort.clone().into_training(), seed)?;
        let (all, outcome) = (rows.predictors(), rows.outcome());
        let is_further = |variable: &str| plan.extended.iter().any(|name| name == variable);
        let base = all.columns().iter().filter(|column| !is_further(column.variable()));
        let mut base_method = plan.method.clone();
        base_method.references.retain(|name, _| !plan.extended.contains(name));
        Ok(OddsRatioAnalysis {
            name: plan.name.clone(),
            cohort: CohortSummary::new(&built, &cohort.outcome, Vec::new()),
            by_outcome: plan
                .cohort
                .is_some()
                .then(|| self.by_outcome(&built.cohort))
                .transpose()?,
            steps,
            univariable: plan.method.univariable(all, outcome)?,
            multivariable: base_method
                .multivariable(&all.with_columns(base.cloned().collect())?, outcome)?,
            extended: (!plan.extended.is_empty())
                .then(|| plan.method.multivariable(all, outcome))
                .transpose()?,
        })
    }
}
