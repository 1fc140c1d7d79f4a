//! What was done, for the methods section of a report.

use cp_data::{Encoder, Size, Space, Training};
use cp_metrics::Metric;
use serde::{Deserialize, Serialize};

use crate::Protocol;
use crate::procedure::{Method, Procedure};

/// The protocol that ran, with each part's own description of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Methods {
    /// The protocol with its defaults written out, but for where its files lie and how they
    /// were read.
    pub protocol: Protocol,
    /// A sentence for each shared step.
    pub steps: Vec<String>,
    /// Each candidate model.
    pub models: Vec<ModelMethod>,
}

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
}

impl Methods {
    /// For a model that was only validated.
    pub(super) fn of_validation(protocol: &Protocol) -> Methods {
        let mut protocol = Protocol { data: None, read: Default::default(), ..protocol.clone() };
        for cohort in &mut protocol.validation.external {
            (cohort.data, cohort.read) = Default::default();
        }
        Methods { protocol, steps: Vec::new(), models: Vec::new() }
    }

    pub(super) fn of_study(procedure: &Procedure, training: &Training) -> Methods {
        let describe = |method: &Method| {
            let features = Encoder::fit(training, method.learner.capabilities()).features().len();
            ModelMethod {
                name: method.name.clone(),
                learner: method.learner.describe(),
                steps: method.steps.iter().map(|step| step.describe()).collect(),
                sampler: method.sampler.as_ref().map(|sampler| sampler.describe()),
                search: method.search.describe(),
                metric: method.metric,
                path_field: method.path_field().map(Into::into),
                space: method.space(Size {
                    rows: training.rows(),
                    events: training.events(),
                    features,
                }),
            }
        };
        Methods {
            steps: procedure.steps.iter().map(|step| step.describe()).collect(),
            models: procedure.methods.iter().map(describe).collect(),
            ..Methods::of_validation(procedure.protocol)
        }
    }
}
