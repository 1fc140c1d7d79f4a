//! Correlation of two variables.

use cp_core::internal::kernels::dot;
use serde::{Deserialize, Serialize};

use super::{mean, midranks};
use crate::error::{check_length, check_not_infinite, check_rows};
use crate::{Error, Result};

/// A measure of correlation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Correlation {
    /// Of the values: [`pearson`].
    Pearson,
    /// Of their ranks: [`spearman`].
    #[default]
    Spearman,
}

/// Pearson's correlation, `cov(x, y) / (sd(x) sd(y))`, over the rows that have both values.
///
/// R's `cor(x, y, use = "complete.obs")`, except that a constant variable is an error.
pub fn pearson(x: &[f64], y: &[f64]) -> Result<f64> {
    check_not_infinite(x)?;
    check_not_infinite(y)?;
    let (x, y) = complete_pairs(x, y)?;
    correlate(x, y)
}

/// Spearman's correlation: [`pearson`]'s of the [`midranks`] of the rows that have both values.
///
/// R's `cor(x, y, method = "spearman", use = "complete.obs")`.
pub fn spearman(x: &[f64], y: &[f64]) -> Result<f64> {
    let (x, y) = complete_pairs(x, y)?;
    correlate(midranks(&x), midranks(&y))
}

pub(crate) fn complete_pairs(x: &[f64], y: &[f64]) -> Result<(Vec<f64>, Vec<f64>)> {
    check_length("values of the second variable", x.len(), y.len())?;
    let (mut kept_x, mut kept_y, mut count) = (x.to_vec(), y.to_vec(), 0);
    // Blanks fall at random, so a branch on them would be mispredicted.
    for (&x, &y) in x.iter().zip(y) {
        (kept_x[count], kept_y[count]) = (x, y);
        count += usize::from(!x.is_nan() & !y.is_nan());
    }
    kept_x.truncate(count);
    kept_y.truncate(count);
    Ok((kept_x, kept_y))
}

pub(crate) fn correlate(mut x: Vec<f64>, mut y: Vec<f64>) -> Result<f64> {
    check_rows("a correlation", 2, x.len())?;
    for values in [&mut x, &mut y] {
        let mean = mean(values);
        values.iter_mut().for_each(|value| *value -= mean);
    }
    let (xx, xy, yy) = (dot(&x, &x), dot(&x, &y), dot(&y, &y));
    if xx == 0.0 || yy == 0.0 {
        return Err(Error::ZeroVariance("a correlation"));
    }
    Ok((xy / xx.sqrt() / yy.sqrt()).clamp(-1.0, 1.0))
}
