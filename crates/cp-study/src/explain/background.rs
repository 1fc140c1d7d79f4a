//! A background for SHAP that holds no patient's row.

use std::collections::HashMap;

use cp_data::{Categories, Column, Seed, Table, Values, ascending};
use ndarray::{Array2, ArrayView1, ArrayView2};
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

    /// The `variables` and their background as matrices in one coding.
    pub fn beside(&self, variables: &Table) -> Result<(Coding, Array2<f64>, Array2<f64>)> {
        let background = self.table()?.select(variables.names())?;
        let code = |(ours, theirs): (&Column, &Column)| {
            let levels = ours.categories().ok().zip(theirs.categories().ok());
            let both = |(a, b): (&Categories, &Categories)| {
                Categories::from_labels(a.labels().chain(b.labels())).levels().to_vec()
            };
            (ours.name().into(), levels.map(both))
        };
        let coding =
            Coding(variables.columns().iter().zip(background.columns()).map(code).collect());
        let (x, rows) = (coding.matrix(variables)?, coding.matrix(&background)?);
        Ok((coding, x, rows))
    }
}

/// One matrix column for each variable: its name and, for a category, the label of each code.
pub(crate) struct Coding(Vec<(String, Option<Vec<String>>)>);

impl Coding {
    fn matrix(&self, table: &Table) -> Result<Array2<f64>> {
        let mut x = Array2::zeros((table.rows(), self.0.len()));
        for ((name, levels), mut cells) in self.0.iter().zip(x.columns_mut()) {
            let column = table.column(name)?;
            let numbers = match levels {
                None => column.numbers()?.to_vec(),
                Some(levels) => {
                    let codes: HashMap<&str, u32> =
                        levels.iter().map(String::as_str).zip(0..).collect();
                    column
                        .categories()?
                        .labels()
                        .map(|label| label.map_or(f64::NAN, |label| codes[label].into()))
                        .collect()
                }
            };
            cells.assign(&ndarray::aview1(&numbers));
        }
        Ok(x)
    }

    pub fn table(&self, x: ArrayView2<f64>) -> Result<Table> {
        let decode =
            |((name, levels), cells): (&(String, Option<Vec<String>>), ArrayView1<f64>)| {
                match levels {
                    None => Column::numeric(name, cells.to_vec()),
                    Some(levels) => {
                        let codes =
                            cells.iter().map(|&code| (!code.is_nan()).then_some(code as usize));
                        Column::new(
                            name,
                            Values::Categorical(Categories::new(levels.clone(), codes)),
                        )
                    }
                }
            };
        Ok(Table::new(self.0.iter().zip(x.columns()).map(decode).collect())?)
    }
}
