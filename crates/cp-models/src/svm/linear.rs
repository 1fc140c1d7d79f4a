//! The linear kernel, by a primal-dual interior-point method (Ferris and Munson 2002).
//!
//! Each step solves one system as wide as the matrix, and a few dozen steps suffice at any cost,
//! where methods that move one multiplier at a time need ever more as the cost rises.

use cp_core::Result;
use cp_stats::Cholesky;
use ndarray::{Array1, Array2, ArrayView2, Axis, Zip, s};

use super::Machine;
use crate::Error;
use crate::input::check_finite;

const MAX_STEPS: usize = 200;

/// Solves for the rows of `x` whose limits are not 0.
pub(super) fn solve(x: ArrayView2<f64>, limits: &[f64], tolerance: f64) -> Result<Machine> {
    let (rows, width) =
        ((0..limits.len()).filter(|&i| limits[i] != 0.0).collect::<Vec<_>>(), x.ncols());
    // Each row with a final 1, times its outcome: its product with `plane` is its margin.
    let signed = Array2::from_shape_fn((rows.len(), width + 1), |(i, j)| {
        limits[rows[i]].signum() * if j < width { x[[rows[i], j]] } else { 1.0 }
    });
    let costs: Array1<f64> = rows.iter().map(|&row| limits[row].abs()).collect();
    let mut plane = Array1::<f64>::zeros(width + 1);
    // All four stay positive. At the optimum `alpha * surplus` and `spare * hinge` are 0.
    let (mut alpha, mut spare) = (&costs / 2.0, &costs / 2.0);
    let (mut surplus, mut hinge) = (Array1::ones(rows.len()), Array1::from_elem(rows.len(), 2.0));
    // The share that remains of the starting point's breach of `plane = Σ alpha * row`.
    let mut breach = 1.0;
    for _ in 0..MAX_STEPS {
        let gap = (alpha.dot(&surplus) + spare.dot(&hinge)) / (2.0 * costs.sum());
        if gap.max(breach) < (tolerance * tolerance).max(1e-11) {
            let (slopes, intercept) = (plane.slice(s![..width]), plane[width]);
            let decisions = (x.dot(&slopes) + intercept).to_vec();
            return Ok(Machine { coefficients: slopes.to_vec(), intercept, decisions });
        }
        let give = (&surplus / &alpha + &hinge / &spare).recip();
        let mut system = signed.t().dot(&(&signed * &give.view().insert_axis(Axis(1))));
        system.diag_mut().slice_mut(s![..width]).mapv_inplace(|x| x + 1.0);
        check_finite(&system)?;
        let system = Cholesky::new(system.view())?;
        let mut excess = alpha.dot(&signed) - &plane;
        excess[width] += plane[width];

        // Newton's step towards the given products, and how much of it keeps all four positive.
        let step = |first: &Array1<f64>, second: &Array1<f64>| -> Result<_> {
            let pull = (first / &alpha - &surplus - second / &spare + &hinge) * &give;
            let d_plane = Array1::from(system.solve(&(&excess + pull.dot(&signed)).to_vec())?);
            let d_alpha = pull - signed.dot(&d_plane) * &give;
            let d_surplus = (first - &surplus * &d_alpha) / &alpha - &surplus;
            let d_hinge = (second + &hinge * &d_alpha) / &spare - &hinge;
            let moves = [
                (&alpha, &d_alpha),
                (&spare, &-&d_alpha),
                (&surplus, &d_surplus),
                (&hinge, &d_hinge),
            ];
            let steepest = moves.iter().fold(1.0f64, |most, &(value, change)| {
                Zip::from(value)
                    .and(change)
                    .fold(most, |most, value, change| most.max(-change / value))
            });
            Ok((d_plane, d_alpha, d_surplus, d_hinge, 0.99 / steepest))
        };
        // Mehrotra's rule: aim at 0 first, then correct by how far that step could go.
        let zeros = Array1::zeros(rows.len());
        let (_, d_alpha, d_surplus, d_hinge, length) = step(&zeros, &zeros)?;
        let target = &costs * gap * (1.0 - length).powi(2);
        let for_surplus = &target - &d_alpha * d_surplus * length;
        let for_hinge = &target + &d_alpha * d_hinge * length;
        let (d_plane, d_alpha, d_surplus, d_hinge, length) = step(&for_surplus, &for_hinge)?;
        plane.scaled_add(length, &d_plane);
        alpha.scaled_add(length, &d_alpha);
        spare.scaled_add(-length, &d_alpha);
        surplus.scaled_add(length, &d_surplus);
        hinge.scaled_add(length, &d_hinge);
        breach *= 1.0 - length;
    }
    Err(Error::NotConverged { remedy: "standardise the columns or raise `tolerance`" }.into())
}
