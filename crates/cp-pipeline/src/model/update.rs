//! Recalibrating a model to other patients.

use cp_data::{Output, Table};
use cp_metrics::{Recalibrated, Sampling};
use serde::{Deserialize, Serialize};

use super::{SavedModel, population};
use crate::{Error, Result};

/// What to re-estimate when updating a model on a new cohort (Steyerberg and others, 2004). The new
/// log-odds are `intercept + slope x` the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    /// The intercept, for a different prevalence.
    Intercept,
    /// The intercept and the slope, for risks that are also too extreme or too timid.
    Slope,
}

impl Update {
    /// The intercept and the slope that suit these risks to the population behind the rows.
    pub fn fit(self, sampling: Sampling, outcome: &[bool], risks: &[f64]) -> Result<[f64; 2]> {
        let line = match self {
            Update::Intercept => {
                [sampling.calibration_intercept(outcome, risks)?.estimate, Some(1.0)]
            }
            Update::Slope => {
                let line = sampling.calibration_line(outcome, risks)?;
                [line.joint_intercept.estimate, line.slope.estimate]
            }
        };
        Ok(line.map(|part| part.unwrap_or(f64::NAN)))
    }
}

impl SavedModel {
    /// The model recalibrated to these patients. The same patients stay positive, and its
    /// earlier validation no longer describes it.
    pub fn updated(&self, table: &Table, outcome: &[bool], update: Update) -> Result<SavedModel> {
        self.updated_for(Sampling::Cohort, table, outcome, update)
    }

    /// The model [recalibrated](SavedModel::updated) to the population behind these patients.
    pub fn updated_for(
        &self,
        sampling: Sampling,
        table: &Table,
        outcome: &[bool],
        update: Update,
    ) -> Result<SavedModel> {
        Error::require(
            self.output() == Output::Risk,
            "only a model that gives risks can be updated",
        )?;
        let [intercept, slope] = update.fit(sampling, outcome, &self.predict(table)?)?;
        Error::require(
            slope > 0.0 && intercept.is_finite(),
            "the risks do not rise with the outcome here; check the event",
        )?;
        let line = Recalibrated::Line { intercept, slope };

        let mut model = self.clone();
        model.card.threshold =
            self.card.threshold.map(|old| line.apply(&[old])).transpose()?.map(|new| new[0]);
        model.card.validation = None;
        let own_patients: Vec<u32> = (0..table.rows() as u32).collect();
        model.card.fitted_on.push(self.card.fingerprint(table, &own_patients)?);
        let (rows, population) = (outcome.len(), population(sampling));
        model.card.notes.push(format!(
            "Recalibrated on {rows} rows{}: intercept {intercept:.3}, slope {slope:.3}.",
            population.map_or(String::new(), |population| format!(", for {population}"))
        ));
        model.predictor.update = Some(match self.predictor.update {
            Some(Recalibrated::Line { intercept: a, slope: b }) => {
                Recalibrated::Line { intercept: intercept + slope * a, slope: slope * b }
            }
            _ => line,
        });
        Ok(model)
    }
}
