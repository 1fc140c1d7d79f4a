//! SPSS's `.sav` and `.zsav`.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use ambers::{MissingSpec, Value};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType,
};
use cp_data::ReadRule;

use super::cases::{Cases, SECONDS_A_DAY, date};
use super::damaged;
use crate::Result;
use crate::layout::{Cell, Grid, Settings};

const BATCH_ROWS: usize = 1024;
/// SPSS counts seconds from 1582-10-14.
const DAYS_BEFORE_1970: f64 = 141_428.0;

pub fn read(path: &Path, settings: &Settings) -> Result<Grid> {
    let file = BufReader::new(File::open(path)?);
    let mut scanner = ambers::scan_sav_from_reader(file, BATCH_ROWS).map_err(damaged)?;
    let metadata = scanner.metadata().clone();
    let names = &metadata.variable_names;
    let mut cases = Cases::new(names.iter().map(String::as_str), settings)?;

    while let Some(batch) = scanner.next_batch().map_err(damaged)? {
        let mut columns = Vec::new();
        for (name, array) in names.iter().zip(batch.columns()) {
            let codes = metadata.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice);
            let mut cells = cells(array, codes)?;
            for (cell, _) in cells.iter_mut().filter(|(_, is_missing)| *is_missing) {
                cases.grid.notes.column(name, ReadRule::MissingCode, 1, &cell.to_text());
                *cell = Cell::EMPTY;
            }
            columns.push(cells.into_iter().map(|(cell, _)| cell));
        }
        for _ in 0..batch.num_rows() {
            cases.push(columns.iter_mut().filter_map(Iterator::next))?;
        }
    }
    if let Some(rows) = metadata.number_rows.and_then(|rows| rows.try_into().ok()) {
        cases.expect(rows)?;
    }

    for (name, column) in names.iter().zip(&mut cases.grid.columns) {
        let labels = metadata.variable_value_labels.get(name).into_iter().flatten();
        let numbered = |(code, label): (&Value, &String)| match code {
            Value::Numeric(code) => Some((*code, label.clone())),
            Value::String(_) => None,
        };
        column.value_labels = labels.filter_map(numbered).collect();
    }
    Ok(cases.grid)
}

/// The cells of a variable, each with whether one of the `codes` declares it missing.
fn cells<'a>(array: &'a dyn Array, codes: &[MissingSpec]) -> Result<Vec<(Cell<'a>, bool)>> {
    // The library has converted the values from seconds, but not the codes.
    let day = |seconds: f64| (seconds / SECONDS_A_DAY - DAYS_BEFORE_1970).trunc();
    let instant = |seconds: f64| ((seconds - DAYS_BEFORE_1970 * SECONDS_A_DAY) * 1e6).trunc();
    let duration = |seconds: f64| (seconds * 1e6).trunc();
    Ok(if let Some(values) = array.as_primitive_opt::<Float64Type>() {
        numbers(values.iter(), codes, |code| code, Cell::Number)
    } else if let Some(days) = array.as_primitive_opt::<Date32Type>() {
        numbers(days.iter().map(|days| days.map(f64::from)), codes, day, date)
    } else if let Some(times) = array.as_primitive_opt::<TimestampMicrosecondType>() {
        let microseconds = times.iter().map(|time| Some(time? as f64));
        numbers(microseconds, codes, instant, |time| date(time / 1e6 / SECONDS_A_DAY))
    } else if let Some(times) = array.as_primitive_opt::<DurationMicrosecondType>() {
        let microseconds = times.iter().map(|time| Some(time? as f64));
        numbers(microseconds, codes, duration, |time| Cell::Number(time / 1e6))
    } else if let Some(texts) = array.as_string_view_opt() {
        let is_code = |text: &str| {
            codes
                .iter()
                .any(|c| matches!(c, MissingSpec::StringValue(c) if c.trim() == text.trim()))
        };
        let cell = |text| (Cell::text(text), is_code(text));
        texts.iter().map(|text| text.map_or((Cell::EMPTY, false), cell)).collect()
    } else {
        return Err(damaged(format!("a variable has the type {}", array.data_type())));
    })
}

/// The [`cells`] of numbers. `convert` gives a code in the unit of the `values`.
fn numbers(
    values: impl Iterator<Item = Option<f64>>,
    codes: &[MissingSpec],
    convert: fn(f64) -> f64,
    cell: fn(f64) -> Cell<'static>,
) -> Vec<(Cell<'static>, bool)> {
    let is_code = |value: f64| {
        codes.iter().any(|code| match *code {
            MissingSpec::Value(code) => convert(code) == value,
            MissingSpec::Range { lo, hi } => (convert(lo)..=convert(hi)).contains(&value),
            MissingSpec::StringValue(_) => false,
        })
    };
    values.map(|value| value.map_or((Cell::EMPTY, false), |x| (cell(x), is_code(x)))).collect()
}
