//! Coordinate descent on a quadratic approximation of the loss.

use cp_core::internal::kernels::{LANES, add_scaled};
use cp_core::internal::vectorised;

use super::aligned::Aligned;
use super::column::Column;

const MAX_SWEEPS: usize = 2000;

/// The penalty on one coefficient: `absolute * |b| + square * b² / 2`.
#[derive(Clone, Copy)]
pub(super) struct Penalty {
    pub absolute: f64,
    pub square: f64,
}

impl Penalty {
    pub fn of(self, b: f64) -> f64 {
        self.absolute * b.abs() + self.square * b * b / 2.0
    }
}

/// The Hessian `X'WX` of the working columns.
pub(super) struct Quadratic {
    /// The indices of the working columns.
    pub working: Vec<usize>,
    weights: Aligned,
    diagonal: Vec<f64>,
    /// The whole matrix, with which a sweep need not read the rows. It is dropped once it would
    /// outgrow the data.
    matrix: Option<Vec<Aligned>>,
}

/// Coefficients of the design's columns, their mean negative log-likelihood and its gradient.
#[derive(Clone)]
pub(super) struct Solution {
    pub coefficients: Vec<f64>,
    pub loss: f64,
    pub gradient: Vec<f64>,
}

/// The minimum of the penalised approximation.
pub(super) struct Step {
    /// Where it lies.
    pub coefficients: Vec<f64>,
    /// The largest `H[j][j] * change[j]²`.
    pub size: f64,
    /// With `d` the move, this is `H d` if the matrix is kept and `W X d` if not.
    moved: Aligned,
}

/// What a sweep needs of one working column, gathered once for all sweeps.
struct Coordinate<'a> {
    column: &'a Column,
    value: f64,
    gradient: f64,
    curvature: f64,
    threshold: f64,
    shrink: f64,
}

impl Quadratic {
    pub fn new(weights: &[f64]) -> Self {
        let weights = Aligned::copy(weights);
        Quadratic { working: Vec::new(), weights, diagonal: Vec::new(), matrix: Some(Vec::new()) }
    }

    /// What building it anew costs, roughly, in evaluations of the gradient.
    pub fn cost(&self) -> usize {
        self.matrix.as_ref().map_or(0, |matrix| matrix.len() / 8)
    }

    /// Adds to the working columns.
    pub fn admit(&mut self, columns: &[Column], entering: &[usize]) {
        let first = self.working.len();
        self.working.extend(entering);
        let width = self.working.len();
        let stored: usize = self.working.iter().map(|&j| columns[j].stored()).sum();
        if width > 512 && width * width > 4 * stored {
            self.matrix = None;
        }
        let Some(matrix) = &mut self.matrix else {
            let mut weighted = Aligned::filled(0.0, self.weights.len());
            for &j in entering {
                weighted.fill(0.0);
                columns[j].add_weighted_to(&mut weighted, 1.0, &self.weights);
                self.diagonal.push(columns[j].dot(&weighted));
            }
            return;
        };
        matrix.resize_with(width, Aligned::default);
        for row in matrix.iter_mut() {
            let known = std::mem::replace(row, Aligned::filled(0.0, width));
            row[..known.len()].copy_from_slice(&known);
        }
        let mut panel = Aligned::filled(0.0, LANES * self.weights.len());
        let (panel, weights) = (panel.as_chunks_mut().0, &*self.weights);
        for start in (first..width).step_by(LANES) {
            let end = width.min(start + LANES);
            panel.fill([0.0; LANES]);
            for (lane, &j) in self.working[start..end].iter().enumerate() {
                columns[j].for_each(|row, x| panel[row][lane] = weights[row] * x);
            }
            for k in (0..end).step_by(2) {
                let pair = [k, (k + 1).min(end - 1)];
                let products = vectorised!(|| Column::paired_dots(
                    pair.map(|k| &columns[self.working[k]]),
                    panel
                ),);
                for (k, products) in pair.into_iter().zip(products) {
                    for (l, product) in (start..end).zip(products) {
                        (matrix[k][l], matrix[l][k]) = (product, product);
                    }
                }
            }
        }
        self.diagonal.extend((first..width).map(|k| matrix[k][k]));
    }

    /// Minimises the approximation around `from`, until a sweep moves nothing by more than
    /// `tolerance` or a small share of the first sweep.
    #[inline(always)]
    pub fn minimise(
        &self,
        columns: &[Column],
        from: &Solution,
        (penalty, factors): (Penalty, &[f64]),
        mut tolerance: f64,
    ) -> Step {
        let gather = |(&j, &curvature): (&usize, &f64)| Coordinate {
            column: &columns[j],
            value: from.coefficients[j],
            gradient: from.gradient[j],
            curvature,
            threshold: factors[j] * penalty.absolute,
            shrink: 1.0 / (curvature + factors[j] * penalty.square),
        };
        let mut coordinates: Vec<_> = self.working.iter().zip(&self.diagonal).map(gather).collect();
        let mut moved =
            Aligned::filled(0.0, self.matrix.as_ref().map_or(self.weights.len(), Vec::len));
        for sweep in 0..MAX_SWEEPS {
            let moved = &mut *moved;
            let mut largest = 0.0f64;
            for (k, coordinate) in coordinates.iter_mut().enumerate() {
                let Coordinate { column, value, gradient, curvature, threshold, shrink } =
                    *coordinate;
                let pull = curvature * value - (gradient + self.slope_change(k, column, moved));
                let excess = pull.abs() - threshold;
                let new = if excess > 0.0 { excess.copysign(pull) * shrink } else { 0.0 };
                let change = new - value;
                if change == 0.0 {
                    continue;
                }
                coordinate.value = new;
                largest = largest.max(curvature * change * change);
                match &self.matrix {
                    Some(matrix) => add_scaled(moved, change, &matrix[k]),
                    None => column.add_weighted_to(moved, change, &self.weights),
                }
            }
            if sweep == 0 {
                tolerance = tolerance.max(1e-4 * largest);
            }
            if largest <= tolerance {
                break;
            }
        }
        let (mut coefficients, mut size) = (from.coefficients.clone(), 0.0f64);
        for (&j, Coordinate { value, curvature, .. }) in self.working.iter().zip(coordinates) {
            let change = value - coefficients[j];
            coefficients[j] = value;
            size = size.max(curvature * change * change);
        }
        Step { coefficients, size, moved }
    }

    /// The end of a step, with the loss and gradient that the approximation predicts there.
    #[inline(always)]
    pub fn predict(&self, columns: &[Column], from: &Solution, step: Step) -> Solution {
        let Step { coefficients, moved, .. } = step;
        let mut to = Solution { coefficients, loss: from.loss, gradient: from.gradient.clone() };
        for (k, &j) in self.working.iter().enumerate() {
            let change = to.coefficients[j] - from.coefficients[j];
            to.gradient[j] += self.slope_change(k, &columns[j], &moved);
            to.loss += change * from.gradient[j].midpoint(to.gradient[j]);
        }
        to
    }

    #[inline(always)]
    fn slope_change(&self, k: usize, column: &Column, moved: &[f64]) -> f64 {
        if self.matrix.is_some() { moved[k] } else { column.dot(moved) }
    }
}
