//! Solving symmetric positive definite systems.

use cp_core::internal::kernels::{add_scaled, dot};
use cp_core::internal::vectorised;
use ndarray::{Array2, ArrayView2, aview1};

use crate::error::check_length;
use crate::{Error, Result};

/// The factor `L` of a symmetric positive definite matrix `A = L Lᵀ`. R's `t(chol(A))`.
#[derive(Clone, Debug)]
pub struct Cholesky {
    /// Each row of `L` up to its diagonal, which is zero for a dropped column.
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    /// A column is aliased if the earlier ones explain all but this share of its variance.
    pub(crate) const ALIASED: f64 = 1e-10;

    /// Factorises a square matrix, of which only the lower triangle is read.
    pub fn new(matrix: ArrayView2<f64>) -> Result<Cholesky> {
        check_length("columns of a square matrix", matrix.nrows(), matrix.ncols())?;
        let factor = Cholesky::dropping(matrix, f64::EPSILON);
        if factor.dropped().is_empty() { Ok(factor) } else { Err(Error::NotPositiveDefinite) }
    }

    /// The solution of `A x = b`. R's `solve(A, b)`.
    pub fn solve(&self, b: &[f64]) -> Result<Vec<f64>> {
        check_length("values on the right-hand side", self.rows.len(), b.len())?;
        Ok(self.divide(b))
    }

    /// The solution of `L z = b`, whose squared length is `bᵀ A⁻¹ b`. R's `forwardsolve(L, b)`.
    pub fn whiten(&self, b: &[f64]) -> Result<Vec<f64>> {
        check_length("values on the right-hand side", self.rows.len(), b.len())?;
        Ok(self.forward(b.iter().copied()))
    }

    /// The natural logarithm of the determinant of `A`.
    pub fn log_determinant(&self) -> f64 {
        self.diagonal().filter(|&pivot| pivot > 0.0).map(|pivot| 2.0 * pivot.ln()).sum()
    }

    /// `A⁻¹`. R's `chol2inv(chol(A))`.
    pub(crate) fn inverse(&self) -> Array2<f64> {
        let root = self.inverse_factor();
        root.t().dot(&root)
    }

    /// Factorises, leaving out each column of which the earlier ones explain all but a share
    /// `tolerance`. Solutions are zero there. Library factorisations fail or reorder instead.
    pub(crate) fn dropping(matrix: ArrayView2<f64>, tolerance: f64) -> Cholesky {
        let mut factor = Cholesky { rows: Vec::with_capacity(matrix.nrows()) };
        vectorised!(|| {
            for (i, source) in matrix.rows().into_iter().enumerate() {
                let mut row = factor.forward(source.iter().copied());
                let rest = source[i] - dot(&row, &row);
                row.push(if rest > tolerance * source[i].abs() { rest.sqrt() } else { 0.0 });
                factor.rows.push(row);
            }
        },);
        factor
    }

    pub(crate) fn dropped(&self) -> Vec<usize> {
        self.diagonal().enumerate().filter(|(_, pivot)| *pivot == 0.0).map(|(i, _)| i).collect()
    }

    /// [`solve`](Cholesky::solve), for a `b` known to have the right length.
    pub(crate) fn divide(&self, b: &[f64]) -> Vec<f64> {
        let mut x = self.forward(b.iter().copied());
        for (i, row) in self.rows.iter().enumerate().rev() {
            let solved = over(x[i], row[i]);
            add_scaled(&mut x, -solved, row);
            x[i] = solved;
        }
        x
    }

    /// `L⁻¹`.
    pub(crate) fn inverse_factor(&self) -> Array2<f64> {
        let size = self.rows.len();
        let mut inverse = Array2::zeros((size, size));
        for (j, mut column) in inverse.columns_mut().into_iter().enumerate() {
            column.assign(&aview1(&self.forward((0..size).map(|i| f64::from(i == j)))));
        }
        inverse
    }

    #[inline(always)]
    fn forward(&self, b: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut z = Vec::with_capacity(self.rows.len() + 1);
        for (i, (row, b)) in self.rows.iter().zip(b).enumerate() {
            z.push(over(b - dot(&row[..i], &z), row[i]));
        }
        z
    }

    fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().enumerate().map(|(i, row)| row[i])
    }
}

fn over(value: f64, pivot: f64) -> f64 {
    if pivot == 0.0 { 0.0 } else { value / pivot }
}
