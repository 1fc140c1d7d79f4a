//! Ridge logistic regression on a few hundred cells, where setting up `cp_stats::Logistic` would take
//! longer than the fit.

use cp_core::internal::kernels::{add_scaled, decay, dot, ln_1p};
use cp_core::internal::vectorised;
use cp_stats::Cholesky;
use ndarray::Array2;

use super::cells::Cell;

/// The fit ends when a Newton step would gain about half of this in log-likelihood.
const CONVERGED: f64 = 1e-9;

/// What is to be fitted.
pub(super) struct Design<'a> {
    pub cells: &'a [Cell],
    /// Ones for the intercept, and then each predictor, with a value for each cell.
    pub columns: Vec<Vec<f64>>,
    /// What half of each squared coefficient but the intercept is multiplied by.
    pub penalty: f64,
}

/// The regression at some coefficients.
#[derive(Clone)]
pub(super) struct Regression {
    /// The intercept comes first.
    pub coefficients: Vec<f64>,
    /// Minus the log-likelihood, plus the penalty.
    pub loss: f64,
    /// Each cell's risk.
    pub risks: Vec<f64>,
}

impl<'a> Design<'a> {
    pub fn new(
        cells: &'a [Cell],
        predictors: impl IntoIterator<Item = Vec<f64>>,
        penalty: f64,
    ) -> Self {
        let columns = [vec![1.0; cells.len()]].into_iter().chain(predictors).collect();
        Design { cells, columns, penalty }
    }

    /// With the answers to so many conditions as its predictors.
    pub fn of_answers(cells: &'a [Cell], conditions: usize, penalty: f64) -> Self {
        let answers = |j| cells.iter().map(|cell| cell.answer(j)).collect();
        Design::new(cells, (0..conditions).map(answers), penalty)
    }

    /// Newton's method with step halving. It fails only if the numbers overflow.
    pub fn fit(&self, start: Vec<f64>) -> Option<Regression> {
        let mut at = self.at(start);
        for _ in 0..100 {
            let gradient = self.gradient(&at);
            let step = Cholesky::new(self.information(&at).view()).ok()?.solve(&gradient).ok()?;
            if dot(&gradient, &step) < CONVERGED {
                break;
            }
            let stepped = |halvings| {
                let mut coefficients = at.coefficients.clone();
                add_scaled(&mut coefficients, 0.5f64.powi(halvings), &step);
                self.at(coefficients)
            };
            match (0..20).map(stepped).find(|next| next.loss < at.loss) {
                Some(next) => at = next,
                None => break,
            }
        }
        at.loss.is_finite().then_some(at)
    }

    pub fn at(&self, coefficients: Vec<f64>) -> Regression {
        let (mut risks, mut losses) = (vec![0.0; self.cells.len()], vec![0.0; self.cells.len()]);
        vectorised!(|| {
            for (column, &coefficient) in self.columns.iter().zip(&coefficients) {
                add_scaled(&mut risks, coefficient, column);
            }
            for ((risk, loss), cell) in risks.iter_mut().zip(&mut losses).zip(self.cells) {
                // The odds of the less likely outcome are at most 1, so nothing overflows.
                let (log_odds, odds) = (*risk, decay(risk.abs()));
                *loss = cell.weight * (log_odds.max(0.0) + ln_1p(odds)) - cell.events * log_odds;
                *risk = if log_odds < 0.0 { odds } else { 1.0 } / (1.0 + odds);
            }
        });
        let slopes = &coefficients[1..];
        let loss = losses.iter().sum::<f64>() + self.penalty * dot(slopes, slopes) / 2.0;
        Regression { coefficients, loss, risks }
    }

    /// The gradient of minus the loss.
    fn gradient(&self, at: &Regression) -> Vec<f64> {
        let residual = |(cell, risk): (&Cell, &f64)| cell.events - cell.weight * risk;
        let residuals: Vec<f64> = self.cells.iter().zip(&at.risks).map(residual).collect();
        let mut gradient: Vec<f64> = self.columns.iter().map(|x| dot(x, &residuals)).collect();
        add_scaled(&mut gradient[1..], -self.penalty, &at.coefficients[1..]);
        gradient
    }

    /// The second derivatives of the loss.
    pub fn information(&self, at: &Regression) -> Array2<f64> {
        let mut information = Array2::zeros([self.columns.len(); 2]);
        let variance = |(cell, risk): (&Cell, &f64)| cell.weight * risk * (1.0 - risk);
        let variances: Vec<f64> = self.cells.iter().zip(&at.risks).map(variance).collect();
        let mut weighted = variances.clone();
        vectorised!(|| {
            for (i, column) in self.columns.iter().enumerate() {
                for ((product, x), variance) in weighted.iter_mut().zip(column).zip(&variances) {
                    *product = x * variance;
                }
                for j in 0..=i {
                    information[[i, j]] = dot(&weighted, &self.columns[j]);
                    information[[j, i]] = information[[i, j]];
                }
            }
        });
        information.diag_mut().iter_mut().skip(1).for_each(|own| *own += self.penalty);
        information
    }
}
