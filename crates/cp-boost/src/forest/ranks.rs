//! Training rows as ranks, computed once and shared by every tree.

use std::collections::HashMap;

use cp_core::internal::sort_key;
use cp_core::{Error, Monitor, Result, Samples, Seed};
use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

use crate::CAPABILITIES;

/// Row counts and weights must fit the halves of a [`Tally`](super::bag::Tally).
const MAX_ROWS: usize = 1 << 28;

/// One column as indices into its distinct values.
pub(super) struct RankedColumn {
    /// Each row's index into `values`.
    pub ranks: Vec<u32>,
    /// The distinct values in ascending order, then NaN if any is missing.
    pub values: Vec<f64>,
    /// The rank of NaN.
    pub missing: Option<u32>,
    pub categorical: bool,
}

impl RankedColumn {
    fn new(x: ArrayView1<f64>, categorical: bool) -> RankedColumn {
        let mut order: Vec<(i64, u32)> = x.iter().map(|&x| sort_key(x)).zip(0..).collect();
        order.sort_unstable_by_key(|&(key, _)| key);
        let (mut ranks, mut values) = (vec![0; x.len()], Vec::new());
        for run in order.chunk_by(|a, b| a.0 == b.0) {
            run.iter().for_each(|&(_, row)| ranks[row as usize] = values.len() as u32);
            values.push(x[run[0].1 as usize] + 0.0);
        }
        let missing = values.last().filter(|x| x.is_nan()).map(|_| values.len() as u32 - 1);
        RankedColumn { ranks, values, missing, categorical }
    }
}

/// One training row of positive weight.
pub(super) struct Row {
    pub index: u32,
    /// Its patient, numbered from 0 without gaps.
    pub patient: u32,
    /// Its index into [`Ranked::patterns`].
    pub pattern: u32,
    /// Its weight, and its weight again if it has the event.
    pub weights: [f64; 2],
}

/// All that trees need of a training set.
pub(super) struct Ranked {
    pub columns: Vec<RankedColumn>,
    /// The columns that are not constant.
    pub usable: Vec<u32>,
    pub rows: Vec<Row>,
    /// One row for each distinct set of values. Identical rows never part, so they move as one.
    pub patterns: Vec<u32>,
    pub patients: usize,
    pub mean_weight: f64,
    pub prevalence: f64,
    pub monitor: Monitor,
}

impl Ranked {
    pub fn new(samples: &Samples) -> Result<Ranked> {
        let (x, y) = (samples.x(), samples.y());
        Error::check_setting("rows", y.len(), y.len() <= MAX_ROWS, "at most 2^28 for a tree")?;
        samples.check(CAPABILITIES)?;
        let columns: Vec<_> = (samples.features().par_iter().enumerate())
            .map(|(j, feature)| RankedColumn::new(x.column(j), feature.levels.is_some()))
            .collect();
        let usable = (0..).zip(&columns).filter(|(_, c)| c.values.len() > 1).map(|(j, _)| j);

        let mut hashes = vec![0; y.len()];
        for column in &columns {
            for (hash, &rank) in hashes.iter_mut().zip(&column.ranks) {
                *hash = Seed(*hash).hash(rank.into());
            }
        }
        let (mut rows, mut patterns) = (Vec::with_capacity(y.len()), Vec::<u32>::new());
        let (mut pattern_of, mut patient_of) = (HashMap::new(), HashMap::new());
        for (i, &event) in y.iter().enumerate() {
            let weight = samples.weights().map_or(1.0, |weights| weights[i]);
            if weight == 0.0 {
                continue;
            }
            let mut pattern = *pattern_of.entry(hashes[i]).or_insert(patterns.len());
            let same = |&twin: &u32| columns.iter().all(|c| c.ranks[twin as usize] == c.ranks[i]);
            if !patterns.get(pattern).is_some_and(same) {
                pattern = patterns.len();
                patterns.push(i as u32);
            }
            let next = patient_of.len() as u32;
            let patient = samples.patients().map_or(i as u32, |patients| patients[i]);
            rows.push(Row {
                index: i as u32,
                patient: *patient_of.entry(patient).or_insert(next),
                pattern: pattern as u32,
                weights: [weight, if event { weight } else { 0.0 }],
            });
        }
        let [total, events] = [0, 1].map(|k| rows.iter().map(|row| row.weights[k]).sum::<f64>());
        let moderate = (1e-100..1e100).contains(&total);
        Error::check_setting("total weight", total, moderate, "between 1e-100 and 1e100")?;
        Ok(Ranked {
            usable: usable.collect(),
            patients: patient_of.len(),
            mean_weight: total / rows.len() as f64,
            prevalence: events / total,
            monitor: samples.monitor().clone(),
            columns,
            rows,
            patterns,
        })
    }
}

/// A copy of each column, so that a split reads one run of memory.
pub(super) fn columns_of(x: ArrayView2<f64>) -> Vec<Vec<f64>> {
    x.columns().into_iter().map(|column| column.to_vec()).collect()
}
