#![doc = include_str!("../README.md")]
// Some helpers serve only the tables.
#![cfg_attr(not(feature = "tables"), allow(dead_code, unused_imports))]

mod cholesky;
mod describe;
mod distribution;
mod error;
mod estimate;
mod hypothesis;
mod logistic;
mod pooling;
mod root;
mod sample_size;
mod smooth;
mod spline;
#[cfg(feature = "tables")]
mod tables;

pub use cholesky::Cholesky;
pub use describe::{Correlation, Smd, mean, midranks, pearson, quantiles, sd, sorted, spearman};
pub use distribution::{
    Z_95, chi_square_tail, normal_cdf, normal_density, normal_quantile, normal_two_sided,
    t_two_sided,
};
pub use error::{Error, Result};
pub use estimate::Estimate;
pub use hypothesis::{
    Effect, Method, RankMethod, Test, Variances, anova, chi_square, fisher_exact,
    fisher_odds_ratio, kruskal_wallis, mann_whitney, shapiro_wilk, t_test,
};
pub use logistic::{Clusters, Logistic, LogisticFit};
pub use pooling::{Pooled, Pooling};
pub use sample_size::{
    Anticipated, BenefitTarget, MinimumSampleSize, MinimumValidationSize, RiskDistribution,
    SampleSize, ValidationSize,
};
pub use smooth::{LocalFit, LocalRegression, Polyline, Smoother, isotonic};
pub use spline::Spline;
#[cfg(feature = "tables")]
pub use tables::{
    Centre, Characteristic, Characteristics, Collinearity, CorrelationMatrix, Description,
    Descriptives, Firth, Group, Inflation, Interval, OddsRatio, OddsRatioTable, OddsRatios,
    Predictor, TableOne, variance_inflation,
};
