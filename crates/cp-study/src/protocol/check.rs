//! Finding a protocol's faults before any work is done.

use cp_metrics::Sampling;

use super::Protocol;
use crate::{Choice, Error, Registry, Result};
use cp_pipeline::internal::Within;

/// The most folds, repeats or refits: far beyond real use, and short of exhausting memory.
const MOST_RUNS: usize = 10_000;
/// The most rows of a table of net benefit.
const MOST_THRESHOLDS: usize = 100;

impl Protocol {
    /// Checks all that can be checked without the data, in the variants too.
    pub fn check(&self, registry: &Registry) -> Result<()> {
        self.check_formula()?;
        // No default that depends on the number of rows affects what is valid.
        let resolved = self.clone().resolved(0);
        self.check_decisions()?;
        let procedure = resolved.procedure(registry)?;
        self.explain.models.iter().try_for_each(|name| procedure.position(name).map(drop))?;
        let has_metric = self.choice != Choice::RankSum(Vec::new());
        Error::require(has_metric, "`rank_sum` needs at least one metric")?;

        let (validation, tuning) = (&resolved.validation, &resolved.tuning);
        let folds = validation.folds.unwrap_or_default();
        let counts = [
            ("tuning.folds", tuning.folds.unwrap_or_default(), 2),
            ("tuning.repeats", tuning.repeats.unwrap_or_default(), 1),
            ("validation.folds", folds, if folds == 0 { 0 } else { 2 }),
            ("validation.repeats", validation.repeats.unwrap_or_default(), 1),
            ("validation.refits", validation.refits, if validation.refits == 0 { 0 } else { 2 }),
            ("validation.selection_bootstraps", validation.selection_bootstraps, 0),
            ("validation.selection_repeats", validation.selection_repeats, 0),
        ];
        for (name, count, least) in counts {
            cp_data::Error::check_range(name, count, least..=MOST_RUNS)?;
        }
        let bootstraps = validation.bootstraps;
        cp_data::Error::check_range("validation.bootstraps", bootstraps, 1..=100_000)?;
        if let Some(share) = validation.holdout {
            cp_data::Error::check_fraction("validation.holdout", share)?;
        }
        let has_time = validation.temporal_from.is_none() || self.cohort.time.is_some();
        Error::require(has_time, "`temporal_from` needs `time` under [cohort]")?;
        let has_centre = !validation.by_centre || self.cohort.centre.is_some();
        Error::require(has_centre, "`by_centre` needs `centre` under [cohort]")?;

        for plan in &self.odds_ratios {
            registry.check_steps(&plan.steps).within(&plan.name)?;
        }
        for variant in &self.variants {
            let checked = variant.apply(&resolved).and_then(|protocol| protocol.check(registry));
            checked.within(format_args!("variant `{}`", variant.name))?;
        }
        Ok(())
    }

    /// Checks the thresholds and prevalences, which a finished model's validation uses too.
    pub(crate) fn check_decisions(&self) -> Result<()> {
        self.threshold.check()?;
        let external = self.validation.external.iter().map(|cohort| cohort.prevalence);
        external.chain([self.prevalence]).try_for_each(|stated| Sampling::new(stated).check())?;
        let risks = &self.validation.thresholds;
        let valid = risks.len() <= MOST_THRESHOLDS
            && risks.is_sorted_by(|a, b| a < b)
            && risks.iter().all(|risk| (0.0..1.0).contains(risk));
        let expected = format!(
            "up to {MOST_THRESHOLDS} increasing risks from 0 to below 1, such as 0.05 and 0.3 for 5% to 30%"
        );
        Ok(cp_data::Error::check_setting("thresholds", format!("{risks:?}"), valid, &expected)?)
    }
}
