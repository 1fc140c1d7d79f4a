//! The elastic net at every strength of its penalty.

use cp_core::{Result, Samples, Size};
use serde::{Deserialize, Serialize};

use super::ElasticNet;
use super::quadratic::Solution;
use crate::Error;

const POINTS: i32 = 100;

/// An elastic net's fits from the strongest penalty to the weakest. Each list has one entry for
/// each penalty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PenaltyPath {
    /// The penalties.
    pub lambdas: Vec<f64>,
    /// The intercepts.
    pub intercepts: Vec<f64>,
    /// Each column's coefficient, in its own units.
    pub coefficients: Vec<Vec<f64>>,
    /// The share of the null deviance that the fit explains.
    pub deviance_ratios: Vec<f64>,
}

impl PenaltyPath {
    /// The columns whose coefficients are not 0 at the `point`th penalty.
    pub fn selected(&self, point: usize) -> Vec<usize> {
        let coefficients = self.coefficients.get(point).into_iter().flatten();
        coefficients.enumerate().filter(|(_, b)| **b != 0.0).map(|(column, _)| column).collect()
    }

    /// Whether glmnet would end its own sequence here.
    fn has_levelled_off(&self) -> bool {
        matches!(self.deviance_ratios[..], [_, _, _, .., before, now] if now - before < 1e-5 || now > 0.999)
    }

    /// The intercept and coefficients at any penalty: linear between the path's own, and level
    /// beyond them.
    pub(super) fn interpolate(&self, lambda: f64) -> (f64, Vec<f64>) {
        let weaker = self.lambdas.partition_point(|&own| own > lambda);
        let (a, b) = (weaker.saturating_sub(1), weaker.min(self.lambdas.len() - 1));
        let gap = self.lambdas[a] - self.lambdas[b];
        let share = if gap > 0.0 { (lambda - self.lambdas[b]) / gap } else { 0.0 };
        let mix = |(a, b): (&f64, &f64)| share * a + (1.0 - share) * b;
        let coefficients = self.coefficients[a].iter().zip(&self.coefficients[b]).map(mix);
        (mix((&self.intercepts[a], &self.intercepts[b])), coefficients.collect())
    }
}

impl ElasticNet {
    /// Fits at each of the decreasing `lambdas`, in place of the field `lambda`.
    ///
    /// Without them it takes glmnet's sequence: 100 penalties from the weakest that leaves only
    /// the intercept down to 1e-4 of that (0.01 with more columns than rows), ending early once
    /// the deviance stops falling. As in glmnet, that first point has only the intercept even for
    /// ridge regression.
    pub fn path(&self, samples: &Samples, lambdas: Option<&[f64]>) -> Result<PenaltyPath> {
        let Size { rows, events, .. } = samples.size();
        match events.min(rows - events) {
            1 => Err(Error::TooFewEvents { found: 1 }.into()),
            _ => self.trace(samples, lambdas),
        }
    }

    pub(super) fn trace(&self, samples: &Samples, given: Option<&[f64]>) -> Result<PenaltyPath> {
        let mut solver = self.start(samples)?;
        let (null, steepest) = solver.start();
        let lambdas = match given {
            Some(lambdas) => checked(lambdas)?,
            None => self.sequence(samples.size(), steepest),
        };
        let mut path = PenaltyPath::default();
        for (point, lambda) in lambdas.into_iter().enumerate() {
            let Solution { coefficients, loss, .. } =
                if point == 0 && given.is_none() { null.clone() } else { solver.solve(lambda)? };
            let mut raw = solver.design.raw_coefficients(&coefficients);
            path.lambdas.push(lambda);
            path.intercepts.push(raw.remove(0));
            path.coefficients.push(raw);
            path.deviance_ratios.push(1.0 - loss / null.loss);
            if given.is_none() && path.has_levelled_off() {
                break;
            }
        }
        Ok(path)
    }

    fn sequence(&self, size: Size, steepest: f64) -> Vec<f64> {
        // The floor keeps the penalties positive when no column is related to the outcome.
        let strongest = steepest.max(1e-9) / self.alpha.max(1e-3);
        let span: f64 = if size.rows < size.features { 1e-2 } else { 1e-4 };
        (0..POINTS).map(|k| strongest * span.powf(f64::from(k) / f64::from(POINTS - 1))).collect()
    }
}

fn checked(lambdas: &[f64]) -> Result<Vec<f64>> {
    let valid = !lambdas.is_empty() && lambdas.is_sorted_by(|a, b| a > b);
    cp_core::Error::check_setting("lambdas", format!("{lambdas:?}"), valid, "a decreasing list")?;
    lambdas.iter().try_for_each(|&lambda| cp_core::Error::check_positive("lambda", lambda))?;
    Ok(lambdas.to_vec())
}
