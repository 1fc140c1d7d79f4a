//! The training rows, divided among threads.
//!
//! Each thread keeps its own rows for the whole fit. They meet only in integer sums, so the number
//! of shards cannot change a result.

use std::ops::{Add, Range};

use cp_core::Seed;
use cp_core::internal::vectorised;

use super::BinnedSplit;
use crate::binning::is_large;
use crate::cpu::for_each;
use crate::histogram::{Binned, Histogram, Pair};
use crate::partition::Partition;

/// A shard has at least this many rows.
const SHARD_ROWS: usize = 1 << 14;

/// Nodes with fewer rows are not worth waking another thread for.
const PARALLEL_ROWS: usize = 1 << 10;

/// Consecutive training rows, numbered from the first.
#[derive(Default)]
pub(crate) struct Shard {
    pub range: Range<usize>,
    /// How many identical rows each stands for, if any were merged.
    copies: Option<Vec<u32>>,
    /// Each row's log-odds so far.
    pub scores: Vec<f64>,
    /// Each row's gradient and hessian.
    pub pairs: Vec<Pair>,
    /// The rows that the current tree is grown on.
    pub bag: Partition,
    /// The sum of their pairs.
    total: Pair,
    /// Whether each row is among them, if some are not.
    kept: Vec<bool>,
    /// Each row's leaf in the latest tree, if some were not bagged.
    pub leaves: Vec<u16>,
    histogram: Histogram,
}

impl Shard {
    /// Starts a tree, bagging each row that has weight with probability `share`.
    pub fn draw_bag(&mut self, share: f64, weights: Option<&[f64]>, seed: Seed) {
        if share == 1.0 && weights.is_none() {
            self.bag.reset(self.range.len());
            self.total = self.pairs.iter().copied().sum();
            return;
        }
        let (first, limit) = (self.range.start, (share * u64::MAX as f64) as u64);
        self.kept.resize(self.range.len(), false);
        let (kept, weights) = (&mut self.kept[..], weights.map_or(&[][..], |all| &all[first..]));
        vectorised!(move || {
            for (row, kept) in kept.iter_mut().enumerate() {
                *kept = seed.hash((first + row) as u64) <= limit;
            }
            kept.iter_mut().zip(weights).for_each(|(kept, &weight)| *kept &= weight > 0.0);
        },);
        self.bag.reset_with(&self.kept);
        self.total = self.bag.rows(0).iter().map(|&row| self.pairs[row as usize]).sum();
    }
}

/// All training rows.
pub(crate) struct Shards(Vec<Shard>);

impl Shards {
    /// Rows that all start with the log-odds `base`.
    pub fn new(data: &Binned, base: f64, copies: Option<Vec<u32>>) -> Shards {
        let rows = data.columns.rows();
        let count =
            if is_large(rows) { rayon::current_num_threads().min(rows / SHARD_ROWS) } else { 1 };
        let shard = |index| {
            let range = rows * index / count..rows * (index + 1) / count;
            let (scores, pairs) = (vec![base; range.len()], vec![Pair::default(); range.len()]);
            // The first shard counts straight into the node's histogram.
            let histogram =
                if index > 0 { Histogram::new(&data.layout) } else { Histogram::default() };
            let copies = copies.as_ref().map(|copies| copies[range.clone()].to_vec());
            Shard { range, copies, scores, pairs, histogram, ..Shard::default() }
        };
        Shards((0..count).map(shard).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Shard> {
        self.0.iter()
    }

    /// Does `work` on every shard, in parallel if there are several.
    #[inline]
    pub fn each(&mut self, work: impl Fn(&mut Shard) + Send + Sync) {
        for_each(self.0.len() > 1, &mut self.0, work);
    }

    /// The number of bagged rows in a node.
    #[inline]
    pub fn rows(&self, node: usize) -> usize {
        let rows = |shard: &Shard| match &shard.copies {
            None => shard.bag.rows(node).len(),
            Some(copies) => {
                shard.bag.rows(node).iter().map(|&row| copies[row as usize] as usize).sum()
            }
        };
        self.iter().map(rows).sum()
    }

    /// The sums of all bagged rows.
    pub fn total(&self) -> Pair {
        self.iter().map(|shard| shard.total).sum()
    }

    /// Divides the bagged rows of a leaf.
    pub fn split(&mut self, data: &Binned, split: &BinnedSplit) {
        let bins = data.columns.of(split.feature);
        for_each(self.is_parallel(split.node), &mut self.0, |shard| {
            shard.bag.split(split.node, &bins[shard.range.clone()], split.test);
        });
    }

    /// A node's histogram, in a spare one's memory if there is any.
    pub fn histogram(
        &mut self,
        data: &Binned,
        node: usize,
        spare: &mut Vec<Histogram>,
    ) -> Histogram {
        let mut histogram = spare.pop().unwrap_or_else(|| Histogram::new(&data.layout));
        histogram.clear();
        self.count(data, node, false, &mut histogram);
        histogram.derive(&data.layout);
        histogram
    }

    /// Takes a node's rows out of its parent's histogram.
    pub fn subtract(&mut self, data: &Binned, node: usize, histogram: &mut Histogram) {
        if self.iter().any(|shard| !shard.bag.rows(node).is_empty()) {
            self.count(data, node, true, histogram);
            histogram.derive(&data.layout);
        }
    }

    fn count(&mut self, data: &Binned, node: usize, subtract: bool, histogram: &mut Histogram) {
        let count = |shard: &Shard, histogram: &mut Histogram| {
            let rows = (shard.range.start, shard.bag.rows(node), &shard.pairs[..]);
            data.rows.count(&data.layout, rows, subtract, histogram);
        };
        if !self.is_parallel(node) {
            return self.iter().for_each(|shard| count(shard, histogram));
        }
        std::mem::swap(histogram, &mut self.0[0].histogram);
        self.each(|shard| {
            let mut own = std::mem::take(&mut shard.histogram);
            if shard.range.start > 0 {
                own.clear();
            }
            count(shard, &mut own);
            shard.histogram = own;
        });
        std::mem::swap(histogram, &mut self.0[0].histogram);
        self.0[1..].iter().for_each(|shard| histogram.combine(&shard.histogram, Pair::add));
    }

    fn is_parallel(&self, node: usize) -> bool {
        self.0.len() > 1 && self.rows(node) >= PARALLEL_ROWS
    }
}
