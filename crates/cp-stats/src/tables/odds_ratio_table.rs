//! What a table of odds ratios holds.

use serde::{Deserialize, Serialize};

use crate::{Estimate, Test};

/// A kind of interval for an odds ratio.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interval {
    /// `Profile`, unless `rows × k × (k² + 100)` for `k` coefficients is over a billion (a tenth
    /// of that with Firth's correction), where it would take more than a few seconds.
    #[default]
    Automatic,
    /// From the [profile likelihood](crate::Logistic::profile), which suits small counts too.
    Profile,
    /// `exp(β ± 1.96 se)`.
    Wald,
}

/// A table of odds ratios, made by [`OddsRatios`](crate::OddsRatios).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OddsRatioTable {
    /// Whether the predictors are in one model, each adjusted for the others.
    pub adjusted: bool,
    /// One entry for each column of the data.
    pub predictors: Vec<Predictor>,
    /// The likelihood-ratio test of the whole of an adjusted model.
    pub overall: Option<Test>,
}

/// One predictor of a table of odds ratios.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Predictor {
    /// The column's name.
    pub name: String,
    /// The rows that its model used.
    pub rows: usize,
    /// Those with the event.
    pub events: usize,
    /// The rows that its model left out for a missing value.
    pub left_out: usize,
    /// One for a number, and one for each level of a factor, its reference included.
    pub odds_ratios: Vec<OddsRatio>,
    /// The likelihood-ratio test of the whole predictor.
    pub test: Option<Test>,
    /// The kind of interval given, if there is a model; never [`Interval::Automatic`].
    pub interval: Option<Interval>,
    /// Whether its model has Firth's correction.
    pub firth: bool,
    /// Why an odds ratio is absent, or why Firth's correction was needed.
    pub note: Option<String>,
}

/// The odds ratio of one level against the reference, or of one unit more of a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OddsRatio {
    /// The level; `None` for a number.
    pub level: Option<String>,
    /// Whether it is the reference level, whose odds ratio is 1 without an interval.
    pub reference: bool,
    /// The rows at this level.
    pub rows: usize,
    /// Those with the event.
    pub events: usize,
    /// The odds ratio; absent if other columns determine this one.
    pub estimate: Estimate,
    /// The p-value that agrees with the interval: the likelihood ratio's beside a profile interval,
    /// and Wald's, as in R's `summary`, beside Wald's.
    pub p: Option<f64>,
}
