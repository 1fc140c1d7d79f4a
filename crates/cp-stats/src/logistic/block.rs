//! The products over a block of rows that the likelihood is made of.

use cp_core::internal::kernels::{add_scaled, dot};
use cp_core::internal::vectorised;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView1, ArrayView2, LinalgScalar, aview1, s};

use super::point::Point;

/// Rows handled together. They stay in cache.
pub(super) const BLOCK: usize = 512;

/// How much of the information, which is most of a point's cost, is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Information {
    None,
    /// In single precision, which takes half the time.
    Rough,
    Exact,
}

/// Up to [`BLOCK`] patients.
pub(super) struct Block {
    /// A row for each position, a column for each patient.
    pub x: Array2<f64>,
    /// 1 with the event and -1 without.
    pub signs: Vec<f64>,
    pub weights: Vec<f64>,
    pub offset: Vec<f64>,
}

impl Block {
    #[inline(always)]
    fn positions(&self) -> impl Iterator<Item = &[f64]> {
        self.x.as_slice().expect("a block is contiguous").chunks_exact(self.signs.len())
    }

    /// Each row's `x·beta`, plus its `offset` if there are any.
    pub fn combine(&self, beta: &[f64], offset: &[f64]) -> Vec<f64> {
        let mut sums = offset.to_vec();
        sums.resize(self.signs.len(), 0.0);
        vectorised!(|| {
            for (column, &coefficient) in self.positions().zip(beta) {
                add_scaled(&mut sums, coefficient, column);
            }
        },);
        sums
    }

    /// Adds `Xᵀ residuals` to the gradient and `Xᵀ diag(variances) X` to the information.
    pub fn accumulate(
        &self,
        residuals: &[f64],
        variances: &[f64],
        wanted: Information,
        point: &mut Point,
    ) {
        /// Matrix products pay from about this many positions.
        const WIDE: usize = 24;
        let ((size, rows), Point { gradient, information, .. }) = (self.x.dim(), point);
        let narrow = size < WIDE && wanted != Information::None;
        vectorised!(|| {
            let mut weighted = [0.0; BLOCK];
            for (j, column) in self.positions().enumerate() {
                gradient[j] += dot(column, &residuals[..rows]);
                if narrow {
                    for ((product, x), variance) in weighted.iter_mut().zip(column).zip(variances) {
                        *product = x * variance;
                    }
                    for (k, other) in self.positions().take(j + 1).enumerate() {
                        information[[j, k]] += dot(&weighted[..rows], other);
                    }
                }
            }
        },);
        if narrow || wanted == Information::None {
            return;
        }
        let variances = aview1(&variances[..rows]);
        if wanted == Information::Exact {
            return add_products(self.x.view(), variances, information);
        }
        let mut rough = Array2::zeros((size, size));
        let (x, variances) = (self.x.mapv(|x| x as f32), variances.mapv(|v| v as f32));
        add_products(x.view(), variances.view(), &mut rough);
        information.zip_mut_with(&rough, |sum, &part| *sum += f64::from(part));
    }
}

/// Adds the lower triangle of `x diag(weights) xᵀ` to `sums`.
fn add_products<T: LinalgScalar>(x: ArrayView2<T>, weights: ArrayView1<T>, sums: &mut Array2<T>) {
    /// Positions per product; several of them skip most of the upper triangle.
    const PANEL: usize = 64;
    for from in (0..x.nrows()).step_by(PANEL) {
        let to = x.nrows().min(from + PANEL);
        let left = &x.slice(s![from..to, ..]) * &weights;
        let mut panel = sums.slice_mut(s![from..to, ..to]);
        general_mat_mul(T::one(), &left, &x.slice(s![..to, ..]).t(), T::one(), &mut panel);
    }
}

/// A row of ones, and then a row for each column of `x` with its values in these `rows`.
pub(super) fn transposed(x: ArrayView2<f64>, rows: &[usize]) -> Array2<f64> {
    let mut cells = Vec::with_capacity((x.ncols() + 1) * rows.len());
    cells.resize(rows.len(), 1.0);
    for column in x.columns() {
        cells.extend(rows.iter().map(|&row| column[row]));
    }
    Array2::from_shape_vec((x.ncols() + 1, rows.len()), cells).expect("each row was filled")
}
