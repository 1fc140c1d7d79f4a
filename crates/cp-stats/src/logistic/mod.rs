//! Logistic regression by maximum likelihood.

mod block;
mod clusters;
mod likelihood;
mod newton;
mod point;
mod profile;
mod quasi_newton;

use cp_core::internal::kernels::dot;
use ndarray::{Array2, ArrayView2, aview1};

use crate::{Cholesky, Error, Result};
pub use clusters::Clusters;
use likelihood::Likelihood;
use newton::Maximum;
use point::Point;
use quasi_newton::{Near, approach};

/// Logistic regression with an intercept, by Newton's method with step halving.
///
/// It maximises `Σ wᵢ [yᵢ ηᵢ - ln(1 + exp ηᵢ)]`, where
/// `ηᵢ = offsetᵢ + intercept + xᵢ·β`. R's `glm(y ~ x, binomial)`, except that it converges
/// further and reports separation rather than returning huge coefficients.
#[derive(Clone, Copy, Debug, Default)]
pub struct Logistic<'a> {
    /// How many times each row counts; 1 by default. Rows of weight 0 cost no time.
    pub weights: Option<&'a [f64]>,
    /// A known part of each row's log-odds.
    pub offset: Option<&'a [f64]>,
    /// An intercept and coefficients near the answer, to save iterations.
    pub start: Option<(f64, &'a [f64])>,
    /// Adds Firth's penalty, half the log determinant of the information, which keeps estimates
    /// finite under separation. R's `logistf::logistf`.
    pub firth: bool,
    /// A symmetric matrix `P`, for a ridge penalty of `βᵀPβ / 2` that spares the intercept.
    /// `penalty.matrix` in R's `rms::lrm.fit`.
    pub penalty: Option<&'a Array2<f64>>,
    /// Under separation, returns the last iterate rather than [`Error::Separation`]. Its deviance
    /// and risks are the limiting ones; its [`separated`](LogisticFit::separated) coefficients
    /// and the intercept mean nothing singly.
    pub allow_separation: bool,
}

/// A fitted [`Logistic`] regression.
#[derive(Clone, Debug)]
pub struct LogisticFit {
    /// The log-odds when every column is zero.
    pub intercept: f64,
    /// The log odds ratio of each column; 0 for an aliased one.
    pub coefficients: Vec<f64>,
    /// The columns left out because the intercept and earlier columns determine them.
    pub aliased: Vec<usize>,
    /// The columns whose coefficients run off to infinity.
    pub separated: Vec<usize>,
    /// Minus twice the log-likelihood, without any penalty.
    pub deviance: f64,
    /// The maximum reached: the log-likelihood with any penalty.
    pub penalised_log_likelihood: f64,
    /// Of the centred columns, like everything inside the solver.
    information: Cholesky,
    centres: Vec<f64>,
}

impl Logistic<'_> {
    /// Fits the outcomes `y` to the columns of `x`, of which there may be none. `x` holds no
    /// column of ones and no missing value.
    pub fn fit(&self, x: ArrayView2<f64>, y: &[bool]) -> Result<LogisticFit> {
        let mut likelihood = Likelihood::new(self, x, y)?;
        let maximum = self.maximise(&mut likelihood)?;
        let columns =
            |positions: &[usize]| positions.iter().filter_map(|j| j.checked_sub(1)).collect();
        let (intercept, coefficients) = uncentred(&maximum.beta, &likelihood.centres);
        Ok(LogisticFit {
            intercept,
            coefficients,
            aliased: columns(&likelihood.aliased),
            separated: columns(&maximum.diverging),
            deviance: -2.0 * maximum.log_likelihood,
            penalised_log_likelihood: maximum.objective,
            information: maximum.curvature,
            centres: likelihood.centres,
        })
    }

    /// Only the intercept and the coefficients of [`fit`](Logistic::fit), which is quicker for
    /// dozens of columns.
    pub fn coefficients(&self, x: ArrayView2<f64>, y: &[bool]) -> Result<(f64, Vec<f64>)> {
        let mut likelihood = Likelihood::new(self, x, y)?;
        let start = likelihood.null_point();
        let beta = match approach(&likelihood, &start) {
            Some(Near { beta, is_certain: true }) => beta,
            near => self.confirm(&likelihood, start, near)?.beta,
        };
        Ok(uncentred(&beta, &likelihood.centres))
    }

    fn maximise(&self, likelihood: &mut Likelihood) -> Result<Maximum> {
        if let Some((intercept, slopes)) = self.start {
            let beta = [&[intercept + dot(slopes, &likelihood.centres)], slopes].concat();
            if let Some(maximum) = finish(likelihood, beta) {
                return Ok(maximum);
            }
        }
        let start = likelihood.null_point();
        let near = approach(likelihood, &start);
        self.confirm(likelihood, start, near)
    }

    /// Newton's method, from `near` the maximum if that works and otherwise from the `start`.
    fn confirm(
        &self,
        likelihood: &Likelihood,
        start: Point,
        near: Option<Near>,
    ) -> Result<Maximum> {
        if let Some(maximum) = near.and_then(|near| finish(likelihood, near.beta)) {
            return Ok(maximum);
        }
        let maximum = newton::maximise(likelihood, start, &[])?;
        if maximum.diverging.is_empty() || self.allow_separation {
            return Ok(maximum);
        }
        let columns = maximum.diverging.iter().filter_map(|j| j.checked_sub(1)).collect();
        Err(Error::Separation { columns })
    }
}

/// Searches from a guess. A poor one can look like aliasing or separation, so only a clean result is
/// kept.
fn finish(likelihood: &Likelihood, guess: Vec<f64>) -> Option<Maximum> {
    let start = Some(likelihood.at(guess)).filter(|start| start.aliased() == likelihood.aliased)?;
    newton::maximise(likelihood, start, &[]).ok().filter(|maximum| maximum.diverging.is_empty())
}

impl LogisticFit {
    /// The covariance of the intercept, which comes first, and the coefficients: the inverse of
    /// the penalised information. NaN for aliased and separated columns. R's `vcov`.
    ///
    /// With Firth's penalty each row's weight is raised by its leverage, as in `logistf`.
    pub fn covariance(&self) -> Array2<f64> {
        let mut covariance = self.information.inverse();
        let intercept = intercept_contrast(&self.centres);
        let mut with_intercept = covariance.dot(&aview1(&intercept));
        with_intercept[0] = with_intercept.dot(&aview1(&intercept));
        covariance.row_mut(0).assign(&with_intercept);
        covariance.column_mut(0).assign(&with_intercept);
        for column in self.aliased.iter().chain(&self.separated) {
            covariance.row_mut(column + 1).fill(f64::NAN);
            covariance.column_mut(column + 1).fill(f64::NAN);
        }
        covariance
    }

    /// The standard error of the intercept, which comes first, and of each coefficient.
    pub fn standard_errors(&self) -> Vec<f64> {
        self.covariance().diag().iter().map(|variance| variance.sqrt()).collect()
    }
}

/// The caller's intercept and coefficients, from those of the centred columns.
fn uncentred(beta: &[f64], centres: &[f64]) -> (f64, Vec<f64>) {
    (beta[0] - dot(&beta[1..], centres), beta[1..].to_vec())
}

/// The weights that turn the coefficients of centred columns into the caller's intercept.
fn intercept_contrast(centres: &[f64]) -> Vec<f64> {
    std::iter::once(1.0).chain(centres.iter().map(|centre| -centre)).collect()
}
