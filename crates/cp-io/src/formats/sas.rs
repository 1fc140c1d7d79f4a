//! SAS data sets (`.sas7bdat`) and transport files (`.xpt`).

use std::ops::ControlFlow;
use std::path::Path;

use sas_xport::sas::xport::{XportReader, XportValue};
use sas7bdat::catalog::normalize_format_name;
use sas7bdat::{CellValue, Dataset, ValueKey, ValueLabel};

use super::cases::{Cases, YEAR_1960, date};
use super::sas_dates::units_a_day;
use super::{damaged, encoding_named};
use crate::layout::{Cell, Grid, Settings};
use crate::{Error, Result};

/// Value labels come from a catalogue beside the file: its namesake, or else `formats.sas7bcat`.
pub fn read_data_set(path: &Path, settings: &Settings) -> Result<Grid> {
    let mut data = Dataset::open(path).map_err(damaged)?;
    let catalogues = [path.with_extension("sas7bcat"), path.with_file_name("formats.sas7bcat")];
    if let Some(catalogue) = catalogues.iter().find(|catalogue| catalogue.is_file()) {
        let name = catalogue.display();
        data.attach_catalog(catalogue).map_err(|cause| damaged(format!("{name}: {cause}")))?;
    }

    let mut cases = Cases::new(data.columns().iter().map(|column| &*column.name), settings)?;
    let units: Vec<_> = (data.columns().iter())
        .map(|column| date_units(&cases, &column.name, column.format.as_deref()?))
        .collect();
    let mut pushed = Ok(());
    data.visit_rows(|row| {
        pushed = cases.push(row.iter().zip(&units).map(|(value, &units)| cell(value, units)));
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

/// The library knows only some formats of dates, so its values are taken back to what is stored.
fn cell<'a>(value: &CellValue<'a>, units_a_day: Option<f64>) -> Cell<'a> {
    let stored = match *value {
        CellValue::Null => return Cell::EMPTY,
        CellValue::Str(text) => return Cell::text(text),
        CellValue::Bytes(bytes) => return Cell::Text(String::from_utf8_lossy(bytes)),
        CellValue::Int32(number) => number.into(),
        CellValue::Int64(number) => number as f64,
        CellValue::Float64(number) => number,
        CellValue::Date(day) => day.days_since_sas_epoch.into(),
        CellValue::DateTime(at) => at.seconds_since_sas_epoch as f64,
        CellValue::Time(time) => time.seconds_since_midnight.into(),
    };
    number(stored, units_a_day)
}

fn number(stored: f64, units_a_day: Option<f64>) -> Cell<'static> {
    units_a_day.map_or(Cell::Number(stored), |units| date(YEAR_1960 + stored / units))
}

/// The [`units_a_day`] of a variable that is to be read as dates.
fn date_units(cases: &Cases, name: &str, format: &str) -> Option<f64> {
    units_a_day(format).filter(|_| !cases.wants_stored(name))
}

/// A file with several data sets needs `read.sheet`, as a workbook does.
pub fn read_transport(path: &Path, settings: &Settings) -> Result<Grid> {
    // The format has no count of rows, but is made of whole 80-byte records.
    if !path.metadata()?.len().is_multiple_of(80) {
        return Err(damaged("it is cut short"));
    }
    let mut reader = XportReader::options();
    match &settings.options.encoding {
        Some(name) => reader.encoding(encoding_named(name)?),
        None => {
            reader.encoding(encoding_rs::UTF_8).add_fallback_encoding(encoding_rs::WINDOWS_1252)
        }
    };
    let mut next = reader.from_path(path).and_then(XportReader::next_dataset).map_err(damaged)?;
    let (mut names, mut grid) = (Vec::new(), None);
    while let Some(mut data) = next {
        let (name, variables) = (data.schema().dataset_name(), data.schema().variables());
        if settings.options.sheet.as_ref().is_none_or(|sheet| sheet.eq_ignore_ascii_case(name)) {
            grid = Some(Cases::new(variables.iter().map(|v| v.full_name()), settings)?);
        }
        let wanted = grid.as_mut().filter(|cases| cases.count == 0);
        names.push(format!("`{name}`"));
        if let Some(cases) = wanted {
            let units = variables.iter().map(|v| date_units(cases, v.full_name(), v.full_format()));
            let units: Vec<_> = units.collect();
            while let Some(record) = data.next_record().map_err(damaged)? {
                cases.push(record.iter().zip(&units).map(|(value, &units)| match value {
                    XportValue::Character(text) => Cell::text(text),
                    XportValue::Number(stored) => number(*stored, units),
                }))?;
            }
            if settings.options.sheet.is_some() {
                break;
            }
        }
        next = data.next_dataset().map_err(damaged)?;
    }
    let chosen = grid.filter(|_| names.len() == 1 || settings.options.sheet.is_some());
    let held = || Error::Sheet(format!("the file holds the data sets {}", names.join(", ")));
    chosen
        .map(|cases| cases.grid)
        .ok_or_else(|| if names.is_empty() { Error::Empty } else { held() })
}
