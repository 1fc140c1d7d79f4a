//! One named column.

use std::sync::Arc;

use super::Categories;
use crate::{Error, Result, pick};

/// The cells of a column.
#[derive(Clone, Debug)]
pub enum Values {
    /// Numbers; NaN is missing.
    Numeric(Vec<f64>),
    /// Days since 1970-01-01, the time of day as a fraction; NaN is missing.
    Date(Vec<f64>),
    /// Unordered labels.
    Categorical(Categories),
}

/// A name and its values. Cloning shares the values.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) name: Arc<str>,
    variable: Arc<str>,
    values: Arc<Values>,
}

impl Column {
    /// A column of any kind.
    pub fn new(name: &str, values: Values) -> Column {
        let name: Arc<str> = name.into();
        Column { variable: name.clone(), name, values: Arc::new(values) }
    }

    /// A column of numbers; NaN is missing.
    pub fn numeric(name: &str, values: Vec<f64>) -> Column {
        Column::new(name, Values::Numeric(values))
    }

    /// A column of labels; `None` is missing.
    pub fn categorical(
        name: &str,
        labels: impl IntoIterator<Item = Option<impl AsRef<str>>>,
    ) -> Column {
        Column::new(name, Values::Categorical(Categories::from_labels(labels)))
    }

    /// A column of numbers, or with `labels` a column of their codes 0, 1, ...; NaN is missing.
    pub fn decoded(
        name: &str,
        cells: impl IntoIterator<Item = f64>,
        labels: Option<&[String]>,
    ) -> Column {
        let Some(labels) = labels else {
            return Column::numeric(name, cells.into_iter().collect());
        };
        let codes = cells.into_iter().map(|code| (!code.is_nan()).then_some(code as usize));
        Column::new(name, Values::Categorical(Categories::new(labels.to_vec(), codes)))
    }

    /// The same column with other values.
    pub fn with_values(&self, values: Values) -> Column {
        Column { values: Arc::new(values), ..self.clone() }
    }

    /// The same column with other numbers; dates stay dates.
    pub fn with_numbers(&self, numbers: Vec<f64>) -> Column {
        self.with_values(match self.values() {
            Values::Date(_) => Values::Date(numbers),
            _ => Values::Numeric(numbers),
        })
    }

    /// A new column that belongs to this one's [variable](Column::variable), such as its
    /// missing indicator.
    pub fn companion(&self, name: &str, values: Values) -> Column {
        Column { name: name.into(), ..self.with_values(values) }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The clinical variable that explanations credit: the column's own name, unless it is a
    /// [companion](Column::companion).
    pub fn variable(&self) -> &str {
        &self.variable
    }

    /// The cells.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// `"numeric"`, `"date"` or `"categorical"`.
    pub fn kind(&self) -> &'static str {
        match self.values() {
            Values::Numeric(_) => "numeric",
            Values::Date(_) => "date",
            Values::Categorical(_) => "categorical",
        }
    }

    /// The cells of a numeric or date column.
    pub fn numbers(&self) -> Result<&[f64]> {
        match self.values() {
            Values::Numeric(numbers) | Values::Date(numbers) => Ok(numbers),
            Values::Categorical(_) => Err(self.wrong_kind("numeric")),
        }
    }

    /// The cells of a categorical column.
    pub fn categories(&self) -> Result<&Categories> {
        match self.values() {
            Values::Categorical(categories) => Ok(categories),
            _ => Err(self.wrong_kind("categorical")),
        }
    }

    /// The cells of any column as labels; each distinct number becomes a level.
    pub fn to_categories(&self) -> Categories {
        match self.values() {
            Values::Categorical(categories) => categories.clone(),
            Values::Numeric(numbers) | Values::Date(numbers) => Categories::from_labels(
                // Adding zero makes -0 and 0 one label.
                numbers.iter().map(|x| (!x.is_nan()).then(|| (x + 0.0).to_string())),
            ),
        }
    }

    /// Whether each cell is missing.
    pub fn missing(&self) -> Vec<bool> {
        match self.values() {
            Values::Numeric(numbers) | Values::Date(numbers) => {
                numbers.iter().map(|x| x.is_nan()).collect()
            }
            Values::Categorical(categories) => categories.codes().map(|c| c.is_none()).collect(),
        }
    }

    /// The number of missing cells.
    pub fn missing_count(&self) -> usize {
        self.missing().into_iter().filter(|&missing| missing).count()
    }

    /// The distinct numbers in order of appearance, if the column holds numbers and has no more
    /// than `most`.
    pub fn few_values(&self, most: usize) -> Option<Vec<f64>> {
        let mut values = Vec::new();
        for x in self.numbers().ok()? {
            if !x.is_nan() && !values.contains(x) {
                values.push(*x);
                if values.len() > most {
                    return None;
                }
            }
        }
        Some(values)
    }

    pub(crate) fn len(&self) -> usize {
        match self.values() {
            Values::Numeric(numbers) | Values::Date(numbers) => numbers.len(),
            Values::Categorical(categories) => categories.codes().len(),
        }
    }

    pub(crate) fn take(&self, rows: &[usize]) -> Column {
        self.with_values(match self.values() {
            Values::Numeric(numbers) => Values::Numeric(pick(numbers, rows)),
            Values::Date(days) => Values::Date(pick(days, rows)),
            Values::Categorical(categories) => Values::Categorical(categories.take(rows)),
        })
    }

    fn wrong_kind(&self, expected: &'static str) -> Error {
        Error::ColumnKind { name: self.name().into(), found: self.kind(), expected }
    }
}
