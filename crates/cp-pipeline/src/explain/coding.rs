//! Tables as matrices and back, so that a whole pipeline can be explained as a black box.

use std::collections::HashMap;

use cp_data::{Categories, Column, Table};
use ndarray::{Array2, ArrayView1, ArrayView2};

use crate::Result;

/// One matrix column for each variable: its name and, for a category, the label of each code.
pub(super) struct Coding(Vec<(String, Option<Vec<String>>)>);

impl Coding {
    /// A coding with the levels of two tables that have the same columns in the same order.
    pub fn of_both(first: &Table, second: &Table) -> Coding {
        let code = |(ours, theirs): (&Column, &Column)| {
            let levels = ours.categories().ok().zip(theirs.categories().ok());
            let both = |(a, b): (&Categories, &Categories)| {
                Categories::from_labels(a.labels().chain(b.labels())).levels().to_vec()
            };
            (ours.name().into(), levels.map(both))
        };
        Coding(first.columns().iter().zip(second.columns()).map(code).collect())
    }

    pub fn matrix(&self, table: &Table) -> Result<Array2<f64>> {
        let mut x = Array2::zeros((table.rows(), self.0.len()));
        for ((name, levels), mut cells) in self.0.iter().zip(x.columns_mut()) {
            let column = table.column(name)?;
            let numbers = match levels {
                None => column.numbers()?.to_vec(),
                Some(levels) => {
                    let codes: HashMap<&str, u32> =
                        levels.iter().map(String::as_str).zip(0..).collect();
                    let code =
                        |label: Option<&str>| label.map_or(f64::NAN, |label| codes[label].into());
                    column.categories()?.labels().map(code).collect()
                }
            };
            cells.assign(&ndarray::aview1(&numbers));
        }
        Ok(x)
    }

    pub fn table(&self, x: ArrayView2<f64>) -> Result<Table> {
        let decode =
            |((name, levels), cells): (&(String, Option<Vec<String>>), ArrayView1<f64>)| {
                Column::decoded(name, cells.iter().copied(), levels.as_deref())
            };
        Ok(Table::new(self.0.iter().zip(x.columns()).map(decode).collect())?)
    }
}
