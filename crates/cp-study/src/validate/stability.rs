//! How often the procedure decides the same when its rows change.

use cp_data::{Seed, Selected, Training};
use cp_resample::{Fold, Strata};
use cp_select::Frequencies;
use serde::{Deserialize, Serialize};

use crate::{Protocol, Result};
use cp_pipeline::internal::{Fit, Procedure, Stage};

/// What one run of the procedure, or of its steps alone, chose.
pub(crate) struct Decision {
    model: Option<usize>,
    selection: Option<Selected>,
}

impl Decision {
    pub fn of(fit: &Fit) -> Result<Decision> {
        let selection = fit.candidate(fit.chosen)?.0.selection().cloned();
        Ok(Decision { model: Some(fit.chosen), selection })
    }
}

/// The choices of many runs on different rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stability {
    /// What the runs were, in the plural: "outer folds".
    pub over: String,
    /// The number of runs.
    pub runs: usize,
    /// How many chose each candidate, if models were fitted.
    pub models: Vec<(String, usize)>,
    /// How many kept each predictor, if there is a selection step.
    pub predictors: Option<Frequencies>,
}

impl Stability {
    pub(crate) fn new(over: &str, decisions: &[Decision], names: &[&str]) -> Stability {
        let wins = |(position, &name): (usize, &&str)| {
            (name.into(), decisions.iter().filter(|d| d.model == Some(position)).count())
        };
        let predictors =
            Frequencies::tally(decisions.iter().filter_map(|decision| decision.selection.as_ref()));
        Stability {
            over: over.into(),
            runs: decisions.len(),
            models: names.iter().enumerate().map(wins).collect(),
            predictors: (predictors.selections > 0).then_some(predictors),
        }
    }
}

/// Fits only the shared steps, on as many folds and bootstraps as the protocol asks for.
pub(crate) fn selection_stability(
    procedure: &Procedure,
    protocol: &Protocol,
    training: &Training,
    seed: Seed,
    stage: Stage,
) -> Result<Vec<Stability>> {
    let (validation, strata) = (&protocol.validation, Strata::of(training));
    let bootstrap = |index| strata.bootstrap(true, seed.child("bootstrap", index));
    let mut plans: Vec<(&str, Vec<Fold>)> =
        vec![("bootstraps", (0..validation.selection_bootstraps).map(bootstrap).collect())];
    if validation.selection_repeats > 0 {
        plans.insert(0, ("folds", strata.repeated_folds(5, validation.selection_repeats, seed)?));
    }
    plans.retain(|(_, folds)| !folds.is_empty());
    let tally = |(over, folds): &(&str, Vec<Fold>)| {
        let select = |index: usize| {
            let stepped = procedure
                .prepare(training.take(&folds[index].analysis)?, seed.child(over, index))?;
            Ok(Decision { model: None, selection: stepped.selection().cloned() })
        };
        Ok(Stability::new(over, &stage.run(folds.len(), training, select)?, &[]))
    };
    plans.iter().map(tally).collect()
}
