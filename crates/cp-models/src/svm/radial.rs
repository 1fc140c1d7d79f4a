//! The radial kernel, and predicting with it.

use cp_core::internal::kernels::{decay, dot};
use cp_core::internal::vectorised;
use cp_core::{Result, check_rows};
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Machine;
use crate::Error;
use crate::input::check_finite;

/// Rows compared at once: enough to keep the processor's adders busy.
pub(super) const BLOCK: usize = 32;

/// Rows laid out to be compared with one other.
pub(super) struct Points {
    /// For each block of rows, each column's values. Zeros pad the last block.
    blocks: Vec<[f64; BLOCK]>,
    gamma: f64,
}

impl Points {
    pub fn new(x: ArrayView2<f64>, gamma: f64) -> Points {
        let mut blocks = Vec::new();
        for rows in x.axis_chunks_iter(Axis(0), BLOCK) {
            for column in rows.columns() {
                blocks.push(std::array::from_fn(|i| column.get(i).copied().unwrap_or(0.0)));
            }
        }
        Points { blocks, gamma }
    }

    /// The kernel between `row` and each row of one block.
    #[inline(always)]
    pub fn compare(&self, block: usize, row: &[f64]) -> [f64; BLOCK] {
        let mut sums = [0.0; BLOCK];
        for (column, x) in self.blocks[block * row.len()..].iter().zip(row) {
            for i in 0..BLOCK {
                sums[i] += (column[i] - x) * (column[i] - x);
            }
        }
        for sum in &mut sums {
            *sum = decay(self.gamma * *sum);
        }
        sums
    }
}

/// The training rows whose multipliers are not 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SupportVectors {
    rows: Array2<f64>,
    multipliers: Vec<f64>,
    intercept: f64,
    gamma: f64,
}

impl SupportVectors {
    pub fn new(x: ArrayView2<f64>, machine: &Machine, gamma: f64) -> SupportVectors {
        let (kept, multipliers): (Vec<usize>, Vec<f64>) =
            machine.coefficients.iter().copied().enumerate().filter(|row| row.1 != 0.0).unzip();
        let rows = x.select(Axis(0), &kept);
        SupportVectors { rows, multipliers, intercept: machine.intercept, gamma }
    }

    pub fn decisions(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        check_rows(x, self.rows.ncols())?;
        if self.multipliers.len() != self.rows.nrows() || self.gamma <= 0.0 {
            return Err(Error::Damaged("its support vectors are inconsistent").into());
        }
        let points = Points::new(self.rows.view(), self.gamma);
        let decide = |i: usize| {
            let row = x.row(i).to_vec();
            vectorised!(|| {
                let mut sum = self.intercept;
                for (block, multipliers) in self.multipliers.chunks(BLOCK).enumerate() {
                    sum += dot(multipliers, &points.compare(block, &row)[..multipliers.len()]);
                }
                sum
            },)
        };
        let decisions: Vec<f64> =
            (0..x.nrows()).into_par_iter().with_min_len(64).map(decide).collect();
        check_finite(&decisions)?;
        Ok(decisions)
    }
}
