//! Selection by a tree ensemble's importance.

use cp_boost::{Boost, Forest};
use cp_core::internal::descending;
use cp_data::{Error, Learner, Model, Result, Seed};
use cp_stats::mean;
use serde::{Deserialize, Serialize};

use super::{Details, Method};
use crate::candidates::Candidates;

/// Keeps the variables that one forest or booster uses most: scikit-learn's `SelectFromModel`.
///
/// A variable's importance is the sum of its columns'. One whose importance is not positive is
/// never kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Importance {
    /// The model to fit. Default: a forest.
    pub learner: ImportanceLearner,
    /// How many variables to keep. Default: those of at least the mean importance.
    pub top: Option<usize>,
}

/// A learner and its measure of importance. In a study file its `name` key names the variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum ImportanceLearner {
    /// A random forest, by out-of-bag permutation importance.
    Forest(Forest),
    /// Boosted trees, by total gain.
    Boost(Boost),
}

impl Default for ImportanceLearner {
    fn default() -> Self {
        ImportanceLearner::Forest(Forest::default())
    }
}

/// How much a model uses one variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariableImportance {
    /// The variable.
    pub variable: String,
    /// Its importance, in the learner's own measure.
    pub importance: f64,
}

impl Method for Importance {
    fn label(&self) -> &'static str {
        match self.learner {
            ImportanceLearner::Forest(_) => "Random-forest permutation importance",
            ImportanceLearner::Boost(_) => "Boosted-tree gain",
        }
    }

    fn phrase(&self) -> String {
        let rule = self.top.map_or("at least the mean".into(), |top| format!("the top {top}"));
        format!("{} ({rule})", self.label().to_lowercase())
    }

    fn check(&self) -> Result<()> {
        Error::check_at_least("top", self.top.unwrap_or(1), 1)
    }

    fn choose(&self, candidates: &Candidates, seed: Seed) -> Result<(Vec<usize>, Details)> {
        let design = candidates.for_trees()?;
        let importance = match &self.learner {
            ImportanceLearner::Forest(forest) => design.forest_importance(forest, seed)?,
            ImportanceLearner::Boost(boost) => {
                let gains = boost.fit(&design.samples, seed)?.importance();
                design.totals(&gains.unwrap_or_else(|| vec![0.0; design.samples.features().len()]))
            }
        };
        let order = descending(&importance);
        let least = if self.top.is_some() { 0.0 } else { mean(&importance) };
        let top = order.iter().copied().take(self.top.unwrap_or(usize::MAX));
        let kept = top.filter(|&v| importance[v] > 0.0 && importance[v] >= least).collect();
        let entry = |&v: &usize| VariableImportance {
            variable: candidates.variables[v].clone(),
            importance: importance[v],
        };
        Ok((kept, Details::Importance(order.iter().map(entry).collect())))
    }
}
