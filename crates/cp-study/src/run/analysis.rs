//! Developing and validating a model: what the main analysis and each variant share.

use cp_data::Training;
use cp_regression::RegressionFit;
use cp_resample::Strata;

use super::sets::Sets;
use super::{Study, regression};
use crate::validate::{Decision, Evaluator};
use crate::{Development, Evaluation, Protocol, Result, SetKind, Stability};
use cp_pipeline::internal::{Fit, Procedure, Refit, Scored, Scores, cross_validate};

pub(super) struct Analysis {
    pub training: Training,
    pub fit: Fit,
    /// The formula with its tests.
    pub formula: Option<RegressionFit>,
    pub development: Development,
    pub evaluations: Vec<Evaluation>,
    pub stability: Vec<Stability>,
    /// The name and the predictions of each evaluation.
    pub scored: Vec<(String, Scored)>,
}

impl Study<'_> {
    /// Stages are reported with this `prefix`.
    pub(super) fn analyse(
        &self,
        (procedure, protocol): (&Procedure, &Protocol),
        sets: &Sets,
        evaluator: &Evaluator,
        prefix: &str,
    ) -> Result<Analysis> {
        let (validation, seed) = (&protocol.validation, protocol.seed);
        let name = |stage: &str| format!("{prefix}{stage}");
        let training = sets.development.clone().into_training();
        let formula = regression::estimate(procedure, protocol, &training, seed.child("final", 0))?;
        let fit = self
            .stage(&name("Final model"))
            .once(|| procedure.fit(&training, Refit::All, seed.child("final", 0)))?;

        let (mut scored, mut stability) = (Vec::new(), Vec::new());
        if let (Some(count @ 1..), Some(repeats)) = (validation.folds, validation.repeats) {
            let folds =
                Strata::of(&training).repeated_folds(count, repeats, seed.child("outer", 0))?;
            let (seed, name) = (seed.child("outer", 1), name("Nested cross-validation"));
            let (rows, stage) = (&sets.development, self.stage(&name));
            let (predictions, decisions) =
                cross_validate(procedure, rows, (&folds, count), seed, stage, Decision::of)?;
            scored.push(("Cross-validation", SetKind::CrossValidation, predictions));
            stability.push(Stability::new("outer folds", &decisions, &procedure.names()));
        }
        let apparent = validation.apparent.then(|| {
            ("Training".to_string(), SetKind::Apparent, sets.development.clone().into_holdout())
        });
        self.stage(&name("Performance")).once(|| {
            let names: Vec<String> = procedure.names().into_iter().map(Into::into).collect();
            for (name, kind, rows) in sets.held.iter().chain(&apparent) {
                let models = (0..names.len())
                    .map(|position| Scores::predict(fit.candidate(position)?, rows));
                let models = models.collect::<Result<_>>()?;
                let once = Scored::once(rows.clone(), names.clone(), fit.chosen, models);
                scored.push((name, *kind, once));
            }
            let evaluations =
                scored.iter().map(|(name, kind, set)| evaluator.evaluate(name, *kind, set));
            let evaluations = evaluations.collect::<Result<_>>()?;
            let development = procedure.summarise(&fit)?;
            let scored = scored.into_iter().map(|(name, _, set)| (name.into(), set)).collect();
            Ok(Analysis { training, fit, formula, development, evaluations, stability, scored })
        })
    }
}
