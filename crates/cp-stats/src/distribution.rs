//! Tail probabilities and quantiles. Each gives NaN for an argument outside its domain.

use std::f64::consts::{SQRT_2, TAU};

use statrs::distribution::{ChiSquared, ContinuousCDF};
use statrs::function::beta::checked_beta_reg;
use statrs::function::erf::erfc_inv;

use crate::root::bisect;

/// The normal quantile behind a two-sided 95% interval, R's `qnorm(0.975)`.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// `P(Z <= z)` for a standard normal, accurate far into the lower tail. R's `pnorm(z)`.
pub fn normal_cdf(z: f64) -> f64 {
    // statrs's `erfc` is good to only ten digits.
    0.5 * libm::erfc(-z / SQRT_2)
}

/// The density of a standard normal. R's `dnorm(z)`.
#[inline]
pub fn normal_density(z: f64) -> f64 {
    (-0.5 * z * z).exp() / TAU.sqrt()
}

/// The two-sided p-value of a z statistic, R's `2 * pnorm(-abs(z))`.
pub fn normal_two_sided(z: f64) -> f64 {
    2.0 * normal_cdf(-z.abs())
}

/// The `z` below which a standard normal falls with this probability. R's `qnorm`.
pub fn normal_quantile(probability: f64) -> f64 {
    if !(0.0..=1.0).contains(&probability) {
        return f64::NAN;
    }
    -SQRT_2 * erfc_inv(2.0 * probability)
}

/// `P(X > statistic)` for a chi-square, R's `pchisq(statistic, df, lower.tail = FALSE)`.
pub fn chi_square_tail(statistic: f64, df: f64) -> f64 {
    match ChiSquared::new(df) {
        Ok(chi_square) if df.is_finite() && !statistic.is_nan() => chi_square.sf(statistic),
        _ => f64::NAN,
    }
}

/// `P(F > statistic)`, R's `pf(statistic, df1, df2, lower.tail = FALSE)`.
pub(crate) fn f_tail(statistic: f64, df1: f64, df2: f64) -> f64 {
    checked_beta_reg(df2 / 2.0, df1 / 2.0, df2 / (df2 + df1 * statistic)).unwrap_or(f64::NAN)
}

/// The two-sided p-value of a t statistic, R's `2 * pt(-abs(t), df)`.
pub fn t_two_sided(t: f64, df: f64) -> f64 {
    f_tail(t * t, 1.0, df)
}

/// R's `qt(0.975, df)`, for `df` of at least 1.
pub(crate) fn t_95(df: f64) -> f64 {
    bisect(Z_95, 13.0, |t| 0.05 - t_two_sided(t, df))
}
