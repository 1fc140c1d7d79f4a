//! What a selector chose, and why.

use cp_data::{FittedStep, Result, Role, Selected, Table};
use serde::{Deserialize, Serialize};

use crate::Details;

/// A fitted [`Selector`](crate::Selector). Applying it keeps the chosen variables' columns, in the
/// order of the training table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// Its choice, as any step states one.
    #[serde(flatten)]
    pub selected: Selected,
    pub(crate) columns: Vec<String>,
    #[serde(skip)]
    pub(crate) evidence: Vec<Evidence>,
}

impl Selection {
    /// The variables kept, in the order of the training table.
    pub fn kept(&self) -> &[String] {
        &self.selected.kept
    }

    /// The other variables, in that order.
    pub fn dropped(&self) -> &[String] {
        &self.selected.dropped
    }

    /// Whether nothing was selected, so that the variable with the smallest univariable p-value
    /// was kept instead.
    pub fn fell_back(&self) -> bool {
        self.selected.fell_back
    }

    /// What each method found, in the order that they ran. A method that was left with no
    /// candidates did not run. Evidence is not saved, so a loaded selection has none.
    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }
}

impl FittedStep for Selection {
    fn is_columnwise(&self) -> bool {
        true
    }

    fn apply(&self, table: &Table) -> Result<Table> {
        table.select(&self.columns)
    }

    fn role(&self) -> Role<'_> {
        Role::Selects(&self.selected)
    }

    fn evidence_as_json(&self) -> Vec<serde_json::Value> {
        self.evidence.iter().map(|evidence| serde_json::json!(evidence)).collect()
    }
}

/// What one method found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The method's name for a heading: "LASSO".
    pub label: String,
    /// The variables that it chose among, in order of name.
    pub candidates: Vec<String>,
    /// Those that it kept, in order of name.
    pub kept: Vec<String>,
    /// The figures behind its choice.
    pub details: Details,
}
