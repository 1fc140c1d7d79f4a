//! From a node's histogram to its best split.
//!
//! The `criterion` says what a split gains. An ordered feature is cut between two bins: `cuts` gives
//! the running sums, and `scan` ranks them for sixteen features at once, or `shared` for a whole
//! level of a symmetric tree. A category is divided by `levels`. Under declared directions,
//! `monotone` has the last word.

mod bin_test;
mod criterion;
mod cuts;
mod lanes;
mod levels;
mod monotone;
mod scan;
mod shared;

use cp_core::Seed;

pub(crate) use bin_test::{BinSet, BinTest, is_up_to};
pub(crate) use criterion::{Criterion, Parent};
pub(crate) use monotone::Monotone;
pub(crate) use shared::SharedCuts;

use crate::histogram::{Binned, Block, Histogram, LANES, Layout, Pair, Place};
use lanes::BestCut;
use levels::{GROUP_ROWS, Level, LevelSearch};
use scan::Ranking;

/// A way to split a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub feature: usize,
    pub test: BinTest,
    /// The sums of the rows that go left.
    pub left: Pair,
    pub gain: f64,
}

/// Finds splits.
pub(crate) struct Splitter {
    pub criterion: Criterion,
    /// Whether the current tree may use each feature.
    pub usable: Vec<bool>,
    random_cuts: bool,
    group_rows: usize,
    sorted: Vec<Level>,
}

impl Splitter {
    /// With `random_cuts`, each ordered feature offers a node one random cut, not its best.
    pub fn new(data: &Binned, criterion: Criterion, random_cuts: bool) -> Splitter {
        let (usable, sorted) = (vec![true; data.bins.len()], Vec::new());
        let group_rows = GROUP_ROWS.min(data.columns.rows() / 8);
        Splitter { criterion, usable, random_cuts, group_rows, sorted }
    }

    /// The split with the highest gain, if any gains enough. Ties go to the first feature.
    pub fn best(
        &mut self,
        layout: &Layout,
        histogram: &Histogram,
        parent: Parent,
        seed: Seed,
    ) -> Option<Candidate> {
        let least = self.least_gain(parent);
        let best = self.best_cut(layout, histogram, parent, seed).filter(|cut| cut.gain > least);
        self.or_better_levels(best, (layout, histogram), parent, least, Criterion::score)
    }

    /// The gain that a split must exceed.
    #[inline]
    fn least_gain(&self, parent: Parent) -> f64 {
        // Rounding leaves a pure node with gains just above zero.
        self.criterion.min_gain.max(1e-10 * self.criterion.score(parent.total))
    }

    /// The `best` cut, unless a category gains more, by this `score` of each child.
    #[inline]
    fn or_better_levels(
        &mut self,
        mut best: Option<Candidate>,
        (layout, histogram): (&Layout, &Histogram),
        parent: Parent,
        least: f64,
        score: impl Fn(&Criterion, Pair) -> f64,
    ) -> Option<Candidate> {
        let Splitter { criterion, usable, group_rows, sorted, .. } = self;
        let mut search = LevelSearch { criterion, score, parent, group_rows: *group_rows, sorted };
        for &feature in layout.unordered.iter().filter(|&&feature| usable[feature]) {
            let (place, to_beat) = (&layout.places[feature], best.map_or(least, |best| best.gain));
            best = search.best(feature, place.codes(), histogram.bins(place), to_beat).or(best);
        }
        best
    }

    #[inline(always)]
    fn best_cut(
        &self,
        layout: &Layout,
        histogram: &Histogram,
        parent: Parent,
        seed: Seed,
    ) -> Option<Candidate> {
        let ranking = Ranking::new(&self.criterion, parent);
        let mut best = BestCut::NONE;
        for block in layout.blocks.iter().filter(|block| !block.ordered.is_empty()) {
            let bests = if self.random_cuts {
                ranking.given_cuts(histogram, block, random_cuts(layout, block, seed))
            } else {
                ranking.every_cut(histogram, block)
            };
            for &(lane, feature) in &block.ordered {
                best.offer(&bests, lane, feature, self.usable[feature]);
            }
        }
        let (feature, bin) = best.cut()?;
        Some(self.cut(feature, &layout.places[feature], bin, histogram, parent))
    }

    /// Completes the cut after `bin`: the side for missing values, and the exact gain.
    fn cut(
        &self,
        feature: usize,
        place: &Place,
        bin: u8,
        histogram: &Histogram,
        parent: Parent,
    ) -> Candidate {
        let (total, (absent, below, mut above)) = (parent.total, histogram.around(place, bin));
        let gain = |left: Pair| match parent.allows(left.hessian()) {
            true => self.criterion.gain(total, left),
            false => f64::NEG_INFINITY,
        };
        let next = above.position(|sums| !sums.is_zero());
        let (last, missing, left) = match next {
            // Missing values against all others, including any not seen here.
            _ if next.is_none() || below.is_zero() => (place.codes() - 1, false, total - absent),
            // Cut midway through bins that are empty here. Without missing values to learn from,
            // they follow the majority.
            _ => {
                let empty = if self.random_cuts { 0 } else { next.unwrap_or(0) };
                let missing = match absent.is_zero() {
                    true => below.hessian() > total.hessian() / 2,
                    false => gain(below + absent) > gain(below),
                };
                let left = if missing { below + absent } else { below };
                (usize::from(bin) + empty / 2, missing, left)
            }
        };
        let test = BinTest::UpTo { last: last as u8, missing };
        Candidate { feature, test, left, gain: gain(left) }
    }
}

/// A random cut for each ordered feature of a block.
#[inline]
fn random_cuts(layout: &Layout, block: &Block, seed: Seed) -> [u32; LANES] {
    let mut cuts = [0; LANES];
    for &(lane, feature) in &block.ordered {
        cuts[lane] = random_cut(&layout.places[feature], feature, seed);
    }
    cuts
}

/// Any bin of a feature but the last.
#[inline]
fn random_cut(place: &Place, feature: usize, seed: Seed) -> u32 {
    let choices = place.codes() as u64 - 2;
    1 + (((seed.hash(feature as u64) >> 32) * choices) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use cp_core::Samples;
    use ndarray::Array2;

    use super::*;
    use crate::grower::Shards;

    /// Widths and numbers of values vary, so that blocks are folded in every way.
    #[test]
    fn the_best_cut_is_that_of_an_exhaustive_search() {
        for case in 0..60 {
            let (seed, rows) = (Seed(case), 200 + 40 * case as usize);
            let x = Array2::from_shape_fn((rows, 1 + case as usize % 20), |(i, j)| {
                let column = seed.child("column", j);
                match column.hash(i as u64) {
                    draw if draw % 11 == 0 && column.0 % 2 == 0 => f64::NAN,
                    draw => ((draw >> 8) % [2, 5, 30, 70, 400][column.0 as usize % 5]) as f64,
                }
            });
            let samples = Samples::new(x, (0..rows).map(|i| i % 2 == 0).collect::<Vec<_>>());
            let data = Binned::new(&samples.unwrap(), 255).unwrap();
            let pair = |row| Pair::round((seed.hash(row as u64) % 2001) as f64 - 1000.0, 100.0);
            let pairs: Vec<Pair> = (0..rows).map(pair).collect();
            let mut shards = Shards::new(&data, 0.0, None);
            shards.each(|shard| {
                shard.pairs.clone_from(&pairs);
                shard.draw_bag(1.0, None, seed);
            });
            let units = crate::histogram::Units { gradient: 1.0, hessian: 1.0 };
            let criterion = Criterion { min_leaf_rows: 9, ..Criterion::unpenalised(units) };
            let parent = criterion.parent(shards.total(), rows).unwrap();
            let left = |feature: usize, test: BinTest| -> Pair {
                let rows = data.columns.of(feature).iter().zip(&pairs);
                rows.filter(|(bin, _)| test.goes_left(**bin)).map(|(_, &pair)| pair).sum()
            };
            let mut most = 0.0_f64;
            for (feature, bins) in data.bins.iter().enumerate() {
                let cuts = (1..=bins.count() as u8).flat_map(|last| [(last, false), (last, true)]);
                let lefts =
                    cuts.map(|(last, missing)| left(feature, BinTest::UpTo { last, missing }));
                let allowed = lefts.filter(|left| parent.allows(left.hessian()));
                most = allowed.map(|left| criterion.gain(parent.total, left)).fold(most, f64::max);
            }

            let histogram = shards.histogram(&data, 0, &mut Vec::new());
            let [best, random] = [false, true].map(|random| {
                Splitter::new(&data, criterion, random).best(&data.layout, &histogram, parent, seed)
            });
            assert!((best.unwrap().gain / most - 1.0).abs() < 1e-5, "case {case}");
            for found in best.iter().chain(&random) {
                assert_eq!(found.left, left(found.feature, found.test), "case {case}");
            }
        }
    }
}
