//! Whether a column is analysed as numbers or as levels.

use cp_data::{Categories, Column, Table, Values};

use crate::Result;

pub(super) enum Variable<'a> {
    Numbers(&'a [f64]),
    /// Each level occurs at least once.
    Levels(Categories),
}

impl<'a> Variable<'a> {
    /// Numbers with one or two distinct values, such as 0 and 1, are levels.
    pub fn new(table: &Table, column: &'a Column) -> Result<Variable<'a>> {
        table.check_finite(column.name())?;
        Ok(match column.values() {
            Values::Categorical(categories) => Variable::Levels(categories.without_unused_levels()),
            Values::Numeric(_) if column.few_values(2).is_some() => {
                Variable::Levels(column.to_categories())
            }
            Values::Numeric(numbers) | Values::Date(numbers) => Variable::Numbers(numbers),
        })
    }
}
