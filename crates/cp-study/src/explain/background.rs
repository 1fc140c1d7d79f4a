//! A background for SHAP that holds no patient's row.

use cp_data::{Column, Seed, Table, Values, ascending};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::Cells;
use crate::Result;

const ROWS: usize = 32;

/// Synthetic rows. Each variable takes evenly spaced quantiles of its training values, missing
/// ones in their share, shuffled independently of the other variables.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Background(Vec<(String, Cells)>);

impl Background {
    pub fn new(training: &Table, seed: Seed) -> Result<Background> {
        let summarise = |column: &Column| {
            let keys: Vec<f64> = match column.values() {
                Values::Categorical(categories) => categories.numbers().collect(),
                Values::Numeric(numbers) | Values::Date(numbers) => numbers.clone(),
            };
            let order = ascending(&keys);
            let mut rows: Vec<usize> =
                (0..ROWS).map(|i| order[(2 * i + 1) * order.len() / (2 * ROWS)]).collect();
            rows.shuffle(&mut seed.child(column.name(), 0).rng());
            Ok((
                column.name().into(),
                Cells::of(&training.select([column.name()])?.take(&rows)?.columns()[0]),
            ))
        };
        Ok(Background(training.columns().iter().map(summarise).collect::<Result<_>>()?))
    }

    pub fn table(&self) -> Result<Table> {
        Ok(Table::new(self.0.iter().map(|(name, cells)| cells.column(name)).collect())?)
    }
}
