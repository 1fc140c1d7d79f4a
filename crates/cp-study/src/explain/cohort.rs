//! What a study keeps of one model's SHAP values.

use cp_data::{Training, ascending, descending, pick, spread};
use cp_explain::Scale;
use serde::{Deserialize, Serialize};

use super::{Cells, Explain, Explainer, Explanation};
use crate::Result;

/// The most patients whose values are kept for the figures.
const MOST_PATIENTS: usize = 1000;
/// The most variables whose values are kept; the others keep only their importance.
const MOST_VARIABLES: usize = 20;

/// One model's SHAP values on the development rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CohortExplanation {
    /// The model's name.
    pub model: String,
    /// The method, as a phrase.
    pub method: String,
    /// What the contributions add up to.
    pub scale: Scale,
    /// The prediction before any variable is known.
    pub base: f64,
    /// The number of rows explained.
    pub rows: usize,
    /// The mean standard error of a sampled value.
    pub standard_error: Option<f64>,
    /// Every variable's mean absolute contribution, largest first.
    pub importance: Vec<(String, f64)>,
    /// The leading 20 variables, for up to 1,000 evenly spaced rows.
    pub variables: Vec<ExplainedVariable>,
    /// The outcomes of those rows.
    pub outcome: Vec<bool>,
    /// Every variable for two rows: those at the 90th and the 10th percentile of prediction.
    pub examples: Vec<ExplainedVariable>,
}

/// One variable's values and contributions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExplainedVariable {
    /// Its name.
    pub name: String,
    /// Its values, in their own units.
    pub values: Cells,
    /// Its contributions.
    pub shap: Vec<f64>,
}

impl CohortExplanation {
    pub(crate) fn new(
        model: &str,
        explainer: &Explainer,
        training: &Training,
        settings: &Explain,
    ) -> Result<Self> {
        let wanted = settings.rows.unwrap_or(if explainer.is_slow() { 300 } else { 5000 });
        let rows = training.take(&spread(training.rows(), wanted))?;
        let Explanation { method, variables, shap } = explainer.explain(rows.predictors())?;

        let importance = shap.importance();
        let order = descending(&importance);
        let keep = |columns: &[usize], rows: &[usize]| {
            let table = variables.take(rows)?;
            let variable = |&j: &usize| ExplainedVariable {
                name: table.columns()[j].name().into(),
                values: Cells::of(&table.columns()[j]),
                shap: rows.iter().map(|&row| shap.values[[row, j]]).collect(),
            };
            Result::Ok(columns.iter().map(variable).collect())
        };
        let ranked = ascending(&shap.values.sum_axis(ndarray::Axis(1)).to_vec());
        let kept = spread(rows.rows(), MOST_PATIENTS);
        Ok(CohortExplanation {
            model: model.into(),
            method,
            scale: shap.scale,
            base: shap.base,
            rows: rows.rows(),
            standard_error: shap.standard_errors.as_ref().and_then(|errors| errors.mean()),
            importance: order
                .iter()
                .map(|&j| (variables.columns()[j].name().into(), importance[j]))
                .collect(),
            variables: keep(&order[..order.len().min(MOST_VARIABLES)], &kept)?,
            outcome: pick(rows.outcome(), &kept),
            examples: keep(&order, &[ranked[ranked.len() * 9 / 10], ranked[ranked.len() / 10]])?,
        })
    }
}
