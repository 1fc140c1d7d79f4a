//! The search for the best cut of sixteen ordered features at once, one in each vector lane.
//!
//! Cuts need only be put in order, so each gets a *rank* that is cheaper than its gain. Let `L` and
//! `R` be the children's hessians, each plus the L2 penalty, `g` the left child's gradient, and `G`
//! the node's. With `mean = G / (L + R)`, the children's part of the gain is
//!
//! ```text
//! g² / L + (G - g)² / R  =  G² / (L + R)  +  (L + R) (g - mean L)² / (L R)
//! ```
//!
//! `L + R` is the same for every cut, so the rank is `(g - mean L)² / (L R)`. With an L1 penalty it
//! is the left side, with both gradients shrunk. Only the winner's gain is then found exactly.

use cp_core::internal::vectorised;

use super::cuts::Cuts;
use super::lanes::{LaneBests, Sums, lanes, larger};
use super::{Criterion, Parent};
use crate::histogram::{Block, Histogram, LANES};

/// Ranks the cuts of one node in single precision, in fixed-point units.
#[derive(Clone, Copy)]
pub(super) struct Ranking {
    gradient: i32,
    /// The least hessian of a child, and what is left of the node's after two such.
    least: i32,
    slack: i32,
    l1: f32,
    /// The least hessian of a child, plus the L2 penalty.
    floor: f32,
    /// The node's gradient over the sum of both children's penalised hessians.
    mean: f32,
}

impl Ranking {
    pub fn new(criterion: &Criterion, parent: Parent) -> Ranking {
        let l2 = criterion.l2_in_units();
        let l1 = criterion.l1 / criterion.units.gradient;
        let total = parent.total;
        let mean = f64::from(total.gradient()) / (f64::from(total.hessian()) + 2.0 * l2);
        let (gradient, least) = (total.gradient(), parent.least);
        let (slack, floor) = (total.hessian() - 2 * least, (f64::from(least) + l2) as f32);
        Ranking { gradient, least, slack, l1: l1 as f32, floor, mean: mean as f32 }
    }

    /// An empty left child. Its hessian is counted from the least that is allowed.
    #[inline(always)]
    fn empty(&self) -> Sums {
        Sums { gradients: [0; LANES], hessians: [-self.least; LANES] }
    }

    /// Tries every cut, with missing values on either side if there are any.
    pub fn every_cut(&self, histogram: &Histogram, block: &Block) -> LaneBests {
        match (self.l1 > 0.0, block.missing) {
            (false, false) => self.scan::<false, false>(histogram, block),
            (false, true) => self.scan::<false, true>(histogram, block),
            (true, false) => self.scan::<true, false>(histogram, block),
            (true, true) => self.scan::<true, true>(histogram, block),
        }
    }

    /// Tries one cut in each lane, and the split of missing values from all others.
    pub fn given_cuts(
        &self,
        histogram: &Histogram,
        block: &Block,
        given: [u32; LANES],
    ) -> LaneBests {
        vectorised!(|| {
            let cuts = Cuts::new(histogram, block);
            // A lane whose cut is in another fold keeps a hessian that no child may have.
            let mut left = Sums { gradients: [0; LANES], hessians: [i32::MIN; LANES] };
            cuts.each(
                self.empty(),
                #[inline(always)]
                |bins, Sums { gradients: g, hessians: h }| {
                    left.gradients =
                        lanes(|l| if bins[l] == given[l] { g[l] } else { left.gradients[l] });
                    left.hessians =
                        lanes(|l| if bins[l] == given[l] { h[l] } else { left.hessians[l] });
                },
            );
            let mut bests = LaneBests { rank: self.ranks::<true>(left), bin: given };
            bests.offer(self.ranks::<true>(left.plus(cuts.missing)), given);
            bests.offer(self.ranks::<true>(self.empty().plus(cuts.missing)), [255; LANES]);
            bests
        },)
    }

    fn scan<const L1: bool, const MISSING: bool>(
        &self,
        histogram: &Histogram,
        block: &Block,
    ) -> LaneBests {
        vectorised!(|| {
            let (cuts, mut bests) = (Cuts::new(histogram, block), LaneBests::NONE);
            cuts.each(
                self.empty(),
                #[inline(always)]
                |bins, left| {
                    let mut rank = self.ranks::<L1>(left);
                    if MISSING {
                        rank = larger(self.ranks::<L1>(left.plus(cuts.missing)), rank);
                    }
                    bests.offer(rank, bins);
                },
            );
            bests
        },)
    }

    /// Each lane's rank for this left child, or zero if either child is too small.
    #[inline(always)]
    fn ranks<const L1: bool>(&self, Sums { gradients, hessians }: Sums) -> [f32; LANES] {
        lanes(
            #[inline(always)]
            |lane| {
                let (g, h) = (gradients[lane], hessians[lane]);
                let left = h as f32 + self.floor;
                let right = self.slack.wrapping_sub(h) as f32 + self.floor;
                let numerator = if L1 {
                    let shrink = |g: i32| {
                        let size = (g as f32).abs() - self.l1;
                        if size > 0.0 { size * size } else { 0.0 }
                    };
                    shrink(g) * right + shrink(self.gradient.wrapping_sub(g)) * left
                } else {
                    // The gain up to the node's own constants, and free of cancellation.
                    let excess = g as f32 - self.mean * left;
                    excess * excess
                };
                let rank = numerator / (left * right);
                if h as u32 <= self.slack as u32 { rank } else { 0.0 }
            },
        )
    }
}
