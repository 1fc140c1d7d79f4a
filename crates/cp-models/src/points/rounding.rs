//! From a regression's coefficients to whole points.
//!
//! Near the coefficients `β`, the loss is a quadratic with the information `H`, from which the
//! intercept has been solved out. At its best multiplier, a set of points `p` then keeps
//! `(pᵀHβ)² / 2pᵀHp` of the regression's gain. That ranks sets of points without touching the cells,
//! and knows that one condition can make up for the rounding of a similar one.

use cp_core::internal::kernels::dot;
use ndarray::Array2;

use super::PointsScore;
use super::cells::Cell;
use super::conditions::Condition;
use super::regression::Design;
use super::search::Candidate;

/// What each point costs in log-likelihood: too little to matter, but enough to choose 1 and 2 points
/// over 3 and 5 where the data cannot tell them apart.
const COST_OF_A_POINT: f64 = 0.05;

/// How many multipliers are tried.
const MULTIPLIERS: u32 = 24;

/// A score, with points of either sign.
pub(super) struct Rounded {
    pub points: Vec<(Condition, i32)>,
    pub intercept: f64,
    pub per_point: f64,
    /// The loss, plus the cost of the points.
    pub cost: f64,
}

/// The best score on a candidate's conditions. No condition changes its sign.
pub(super) fn round(candidate: &Candidate, settings: &PointsScore) -> Option<Rounded> {
    let Candidate { conditions, cells, fitted } = candidate;
    let information =
        Design::of_answers(cells, conditions.len(), settings.penalty).information(fitted);
    let quadratic = Quadratic::new(&information, &fitted.coefficients[1..]);
    let points = quadratic.best_points(settings.max_points as f64)?;

    let total = |cell: &Cell| points.iter().enumerate().map(|(j, p)| p * cell.answer(j)).sum();
    let penalty = settings.penalty * dot(&points, &points);
    let start = vec![fitted.coefficients[0], quadratic.per_point(&points)];
    let curve = Design::new(cells, [cells.iter().map(total).collect()], penalty).fit(start)?;
    let [intercept, per_point] = curve.coefficients[..] else { return None };
    (per_point > 0.0).then(|| Rounded {
        cost: curve.loss + cost_of(&points),
        points: conditions.iter().copied().zip(points.iter().map(|&p| p as i32)).collect(),
        intercept,
        per_point,
    })
}

fn cost_of(points: &[f64]) -> f64 {
    COST_OF_A_POINT * points.iter().map(|points| points.abs()).sum::<f64>()
}

struct Quadratic<'a> {
    coefficients: &'a [f64],
    /// The rows of `H`.
    curvature: Vec<Vec<f64>>,
    /// `Hβ`.
    pull: Vec<f64>,
}

impl<'a> Quadratic<'a> {
    fn new(information: &Array2<f64>, coefficients: &'a [f64]) -> Self {
        let solved = |i: usize, j: usize| {
            information[[i, j]] - information[[i, 0]] * information[[0, j]] / information[[0, 0]]
        };
        let slopes = 1..=coefficients.len();
        let curvature: Vec<Vec<f64>> =
            slopes.clone().map(|i| slopes.clone().map(|j| solved(i, j)).collect()).collect();
        let pull = curvature.iter().map(|row| dot(row, coefficients)).collect();
        Quadratic { coefficients, curvature, pull }
    }

    /// The best multiplier of these points.
    fn per_point(&self, points: &[f64]) -> f64 {
        let rows = self.curvature.iter().zip(points);
        dot(points, &self.pull) / rows.map(|(row, own)| own * dot(row, points)).sum::<f64>()
    }

    /// The gain that these points keep, less their cost; NaN if all are 0.
    fn worth(&self, points: &[f64]) -> f64 {
        self.per_point(points) * dot(points, &self.pull).abs() / 2.0 - cost_of(points)
    }

    /// Scales the largest coefficient to between 1 and beyond the `most` points, rounds, and improves.
    fn best_points(&self, most: f64) -> Option<Vec<f64>> {
        let largest = self.coefficients.iter().map(|b| b.abs()).reduce(f64::max)?;
        let rounded = |step: u32| -> Vec<f64> {
            let top = 1.0 + (1.5 * most - 1.0) * f64::from(step) / f64::from(MULTIPLIERS - 1);
            self.coefficients
                .iter()
                .map(|b| (b * top / largest).round().clamp(-most, most))
                .collect()
        };
        let mut starts: Vec<Vec<f64>> = (0..MULTIPLIERS).map(rounded).collect();
        starts.dedup();
        let improved = starts.into_iter().map(|points| self.improved(points, most));
        let best =
            improved.filter(|(worth, _)| worth.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, points)| points)
    }

    /// Moves one condition by one point at a time, for as long as that helps.
    fn improved(&self, mut points: Vec<f64>, most: f64) -> (f64, Vec<f64>) {
        let (mut worth, mut moved) = (self.worth(&points), true);
        while std::mem::take(&mut moved) {
            for (j, change) in (0..points.len()).flat_map(|j| [(j, -1.0), (j, 1.0)]) {
                points[j] += change;
                let allowed = (0.0..=most).contains(&(points[j] * self.coefficients[j].signum()));
                match allowed.then(|| self.worth(&points)).filter(|&after| after > worth) {
                    Some(after) => (worth, moved) = (after, true),
                    None => points[j] -= change,
                }
            }
        }
        (worth, points)
    }
}
