//! What a procedure fits: preparation and a model, alone or in a vote.

mod masks;
mod predictor;
mod preparation;

use cp_data::{Role, Selected, Table};
use cp_metrics::Recalibrated;
pub(crate) use masks::coarsened;
pub(crate) use predictor::Combination;
pub use predictor::Predictor;
pub(crate) use preparation::Preparation;
pub use preparation::Stepped;
use serde::{Deserialize, Serialize};

use crate::registry::{AnyFittedStep, Fitted, FittedModel, Stored};
use crate::{Registry, Result};

/// One model with its preparation: from a table of predictors to predictions.
#[derive(Clone)]
pub(crate) struct Member {
    pub preparation: Preparation,
    pub model: FittedModel,
    /// The shift that undoes a sampler's change of prevalence.
    pub correction: Option<Recalibrated>,
}

/// A [`Member`] as a file holds it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredMember {
    preparation: Preparation<Stored>,
    correction: Option<Recalibrated>,
    model: Stored,
}

impl Member {
    pub fn predict(&self, table: &Table) -> Result<Vec<f64>> {
        let predictions = self.model.state.predict(self.preparation.apply(table)?.view());
        recalibrate(self.correction.as_ref(), predictions.map_err(|e| table.renumbered(e))?)
    }

    pub fn holds_patient_rows(&self) -> bool {
        self.model.state.holds_patient_rows()
            || self.preparation.steps.iter().any(|step| step.state.holds_patient_rows())
    }

    pub fn imputes(&self) -> bool {
        self.preparation.steps.iter().any(|step| step.state.role() == Role::Imputes)
    }

    pub fn store(&self) -> Result<StoredMember> {
        Ok(StoredMember {
            preparation: self.preparation.clone().map_steps(|step| Ok(step.store()?))?,
            correction: self.correction.clone(),
            model: self.model.store()?,
        })
    }

    pub fn load(stored: StoredMember, registry: &Registry) -> Result<Member> {
        Ok(Member {
            preparation: stored.preparation.map_steps(|step| registry.load_step(step))?,
            model: registry.load_model(&stored.model)?,
            correction: stored.correction,
        })
    }
}

/// The choices of predictors that these steps made, in order.
pub(crate) fn selections(steps: &[Fitted<dyn AnyFittedStep>]) -> impl Iterator<Item = &Selected> {
    steps.iter().filter_map(|step| match step.state.role() {
        Role::Selects(selected) => Some(selected),
        _ => None,
    })
}

pub(crate) fn recalibrate(map: Option<&Recalibrated>, risks: Vec<f64>) -> Result<Vec<f64>> {
    match map {
        Some(map) if !risks.is_empty() => Ok(map.apply(&risks)?),
        _ => Ok(risks),
    }
}
