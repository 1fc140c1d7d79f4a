//! How many patients a study like this one needs.

use cp_data::{Capabilities, Encoder};
use cp_metrics::{Recalibrated, auc, calibration_intercept};
use cp_stats::{Anticipated, MinimumValidationSize, RiskDistribution, SampleSize, ValidationSize};

use super::analysis::Analysis;
use crate::RequiredSize;

impl RequiredSize {
    pub(super) fn of(
        Analysis { training, fit, development, formula, .. }: &Analysis,
    ) -> Option<RequiredSize> {
        // A category takes one parameter fewer than it has levels, though a penalised model gives
        // each level its own.
        let by_level = Capabilities { categories: true, ..Capabilities::default() };
        let features = Encoder::fit(training, by_level).features();
        let categories = features.iter().filter(|feature| feature.levels.is_some()).count();
        let straight: usize = features.iter().map(|f| f.levels.map_or(1, |n| n - 1)).sum();

        let parameters = |position| Some(fit.candidate(position).ok()?.0.parameters());
        let fitted = (0..development.candidates.len()).filter_map(parameters).map(|found| found.0);
        // A formula has no column for a reference level.
        let straight = straight.max(formula.as_ref().and(parameters(0)).map_or(0, |found| found.0));
        let assumed = SampleSize {
            parameters: fitted.map(|n| n.saturating_sub(categories)).fold(straight, usize::max),
            prevalence: training.events() as f64 / training.rows() as f64,
            anticipated: Anticipated::Nagelkerke(0.15),
            ..SampleSize::default()
        };
        Some(RequiredSize {
            minimum: assumed.minimum().ok()?,
            assumed,
            rows: training.rows(),
            covers_final_model: parameters(fit.chosen)?.1,
        })
    }
}

/// Riley's minimum sample size for validating these risks, if they vary. They are first shifted to
/// the cohort's prevalence, which decides how much each patient says about the slope.
pub(super) fn for_validation(outcome: &[bool], risks: &[f64]) -> Option<MinimumValidationSize> {
    let intercept = calibration_intercept(outcome, risks).ok()?.estimate?;
    let shifted = Recalibrated::Line { intercept, slope: 1.0 }.apply(risks).ok()?;
    let plan = ValidationSize {
        prevalence: outcome.iter().filter(|&&event| event).count() as f64 / outcome.len() as f64,
        auc: auc(outcome, risks).ok()?,
        risks: RiskDistribution::Risks(shifted),
        ..ValidationSize::default()
    };
    plan.minimum().ok()
}
