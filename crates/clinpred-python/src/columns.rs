//! Tables as Python hands them over: a matrix in which labels are codes, and what its columns are.

use clinpred::Result;
use clinpred::data::{Column, Error, Feature, Table, Values};
use numpy::ndarray::{Array2, ArrayView1, ArrayView2};
use numpy::{PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::error::exception;

/// A column's name and, if it holds codes, the label of each.
pub type Heading = (String, Option<Vec<String>>);

/// A table on its way to Python.
pub type Cells<'py> = (Bound<'py, PyArray2<f64>>, Vec<Heading>);

/// The cells of a data frame.
#[derive(FromPyObject)]
pub struct Frame<'py>(PyReadonlyArray2<'py, f64>, Vec<Heading>);

impl Frame<'_> {
    pub fn table(&self) -> PyResult<Table> {
        table(self.0.as_array(), &self.1).map_err(exception)
    }
}

pub fn table(x: ArrayView2<f64>, headings: &[Heading]) -> Result<Table> {
    Error::check_length("columns", headings.len(), x.ncols())?;
    let column = |((name, levels), cells): (&Heading, ArrayView1<f64>)| {
        Column::decoded(name, cells.iter().copied(), levels.as_deref())
    };
    Ok(Table::new(headings.iter().zip(x.columns()).map(column).collect())?)
}

/// The inverse of [`table`].
pub fn matrix(table: &Table) -> (Array2<f64>, Vec<Heading>) {
    let mut x = Array2::zeros((table.rows(), table.columns().len()));
    let mut headings = Vec::new();
    for (column, mut cells) in table.columns().iter().zip(x.columns_mut()) {
        let (numbers, levels) = match column.values() {
            Values::Numeric(numbers) | Values::Date(numbers) => (numbers.to_vec(), None),
            Values::Categorical(labels) => {
                (labels.numbers().collect(), Some(labels.levels().to_vec()))
            }
        };
        cells.assign(&ArrayView1::from(&numbers));
        headings.push((column.name().into(), levels));
    }
    (x, headings)
}

pub fn features(headings: &[Heading]) -> Vec<Feature> {
    let feature = |(name, levels): &Heading| Feature {
        name: name.clone(),
        variable: name.clone(),
        levels: levels.as_ref().map(Vec::len),
    };
    headings.iter().map(feature).collect()
}
