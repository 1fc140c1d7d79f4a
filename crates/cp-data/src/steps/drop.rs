//! Dropping columns that say too little.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::{Column, Error, FittedStep, Result, Seed, Step, Table, Training, Values};

/// Drops the columns that are too often missing, or constant, in the training rows, as recipes'
/// `step_filter_missing` and `step_zv` do.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DropColumns {
    /// Drops a column that is missing in more than this share of rows; by default 1, so none.
    #[default(1.0)]
    pub missing_above: f64,
    /// Drops a column with fewer than two distinct values, not counting missing; by default on.
    #[default(true)]
    pub constant: bool,
}

/// A fitted [`DropColumns`]. New rows need not have the columns that it drops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    /// The columns that were too often missing.
    pub missing: Vec<String>,
    /// The other columns that were constant.
    pub constant: Vec<String>,
}

impl Step for DropColumns {
    const NAME: &'static str = "drop";
    type Fitted = Dropped;

    fn fit(&self, training: &Training, _: Seed) -> Result<Dropped> {
        let share = self.missing_above;
        Error::check_range("missing_above", share, 0.0..=1.0)?;
        let mut dropped = Dropped::default();
        for column in training.predictors().columns() {
            if column.missing_count() as f64 / training.rows() as f64 > share {
                dropped.missing.push(column.name().into());
            } else if self.constant && is_constant(column) {
                dropped.constant.push(column.name().into());
            }
        }
        Ok(dropped)
    }

    fn describe(&self) -> String {
        let percent = (self.missing_above * 1e4).round() / 100.0;
        let reasons = match (self.missing_above < 1.0, self.constant) {
            (true, true) => format!("constant or more than {percent}% missing"),
            (true, false) => format!("more than {percent}% missing"),
            (false, true) => "constant".into(),
            (false, false) => return "No predictors were dropped.".into(),
        };
        format!("Predictors that were {reasons} in the training rows were dropped.")
    }
}

impl FittedStep for Dropped {
    fn is_columnwise(&self) -> bool {
        true
    }

    fn apply(&self, table: &Table) -> Result<Table> {
        let dropped: HashSet<&str> =
            self.missing.iter().chain(&self.constant).map(|n| &**n).collect();
        table.select(table.names().filter(|name| !dropped.contains(name)))
    }
}

fn is_constant(column: &Column) -> bool {
    match column.values() {
        Values::Categorical(categories) => categories.seen_levels().len() < 2,
        _ => column.few_values(1).is_some(),
    }
}
