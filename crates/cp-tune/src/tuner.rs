//! Asking for settings and telling their losses.

use std::collections::HashSet;

use cp_core::{Result, Seed, Settings, Space};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::axis::{Axis, Observation, Point};
use crate::{Search, design, gaussian_process, tpe};

/// Settings that were tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// A value for each range of the space.
    pub settings: Settings,
    /// Lower is better; `None` if it was not finite.
    pub loss: Option<f64>,
}

/// A search in progress. What it asks depends on the seed and the losses told so far, but not on
/// the order in which they were told.
#[derive(Clone, Debug)]
pub struct Tuner {
    search: Search,
    names: Vec<String>,
    axes: Vec<Axis>,
    seed: Seed,
    first_batch: Vec<Point>,
    remaining: usize,
    asked: HashSet<Vec<u64>>,
    history: Vec<Trial>,
}

impl Tuner {
    /// Checks the search and the ranges. An empty space has one, empty, setting.
    pub fn new(search: &Search, space: &Space, seed: Seed) -> Result<Tuner> {
        search.check()?;
        let axes = space.iter().map(|(name, range)| Axis::new(name, range));
        let axes = axes.collect::<Result<Vec<_>>>()?;
        let size = axes.iter().try_fold(1usize, |size, axis| size.checked_mul(axis.size()?));
        let rng = &mut seed.child("first batch", 0).rng();
        let (first_batch, trials) = match *search {
            Search::Grid { points } => (design::grid(&axes, points)?, 0),
            Search::Random { trials }
            | Search::Tpe { trials }
            | Search::GaussianProcess { trials, .. }
                if size.is_some_and(|size| size <= trials) =>
            {
                (design::grid(&axes, trials)?, 0)
            }
            Search::Random { trials } => (design::latin_hypercube(&axes, trials, rng), trials),
            Search::Tpe { trials } | Search::GaussianProcess { trials, .. } => {
                let count = (trials / 3).clamp(4, 10).min(trials);
                (design::latin_hypercube(&axes, count, rng), trials)
            }
        };
        Ok(Tuner {
            search: *search,
            names: space.keys().cloned().collect(),
            axes,
            seed,
            remaining: trials.max(first_batch.len()),
            first_batch,
            asked: HashSet::new(),
            history: Vec::new(),
        })
    }

    /// The next settings to try, in any order or in parallel; none once the search is over.
    /// No setting is asked twice.
    pub fn ask(&mut self) -> Vec<Settings> {
        let rng = &mut self.seed.child("ask", self.remaining).rng();
        let mut batch = std::mem::take(&mut self.first_batch);
        if batch.is_empty() && self.remaining > 0 {
            batch.push(self.propose(rng));
        }
        self.remaining -= batch.len();
        let mut settings = Vec::with_capacity(batch.len());
        for mut point in batch {
            // This ends, because the space has more settings than there are trials.
            while !self.asked.insert(key(&point)) {
                point = design::uniform(&self.axes, rng);
            }
            let values = self.axes.iter().zip(point).map(|(axis, position)| axis.value(position));
            settings.push(self.names.iter().cloned().zip(values).collect());
        }
        settings
    }

    /// Records a loss; lower is better, and one that is not finite counts as a failure. Fields
    /// that the space lacks are kept in the history and otherwise ignored.
    pub fn tell(&mut self, settings: Settings, loss: f64) {
        self.history.push(Trial { settings, loss: loss.is_finite().then_some(loss) });
    }

    /// Every trial, in the order told.
    pub fn history(&self) -> &[Trial] {
        &self.history
    }

    /// The trial with the lowest loss, the earliest of equals; `None` if all have failed.
    pub fn best(&self) -> Option<&Trial> {
        let scored = self.history.iter().filter_map(|trial| Some((trial.loss?, trial)));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, trial)| trial)
    }

    fn propose(&self, rng: &mut impl Rng) -> Point {
        let observed = self.observations();
        let informative = observed.iter().any(|other| other.loss > observed[0].loss);
        let candidates = match self.search {
            Search::Tpe { .. } if informative => tpe::candidates(&self.axes, &observed, rng),
            Search::GaussianProcess { kappa, .. } if informative => {
                gaussian_process::candidates(&self.axes, &observed, kappa, rng)
            }
            _ => Vec::new(),
        };
        let fresh = candidates.into_iter().filter(|(_, point)| !self.asked.contains(&key(point)));
        let best = fresh.max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or_else(|| design::uniform(&self.axes, rng), |(_, point)| point)
    }

    /// The trials that lie in the space, best first.
    fn observations(&self) -> Vec<Observation> {
        let worst = self.history.iter().filter_map(|trial| trial.loss).reduce(f64::max);
        let observe = |trial: &Trial| {
            let ranges = self.names.iter().zip(&self.axes);
            let point = ranges.map(|(name, axis)| axis.position(trial.settings.get(name)?));
            Some(Observation { point: point.collect::<Option<_>>()?, loss: trial.loss.or(worst)? })
        };
        let mut observed: Vec<Observation> = self.history.iter().filter_map(observe).collect();
        // Ties are ordered by a hash, which favours no corner of the space.
        let hash = |point: &Point| point.iter().fold(self.seed.0, |h, x| Seed(h).hash(x.to_bits()));
        observed.sort_by(|a, b| {
            a.loss.total_cmp(&b.loss).then_with(|| hash(&a.point).cmp(&hash(&b.point)))
        });
        observed
    }
}

fn key(point: &Point) -> Vec<u64> {
    point.iter().map(|position| position.to_bits()).collect()
}
