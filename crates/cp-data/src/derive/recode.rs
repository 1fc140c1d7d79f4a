//! Derivations that recode one column.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::cell::{Code, cells, label_in, note_absent};
use crate::{Categories, Column, Error, Result, Table, Values};

/// Makes special codes missing, such as 99 for "not recorded".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MissingCodes {
    /// The column to read.
    pub column: String,
    /// The values that mean missing.
    pub codes: Vec<Code>,
    /// The column to write; by default, the one read.
    pub name: Option<String>,
}

impl MissingCodes {
    pub(super) fn apply(&self, column: &Column, notes: &mut Vec<String>) -> Values {
        note_absent(column, self.codes.iter().map(|code| &*code.0), notes);
        let codes: HashSet<_> = self.codes.iter().map(|code| label_in(column, &code.0)).collect();
        let cells = cells(column);
        let coded: Vec<bool> =
            cells.iter().map(|cell| cell.label().is_some_and(|l| codes.contains(&l))).collect();
        let count = coded.iter().filter(|&&coded| coded).count();
        if count > 0 {
            let (name, rows) = (column.name(), coded.len());
            let codes = self.codes.iter().map(|code| &*code.0).collect::<Vec<_>>().join(", ");
            notes.push(format!(
                "A special code made `{name}` missing in {count} of {rows} rows ({codes})."
            ));
        }
        let blank = |numbers: &[f64]| {
            let blanked = |(&x, &coded): (&f64, &bool)| if coded { f64::NAN } else { x };
            numbers.iter().zip(&coded).map(blanked).collect()
        };
        match column.values() {
            Values::Numeric(numbers) => Values::Numeric(blank(numbers)),
            Values::Date(days) => Values::Date(blank(days)),
            Values::Categorical(categories) => Values::Categorical(Categories::from_labels(
                categories.labels().zip(&coded).map(|(label, &coded)| label.filter(|_| !coded)),
            )),
        }
    }
}

/// Gathers values into named levels. The result is categorical, even if the values are numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Merge {
    /// The column to read.
    pub column: String,
    /// Each new level, and the values that it gathers.
    #[serde(default)]
    pub levels: BTreeMap<String, Vec<Code>>,
    /// The level of all other values; by default each keeps its own.
    pub others: Option<String>,
    /// The level of missing values; by default they stay missing.
    pub missing: Option<String>,
    /// The column to write; by default, the one read.
    pub name: Option<String>,
}

impl Merge {
    pub(super) fn apply(&self, column: &Column, notes: &mut Vec<String>) -> Result<Values> {
        let levels = level_of_code(&self.levels, column, notes)?;
        let categories = column.to_categories();
        let merged = categories.labels().map(|label| match label {
            Some(label) => levels.get(label).copied().or(self.others.as_deref()).or(Some(label)),
            None => self.missing.as_deref(),
        });
        Ok(Values::Categorical(Categories::from_labels(merged)))
    }
}

/// Cuts numbers into bands that include their lower limit, as R's `cut(right = FALSE)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bands {
    /// The column to read.
    pub column: String,
    /// Where each band but the first starts, in rising order.
    pub cuts: Vec<f64>,
    /// One label more than there are cuts; by default `<18`, `18 to <65`, `>=65` and the like.
    pub labels: Option<Vec<String>>,
    /// Levels for special codes, which are not banded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub levels: BTreeMap<String, Vec<Code>>,
    /// The level of missing values; by default they stay missing.
    pub missing: Option<String>,
    /// The column to write; by default, the one read.
    pub name: Option<String>,
}

impl Bands {
    pub(super) fn apply(&self, table: &Table, notes: &mut Vec<String>) -> Result<Values> {
        let column = table.column(&self.column)?;
        let expected = "numbers to be cut into bands; derive their year() first";
        Error::check_setting(&self.column, "dates", column.kind() != "date", expected)?;
        let bands = self.band_labels()?;
        let special = level_of_code(&self.levels, column, notes)?;
        let mut levels: Vec<String> = Vec::new();
        let mut positions: HashMap<&str, usize> = HashMap::new();
        for level in bands.iter().chain(self.levels.keys()).chain(&self.missing) {
            positions.entry(level).or_insert_with(|| {
                levels.push(level.clone());
                levels.len() - 1
            });
        }
        let mut codes = Vec::with_capacity(table.rows());
        for (cell, &row) in cells(column).iter().zip(table.row_numbers()) {
            let level = match cell.label().and_then(|label| special.get(&label)) {
                Some(&level) => Some(level),
                None => match cell.known_number(row, &self.column)? {
                    Some(x) => Some(&*bands[self.cuts.partition_point(|&cut| cut <= x)]),
                    None => self.missing.as_deref(),
                },
            };
            codes.push(level.map(|level| positions[level]));
        }
        Ok(Values::Categorical(Categories::new(levels, codes)))
    }

    fn band_labels(&self) -> Result<Vec<String>> {
        let cuts = &self.cuts;
        let rising = cuts.iter().all(|cut| cut.is_finite()) && cuts.is_sorted_by(|a, b| a < b);
        let expected = "one or more finite numbers in rising order";
        Error::check_setting("cuts", format!("{cuts:?}"), rising && !cuts.is_empty(), expected)?;
        if let Some(labels) = &self.labels {
            let what = format!("labels for the bands of `{}`", self.column);
            Error::check_length(&what, cuts.len() + 1, labels.len())?;
            return Ok(labels.clone());
        }
        let mut labels = vec![format!("<{}", cuts[0])];
        labels.extend(cuts.windows(2).map(|band| format!("{} to <{}", band[0], band[1])));
        labels.push(format!(">={}", cuts[cuts.len() - 1]));
        Ok(labels)
    }
}

/// The new level of each label of `column` that `levels` lists.
fn level_of_code<'a>(
    levels: &'a BTreeMap<String, Vec<Code>>,
    column: &Column,
    notes: &mut Vec<String>,
) -> Result<HashMap<Cow<'a, str>, &'a str>> {
    note_absent(column, levels.values().flatten().map(|code| &*code.0), notes);
    let mut found = HashMap::new();
    for (level, codes) in levels {
        for Code(code) in codes {
            let first = *found.entry(label_in(column, code)).or_insert(level.as_str());
            let both = format!("in both `{first}` and `{level}`");
            let expected = format!("in one level of `{}`", column.name());
            Error::check_setting(code, both, first == level, &expected)?;
        }
    }
    Ok(found)
}
