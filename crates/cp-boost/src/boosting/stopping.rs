//! Stopping when other rows no longer gain from more trees.

use cp_core::{Error, Result, Samples};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

/// Keeps the trees up to the best score on rows that are not fitted on.
#[derive(Clone, Copy, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EarlyStopping {
    /// The share of patients set aside, unless the samples bring
    /// [their own](Samples::with_stopping). Default 0.15.
    #[default(0.15)]
    pub share: f64,
    /// How many trees in a row may fail to improve the score. Default 30.
    #[default(30)]
    pub patience: usize,
}

impl EarlyStopping {
    pub(super) fn check(&self) -> Result<()> {
        Error::check_fraction("share", self.share)?;
        Error::check_at_least("patience", self.patience, 1)
    }
}

/// The weighted sum of the rows' log losses.
pub(super) fn log_loss(samples: &Samples, risks: &[f64]) -> f64 {
    let loss = |(row, (&event, &risk)): (usize, (&bool, &f64))| {
        let likelihood = if event { risk } else { 1.0 - risk };
        -likelihood.max(f64::EPSILON).ln() * samples.weights().map_or(1.0, |weights| weights[row])
    };
    samples.y().iter().zip(risks).enumerate().map(loss).sum()
}
