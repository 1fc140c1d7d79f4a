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
use cp_data::{ReadOptions, ReadRule};

use super::cases::{Cases, SECONDS_A_DAY, date};
use super::damaged;
use crate::Result;
use crate::layout::{Cell, Gaps, Grid};

const BATCH_ROWS: usize = 1024;

pub fn read(path: &Path, options: &ReadOptions, _: Gaps) -> Result<Grid> {
    let file = BufReader::new(File::open(path)?);
    let mut scanner = ambers::scan_sav_from_reader(file, BATCH_ROWS).map_err(damaged)?;
    let metadata = scanner.metadata().clone();
    let names = &metadata.variable_names;
    let mut cases = Cases::new(names.iter().map(String::as_str), options)?;

    while let Some(batch) = scanner.next_batch().map_err(damaged)? {
        let mut columns = Vec::new();
        for (name, array) in names.iter().zip(batch.columns()) {
            let mut cells = cells(array)?;
            let codes = metadata.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice);
            for cell in cells.iter_mut().filter(|cell| codes.iter().any(|c| matches(c, cell))) {
                cases.grid.notes.column(name, ReadRule::MissingCode, 1, &cell.to_text());
                *cell = Cell::EMPTY;
            }
            columns.push(cells.into_iter());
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

fn cells(array: &dyn Array) -> Result<Vec<Cell<'_>>> {
    fn each<'a, T>(
        values: impl IntoIterator<Item = Option<T>>,
        cell: impl Fn(T) -> Cell<'a>,
    ) -> Result<Vec<Cell<'a>>> {
        Ok(values.into_iter().map(|value| value.map_or(Cell::EMPTY, &cell)).collect())
    }
    if let Some(numbers) = array.as_primitive_opt::<Float64Type>() {
        each(numbers, Cell::Number)
    } else if let Some(texts) = array.as_string_view_opt() {
        each(texts, Cell::text)
    } else if let Some(days) = array.as_primitive_opt::<Date32Type>() {
        each(days, |days| date(days.into()))
    } else if let Some(times) = array.as_primitive_opt::<TimestampMicrosecondType>() {
        each(times, |microseconds| date(microseconds as f64 / 1e6 / SECONDS_A_DAY))
    } else if let Some(times) = array.as_primitive_opt::<DurationMicrosecondType>() {
        each(times, |microseconds| Cell::Number(microseconds as f64 / 1e6))
    } else {
        Err(damaged(format!("a variable has the type {}", array.data_type())))
    }
}

/// Whether a cell holds a value that the file declares missing.
fn matches(code: &MissingSpec, cell: &Cell) -> bool {
    match (code, cell) {
        (MissingSpec::Value(code), Cell::Number(number)) => code == number,
        (MissingSpec::Range { lo, hi }, Cell::Number(number)) => (lo..=hi).contains(&number),
        (MissingSpec::StringValue(code), Cell::Text(text)) => code.trim() == text.trim(),
        _ => false,
    }
}
