//! What a procedure does, in words.

use cp_data::{Encoder, Size, Space, Training};
use cp_metrics::Metric;
use serde::{Deserialize, Serialize};

use super::{Method, Procedure};

/// How one candidate model was fitted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelMethod {
    /// Its name.
    pub name: String,
    /// Its learner, as a phrase.
    pub learner: String,
    /// A sentence for each of its own steps, including imputation for a learner that needs it.
    pub steps: Vec<String>,
    /// A sentence for its sampler.
    pub sampler: Option<String>,
    /// The search, as a phrase that follows "tuned by".
    pub search: String,
    /// The metric that it was tuned on.
    pub metric: Metric,
    /// The ranges searched. A learner's own ranges scale with each training set; these are for
    /// all development rows and predictors.
    pub space: Space,
    /// The field whose values each fit also tried along the way.
    pub path_field: Option<String>,
    /// Whether it was made to obey declared directions.
    #[serde(default)]
    pub monotone: bool,
}

impl Procedure {
    /// A sentence for each shared step, and how each model is fitted on these rows.
    pub fn describe(&self, training: &Training) -> (Vec<String>, Vec<ModelMethod>) {
        let (rows, events) = (training.rows(), training.events());
        let describe = |method: &Method| {
            let features = Encoder::fit(training, method.learner.capabilities()).features().len();
            ModelMethod {
                name: method.name.clone(),
                learner: method.learner.describe(),
                steps: method.steps.iter().map(|step| step.describe()).collect(),
                sampler: method.sampler.as_ref().map(|sampler| sampler.describe()),
                search: match method.search_folds {
                    Some(folds) => {
                        format!("{} over {folds} folds of its own", method.search.describe())
                    }
                    None => method.search.describe(),
                },
                metric: method.metric,
                monotone: !method.monotone.is_empty(),
                path_field: method.path_field().map(Into::into),
                space: method.space(Size { rows, events, features }),
            }
        };
        let steps = self.steps.iter().map(|step| step.describe()).collect();
        (steps, self.methods.iter().map(describe).collect())
    }
}
