//! Preparation that learns from training rows.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Result, Seed, Table, Training};

/// What a [`FittedStep`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role<'a> {
    /// It fills missing values.
    Imputes,
    /// It deals with levels that training never saw, by this rule.
    HandlesUnseen(UnseenRule),
    /// It keeps only some variables.
    Selects(&'a Selected),
    /// Anything else.
    Other,
}

/// The variables that a step chose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selected {
    /// Those kept, in the order of the training table.
    pub kept: Vec<String>,
    /// The others, in that order.
    pub dropped: Vec<String>,
    /// Whether none was chosen, so that the strongest was kept instead.
    pub fell_back: bool,
}

/// What becomes of an unseen level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnseenRule {
    /// It is an error. A [fold](Training::fold) accepts the levels of all the training rows that
    /// it is part of, and leaves those that it lacks to the encoder.
    #[default]
    Refuse,
    /// It becomes missing, for a later step or the model to deal with.
    Missing,
    /// It becomes the commonest training level.
    Commonest,
}

/// The settings of a preparation that is fitted again in every fold, such as imputation or
/// predictor selection.
pub trait Step: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in study files and saved models.
    const NAME: &'static str;

    /// What it learns.
    type Fitted: FittedStep + Serialize + DeserializeOwned;

    /// Learns from training rows.
    fn fit(&self, training: &Training, seed: Seed) -> Result<Self::Fitted>;

    /// What it does, as a sentence for the methods section of a report.
    fn describe(&self) -> String;
}

/// A fitted [`Step`]. It sees no outcome and keeps the row count.
pub trait FittedStep: Send + Sync + 'static {
    /// Prepares any rows, matching columns by name and levels by label. A row gets the same
    /// result alone as in a batch.
    fn apply(&self, table: &Table) -> Result<Table>;

    /// What it does, of the things that a study reports.
    fn role(&self) -> Role<'_> {
        Role::Other
    }

    /// Why it selected as it did, for a report: each entry as `cp_select::Evidence` is serialised.
    fn evidence_as_json(&self) -> Vec<serde_json::Value> {
        Vec::new()
    }

    /// The same, without any number that is one `training` patient's own. A pipeline uses and saves
    /// it in this form.
    fn publishable(self, _training: &Training) -> Result<Self>
    where
        Self: Sized,
    {
        Ok(self)
    }

    /// Whether it leaves known values as they are, and makes no column depend on another's value.
    /// Only such steps keep a [`Direction`](crate::Direction) true of the whole pipeline.
    fn is_columnwise(&self) -> bool {
        false
    }

    /// Whether saving it would save patients' rows.
    fn holds_patient_rows(&self) -> bool {
        false
    }
}

/// Maps training rows to other training rows. It has no fitted form, so it cannot run at
/// prediction.
pub trait Sampler: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in study files.
    const NAME: &'static str;

    /// The new rows. Each keeps the patient and row number of the row that it was made from.
    fn sample(&self, training: &Training, seed: Seed) -> Result<Training>;

    /// What it does, as a sentence for the methods section of a report.
    fn describe(&self) -> String;
}
