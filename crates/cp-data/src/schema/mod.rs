//! What a saved model expects of new patients.

mod admit;
mod caveat;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

pub use caveat::{Caveat, Concern};

use crate::text::{excerpt, is_yes_no, label_key, truth};
use crate::{Categories, Column, Error, Result, Table, Values};

/// The most distinct numbers that a variable lists.
const HANDFUL: usize = 6;

/// The variables that a model was trained on.
///
/// ```
/// use cp_data::{Column, Schema, Table};
///
/// let smoker = |labels: [&str; 2]| Table::new(vec![Column::categorical("smoker", labels.map(Some))]);
/// let schema = Schema::of(&smoker(["yes", "no"])?);
/// let patients = schema.conform(&smoker(["YES", "former"])?)?;
///
/// assert_eq!(patients.column("smoker")?.categories()?.levels(), ["former", "yes"]);
/// assert_eq!(
///     schema.caveats(&patients)?[0].to_string(),
///     "row 2, column `smoker`: `former` was not seen in training"
/// );
/// # Ok::<(), cp_data::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema {
    /// The variables, in the order of the training columns.
    pub variables: Vec<Variable>,
}

/// One column as it was in training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// The column's name.
    pub name: String,
    /// What it held.
    #[serde(flatten)]
    pub domain: Domain,
}

/// The kind of a variable and the values that it took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Domain {
    /// Numbers.
    Numeric {
        /// Limits that held them all, unless all were missing.
        range: Option<[f64; 2]>,
        /// Whether all were whole numbers.
        whole: bool,
        /// The distinct values in order if there were at most six, and otherwise none.
        values: Vec<f64>,
    },
    /// Days since 1970-01-01.
    Date,
    /// Labels.
    Categorical {
        /// The labels that occurred; rare ones may be listed as one, `(other)`.
        levels: Vec<String>,
    },
}

impl Schema {
    /// Describes every column of a training table exactly. To save or show it, use
    /// [`publishable`](Schema::publishable).
    pub fn of(table: &Table) -> Schema {
        Schema { variables: table.columns().iter().map(Variable::of).collect() }
    }

    /// The columns of `table` that the model uses, picked by name, in the order and of the kinds
    /// that it was trained on.
    ///
    /// Numbers become labels where a category is expected. A label takes the spelling of the
    /// training level that it [matches](label_key), and otherwise stays as it is. 0 and 1, No and
    /// Yes, and False and True serve for each other. An absent column, or other text where a
    /// number is expected, is an error.
    pub fn conform(&self, table: &Table) -> Result<Table> {
        let columns = self.variables.iter().map(|variable| {
            let column = table.column(&variable.name)?;
            variable.conform(column, table.row_numbers())
        });
        table.with_columns(columns.collect::<Result<_>>()?)
    }
}

impl Variable {
    fn of(column: &Column) -> Variable {
        let domain = match column.values() {
            Values::Numeric(numbers) => {
                let present = numbers.iter().filter(|x| x.is_finite()).map(|x| x + 0.0);
                let least = present.clone().reduce(f64::min);
                let mut values = column.few_values(HANDFUL).unwrap_or_default();
                values.retain(|x| x.is_finite());
                values.sort_by(f64::total_cmp);
                Domain::Numeric {
                    range: least.zip(present.clone().reduce(f64::max)).map(Into::into),
                    whole: present.clone().all(|x| x.fract() == 0.0),
                    values,
                }
            }
            Values::Date(_) => Domain::Date,
            Values::Categorical(categories) => {
                Domain::Categorical { levels: categories.seen_levels() }
            }
        };
        Variable { name: column.name().into(), domain }
    }

    fn conform(&self, column: &Column, rows: &[usize]) -> Result<Column> {
        let blank = || vec![f64::NAN; rows.len()];
        let refuse = |index: usize, value: &str| Error::Value {
            row: rows[index],
            column: self.name.clone(),
            value: format!("`{}`", excerpt(value)),
            remedy: "the model expects a number; correct the cell or leave it empty".into(),
        };
        let (name, found) = (&self.name, column.kind());
        let wrong_kind = |expected| Error::ColumnKind { name: name.clone(), found, expected };
        let is_blank = || column.missing_count() == rows.len();

        Ok(column.with_values(match (&self.domain, column.values()) {
            (Domain::Numeric { .. }, Values::Numeric(numbers)) => {
                return match numbers.iter().position(|x| x.is_infinite()) {
                    Some(index) => Err(refuse(index, &numbers[index].to_string())),
                    None => Ok(column.clone()),
                };
            }
            (Domain::Numeric { range, .. }, Values::Categorical(categories)) => {
                let may_be_flag = range.is_none_or(|range| range == [0.0, 1.0]);
                let number = |(index, label): (usize, Option<&str>)| {
                    let Some(label) = label else { return Ok(f64::NAN) };
                    let number = label.trim().parse().ok().filter(|x: &f64| x.is_finite());
                    let flag = || truth(label).filter(|_| may_be_flag).map(f64::from);
                    number.or_else(flag).ok_or_else(|| refuse(index, label))
                };
                Values::Numeric(categories.labels().enumerate().map(number).collect::<Result<_>>()?)
            }
            (Domain::Numeric { .. }, _) if is_blank() => Values::Numeric(blank()),
            (Domain::Numeric { .. }, _) => return Err(wrong_kind("numeric")),
            (Domain::Date, Values::Date(_)) => return Ok(column.clone()),
            (Domain::Date, _) if is_blank() => Values::Date(blank()),
            (Domain::Date, _) => return Err(wrong_kind("a date")),
            (Domain::Categorical { levels }, _) => {
                Values::Categorical(respell(&column.to_categories(), levels))
            }
        }))
    }
}

/// The cells with each label spelled as the level that it matches.
fn respell(cells: &Categories, levels: &[String]) -> Categories {
    let exact: HashMap<&str, &String> = levels.iter().map(|l| (l.as_str(), l)).collect();
    if cells.levels().iter().all(|label| exact.contains_key(label.as_str())) {
        return cells.clone();
    }
    let near: HashMap<String, &String> = levels.iter().map(|l| (label_key(l), l)).collect();
    let is_pair = matches!(levels, [a, b] if is_yes_no(levels) && truth(a) != truth(b));
    let spelling = |label: &String| {
        let alike = || levels.iter().find(|level| is_pair && truth(level) == truth(label));
        exact.get(label.as_str()).or_else(|| near.get(&label_key(label))).copied().or_else(alike)
    };
    let labels: Vec<_> = cells.levels().iter().map(|l| spelling(l).unwrap_or(l)).collect();
    Categories::from_labels(cells.codes().map(|code| code.map(|c| labels[c])))
}

#[cfg(test)]
mod tests;
