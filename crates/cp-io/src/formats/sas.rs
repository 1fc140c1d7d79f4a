//! SAS data sets (`.sas7bdat`) and transport files (`.xpt`).

use std::ops::ControlFlow;
use std::path::Path;

use cp_data::ReadOptions;
use sas_xport::sas::xport::{XportReader, XportValue};
use sas7bdat::catalog::normalize_format_name;
use sas7bdat::{CellValue, Dataset, ValueKey, ValueLabel};

use super::cases::{Cases, SECONDS_A_DAY, YEAR_1960, date};
use super::{damaged, encoding_named};
use crate::layout::{Cell, Gaps, Grid};
use crate::{Error, Result};

/// Value labels come from a catalogue beside the file: its namesake, or else `formats.sas7bcat`.
pub fn read_data_set(path: &Path, options: &ReadOptions, _: Gaps) -> Result<Grid> {
    let mut data = Dataset::open(path).map_err(damaged)?;
    let catalogues = [path.with_extension("sas7bcat"), path.with_file_name("formats.sas7bcat")];
    if let Some(catalogue) = catalogues.iter().find(|catalogue| catalogue.is_file()) {
        let name = catalogue.display();
        data.attach_catalog(catalogue).map_err(|cause| damaged(format!("{name}: {cause}")))?;
    }

    let mut cases = Cases::new(data.columns().iter().map(|column| &*column.name), options)?;
    let mut pushed = Ok(());
    data.visit_rows(|row| {
        pushed = cases.push(row.iter().map(cell));
        Ok(if pushed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })
    .map_err(damaged)?;
    pushed?;
    let metadata = data.metadata();
    cases.expect(metadata.row_count.saturating_sub(metadata.deleted_row_count))?;

    for (variable, column) in data.columns().iter().zip(&mut cases.grid.columns) {
        let format = normalize_format_name(variable.format.as_deref().unwrap_or_default());
        let labels = metadata.label_sets.get(&format).into_iter().flat_map(|set| &set.labels);
        let numbered = |ValueLabel { key, label }: &ValueLabel| match *key {
            ValueKey::Numeric(code) => Some((code, label.clone())),
            ValueKey::Integer(code) => Some((code.into(), label.clone())),
            _ => None,
        };
        column.value_labels = labels.filter_map(numbered).collect();
    }
    Ok(cases.grid)
}

fn cell<'a>(value: &CellValue<'a>) -> Cell<'a> {
    match *value {
        CellValue::Null => Cell::EMPTY,
        CellValue::Int32(number) => Cell::Number(number.into()),
        CellValue::Int64(number) => Cell::Number(number as f64),
        CellValue::Float64(number) => Cell::Number(number),
        CellValue::Str(text) => Cell::text(text),
        CellValue::Bytes(bytes) => Cell::Text(String::from_utf8_lossy(bytes)),
        CellValue::Date(day) => date(YEAR_1960 + f64::from(day.days_since_sas_epoch)),
        CellValue::DateTime(at) => {
            date(YEAR_1960 + at.seconds_since_sas_epoch as f64 / SECONDS_A_DAY)
        }
        CellValue::Time(time) => Cell::Number(time.seconds_since_midnight.into()),
    }
}

/// A file with several data sets needs `--sheet`, as a workbook does.
pub fn read_transport(path: &Path, options: &ReadOptions, _: Gaps) -> Result<Grid> {
    // The format has no count of rows, but is made of whole 80-byte records.
    if !path.metadata()?.len().is_multiple_of(80) {
        return Err(damaged("it is cut short"));
    }
    let mut reader = XportReader::options();
    match &options.encoding {
        Some(name) => reader.encoding(encoding_named(name)?),
        None => {
            reader.encoding(encoding_rs::UTF_8).add_fallback_encoding(encoding_rs::WINDOWS_1252)
        }
    };
    let mut next = reader.from_path(path).and_then(XportReader::next_dataset).map_err(damaged)?;
    let (mut names, mut grid) = (Vec::new(), None);
    while let Some(mut data) = next {
        let (name, variables) = (data.schema().dataset_name(), data.schema().variables());
        if options.sheet.as_ref().is_none_or(|sheet| sheet.eq_ignore_ascii_case(name)) {
            grid = Some(Cases::new(variables.iter().map(|v| v.full_name()), options)?);
        }
        let wanted = grid.as_mut().filter(|cases| cases.count == 0);
        let units: Vec<_> = variables.iter().map(|v| units_a_day(v.full_format())).collect();
        names.push(format!("`{name}`"));
        if let Some(cases) = wanted {
            while let Some(record) = data.next_record().map_err(damaged)? {
                cases.push(record.iter().zip(&units).map(|(value, unit)| match (value, unit) {
                    (XportValue::Character(text), _) => Cell::text(text),
                    (XportValue::Number(time), Some(units)) => date(YEAR_1960 + time / units),
                    (XportValue::Number(number), None) => Cell::Number(*number),
                }))?;
            }
            if options.sheet.is_some() {
                break;
            }
        }
        next = data.next_dataset().map_err(damaged)?;
    }
    let chosen = grid.filter(|_| names.len() == 1 || options.sheet.is_some());
    let held = || Error::Sheet(format!("the file holds the data sets {}", names.join(", ")));
    chosen
        .map(|cases| cases.grid)
        .ok_or_else(|| if names.is_empty() { Error::Empty } else { held() })
}

/// How many units of a variable with this display format make a day, if it holds dates.
fn units_a_day(format: &str) -> Option<f64> {
    let is_among = |names: &str| names.split(' ').any(|name| format.starts_with(name));
    if is_among("DATETIME DATEAMPM E8601DT B8601DT IS8601DT") {
        return Some(SECONDS_A_DAY);
    }
    is_among("DATE DDMMYY MMDDYY YYMMDD MONYY WORDDAT WEEKDAT E8601DA B8601DA IS8601DA")
        .then_some(1.0)
}
