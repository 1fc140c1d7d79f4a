//! How settings and candidates are compared.

use cp_metrics::Metric;
use cp_tune::Search;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// The cross-validation inside each training set.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    /// What settings and models are compared on.
    #[default(Metric::LogLoss)]
    pub metric: Metric,
    /// The number of folds, or fewer if there are too few events.
    pub folds: Option<usize>,
    /// How often the folds are drawn.
    pub repeats: Option<usize>,
    /// How settings are searched.
    pub search: Option<Search>,
}

/// How the final model is chosen, from out-of-fold predictions on the training rows. Unless it
/// is named, a model that gives risks goes before one that does not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// The first candidate that ties with the best on the tuning metric.
    #[default]
    Best,
    /// The highest sum of ranks over these metrics.
    RankSum(Vec<Metric>),
    /// The candidate with this name.
    Model(String),
}
