//! The settings that settle what a file leaves open.

use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::de::value::Error;
use serde::{Deserialize, Serialize};

/// How to read a file. Messages name each field as a study file does:
/// `read.header_row`. Rows are numbered from 1, as a spreadsheet shows them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The sheet of a workbook; needed when several hold data.
    pub sheet: Option<String>,
    /// Further values that mean missing: `999` in every column, `age=999` in one.
    pub missing: Vec<String>,
    /// Columns to read as labels, whatever they hold.
    pub categorical: Vec<String>,
    /// Columns to read as numbers: words become missing, a unit after the number is dropped, and
    /// value labels are ignored.
    pub numeric: Vec<String>,
    /// The decimal mark, for numbers such as `1,234` in a column that does not show it.
    pub decimal: Option<Decimal>,
    /// The order of day and month, for dates such as `01/02/2024`.
    pub date_order: Option<DateOrder>,
    /// The row that holds the column names.
    pub header_row: Option<usize>,
    /// Rows that are not patients, such as units or totals.
    pub skip_rows: Vec<usize>,
    /// The separator of a text file: one character, or `tab`.
    pub separator: Option<String>,
    /// The encoding of a text file, such as `windows-1252`.
    pub encoding: Option<String>,
}

impl ReadOptions {
    /// These options, plus those of a model's `training` file that say what values mean. Options
    /// about the layout and spelling of that one file do not carry over.
    pub fn inheriting(mut self, training: &ReadOptions) -> ReadOptions {
        self.missing.extend_from_slice(&training.missing);
        self.categorical.extend_from_slice(&training.categorical);
        self.numeric.extend_from_slice(&training.numeric);
        self
    }
}

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// The order of day and month in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    /// `31/01/2024`
    DayFirst,
    /// `01/31/2024`
    MonthFirst,
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(name: &str) -> Result<Decimal, Error> {
        Decimal::deserialize(name.into_deserializer())
    }
}

impl FromStr for DateOrder {
    type Err = Error;

    fn from_str(name: &str) -> Result<DateOrder, Error> {
        DateOrder::deserialize(name.into_deserializer())
    }
}
