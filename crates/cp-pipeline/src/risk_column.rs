//! The first step of a model whose one input is another model's risk.

use cp_data::{Error, FittedStep, Result, Table, logit};
use serde::{Deserialize, Serialize};

/// Turns a column of risks into their log-odds, and refuses anything else.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RiskColumn {
    /// Its name.
    pub name: String,
    /// The least and the greatest risk; any beyond them was rounded, and counts as they do.
    pub limits: [f64; 2],
}

impl RiskColumn {
    /// The kind under which it is saved.
    pub(crate) const KIND: &str = "risk_column";

    /// The column `name`, if each of its cells is a risk.
    pub fn read<'a>(table: &'a Table, name: &str) -> Result<&'a [f64]> {
        let risks = table.column(name)?.numbers()?;
        let Some(at) = risks.iter().position(|risk| !(0.0..=1.0).contains(risk)) else {
            return Ok(risks);
        };
        let (value, remedy) = match risks[at] {
            blank if blank.is_nan() => ("a blank".into(), "give the risk, or leave the row out"),
            other => (other.to_string(), "a risk is from 0 to 1, so divide percentages by 100"),
        };
        let (row, column) = (table.row_numbers()[at], name.into());
        Err(Error::Value { row, column, value, remedy: remedy.into() })
    }
}

impl FittedStep for RiskColumn {
    fn apply(&self, table: &Table) -> Result<Table> {
        let low = self.limits[0].max(f64::EPSILON);
        let high = self.limits[1].min(1.0 - f64::EPSILON);
        let risks = RiskColumn::read(table, &self.name)?;
        let log_odds = risks.iter().map(|risk| logit(risk.max(low).min(high))).collect();
        table.with_column(table.column(&self.name)?.with_numbers(log_odds))
    }
}
