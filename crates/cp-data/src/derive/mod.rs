//! Columns computed row by row.

mod blood;
mod recipe;
mod recode;

use serde::{Deserialize, Serialize};

pub use blood::{BloodIndex, BloodIndices};
pub use recipe::Recipe;
pub use recode::{Bands, Merge, MissingCodes};

use crate::cell::{Cell, cells};
use crate::{Categories, Column, Error, Formula, Result, Table, Values};

/// A way to compute columns from others, row by row. It learns nothing from the data, so it may
/// come before any split. In a study file its `kind` names the variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Derivation {
    /// A column given by a formula.
    Formula {
        /// The column to write.
        name: String,
        /// Its value.
        formula: Formula,
    },
    /// The first value that is not missing among several columns, as SQL's `COALESCE`.
    Priority {
        /// The column to write.
        name: String,
        /// The columns to read, the most trusted first.
        columns: Vec<String>,
    },
    /// Special codes made missing.
    Missing(MissingCodes),
    /// Values gathered into levels.
    Merge(Merge),
    /// Numbers cut into bands.
    Bands(Bands),
    /// Ratios of blood counts.
    BloodIndices(BloodIndices),
}

impl Derivation {
    /// The column `name`, given by the text of a [`Formula`].
    pub fn formula(name: &str, formula: &str) -> Result<Derivation> {
        Ok(Derivation::Formula { name: name.into(), formula: formula.parse()? })
    }

    /// The columns that it writes, each with those that it reads.
    pub(crate) fn links(&self) -> Vec<(&str, Vec<&str>)> {
        fn all(names: &[String]) -> Vec<&str> {
            names.iter().map(String::as_str).collect()
        }
        match self {
            Derivation::Formula { name, formula } => vec![(name, all(formula.columns()))],
            Derivation::Priority { name, columns } => vec![(name, all(columns))],
            Derivation::Missing(MissingCodes { name, column, .. })
            | Derivation::Merge(Merge { name, column, .. })
            | Derivation::Bands(Bands { name, column, .. }) => {
                vec![(name.as_ref().unwrap_or(column), vec![column])]
            }
            Derivation::BloodIndices(indices) => indices.links(),
        }
    }

    /// The table with the derived columns. Adds to `notes` what a user should know.
    pub(crate) fn apply(&self, table: &Table, notes: &mut Vec<String>) -> Result<Table> {
        let values = match self {
            Derivation::Formula { name, formula } => vec![formula.evaluate(name, table, notes)?],
            Derivation::Priority { columns, .. } => vec![first_known(&table.select(columns)?)?],
            Derivation::Missing(codes) => vec![codes.apply(table.column(&codes.column)?, notes)],
            Derivation::Merge(merge) => vec![merge.apply(table.column(&merge.column)?, notes)?],
            Derivation::Bands(bands) => vec![bands.apply(table, notes)?],
            Derivation::BloodIndices(indices) => indices.apply(table, notes)?,
        };
        let mut table = table.clone();
        for ((name, inputs), values) in self.links().into_iter().zip(values) {
            if table.get(name).is_some() && !inputs.contains(&name) {
                notes.push(format!("The derived column `{name}` replaces one of that name."));
            }
            table = table.with_column(Column::new(name, values))?;
        }
        Ok(table)
    }
}

fn first_known(table: &Table) -> Result<Values> {
    let columns = table.columns();
    Error::check_setting("columns", "empty", !columns.is_empty(), "a list of columns")?;
    let cells: Vec<_> = columns.iter().map(cells).collect();
    let firsts = (0..table.rows()).map(|row| {
        let known = cells.iter().map(|column| column[row]).find(|&cell| cell != Cell::Missing);
        known.unwrap_or(Cell::Missing)
    });
    Ok(if columns.iter().any(|column| column.categories().is_ok()) {
        Values::Categorical(Categories::from_labels(firsts.map(|cell| cell.label())))
    } else if columns.iter().any(|column| column.kind() == "date") {
        Values::Date(firsts.map(|cell| cell.number()).collect())
    } else {
        Values::Numeric(firsts.map(|cell| cell.number()).collect())
    })
}
