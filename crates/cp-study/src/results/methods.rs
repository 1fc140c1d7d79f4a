//! What was done, for the methods section of a report.

use cp_data::Training;
use cp_pipeline::internal::Procedure;
use serde::{Deserialize, Serialize};

use crate::{ModelMethod, Protocol};

/// The protocol that ran, with each part's own description of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Methods {
    /// The protocol with its defaults written out, but for where its files lie and how they
    /// were read.
    pub protocol: Protocol,
    /// A sentence for each shared step.
    pub steps: Vec<String>,
    /// Each candidate model.
    pub models: Vec<ModelMethod>,
}

impl Methods {
    /// For a model that was only validated.
    pub(crate) fn of_validation(protocol: &Protocol) -> Methods {
        let mut protocol = Protocol { data: None, read: Default::default(), ..protocol.clone() };
        for cohort in &mut protocol.validation.external {
            (cohort.data, cohort.read) = Default::default();
        }
        Methods { protocol, steps: Vec::new(), models: Vec::new() }
    }

    pub(crate) fn of_study(
        procedure: &Procedure,
        protocol: &Protocol,
        training: &Training,
    ) -> Methods {
        let (steps, models) = procedure.describe(training);
        Methods { steps, models, ..Methods::of_validation(protocol) }
    }
}
