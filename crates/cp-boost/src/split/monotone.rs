//! Splits that obey declared directions, as in LightGBM's `basic` method.
//!
//! A cut of a directed feature is allowed only if its children's values are in the right order. That
//! alone would not bind their descendants, so the midpoint of the two values becomes a bound on every
//! leaf below: an upper one on one side, and a lower one on the other. Each leaf's Newton step is held
//! within its bounds, and a split is worth what it gains with the steps so held.

use cp_core::{Direction, Seed};

use super::{BinTest, Candidate, Criterion, Parent, Splitter, random_cut};
use crate::histogram::{Histogram, Layout, Pair};

/// The least and the greatest value of the leaves below a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    low: f64,
    high: f64,
}

impl Bounds {
    const NONE: Bounds = Bounds { low: f64::NEG_INFINITY, high: f64::INFINITY };

    #[inline]
    fn hold(self, step: f64) -> f64 {
        step.max(self.low).min(self.high)
    }

    /// A node's value `v`, and its part in a gain: `-(2 G v + H v²)`, from its penalised sums. That
    /// is the usual `G² / H` if the step is not held.
    #[inline]
    fn value_and_score(self, criterion: &Criterion, sums: Pair) -> (f64, f64) {
        let (gradient, hessian) = criterion.penalised(sums);
        let value = self.hold(-gradient / hessian);
        (value, -value * (2.0 * gradient + hessian * value))
    }
}

/// The declared directions, and the bounds that they put on the growing tree.
pub(crate) struct Monotone {
    directions: Vec<Option<Direction>>,
    /// By node.
    bounds: Vec<Bounds>,
}

impl Monotone {
    /// `None` unless some feature has a direction.
    pub fn new(directions: Vec<Option<Direction>>) -> Option<Monotone> {
        directions
            .iter()
            .any(Option::is_some)
            .then_some(Monotone { directions, bounds: Vec::new() })
    }

    pub fn start_tree(&mut self) {
        self.bounds.clear();
        self.bounds.push(Bounds::NONE);
    }

    /// A leaf's value, given its Newton step.
    pub fn value(&self, node: usize, step: f64) -> f64 {
        self.bounds[node].hold(step)
    }

    /// Bounds the next two nodes, which are the children of `node` with these Newton steps.
    pub fn split(&mut self, node: usize, feature: usize, steps: [f64; 2]) {
        let bounds = self.bounds[node];
        let middle = bounds.hold(steps[0]).midpoint(bounds.hold(steps[1]));
        let (lower, upper) = (Bounds { high: middle, ..bounds }, Bounds { low: middle, ..bounds });
        self.bounds.extend(match self.directions[feature] {
            None => [bounds, bounds],
            Some(Direction::Raises) => [lower, upper],
            Some(Direction::Lowers) => [upper, lower],
        });
    }

    /// Whether a split needs no holding back.
    fn is_free(&self, node: usize, feature: usize, steps: [f64; 2]) -> bool {
        steps.iter().all(|&step| self.value(node, step) == step)
            && self.directions[feature]
                .is_none_or(|direction| direction.allows(steps[1] - steps[0]))
    }
}

impl Splitter {
    /// [`best`](Splitter::best), for a `node` under constraints.
    pub fn best_within(
        &mut self,
        (monotone, node): (&Monotone, usize),
        (layout, histogram): (&Layout, &Histogram),
        parent: Parent,
        seed: Seed,
    ) -> Option<Candidate> {
        let (least, bounds) = (self.least_gain(parent), monotone.bounds[node]);
        // Constraints only lower gains. So the vectorised search is right whenever its winner is free.
        let mut best =
            self.best_cut(layout, histogram, parent, seed).filter(|cut| cut.gain > least);
        let steps = |cut: Candidate| self.criterion.steps(parent.total, cut.left);
        if best.is_some_and(|cut| !monotone.is_free(node, cut.feature, steps(cut))) {
            let search = CutSearch { criterion: &self.criterion, parent, bounds };
            best = None;
            for (feature, place) in layout.places.iter().enumerate() {
                if !self.usable[feature]
                    || place.codes() == 0
                    || layout.unordered.binary_search(&feature).is_ok()
                {
                    continue;
                }
                let only = self.random_cuts.then(|| random_cut(place, feature, seed) as usize);
                let (direction, bins) = (monotone.directions[feature], histogram.bins(place));
                let to_beat = best.map_or(least, |best| best.gain);
                best =
                    search.best(feature, direction, (bins, place.codes()), only, to_beat).or(best);
            }
        }
        let score = |criterion: &Criterion, sums| bounds.value_and_score(criterion, sums).1;
        self.or_better_levels(best, (layout, histogram), parent, least, score)
    }
}

/// Searches one node's ordered features, one cut at a time.
struct CutSearch<'a> {
    criterion: &'a Criterion,
    parent: Parent,
    bounds: Bounds,
}

impl CutSearch<'_> {
    /// The best allowed cut of a feature with these sums for so many codes, if it gains more than
    /// `to_beat`. Given `only` one bin, it cuts after that, or between missing values and all others.
    fn best(
        &self,
        feature: usize,
        direction: Option<Direction>,
        (mut bins, codes): (impl Iterator<Item = Pair>, usize),
        only: Option<usize>,
        mut to_beat: f64,
    ) -> Option<Candidate> {
        let (total, absent) = (self.parent.total, bins.next()?);
        let (unsplit, mut below) = (self.criterion.score(total), Pair::default());
        let mut best: Option<Candidate> = None;
        // The best cut moves to the middle of the empty bins that follow it.
        let mut empty_from = None;
        for (sums, bin) in bins.zip(1..) {
            below += sums;
            if sums.is_zero() && bin > 1 && only.is_none() {
                if let (Some(Candidate { test: BinTest::UpTo { last, .. }, .. }), Some(from)) =
                    (&mut best, empty_from)
                {
                    *last = usize::midpoint(from, bin) as u8;
                }
                continue;
            }
            empty_from = None;
            if only.is_some_and(|only| bin != only && bin + 1 != codes) {
                continue;
            }
            // Without missing values to learn from, they follow the majority.
            let sides: &[bool] = match absent.is_zero() {
                true if below.hessian() > total.hessian() / 2 => &[true],
                true => &[false],
                false => &[false, true],
            };
            for &missing in sides {
                let left = if missing { below + absent } else { below };
                if let Some(gain) = self.score(left, direction).map(|score| score - unsplit)
                    && gain > to_beat
                {
                    let test = BinTest::UpTo { last: bin as u8, missing };
                    (to_beat, empty_from) = (gain, Some(bin));
                    best = Some(Candidate { feature, test, left, gain });
                }
            }
        }
        best
    }

    /// The children's part in the gain, if they are large enough and in the right order.
    #[inline]
    fn score(&self, left: Pair, direction: Option<Direction>) -> Option<f64> {
        if !self.parent.allows(left.hessian()) {
            return None;
        }
        let [left, right] = [left, self.parent.total - left]
            .map(|sums| self.bounds.value_and_score(self.criterion, sums));
        direction
            .is_none_or(|direction| direction.allows(right.0 - left.0))
            .then_some(left.1 + right.1)
    }
}
