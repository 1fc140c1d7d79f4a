//! Boruta: variables against their shuffled shadows.

use std::collections::HashMap;

use cp_boost::Forest;
use cp_data::{Error, Result, Seed};
use cp_stats::{mean, quantiles};
use ndarray::{Array2, ShapeBuilder};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use statrs::function::beta::beta_reg;

use super::{Details, Method};
use crate::candidates::Candidates;
use crate::design::Design;

const FEWEST_SHADOWS: usize = 5;

/// Keeps every variable that matters more to a random forest than chance would allow (Kursa and
/// Rudnicki 2010): R's `Boruta`, then `TentativeRoughFix`.
///
/// Each run adds a shuffled *shadow* of every variable not yet rejected and grows a forest of pure
/// leaves. A variable scores a hit if its scaled permutation importance beats every shadow's. A
/// binomial test confirms those with more hits than misses and rejects those with fewer.
///
/// Unlike R's, it takes missing values, shuffles whole patients, and makes `runs` runs where
/// `maxRuns` makes one fewer. A variable of several columns has the importance of its best.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Boruta {
    /// The most runs, from 10 to 10,000. Default 100.
    #[default(100)]
    pub runs: usize,
    /// The level of each one-sided test. Default 0.01.
    #[default(0.01)]
    pub p_value: f64,
    /// Whether to divide that level by the number of candidates. Default: true.
    #[default(true)]
    pub bonferroni: bool,
    /// Whether a variable still tentative at the end is kept if its median importance beats that
    /// of the best shadow. Otherwise it is dropped. Default: true.
    #[default(true)]
    pub rough_fix: bool,
    /// The number of trees in each run. Default 500.
    #[default(500)]
    pub trees: usize,
    /// The most splits from a tree's root to a leaf. Default: no limit.
    pub max_depth: Option<usize>,
}

/// What [`Boruta`] found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BorutaEvidence {
    /// Every candidate, in order of name.
    pub variables: Vec<BorutaVariable>,
    /// The importance of the worst shadow in each run.
    pub shadow_min: Vec<f64>,
    /// The shadows' mean importance in each run.
    pub shadow_mean: Vec<f64>,
    /// The importance of the best shadow in each run.
    pub shadow_max: Vec<f64>,
}

/// One variable's record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BorutaVariable {
    /// The variable.
    pub variable: String,
    /// Its final status.
    pub decision: Decision,
    /// Whether the rough fix decided it, rather than the test.
    pub rough_fixed: bool,
    /// The runs in which it beat every shadow.
    pub hits: usize,
    /// Its importance in each run until it was rejected.
    pub importance: Vec<f64>,
}

/// A variable's status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Better than the shadows, and kept.
    Confirmed,
    /// Undecided, and not kept.
    #[default]
    Tentative,
    /// No better than the shadows.
    Rejected,
}

impl Method for Boruta {
    fn label(&self) -> &'static str {
        "Boruta"
    }

    fn phrase(&self) -> String {
        let adjusted = if self.bonferroni { " with Bonferroni's correction" } else { "" };
        let fixed =
            if self.rough_fix { ", tentative variables decided by their median" } else { "" };
        format!("Boruta (up to {} runs, p < {}{adjusted}{fixed})", self.runs, self.p_value)
    }

    fn check(&self) -> Result<()> {
        Error::check_range("runs", self.runs, 10..=10_000)?;
        Error::check_at_least("trees", self.trees, 2)?;
        Error::check_at_least("max_depth", self.max_depth.unwrap_or(1), 1)?;
        Error::check_fraction("p_value", self.p_value)
    }

    fn choose(&self, candidates: &Candidates, seed: Seed) -> Result<(Vec<usize>, Details)> {
        let (design, count) = (candidates.for_trees()?, candidates.variables.len());
        let patients = rows_by_patient(candidates.training.patients());
        let level = self.p_value / if self.bonferroni { count as f64 } else { 1.0 };
        let record =
            |name: &String| BorutaVariable { variable: name.clone(), ..Default::default() };
        let mut records: Vec<BorutaVariable> = candidates.variables.iter().map(record).collect();
        let mut evidence = BorutaEvidence::default();
        for run in 1..=self.runs {
            let active: Vec<usize> =
                (0..count).filter(|&v| records[v].decision != Decision::Rejected).collect();
            let importance = self.run(&design, &active, &patients, seed.child("run", run))?;
            let (real, shadows) = importance.split_at(active.len());
            let best_shadow = shadows.iter().copied().fold(f64::MIN, f64::max);
            evidence.shadow_min.push(shadows.iter().copied().fold(f64::MAX, f64::min));
            evidence.shadow_mean.push(mean(shadows));
            evidence.shadow_max.push(best_shadow);
            for (&variable, &importance) in active.iter().zip(real) {
                let record = &mut records[variable];
                record.importance.push(importance);
                record.hits += usize::from(importance > best_shadow);
                if record.decision == Decision::Tentative {
                    record.decision = decide(record.hits, run, level);
                }
            }
            if records.iter().all(|record| record.decision != Decision::Tentative) {
                break;
            }
        }
        let median = |values: &[f64]| quantiles(values, &[0.5])[0];
        for record in
            records.iter_mut().filter(|r| self.rough_fix && r.decision == Decision::Tentative)
        {
            let wins = median(&record.importance) > median(&evidence.shadow_max);
            record.decision = if wins { Decision::Confirmed } else { Decision::Rejected };
            record.rough_fixed = true;
        }
        let kept = (0..count).filter(|&v| records[v].decision == Decision::Confirmed).collect();
        Ok((kept, Details::Boruta(BorutaEvidence { variables: records, ..evidence })))
    }
}

impl Boruta {
    /// The importance of each active variable, and then of each shadow.
    fn run(
        &self,
        design: &Design,
        active: &[usize],
        patients: &[Vec<usize>],
        seed: Seed,
    ) -> Result<Vec<f64>> {
        let mut shadows = active.to_vec();
        while shadows.len() < FEWEST_SHADOWS {
            shadows.extend_from_within(..);
        }
        let groups: Vec<_> =
            active.iter().chain(&shadows).map(|&v| design.groups[v].clone()).collect();
        let x = design.samples.x();
        let (mut cells, mut rng) = (Vec::new(), seed.rng());
        let mut donors: Vec<&Vec<usize>> = patients.iter().collect();
        let mut sources: Vec<usize> = (0..x.nrows()).collect();
        for (at, group) in groups.iter().enumerate() {
            if at >= active.len() {
                // A shadow repeats within a patient as its variable does, or luck would favour
                // the variable.
                donors.shuffle(&mut rng);
                for (own, donor) in patients.iter().zip(&donors) {
                    own.iter()
                        .zip(donor.iter().cycle())
                        .for_each(|(&row, &from)| sources[row] = from);
                }
            }
            group.clone().for_each(|j| cells.extend(sources.iter().map(|&row| x[[row, j]])));
        }
        let columns: Vec<usize> = groups.iter().cloned().flatten().collect();
        let x =
            Array2::from_shape_vec((x.nrows(), columns.len()).f(), cells).map_err(Error::other)?;
        let Boruta { trees, max_depth, .. } = *self;
        let forest =
            Forest { trees, max_depth, min_split_rows: 2, smoothing: 0.0, ..Forest::default() };
        let importance = forest.permutation_importance(&design.with_matrix(x, &columns)?, seed)?;
        let mut scores = importance.iter().map(|column| column.z);
        let best = |columns| scores.by_ref().take(columns).fold(f64::MIN, f64::max);
        Ok(groups.iter().map(|group| group.len()).map(best).collect())
    }
}

/// The verdict of two one-sided binomial tests of even odds.
fn decide(hits: usize, runs: usize, level: f64) -> Decision {
    let is_too_many =
        |count: usize| count > 0 && beta_reg(count as f64, (runs - count + 1) as f64, 0.5) < level;
    match (is_too_many(hits), is_too_many(runs - hits)) {
        (true, false) => Decision::Confirmed,
        (false, true) => Decision::Rejected,
        _ => Decision::Tentative,
    }
}

fn rows_by_patient(patients: &[u32]) -> Vec<Vec<usize>> {
    let (mut rows, mut places) = (Vec::new(), HashMap::new());
    for (row, patient) in patients.iter().enumerate() {
        let place = *places.entry(patient).or_insert(rows.len());
        rows.resize(places.len(), Vec::new());
        rows[place].push(row);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decisions_follow_the_exact_binomial_tails() {
        // Of the 2^20 outcomes of 20 runs, 1351 have 17 hits or more and 6196 have 16 or more.
        let level = 1352.0 / f64::from(1 << 20);
        let expected =
            [Decision::Confirmed, Decision::Tentative, Decision::Tentative, Decision::Rejected];
        assert_eq!([17, 16, 4, 3].map(|hits| decide(hits, 20, level)), expected);
        assert_eq!(decide(17, 20, 1350.0 / f64::from(1 << 20)), Decision::Tentative);
    }
}
