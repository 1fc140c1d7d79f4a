//! The univariable logistic screen.

use cp_data::{Column, Error, Result, Seed};
use cp_stats::{Interval, OddsRatioTable, OddsRatios};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Details, Method};
use crate::candidates::Candidates;

/// Keeps the variables that are significant in a logistic regression of their own.
///
/// The test is the likelihood ratio of all a category's levels on the rows that have a value, R's
/// `drop1(glm(y ~ x, binomial), test = "LRT")`, with Firth's correction under separation. A
/// variable with a missing indicator is kept if either is significant.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Univariable {
    /// Variables with a p-value below this are kept. Default 0.05.
    #[default(0.05)]
    pub p_value: f64,
}

impl Method for Univariable {
    fn label(&self) -> &'static str {
        "Univariable logistic regression"
    }

    fn phrase(&self) -> String {
        format!("univariable logistic regression (likelihood-ratio p < {})", self.p_value)
    }

    fn check(&self) -> Result<()> {
        Error::check_fraction("p_value", self.p_value)
    }

    fn choose(&self, candidates: &Candidates, _: Seed) -> Result<(Vec<usize>, Details)> {
        let (table, p_values) = test(candidates)?;
        let kept = (0..p_values.len()).filter(|&variable| p_values[variable] < self.p_value);
        Ok((kept.collect(), Details::Univariable(table)))
    }
}

/// The variable with the smallest p-value.
pub(crate) fn strongest(candidates: &Candidates) -> Result<Option<String>> {
    let variables = candidates.variables.iter().zip(test(candidates)?.1);
    Ok(variables.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(variable, _)| variable.clone()))
}

/// Each column's regression, and each variable's smallest p-value; infinite if it has none.
fn test(candidates: &Candidates) -> Result<(OddsRatioTable, Vec<f64>)> {
    let (table, outcome) = (candidates.training.predictors(), candidates.training.outcome());
    let regressions = OddsRatios { interval: Interval::Wald, ..OddsRatios::default() };
    let fitted = regressions.univariable(table, outcome)?;
    let mut tests = fitted.predictors.iter().map(|predictor| predictor.test.as_ref());
    let smallest = |columns: &[Column]| {
        let own = tests.by_ref().take(columns.len()).flatten();
        own.map(|test| test.p).fold(f64::INFINITY, f64::min)
    };
    let p_values =
        table.columns().chunk_by(|a, b| a.variable() == b.variable()).map(smallest).collect();
    Ok((fitted, p_values))
}
