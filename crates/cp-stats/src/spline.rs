//! Restricted cubic splines.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::describe::quantile_of_sorted;
use crate::error::{check_not_infinite, check_rows, check_values};
use crate::{Error, Result, sorted};

/// A restricted cubic spline: cubic between its knots and straight beyond the outer ones.
///
/// With knots `t₁ < … < tₖ`, its terms are `x` and, for `j` up to `k - 2`,
/// `[(x-tⱼ)₊³ - (x-tₖ₋₁)₊³ (tₖ-tⱼ)/(tₖ-tₖ₋₁) + (x-tₖ)₊³ (tₖ₋₁-tⱼ)/(tₖ-tₖ₋₁)] / (tₖ-t₁)²`.
/// R's `rms::rcs`. It is saved as the list of its knots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Spline {
    knots: Vec<f64>,
}

impl Spline {
    /// Places about `knots` knots among the values that are not missing, as R's
    /// `Hmisc::rcspline.eval` does.
    ///
    /// Knots lie at evenly spaced quantiles, from 10% to 90% for three, from 5% for four to six
    /// and from 2.5% for more. Under 100 values the outer ones are the fifth from each end. Ties
    /// may leave fewer knots; fewer than three is [`Error::TooFewDistinctValues`].
    pub fn fit(values: &[f64], knots: usize) -> Result<Spline> {
        cp_core::Error::check_at_least("knots", knots, 3)?;
        check_not_infinite(values)?;
        let sorted = sorted(values);
        check_rows("a spline", 6, sorted.len())?;
        let runs: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).collect();
        let interior = runs.get(1..runs.len() - 1).unwrap_or_default();
        if interior.len() <= knots {
            return interior.iter().map(|run| run[0]).collect::<Vec<_>>().try_into();
        }

        // A pile at either end, such as a detection limit, moves that knot to the next value.
        let piled = |run: &[f64]| run.len() as f64 / sorted.len() as f64 >= 0.05;
        let beside = |end: &[f64], next: &[f64]| {
            (piled(end) && !interior.iter().any(|run| piled(run))).then_some(next[0])
        };
        let first = beside(runs[0], interior[0]);
        let last = beside(runs[runs.len() - 1], interior[interior.len() - 1]);
        let between = |x: &f64| first.is_none_or(|f| *x > f) && last.is_none_or(|l| *x < l);
        let rest: Vec<f64> = sorted.iter().copied().filter(between).collect();

        let mut placed = quantile_knots(&rest, knots, [first.is_some(), last.is_some()]);
        placed.extend(first.into_iter().chain(last));
        distinct(&placed).try_into()
    }

    /// The knots, in increasing order.
    pub fn knots(&self) -> &[f64] {
        &self.knots
    }

    /// The terms at `x`, one fewer than the knots and `x` itself first; all NaN if `x` is.
    pub fn terms(&self, x: f64) -> impl Iterator<Item = f64> {
        std::iter::once(x).chain((0..self.knots.len() - 2).map(move |j| self.cubic(j, x)))
    }

    /// Each of the [`terms`](Spline::terms) at all the values.
    pub fn columns(&self, values: &[f64]) -> Vec<Vec<f64>> {
        let cubic = |j: usize| values.iter().map(|&x| self.cubic(j, x)).collect();
        std::iter::once(values.to_vec()).chain((0..self.knots.len() - 2).map(cubic)).collect()
    }

    /// The cubic term that starts at the `j`th knot.
    #[inline(always)]
    fn cubic(&self, j: usize, x: f64) -> f64 {
        let (knots, count) = (&self.knots, self.knots.len());
        let (knot, penultimate, last) = (knots[j], knots[count - 2], knots[count - 1]);
        let cube = |knot: f64| if x < knot { 0.0 } else { (x - knot).powi(3) };
        let tails = cube(last) * (penultimate - knot) - cube(penultimate) * (last - knot);
        (cube(knot) + tails / (last - penultimate)) / (last - knots[0]).powi(2)
    }

    /// A row of [`terms`](Spline::terms) for each value.
    pub fn basis(&self, values: &[f64]) -> Array2<f64> {
        let mut basis = Array2::zeros((values.len(), self.knots.len() - 1));
        let terms = values.iter().flat_map(|&x| self.terms(x));
        basis.iter_mut().zip(terms).for_each(|(cell, term)| *cell = term);
        basis
    }
}

/// Those of `knots` knots that are not `pinned` to the low or the high end.
fn quantile_knots(sorted: &[f64], knots: usize, pinned: [bool; 2]) -> Vec<f64> {
    let outer = match knots {
        3 => 0.1,
        4..=6 => 0.05,
        _ => 0.025,
    };
    let spaced = |from: f64, count: usize| -> Vec<f64> {
        let step = (1.0 - outer - from) / (count - 1).max(1) as f64;
        (0..count).map(|i| quantile_of_sorted(sorted, from + step * i as f64)).collect()
    };
    let count = knots - usize::from(pinned[0]) - usize::from(pinned[1]);
    let mut placed = spaced(if count < 3 { 0.5 } else { outer }, count);
    if distinct(&placed).len() < count.min(3) {
        placed = spaced(outer, 2 * count);
    }
    if count > 1 && (5..100).contains(&sorted.len()) {
        if !pinned[0] {
            placed[0] = sorted[4];
        }
        if !pinned[1] {
            placed[count - 1] = sorted[sorted.len() - 5];
        }
    }
    placed
}

fn distinct(values: &[f64]) -> Vec<f64> {
    let mut values = sorted(values);
    values.dedup();
    values
}

impl TryFrom<Vec<f64>> for Spline {
    type Error = Error;

    /// A spline with these knots, in any order.
    fn try_from(knots: Vec<f64>) -> Result<Spline> {
        check_values("the knot", &knots, f64::is_finite, "finite")?;
        let knots = distinct(&knots);
        if knots.len() < 3 { Err(Error::TooFewDistinctValues) } else { Ok(Spline { knots }) }
    }
}

impl From<Spline> for Vec<f64> {
    fn from(spline: Spline) -> Vec<f64> {
        spline.knots
    }
}
