//! Every model's performance on one set of rows.

use std::collections::BTreeMap;

use cp_data::Output;
use cp_dca::DecisionPoint;
use cp_metrics::{Confusion, Metric};
use cp_stats::Estimate;
use serde::{Deserialize, Serialize};

use super::{AddedValue, Curves};
use crate::SetKind;

/// Every model's performance on one named set of rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The set's name.
    pub name: String,
    /// Where its rows come from.
    pub kind: SetKind,
    /// The results on all its rows.
    pub all: Subset,
    /// The headline at each level of each subgroup column.
    pub subgroups: Vec<(String, Vec<Subset>)>,
    /// The headline beside each existing score, on the rows that have the score.
    pub scores: Vec<Subset>,
    /// The stated prevalence that its rows were weighted to, if they are a case-control sample.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prevalence: Option<f64>,
    /// The headline's net benefit at a few thresholds, if it gives risks; under cross-validation, in
    /// the first repeat. A threshold that would set fewer than five patients apart is left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub net_benefit: Vec<DecisionPoint>,
    /// What each marker adds to the headline, and then all together.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<AddedValue>,
}

/// Performance on some rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subset {
    /// Which rows: a set, a subgroup's level, a centre, or those with a score.
    pub name: String,
    /// The number of rows.
    pub rows: usize,
    /// The number with the event.
    pub events: usize,
    /// The number of distinct patients.
    pub patients: usize,
    /// Each model's performance.
    pub models: Vec<Performance>,
    /// The position among them of the final model or, where each fold chooses its own, of the
    /// whole procedure.
    pub headline: usize,
    /// The headline minus each other model.
    pub differences: Vec<Difference>,
}

impl Subset {
    /// The performance of the final model, or of the whole procedure.
    pub fn headline(&self) -> &Performance {
        &self.models[self.headline]
    }

    /// The performance of the model with this name.
    pub fn model(&self, name: &str) -> Option<&Performance> {
        self.models.iter().find(|model| model.name == name)
    }
}

/// One model's performance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Performance {
    /// The model's name.
    pub name: String,
    /// What it predicts.
    pub output: Output,
    /// Each metric that applies, with its percentile interval from resampling patients. The AUC
    /// has DeLong's instead when one fitted model is judged on independent rows.
    pub metrics: BTreeMap<Metric, Estimate>,
    /// The AUC with its bootstrap interval, where `metrics` has DeLong's.
    pub bootstrap_auc: Option<Estimate>,
    /// The threshold of its calls; the median, where each fold has its own.
    pub threshold: f64,
    /// Its calls against the outcomes; under cross-validation, in the first repeat.
    pub confusion: Option<Confusion>,
    /// Its curves.
    pub curves: Curves,
}

impl Performance {
    /// One metric, with every part absent if it does not apply.
    pub fn metric(&self, metric: Metric) -> Estimate {
        self.metrics.get(&metric).copied().unwrap_or_default()
    }
}

/// The headline minus another model, on the same rows and resamples.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// The other model.
    pub from: String,
    /// The difference in AUC and, between risks, in Brier score and log loss.
    pub metrics: BTreeMap<Metric, Estimate>,
    /// The p-value of DeLong's paired test, where his intervals apply.
    pub delong_p: Option<f64>,
}
