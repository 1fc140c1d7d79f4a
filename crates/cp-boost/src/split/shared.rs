//! The one cut that is best for all the nodes of a level, as symmetric trees need.

use cp_core::Seed;
use cp_core::internal::vectorised;

use super::cuts::Cuts;
use super::lanes::{BestCut, LaneBests, Sums, lanes, larger};
use super::{BinTest, Criterion};
use crate::histogram::{Block, Histogram, LANES, Layout, Pair};

/// The number of random values that noise is read from, starting anywhere.
const DRAWS: usize = 4096;

/// The children's scores for one line of cuts: with missing values right, and left.
type Scores = [[f32; LANES]; 2];

/// Sums each cut's score over the nodes of a level.
pub(crate) struct SharedCuts {
    criterion: Criterion,
    scores: Vec<Scores>,
    draws: Vec<f32>,
}

impl SharedCuts {
    pub fn new(criterion: Criterion, seed: Seed) -> SharedCuts {
        // The standardised sum of eight bytes is near enough normal, and bounded by five.
        let sum = |draw| seed.hash(draw).to_le_bytes().map(f32::from).iter().sum::<f32>();
        let draws = (0..(DRAWS + LANES) as u64).map(|draw| (sum(draw) - 1020.0) / 209.0).collect();
        SharedCuts { criterion, scores: Vec::new(), draws }
    }

    /// The cut whose root score is highest once noise of this standard deviation is added.
    pub fn best<'a>(
        &mut self,
        layout: &Layout,
        nodes: impl Iterator<Item = (Pair, &'a Histogram)> + Clone,
        noise: f64,
        seed: Seed,
    ) -> Option<(usize, BinTest)> {
        let units = self.criterion.units;
        let l2 = self.criterion.l2_in_units().max(1.0) as f32;
        let noise = (noise * units.hessian.sqrt() / units.gradient).min(1e30) as f32;
        let mut best = BestCut::NONE;
        for block in layout.blocks.iter().filter(|block| !block.ordered.is_empty()) {
            self.scores.clear();
            for (total, histogram) in nodes.clone() {
                let add = if block.missing { add::<true> } else { add::<false> };
                add(&mut self.scores, histogram, block, total, l2);
            }
            let mut last = [0; LANES];
            for &(lane, feature) in &block.ordered {
                let place = &layout.places[feature];
                last[lane] = place.codes() as u32 - 2 + u32::from(place.missing);
            }
            let bests =
                self.bests(block.first_bins, last, noise, Seed(seed.hash(block.line as u64)));
            for &(lane, feature) in &block.ordered {
                best.offer(&bests, lane, feature, true);
            }
        }

        let (feature, last) = best.cut()?;
        let (mut lead, mut advantage) = (0, 0.0);
        for (total, histogram) in nodes {
            let [right, left] = [false, true].map(|missing| {
                BinTest::UpTo { last, missing }.left(histogram.bins(&layout.places[feature]))
            });
            advantage += self.criterion.gain(total, left) - self.criterion.gain(total, right);
            lead += i64::from(right.hessian()) - i64::from((total - right).hessian());
        }
        // Without missing values to learn from, they follow the majority.
        let missing = if layout.places[feature].missing { advantage > 0.0 } else { lead > 0 };
        Some((feature, BinTest::UpTo { last, missing }))
    }

    /// The best noisy score of each lane, whose bins start at `first`, among the cuts up to `last`.
    fn bests(&self, first: [u32; LANES], last: [u32; LANES], noise: f32, seed: Seed) -> LaneBests {
        vectorised!(|| {
            let mut bests = LaneBests::NONE;
            for (&[right, left], line) in self.scores.iter().zip(0u32..) {
                let bins = lanes(|l| first[l] + line);
                let draws = &self.draws[seed.hash(line.into()) as usize % DRAWS..][..LANES];
                let score = larger(right, left);
                let rank = lanes(|l| score[l].sqrt() + noise * (draws[l] + 5.0));
                let is_cut = |l: usize| bins[l].wrapping_sub(1) < last[l];
                bests.offer(lanes(|l| if is_cut(l) { rank[l] } else { -1.0 }), bins);
            }
            bests
        },)
    }
}

/// Adds one node's `G² / (H + l2)`, summed over both children, for every cut of a block.
fn add<const MISSING: bool>(
    scores: &mut Vec<Scores>,
    histogram: &Histogram,
    block: &Block,
    total: Pair,
    l2: f32,
) {
    vectorised!(move || {
        let cuts = Cuts::new(histogram, block);
        scores.resize(cuts.len(), Scores::default());
        let mut lines = scores.iter_mut();
        cuts.each(
            Sums::default(),
            #[inline(always)]
            |_, left| {
                let Some(scores) = lines.next() else { return };
                scores[0] = with_children(scores[0], left, total, l2);
                if MISSING {
                    scores[1] = with_children(scores[1], left.plus(cuts.missing), total, l2);
                }
            },
        );
    },)
}

/// Adds both children's `G² / (H + l2)` to each lane, given the left one's sums, in one division.
#[inline(always)]
fn with_children(scores: [f32; LANES], sums: Sums, total: Pair, l2: f32) -> [f32; LANES] {
    let Sums { gradients: g, hessians: h } = sums;
    lanes(
        #[inline(always)]
        |l| {
            let (a, b) = (g[l] as f32, total.gradient().wrapping_sub(g[l]) as f32);
            let (left, right) = (h[l] as f32 + l2, total.hessian().wrapping_sub(h[l]) as f32 + l2);
            scores[l] + (a * a * right + b * b * left) / (left * right)
        },
    )
}
