//! Single cells, and the values that a study file matches them with.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::disclosure::FEWEST_PATIENTS;
use crate::text::{iso_days, label_key};
use crate::{Column, Error, Result, Values, did_you_mean};

/// A value that a cell may hold. A study file gives it as text, a number or a boolean.
///
/// It matches a label that is spelt the same, or a number that is equal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Scalar")]
pub struct Code(pub String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text, a number, true or false")]
enum Scalar {
    Text(String),
    Whole(i64),
    Number(f64),
    Truth(bool),
}

impl From<Scalar> for Code {
    fn from(scalar: Scalar) -> Code {
        Code(match scalar {
            Scalar::Text(text) => text,
            Scalar::Whole(number) => number.to_string(),
            Scalar::Number(number) => number.to_string(),
            Scalar::Truth(truth) => truth.to_string(),
        })
    }
}

impl From<&str> for Code {
    fn from(text: &str) -> Code {
        Code(text.into())
    }
}

impl From<i32> for Code {
    fn from(number: i32) -> Code {
        Code(number.to_string())
    }
}

/// The label that cells of `column` have if they match `code`.
pub(crate) fn label_in<'a>(column: &Column, code: &'a str) -> Cow<'a, str> {
    match (column.values(), Cell::Text(code).number()) {
        (Values::Numeric(_), number) if !number.is_nan() => (number + 0.0).to_string().into(),
        (Values::Date(_), _) => iso_days(code).map_or(code.into(), |day| day.to_string().into()),
        _ => code.into(),
    }
}

/// Notes each code that `column` never holds, since it may be misspelt.
pub(crate) fn note_absent<'a>(
    column: &Column,
    codes: impl IntoIterator<Item = &'a str>,
    notes: &mut Vec<String>,
) {
    let mut codes = codes.into_iter().peekable();
    if codes.peek().is_none() {
        return;
    }
    let categories = column.to_categories();
    let known: HashSet<&str> = categories.levels().iter().map(String::as_str).collect();
    let counts = categories.counts();
    // Notes are published, so they name a rare level only if the study file all but does.
    let levels = |code: &'a str| {
        let shown = move |(level, count): &(&String, &usize)| {
            **count >= FEWEST_PATIENTS || label_key(level) == label_key(code)
        };
        categories.levels().iter().zip(&counts).filter(shown).map(|(level, _)| level.as_str())
    };
    for code in codes.filter(|code| !known.contains(&*label_in(column, code))) {
        let hint = match column.values() {
            Values::Categorical(_) => format!(" ({})", did_you_mean(code, levels(code))),
            _ => String::new(),
        };
        notes.push(format!("`{code}` does not occur in `{}`{hint}.", column.name()));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell<'a> {
    Missing,
    Number(f64),
    Text(&'a str),
}

pub(crate) fn cells(column: &Column) -> Vec<Cell<'_>> {
    match column.values() {
        Values::Numeric(numbers) | Values::Date(numbers) => numbers
            .iter()
            .map(|&x| if x.is_nan() { Cell::Missing } else { Cell::Number(x) })
            .collect(),
        Values::Categorical(categories) => {
            categories.labels().map(|label| label.map_or(Cell::Missing, Cell::Text)).collect()
        }
    }
}

impl<'a> Cell<'a> {
    /// NaN if it is missing or is text that spells neither a number nor yes or no.
    pub fn number(&self) -> f64 {
        let is = |text: &str, words: [&str; 2]| words.iter().any(|w| w.eq_ignore_ascii_case(text));
        match *self {
            Cell::Missing => f64::NAN,
            Cell::Number(number) => number,
            Cell::Text(text) if is(text, ["yes", "true"]) => 1.0,
            Cell::Text(text) if is(text, ["no", "false"]) => 0.0,
            Cell::Text(text) => {
                text.parse().ok().filter(|x: &f64| x.is_finite()).unwrap_or(f64::NAN)
            }
        }
    }

    /// Its number unless it is missing; other text is an error at this `row` and `column`.
    pub fn known_number(&self, row: usize, column: &str) -> Result<Option<f64>> {
        match self.number() {
            _ if *self == Cell::Missing => Ok(None),
            number if !number.is_nan() => Ok(Some(number)),
            _ => Err(Error::Value {
                row,
                column: column.into(),
                value: self.to_string(),
                remedy: "a number is needed, so correct it or declare it missing".into(),
            }),
        }
    }

    pub fn label(&self) -> Option<Cow<'a, str>> {
        match *self {
            Cell::Missing => None,
            Cell::Number(number) => Some((number + 0.0).to_string().into()),
            Cell::Text(text) => Some(text.into()),
        }
    }
}

impl From<Option<bool>> for Cell<'_> {
    fn from(truth: Option<bool>) -> Self {
        truth.map_or(Cell::Missing, |truth| Cell::Number(truth.into()))
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{}`", self.label().unwrap_or_default())
    }
}
