//! A study's regressions, as they are printed.

use cp_regression::{PrintedModel, TermTest};
use serde::{Deserialize, Serialize};

/// One candidate that is a regression, fitted on all development rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PrintedRegression {
    /// The candidate's name.
    pub name: String,
    /// Whether it is the final model, which is the one that is saved.
    pub is_final: bool,
    /// Its coefficients, equation, odds ratios, effects and nomogram.
    pub printed: PrintedModel,
    /// Tests of its terms, if it is the protocol's formula.
    pub tests: Vec<TermTest>,
    /// The factor of any uniform shrinkage.
    pub shrinkage: Option<f64>,
}
