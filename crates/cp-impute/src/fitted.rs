//! Filling any rows with what was learned.

use std::collections::{HashMap, HashSet};

use cp_data::{Column, FittedStep, Result, Role, Table, Training, Values, disclosure};
use serde::{Deserialize, Serialize};

use crate::donors::Donors;

/// A fitted [`Impute`](crate::Impute).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imputer {
    pub(crate) fills: Vec<Fill>,
    pub(crate) donors: Option<Donors>,
}

/// What was learned of one column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fill {
    pub column: String,
    pub value: Value,
    /// Neighbours are asked first, and `value` fills what they cannot.
    pub from_neighbours: bool,
    pub indicator: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Number(f64),
    Level(String),
}

impl FittedStep for Imputer {
    fn is_columnwise(&self) -> bool {
        self.donors.is_none()
    }

    fn role(&self) -> Role<'_> {
        Role::Imputes
    }

    /// The same with each median [rounded](disclosure::rounded), since it may be the value of one
    /// patient among the `training` rows.
    fn publishable(mut self, training: &Training) -> Result<Imputer> {
        for Fill { column, value, .. } in &mut self.fills {
            let Value::Number(fill) = value else { continue };
            let numbers = training.predictors().column(column)?.numbers()?;
            let count = |test: &dyn Fn(f64) -> bool| numbers.iter().filter(|&&x| test(x)).count();
            let beyond = count(&|x| x < *fill).max(count(&|x| x > *fill));
            if 2 * beyond <= count(&|x| !x.is_nan()) {
                *fill = disclosure::rounded(*fill, numbers, training.patients());
            }
        }
        Ok(self)
    }

    fn apply(&self, table: &Table) -> Result<Table> {
        let mut fills = HashMap::new();
        for fill in &self.fills {
            fills.insert(table.column(&fill.column)?.name(), fill);
        }
        let asked = self.fills.iter().filter(|fill| fill.from_neighbours);
        let asked: HashSet<&str> = asked.map(|fill| &*fill.column).collect();
        let donated = match &self.donors {
            Some(donors) => donors.fill(table, &asked)?,
            None => table.clone(),
        };

        let mut columns = Vec::with_capacity(table.columns().len());
        for column in table.columns() {
            let Some(fill) = fills.get(column.name()) else {
                columns.push(column.clone());
                continue;
            };
            columns.push(fill.value.fill(donated.get(column.name()).unwrap_or(column))?);
            if fill.indicator {
                let flags = Values::Numeric(column.missing().into_iter().map(f64::from).collect());
                columns.push(column.companion(&format!("{} missing", column.name()), flags));
            }
        }
        table.with_columns(columns)
    }

    fn holds_patient_rows(&self) -> bool {
        self.donors.is_some()
    }
}

impl Value {
    fn fill(&self, column: &Column) -> Result<Column> {
        Ok(match self {
            Value::Number(number) => {
                let filled =
                    column.numbers()?.iter().map(|x| if x.is_nan() { *number } else { *x });
                column.with_numbers(filled.collect())
            }
            Value::Level(level) => {
                let filled = column.categories()?.filled(|_| Some(level));
                column.with_values(Values::Categorical(filled))
            }
        })
    }
}
