//! What a study keeps of one model's SHAP values.

mod dots;
mod examples;

use std::collections::HashSet;

use cp_core::internal::{ascending, descending, pick, spread};
use cp_data::Training;
use cp_explain::Scale;
use cp_pipeline::internal::Explainer;
use dots::dots;
use examples::typical;
use serde::{Deserialize, Serialize};

use crate::{Cells, Explain, Explanation, Result};

/// The most dots of one variable.
const MOST_DOTS: usize = 1000;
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
    /// Up to 1,000 dots for each of the leading 20 variables. Each lies at the centre of five or
    /// more patients, and each variable has its own order. With [`Explain::real_patients`] they
    /// are evenly spaced rows instead.
    pub variables: Vec<ExplainedVariable>,
    /// The outcomes of those rows, if they are real; otherwise none.
    pub outcome: Vec<bool>,
    /// Every variable for two patients, constructed to be typical of the highest and the lowest
    /// fifth of predictions. Real ones are those at the 90th and the 10th percentile.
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
        let explanation = explainer.explain(rows.predictors())?;
        let Explanation { method, variables, shap } = &explanation;
        let importance = shap.importance();
        let order = descending(&importance);
        let leading = &order[..order.len().min(MOST_VARIABLES)];
        let totals = shap.values.sum_axis(ndarray::Axis(1)).to_vec();

        let (shown, outcome, examples) = if settings.real_patients {
            let (kept, ranked) = (spread(rows.rows(), MOST_DOTS), ascending(&totals));
            let examples = [ranked[ranked.len() * 9 / 10], ranked[ranked.len() / 10]];
            let shown = cells(&explanation, leading, &kept)?;
            (shown, pick(rows.outcome(), &kept), cells(&explanation, &order, &examples)?)
        } else {
            let firsts = first_rows(rows.patients());
            let table = variables.take(&firsts)?;
            let gather = |&j: &usize| {
                let shap = pick(&shap.values.column(j).to_vec(), &firsts);
                dots(&table.columns()[j], &shap, MOST_DOTS)
            };
            let inputs = rows.predictors().select(explainer.inputs())?;
            let examples = typical(&inputs.take(&firsts)?, &ascending(&pick(&totals, &firsts)))?;
            let examples = cells(&explainer.explain(&examples)?, &order, &[0, 1])?;
            (leading.iter().map(gather).collect(), Vec::new(), examples)
        };
        Ok(CohortExplanation {
            model: model.into(),
            method: method.clone(),
            scale: shap.scale,
            base: shap.base,
            rows: rows.rows(),
            standard_error: shap.standard_errors.as_ref().and_then(|errors| errors.mean()),
            importance: order
                .iter()
                .map(|&j| (variables.columns()[j].name().into(), importance[j]))
                .collect(),
            variables: shown,
            outcome,
            examples,
        })
    }
}

/// The values and contributions of these variables in these rows.
fn cells(of: &Explanation, variables: &[usize], rows: &[usize]) -> Result<Vec<ExplainedVariable>> {
    let table = of.variables.take(rows)?;
    let variable = |&j: &usize| ExplainedVariable {
        name: table.columns()[j].name().into(),
        values: Cells::of(&table.columns()[j]),
        shap: rows.iter().map(|&row| of.shap.values[[row, j]]).collect(),
    };
    Ok(variables.iter().map(variable).collect())
}

/// The first row of each patient.
fn first_rows(patients: &[u32]) -> Vec<usize> {
    let mut seen = HashSet::new();
    (0..patients.len()).filter(|&row| seen.insert(patients[row])).collect()
}
