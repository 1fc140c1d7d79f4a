//! One file for each method: its settings, its work and its evidence.

pub(crate) mod boruta;
pub(crate) mod correlation;
pub(crate) mod forward;
pub(crate) mod importance;
pub(crate) mod lasso;
pub(crate) mod rfe;
pub(crate) mod univariable;

use cp_data::{Result, Seed};
use serde::{Deserialize, Serialize};

use crate::candidates::Candidates;

/// A selector that is not made of others.
pub(crate) trait Method {
    /// Its name for a heading.
    fn label(&self) -> &'static str;

    /// It and its settings, to follow "selected by".
    fn phrase(&self) -> String;

    fn check(&self) -> Result<()>;

    /// The indices of the variables to keep, of which there is at least one to choose from.
    fn choose(&self, candidates: &Candidates, seed: Seed) -> Result<(Vec<usize>, Details)>;
}

/// The figures behind one method's choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Details {
    /// The correlation matrix, and the pairs that cost a variable.
    Correlation(correlation::CorrelationEvidence),
    /// Each column's odds ratios and test.
    Univariable(cp_stats::OddsRatioTable),
    /// The coefficient path and its cross-validation.
    Lasso(lasso::LassoEvidence),
    /// The AUC at each number of variables.
    Rfe(rfe::RfeEvidence),
    /// Each candidate's importance in each run, beside the shadows'.
    Boruta(boruta::BorutaEvidence),
    /// The variables in the order that they entered.
    Forward(forward::ForwardEvidence),
    /// Every candidate, most important first.
    Importance(Vec<importance::VariableImportance>),
    /// The variables were named in advance.
    Forced,
}
