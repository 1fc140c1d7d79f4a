//! Standard errors when patients have several rows.

use std::collections::{BTreeMap, HashSet};

use ndarray::{Array2, ArrayView2, Axis, s};

pub(crate) fn has_repeats(patients: &[u32]) -> bool {
    patients.iter().collect::<HashSet<_>>().len() < patients.len()
}

/// The sandwich estimate `V + V (B - H) V` from a `covariance` V that takes rows to be independent.
/// `B` sums the outer product of each patient's score, and `H` is the information.
///
/// Without a penalty `V = H⁻¹`, and this is `V B V`, as in `rms::robcov`. With one it keeps the
/// penalty's own part of `V`.
pub(crate) fn robust(
    covariance: &Array2<f64>,
    x: ArrayView2<f64>,
    y: &[bool],
    risks: &[f64],
    patients: &[u32],
) -> Array2<f64> {
    let mut rows = Array2::ones((x.nrows(), x.ncols() + 1));
    rows.slice_mut(s![.., 1..]).assign(&x);
    let mut places = BTreeMap::new();
    for &patient in patients {
        let next = places.len();
        places.entry(patient).or_insert(next);
    }
    let mut scores = Array2::zeros((places.len(), rows.ncols()));
    for (i, mut row) in rows.axis_iter_mut(Axis(0)).enumerate() {
        scores.row_mut(places[&patients[i]]).scaled_add(f64::from(y[i]) - risks[i], &row);
        row *= (risks[i] * (1.0 - risks[i])).sqrt();
    }
    let excess = scores.t().dot(&scores) - rows.t().dot(&rows);
    covariance + covariance.dot(&excess).dot(covariance)
}
