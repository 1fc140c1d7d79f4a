//! What a report says beside the results.

use std::collections::BTreeMap;

use cp_metrics::Metric;
use serde::{Deserialize, Serialize};

/// What the report and the calculator say beside the results. None of it changes a number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Presentation {
    /// The title; by default it names the outcome.
    pub title: Option<String>,
    /// Whether the cohort is simulated, which every output then says.
    pub simulated: bool,
    /// Formats to write each figure in, beside SVG.
    pub figures: Vec<FigureFormat>,
    /// The study that this one replicates.
    pub citation: Option<String>,
    /// What had to be assumed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<String>,
    /// Labels and units, by column.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, Label>,
    /// Figures from the cited study, to show beside ours.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub published: Vec<Published>,
    /// The predictors that the cited study kept, to show beside ours.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub published_predictors: Vec<String>,
}

impl Presentation {
    /// A column's label, or else its name.
    pub fn label<'a>(&'a self, column: &'a str) -> &'a str {
        self.labels.get(column).and_then(|entry| entry.label.as_deref()).unwrap_or(column)
    }

    /// A column's unit.
    pub fn unit(&self, column: &str) -> Option<&str> {
        self.labels.get(column)?.unit.as_deref()
    }
}

/// How a column is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Label {
    /// Its name for readers.
    pub label: Option<String>,
    /// The unit of its values.
    pub unit: Option<String>,
}

/// A file format for figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FigureFormat {
    /// Vector PDF.
    Pdf,
    /// PNG at 300 dots per inch.
    Png,
}

/// One figure that another study printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Published {
    /// The name of our sensitivity analysis that it corresponds to, unless it is the main one.
    pub variant: Option<String>,
    /// The name of our evaluation set that it corresponds to, such as `Hold-out`.
    pub set: String,
    /// The name of our model that it corresponds to.
    pub model: String,
    /// What it measures.
    pub metric: Metric,
    /// Its value.
    pub value: f64,
    /// Its 95% confidence interval.
    pub interval: Option<[f64; 2]>,
}
