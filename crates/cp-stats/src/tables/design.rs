//! The complete rows of a table as a matrix for regression.

use std::collections::BTreeMap;
use std::ops::Range;

use cp_core::internal::{did_you_mean, pick};
use cp_data::{Categories, Column, Table};
use ndarray::{Array2, aview1};

use super::variable::Variable;
use crate::error::{check_length, check_rows};
use crate::{Error, Result};

/// Unlike [`cp_data::Encoder`], it never pools rare levels: each is reported.
pub(super) struct Design {
    complete: Table,
    /// The table's rows that have every value.
    pub rows: Vec<usize>,
    pub terms: Vec<Term>,
}

/// The columns of the matrix that come from one column of the table.
pub(super) struct Term {
    pub name: String,
    pub columns: Range<usize>,
    /// The cells and the reference level of a factor. Each other level has a column, in order.
    pub factor: Option<(Categories, usize)>,
}

impl Design {
    /// A factor's reference level is the one that `references` names, or else its first.
    pub fn new(table: &Table, references: &BTreeMap<String, String>) -> Result<Design> {
        let missing: Vec<Vec<bool>> = table.columns().iter().map(Column::missing).collect();
        let rows: Vec<usize> =
            (0..table.rows()).filter(|&i| missing.iter().all(|m| !m[i])).collect();
        check_rows("a regression on the rows without blanks", 2, rows.len())?;
        let complete = table.take(&rows)?;

        let mut terms: Vec<Term> = Vec::new();
        let mut width = 0;
        for column in complete.columns() {
            let factor = match Variable::new(&complete, column)? {
                Variable::Numbers(_) => None,
                Variable::Levels(cells) => {
                    let label = references.get(column.name());
                    let reference =
                        label.map_or(Ok(0), |label| find_level(column, &cells, label))?;
                    Some((cells, reference))
                }
            };
            let start = width;
            width += factor.as_ref().map_or(1, |(cells, _)| cells.levels().len() - 1);
            terms.push(Term { name: column.name().into(), columns: start..width, factor });
        }
        let most = 500;
        if width > most {
            let (method, remedy) = ("a regression table", "merge levels or leave out columns");
            let (what, found) = ("coefficients", width);
            return Err(Error::TooLarge { method, what, most, found, remedy });
        }

        Ok(Design { complete, rows, terms })
    }

    pub fn matrix(&self) -> Result<Array2<f64>> {
        let width = self.terms.last().map_or(0, |term| term.columns.end);
        let mut x = Array2::zeros((self.rows.len(), width));
        for (term, column) in self.terms.iter().zip(self.complete.columns()) {
            let Some((cells, _)) = &term.factor else {
                x.column_mut(term.columns.start).assign(&aview1(column.numbers()?));
                continue;
            };
            for (row, level) in cells.codes().flatten().enumerate() {
                term.column_of(level).into_iter().for_each(|j| x[[row, j]] = 1.0);
            }
        }
        Ok(x)
    }

    /// The outcomes of the rows in the matrix.
    pub fn outcomes(&self, table: &Table, y: &[bool]) -> Result<Vec<bool>> {
        check_length("outcomes", table.rows(), y.len())?;
        Ok(pick(y, &self.rows))
    }

    /// The names of the terms that own any of these columns.
    pub fn names(&self, columns: &[usize]) -> Vec<String> {
        let owns = |term: &&Term| columns.iter().any(|j| term.columns.contains(j));
        self.terms.iter().filter(owns).map(|term| term.name.clone()).collect()
    }

    /// The same fault, with names in place of column numbers.
    pub fn explain(&self, error: Error) -> Error {
        match error {
            Error::Separation { columns } => Error::SeparatedBy(self.names(&columns)),
            other => other,
        }
    }
}

impl Term {
    /// The column that indicates a level, unless that is the reference.
    pub fn column_of(&self, level: usize) -> Option<usize> {
        let &(_, reference) = self.factor.as_ref()?;
        (level != reference).then(|| self.columns.start + level - usize::from(level > reference))
    }
}

fn find_level(column: &Column, cells: &Categories, label: &str) -> cp_core::Result<usize> {
    cells.levels().iter().position(|level| level == label).ok_or_else(|| {
        let hint = did_you_mean(label, cells.levels().iter().map(String::as_str));
        cp_core::Error::Setting {
            name: format!("references.{}", column.name()),
            value: format!("`{label}`"),
            expected: format!("a level of the rows used; {hint}"),
        }
    })
}
