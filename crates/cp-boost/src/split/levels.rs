//! The best division of a category's levels, smoothed as in LightGBM.

use super::{BinSet, BinTest, Candidate, Criterion, Parent};
use crate::histogram::Pair;

/// With up to this many levels, one is split from the rest and nothing is smoothed.
const FEW_LEVELS: usize = 4;

/// Levels with fewer rows in the node stay on the right, and this is added to each level's
/// hessian when they are sorted.
const SMOOTHING: f64 = 10.0;

/// Added to the L2 penalty, since sorting levels by their outcome flatters the gain.
const EXTRA_L2: f64 = 10.0;

/// The most levels that go left.
const MAX_LEFT: usize = 32;

/// The fewest rows on either side, and between one cut that is tried and the next, unless that is
/// over an eighth of the training rows.
pub(super) const GROUP_ROWS: usize = 100;

/// A level in one node. Missing values are a level like any other.
#[derive(Clone, Copy)]
pub(super) struct Level {
    key: f64,
    bin: u8,
    sums: Pair,
}

/// Searches one node's categories.
pub(super) struct LevelSearch<'a, S> {
    pub criterion: &'a Criterion,
    /// A child's part in a gain.
    pub score: S,
    pub parent: Parent,
    pub group_rows: usize,
    pub sorted: &'a mut Vec<Level>,
}

impl<S: Fn(&Criterion, Pair) -> f64> LevelSearch<'_, S> {
    /// The best split of a feature with these sums by bin, if it gains more than `to_beat`.
    pub fn best(
        &mut self,
        feature: usize,
        codes: usize,
        bins: impl Iterator<Item = Pair>,
        to_beat: f64,
    ) -> Option<Candidate> {
        let levels = bins.zip(0..=u8::MAX);
        let (gain, left, set) = if codes <= FEW_LEVELS + 1 {
            self.one_level(levels, to_beat)?
        } else {
            self.sorted_levels(levels, to_beat)?
        };
        Some(Candidate { feature, test: BinTest::OneOf(set), left, gain })
    }

    /// Both children's part in the gain.
    #[inline]
    fn children(&self, criterion: &Criterion, left: Pair) -> f64 {
        (self.score)(criterion, left) + (self.score)(criterion, self.parent.total - left)
    }

    fn one_level(
        &self,
        levels: impl Iterator<Item = (Pair, u8)>,
        mut to_beat: f64,
    ) -> Option<(f64, Pair, BinSet)> {
        let (unsplit, mut best) = (self.criterion.score(self.parent.total), None);
        for (sums, bin) in levels.filter(|level| self.parent.allows(level.0.hessian())) {
            let gain = self.children(self.criterion, sums) - unsplit;
            if gain > to_beat {
                (to_beat, best) = (gain, Some((gain, sums, BinSet::from_iter([bin]))));
            }
        }
        best
    }

    /// Sorts the levels by their smoothed mean gradient (Fisher 1958), and cuts from either end.
    fn sorted_levels(
        &mut self,
        levels: impl Iterator<Item = (Pair, u8)>,
        mut to_beat: f64,
    ) -> Option<(f64, Pair, BinSet)> {
        let Parent { total, per_row, .. } = self.parent;
        let hessian_of = |rows: f64| ((rows - 0.5) * per_row) as i32;
        let (common, group) = (hessian_of(SMOOTHING), hessian_of(self.group_rows as f64));
        let parent = Parent { least: self.parent.least.max(group), ..self.parent };
        if parent.least > total.hessian() / 2 {
            return None;
        }
        self.sorted.clear();
        self.sorted.extend(levels.filter(|level| level.0.hessian() > common).map(|(sums, bin)| {
            let (gradient, hessian) = self.criterion.units.read(sums);
            Level { key: gradient / (hessian + SMOOTHING), bin, sums }
        }));
        self.sorted.sort_unstable_by(|a, b| a.key.total_cmp(&b.key).then(a.bin.cmp(&b.bin)));

        let smoothed = Criterion { l2: self.criterion.l2 + EXTRA_L2, ..*self.criterion };
        let unsplit = self.criterion.score(total);
        let mut best = None;
        for _end in 0..2 {
            let (mut left, mut tried) = (Pair::default(), 0);
            let most = self.sorted.len().div_ceil(2).min(MAX_LEFT);
            for (last, level) in self.sorted[..most].iter().enumerate() {
                left += level.sums;
                if !parent.allows(left.hessian()) || left.hessian() - tried < group {
                    continue;
                }
                tried = left.hessian();
                let gain = self.children(&smoothed, left) - unsplit;
                if gain > to_beat {
                    let set = self.sorted[..=last].iter().map(|level| level.bin).collect();
                    (to_beat, best) = (gain, Some((gain, left, set)));
                }
            }
            self.sorted.reverse();
        }
        best
    }
}
