//! Standard errors when patients have several rows.

use std::collections::BTreeMap;

use cp_core::Error;
use ndarray::{Array2, ArrayView2, Axis, s};

use crate::Result;

/// The rows of a cohort in which some patient has more than one.
#[derive(Clone, Debug)]
pub struct Clusters {
    /// Each row's patient, numbered from 0.
    of_row: Vec<usize>,
    count: usize,
}

impl Clusters {
    /// `None` if each row is another patient.
    pub fn of(patients: &[u32]) -> Option<Clusters> {
        let mut places = BTreeMap::new();
        let place = |&patient: &u32| {
            let next = places.len();
            *places.entry(patient).or_insert(next)
        };
        let of_row = patients.iter().map(place).collect();
        (places.len() < patients.len()).then_some(Clusters { of_row, count: places.len() })
    }

    /// The sandwich estimate `V + V (B - H) V` for a logistic regression that gave these `risks`,
    /// from a `covariance` V that takes rows to be independent and has the intercept first. `B` sums
    /// the outer product of each patient's score, and `H` is the information.
    ///
    /// Without a penalty `V = H⁻¹`, and this is `V B V`, as in `rms::robcov`. With one it keeps the
    /// penalty's own part of `V`.
    pub fn covariance(
        &self,
        covariance: &Array2<f64>,
        x: ArrayView2<f64>,
        y: &[bool],
        risks: &[f64],
    ) -> Result<Array2<f64>> {
        for (what, length) in [("rows", x.nrows()), ("outcomes", y.len()), ("risks", risks.len())] {
            Error::check_length(what, self.of_row.len(), length)?;
        }
        for side in covariance.shape() {
            Error::check_length("coefficients", x.ncols() + 1, *side)?;
        }
        let mut rows = Array2::ones((x.nrows(), x.ncols() + 1));
        rows.slice_mut(s![.., 1..]).assign(&x);
        let mut scores = Array2::zeros((self.count, rows.ncols()));
        for (i, mut row) in rows.axis_iter_mut(Axis(0)).enumerate() {
            scores.row_mut(self.of_row[i]).scaled_add(f64::from(y[i]) - risks[i], &row);
            row *= (risks[i] * (1.0 - risks[i])).sqrt();
        }
        let excess = scores.t().dot(&scores) - rows.t().dot(&rows);
        Ok(covariance + covariance.dot(&excess).dot(covariance))
    }
}
