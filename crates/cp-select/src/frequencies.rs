//! How often each variable is selected when the rows change.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cp_core::internal::in_parallel;
use cp_data::{Error, Result, Seed, Selected, Step, Training};
use cp_resample::Strata;
use serde::{Deserialize, Serialize};

use crate::Selector;

/// A tally of many selections.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frequencies {
    /// The number of selections.
    pub selections: usize,
    /// How many of them [fell back](Selected::fell_back). These count as selecting nothing.
    pub empty: usize,
    /// Every candidate, the most often selected first and then by name.
    pub variables: Vec<Frequency>,
}

/// How often one variable was selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frequency {
    /// The variable.
    pub variable: String,
    /// The number of selections that kept it.
    pub count: usize,
    /// That number as a share of all selections.
    pub share: f64,
}

impl Frequencies {
    /// Counts selections that are already made, such as those of a study's outer folds.
    pub fn tally<'a>(selections: impl IntoIterator<Item = &'a Selected>) -> Frequencies {
        let (mut counts, mut total, mut empty) = (BTreeMap::<&String, usize>::new(), 0, 0);
        for selection in selections {
            total += 1;
            empty += usize::from(selection.fell_back);
            for variable in &selection.kept {
                *counts.entry(variable).or_default() += usize::from(!selection.fell_back);
            }
            for variable in &selection.dropped {
                counts.entry(variable).or_default();
            }
        }
        let frequency = |(variable, count): (&String, usize)| Frequency {
            variable: variable.clone(),
            count,
            share: count as f64 / total as f64,
        };
        let mut variables: Vec<Frequency> = counts.into_iter().map(frequency).collect();
        variables.sort_by_key(|frequency| Reverse(frequency.count));
        Frequencies { selections: total, empty, variables }
    }

    /// Fits the selector on up to 100,000 bootstrap resamples of the patients, stratified by
    /// outcome. Copies of a patient stay together in the selector's own folds.
    pub fn bootstrap(
        selector: &Selector,
        training: &Training,
        resamples: usize,
        seed: Seed,
    ) -> Result<Frequencies> {
        Error::check_range("resamples", resamples, 1..=100_000)?;
        let strata = Strata::of(training);
        let select = |resample: usize| -> Result<_> {
            let rows = strata.bootstrap(true, seed.child("resample", resample)).analysis;
            let selection = selector.fit(&training.take(&rows)?, seed.child("select", resample))?;
            Ok(selection.selected)
        };
        Ok(Frequencies::tally(&in_parallel(resamples, select)?))
    }
}
