//! Percentile bootstrap intervals.

mod refit;
mod replicates;
mod scorer;

use cp_core::Seed;
use cp_core::internal::in_parallel;
use cp_resample::Strata;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

pub use replicates::Replicates;
use scorer::Scorer;

use crate::{Metric, Result, Sampling};

const MOST_RESAMPLES: usize = 1_000_000;

/// Settings of the percentile bootstrap (Efron, 1979), as in `boot::boot.ci(type = "perc")` and
/// `pROC::ci.auc(method = "bootstrap")`.
///
/// The predictions are held fixed: the intervals cover the choice of patients to score, not of
/// patients to fit on.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bootstrap {
    /// From 0, for no intervals, to a million. Default 2,000.
    #[default(2000)]
    pub resamples: usize,
    /// Whether each resample keeps the number of patients with the event, as pROC's do. Off by
    /// default, because it makes the intervals of all that depends on prevalence too narrow.
    pub stratified: bool,
    /// The same seed and rows give the same resamples.
    pub seed: Seed,
}

impl Bootstrap {
    /// Resamples of these rows. Rows with equal `patients` numbers are drawn together.
    pub fn of<'a>(self, outcome: &'a [bool], patients: Option<&[u32]>) -> Result<Resamples<'a>> {
        let valid = self.resamples <= MOST_RESAMPLES;
        cp_core::Error::check_setting("resamples", self.resamples, valid, "at most a million")?;
        let strata = Strata::new(outcome, patients)?;
        Ok(Resamples { settings: self, outcome, strata, sampling: Sampling::Cohort })
    }
}

/// One set of scores and what to measure of it.
#[derive(Clone, Copy, Debug)]
pub struct Predictions<'a> {
    /// One per row.
    pub scores: &'a [f64],
    /// For the metrics that need one. It is not chosen again in each resample.
    pub threshold: Option<f64>,
    /// The metrics wanted.
    pub metrics: &'a [Metric],
}

/// A fixed series of resamples. Every method sees the same ones, so results can be
/// [paired](Replicates::minus).
#[derive(Clone, Debug)]
pub struct Resamples<'a> {
    settings: Bootstrap,
    outcome: &'a [bool],
    strata: Strata,
    sampling: Sampling,
}

impl Resamples<'_> {
    /// Makes [`metric`](Resamples::metric) and [`metrics`](Resamples::metrics) those of the
    /// population behind the rows. A stated prevalence holds in every resample, as if it were exact.
    pub fn with_sampling(self, sampling: Sampling) -> Self {
        Resamples { sampling, ..self }
    }

    /// The outcome of the rows that are resampled.
    pub fn outcome(&self) -> &[bool] {
        self.outcome
    }

    /// One metric of one set of scores.
    pub fn metric(
        &self,
        metric: Metric,
        scores: &[f64],
        threshold: Option<f64>,
    ) -> Result<Replicates> {
        let mut sets = self.metrics(&[Predictions { scores, threshold, metrics: &[metric] }])?;
        Ok(sets.remove(0).remove(0))
    }

    /// Each set's metrics, in the order given, from one pass over the resamples.
    ///
    /// Faulty input is an error. A metric that the rows do not define has no estimate.
    pub fn metrics(&self, sets: &[Predictions]) -> Result<Vec<Vec<Replicates>>> {
        let scorers =
            in_parallel(sets.len(), |set| Scorer::new(self.outcome, &sets[set], self.sampling))?;
        let score = |buffer: &mut Vec<u32>, seed| {
            let copies = self.strata.counts(self.settings.stratified, seed);
            scorers.iter().map(|scorer| scorer.score(&copies, buffer)).collect()
        };
        let values: Vec<Vec<_>> = self.seeds().map_init(Vec::new, score).collect();
        let gather = |(set, scorer): (usize, &Scorer)| {
            let column = |(metric, &estimate): (usize, _)| Replicates {
                estimate,
                values: values.iter().map(|resample| resample[set][metric]).collect(),
            };
            scorer.estimates.iter().enumerate().map(column).collect()
        };
        Ok(scorers.iter().enumerate().map(gather).collect())
    }

    /// Any statistic of the rows at the indices it is given; `None` where it is undefined.
    pub fn statistic(&self, statistic: impl Fn(&[usize]) -> Option<f64> + Sync) -> Replicates {
        let finite = |rows: &[usize]| statistic(rows).filter(|value| value.is_finite());
        let rows = |seed| self.strata.bootstrap(self.settings.stratified, seed).analysis;
        Replicates {
            estimate: finite(&(0..self.outcome.len()).collect::<Vec<_>>()),
            values: self.seeds().map(|seed| finite(&rows(seed))).collect(),
        }
    }

    /// Any function of how many copies of each row a resample holds, for each resample.
    pub fn map<T: Send>(&self, function: impl Fn(&[u32]) -> T + Sync) -> Vec<T> {
        let copies = |seed| self.strata.counts(self.settings.stratified, seed);
        self.seeds().map(|seed| function(&copies(seed))).collect()
    }

    fn seeds(&self) -> impl IndexedParallelIterator<Item = Seed> {
        let Bootstrap { resamples, seed, .. } = self.settings;
        (0..resamples).into_par_iter().map(move |index| seed.child("resample", index))
    }
}
