//! How uncertain the coefficients of a ridge fit are.

use cp_core::{Result, sigmoid};
use cp_stats::Cholesky;
use ndarray::{Array2, aview1};

use super::design::Design;

impl Design {
    /// The covariance of the intercept and the [raw coefficients](Design::raw_coefficients): the
    /// inverse of the penalised information, as in `rms::lrm`. It is the posterior covariance when
    /// the penalty is read as a normal prior (Wood, Generalized Additive Models, 2017).
    ///
    /// The `penalties` of the columns after the first are per row, of which there are `rows`.
    pub fn covariance(
        &self,
        coefficients: &[f64],
        penalties: &[f64],
        rows: f64,
    ) -> Result<Array2<f64>> {
        let mut log_odds = vec![0.0; self.y.len()];
        for (column, &coefficient) in self.columns.iter().zip(coefficients) {
            column.add_to(&mut log_odds, coefficient);
        }
        let variance = |(&x, weight): (&f64, &f64)| weight * sigmoid(x) * sigmoid(-x);
        let variances: Vec<f64> = log_odds.iter().zip(&self.weights).map(variance).collect();

        let width = self.columns.len();
        let mut information = Array2::zeros((width, width));
        for (j, column) in self.columns.iter().enumerate() {
            let mut weighted = vec![0.0; self.y.len()];
            column.add_weighted_to(&mut weighted, 1.0, &variances);
            for (i, later) in self.columns.iter().enumerate().skip(j) {
                information[[i, j]] = later.dot(&weighted);
            }
            information[[j, j]] += j.checked_sub(1).map_or(0.0, |j| penalties[j]);
        }

        // With `information = L Lᵀ` and `raw = T coefficients`, the answer is `(L⁻¹Tᵀ)ᵀ (L⁻¹Tᵀ)`.
        let factor = Cholesky::new(information.view())?;
        let unit = |j: usize| (0..width).map(|i| f64::from(i == j)).collect::<Vec<_>>();
        let to_raw: Vec<Vec<f64>> = (0..width).map(|j| self.raw_coefficients(&unit(j))).collect();
        let mut root = Array2::zeros((to_raw[0].len(), width));
        for (term, mut row) in root.rows_mut().into_iter().enumerate() {
            let multiples: Vec<f64> = to_raw.iter().map(|raw| raw[term]).collect();
            row.assign(&aview1(&factor.whiten(&multiples)?));
        }
        Ok(root.dot(&root.t()) / rows)
    }
}
