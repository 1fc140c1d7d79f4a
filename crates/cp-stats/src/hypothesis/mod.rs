//! Two-sided tests. NaN is a missing value and is skipped.

mod correlation;
mod counts;
mod fisher;
mod means;
mod normality;
mod ranks;

pub(crate) use counts::Margins;
pub use counts::{chi_square, fisher_odds_ratio};
pub use fisher::fisher_exact;
pub use means::{Variances, anova, t_test};
pub use normality::shapiro_wilk;
pub use ranks::{RankMethod, kruskal_wallis, mann_whitney};
use serde::{Deserialize, Serialize};

use crate::estimate::finite;
use crate::{Estimate, chi_square_tail};

/// The result of a test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// Which test it is.
    pub method: Method,
    /// Its statistic, if it has a finite one.
    pub statistic: Option<f64>,
    /// The statistic's degrees of freedom; for an F, those of its denominator.
    pub df: Option<f64>,
    /// The p-value.
    pub p: f64,
}

/// An estimate with the test that it is zero.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// The estimate and its interval.
    pub estimate: Estimate,
    /// The test.
    pub test: Test,
}

/// A kind of test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "`name` spells each one out")]
pub enum Method {
    StudentT,
    WelchT,
    Anova,
    WelchAnova,
    MannWhitney,
    MannWhitneyExact,
    KruskalWallis,
    ChiSquare,
    ChiSquareYates,
    Fisher,
    FisherSimulated,
    ShapiroWilk,
    Correlation,
    LikelihoodRatio,
    Wald,
    CochranQ,
}

impl Method {
    /// Its name in a table.
    pub fn name(self) -> &'static str {
        match self {
            Method::StudentT => "Student t",
            Method::WelchT => "Welch t",
            Method::Anova => "ANOVA",
            Method::WelchAnova => "Welch ANOVA",
            Method::MannWhitney => "Mann-Whitney",
            Method::MannWhitneyExact => "Mann-Whitney (exact)",
            Method::KruskalWallis => "Kruskal-Wallis",
            Method::ChiSquare => "Chi-square",
            Method::ChiSquareYates => "Chi-square (Yates)",
            Method::Fisher => "Fisher exact",
            Method::FisherSimulated => "Fisher (simulated)",
            Method::ShapiroWilk => "Shapiro-Wilk",
            Method::Correlation => "Correlation t",
            Method::LikelihoodRatio => "Likelihood ratio",
            Method::Wald => "Wald",
            Method::CochranQ => "Cochran Q",
        }
    }
}

impl Test {
    pub(crate) fn new(method: Method, statistic: f64, df: Option<f64>, p: f64) -> Test {
        Test { method, statistic: finite(statistic), df, p: p.clamp(0.0, 1.0) }
    }

    /// The test of a statistic that has a chi-square distribution.
    pub fn chi_square(method: Method, statistic: f64, df: usize) -> Test {
        Test::new(method, statistic, Some(df as f64), chi_square_tail(statistic, df as f64))
    }

    /// The test of nested models, from the fall in deviance that `df` more coefficients bring.
    /// There is none if `df` is 0.
    pub fn likelihood_ratio(fall: f64, df: usize) -> Option<Test> {
        (df > 0).then(|| Test::chi_square(Method::LikelihoodRatio, fall.max(0.0), df))
    }
}
