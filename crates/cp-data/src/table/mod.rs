//! A typed table with missing values.

mod categories;
mod column;

use std::collections::HashMap;
use std::sync::Arc;

pub use categories::Categories;
pub use column::{Column, Values};

use crate::kernels::has_infinity;
use crate::{Error, Result, did_you_mean, pick};

/// Named columns of equal length. Cloning shares the values.
///
/// Each row remembers its [number](Table::row_numbers) in the table that it first came from.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<Column>,
    positions: HashMap<Arc<str>, usize>,
    row_numbers: Arc<[usize]>,
}

impl Table {
    /// A table of columns with distinct names and one length, its rows numbered from 1.
    pub fn new(columns: Vec<Column>) -> Result<Table> {
        let rows = columns.first().map_or(0, Column::len);
        Table { row_numbers: (1..=rows).collect(), ..Table::default() }.with_columns(columns)
    }

    /// The same rows with other columns.
    pub fn with_columns(&self, columns: Vec<Column>) -> Result<Table> {
        let mut positions = HashMap::with_capacity(columns.len());
        for (position, column) in columns.iter().enumerate() {
            if column.len() != self.rows() {
                let what = format!("rows in column `{}`", column.name());
                return Err(Error::Length { what, expected: self.rows(), found: column.len() });
            }
            if positions.insert(column.name.clone(), position).is_some() {
                return Err(Error::DuplicateColumn(column.name().into()));
            }
        }
        Ok(Table { columns, positions, row_numbers: self.row_numbers.clone() })
    }

    /// The table with `column` in place of its namesake, or else at the end.
    pub fn with_column(&self, column: Column) -> Result<Table> {
        let mut columns = self.columns.clone();
        match self.positions.get(column.name()) {
            Some(&position) => columns[position] = column,
            None => columns.push(column),
        }
        self.with_columns(columns)
    }

    /// The same table with other [row numbers](Table::row_numbers), such as those of its file.
    pub fn with_row_numbers(self, row_numbers: Vec<usize>) -> Result<Table> {
        Error::check_length("row numbers", self.rows(), row_numbers.len())?;
        Ok(Table { row_numbers: row_numbers.into(), ..self })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.row_numbers.len()
    }

    /// Each row's number, from 1, in the table that it first came from.
    pub fn row_numbers(&self) -> &[usize] {
        &self.row_numbers
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The names of the columns, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(Column::name)
    }

    /// The column called `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<&Column> {
        self.positions.get(name).map(|&position| &self.columns[position])
    }

    /// The column called `name`, or an error that suggests another.
    pub fn column(&self, name: &str) -> Result<&Column> {
        self.get(name).ok_or_else(|| Error::UnknownColumn {
            name: name.into(),
            hint: did_you_mean(name, self.names()),
        })
    }

    /// Checks that the column called `name` has no infinite number.
    pub fn check_finite(&self, name: &str) -> Result<()> {
        let numbers = self.column(name)?.numbers().unwrap_or_default();
        if !has_infinity(numbers) {
            return Ok(());
        }
        let i = numbers.iter().take_while(|x| !x.is_infinite()).count();
        Err(Error::Value {
            row: self.row_numbers()[i],
            column: name.into(),
            value: numbers[i].to_string(),
            remedy: "correct it or declare it missing".into(),
        })
    }

    /// A fault that counts the rows of a matrix made from this table, with the row's own
    /// [number](Table::row_numbers) instead.
    pub fn renumbered(&self, mut fault: Error) -> Error {
        if let Error::Value { row, .. } = &mut fault {
            *row = self.row_numbers.get(row.wrapping_sub(1)).copied().unwrap_or(*row);
        }
        fault
    }

    /// The named columns, in the order given.
    pub fn select(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Table> {
        let columns = names.into_iter().map(|name| self.column(name.as_ref()).cloned());
        self.with_columns(columns.collect::<Result<_>>()?)
    }

    /// The same cells, with only the levels that occur.
    pub(crate) fn without_unused_levels(mut self) -> Table {
        for column in &mut self.columns {
            if let Values::Categorical(cells) = column.values()
                && cells.counts().contains(&0)
            {
                *column = column.with_values(Values::Categorical(cells.without_unused_levels()));
            }
        }
        self
    }

    /// The rows at these indices, in that order; an index may repeat.
    pub fn take(&self, rows: &[usize]) -> Result<Table> {
        if let Some(&row) = rows.iter().find(|&&row| row >= self.rows()) {
            return Err(Error::RowIndex { row, rows: self.rows() });
        }
        Ok(Table {
            columns: self.columns.iter().map(|column| column.take(rows)).collect(),
            positions: self.positions.clone(),
            row_numbers: pick(&self.row_numbers, rows).into(),
        })
    }
}
