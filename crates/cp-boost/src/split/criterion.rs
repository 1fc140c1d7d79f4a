//! What a split is worth, and what a leaf predicts.

use crate::histogram::{Pair, Units};

/// The penalties and limits of second-order boosting (Chen and Guestrin 2016).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Criterion {
    pub units: Units,
    pub l1: f64,
    pub l2: f64,
    pub min_gain: f64,
    pub min_leaf_rows: usize,
    pub min_leaf_weight: f64,
}

impl Criterion {
    /// No penalty and no limit.
    pub fn unpenalised(units: Units) -> Criterion {
        Criterion { units, l1: 0.0, l2: 0.0, min_gain: 0.0, min_leaf_rows: 0, min_leaf_weight: 0.0 }
    }

    /// The L2 penalty in fixed-point units, capped to keep products within single precision.
    pub fn l2_in_units(&self) -> f64 {
        (self.l2 / self.units.hessian).min(1e15)
    }

    /// The Newton step for rows with these sums.
    pub fn step(&self, sums: Pair) -> f64 {
        let (gradient, hessian) = self.penalised(sums);
        if sums.hessian() > 0 { -gradient / hessian } else { 0.0 }
    }

    /// The Newton steps of the children, when `total` is divided into `left` and the rest.
    pub fn steps(&self, total: Pair, left: Pair) -> [f64; 2] {
        [self.step(left), self.step(total - left)]
    }

    /// Twice the fall in penalised loss from dividing `total` into `left` and the rest.
    #[inline]
    pub fn gain(&self, total: Pair, left: Pair) -> f64 {
        self.score(left) + self.score(total - left) - self.score(total)
    }

    /// A node's part in a [gain](Criterion::gain).
    #[inline]
    pub fn score(&self, sums: Pair) -> f64 {
        let (gradient, hessian) = self.penalised(sums);
        gradient * gradient / hessian
    }

    /// The sums of a node of `rows` rows and the limit on its children, unless it is too small to
    /// split.
    #[inline]
    pub fn parent(&self, total: Pair, rows: usize) -> Option<Parent> {
        if rows / 2 < self.min_leaf_rows.max(1) {
            return None;
        }
        // Histograms hold no counts, so a child's rows are its share of the node's hessian.
        let per_row = f64::from(total.hessian()) / rows as f64;
        let by_rows = (self.min_leaf_rows as f64 - 0.5) * per_row;
        let least = (by_rows.max(self.min_leaf_weight / self.units.hessian) as i32).max(1);
        (least <= total.hessian() / 2).then_some(Parent { total, per_row, least })
    }

    /// The gradient and the hessian, after the penalties.
    #[inline]
    pub fn penalised(&self, sums: Pair) -> (f64, f64) {
        let (gradient, hessian) = self.units.read(sums);
        ((gradient.abs() - self.l1).max(0.0).copysign(gradient), hessian + self.l2)
    }
}

/// A node that is large enough to split. Hessians are in fixed-point units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parent {
    pub total: Pair,
    /// The mean hessian of its rows.
    pub per_row: f64,
    /// The least hessian of a child.
    pub least: i32,
}

impl Parent {
    /// Whether both children are large enough, given the left one's hessian.
    #[inline(always)]
    pub fn allows(&self, left: i32) -> bool {
        left.wrapping_sub(self.least) as u32 <= (self.total.hessian() - 2 * self.least) as u32
    }
}
