//! Stata's `.dta`.

use std::path::Path;

use cp_data::ReadOptions;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::value::Value;
use dta::stata::temporal::TemporalKind;

use super::cases::{Cases, SECONDS_A_DAY, YEAR_1960, date};
use super::{damaged, encoding_named};
use crate::Result;
use crate::layout::{Cell, Gaps, Grid};

pub fn read(path: &Path, options: &ReadOptions, _: Gaps) -> Result<Grid> {
    let mut reader = DtaReader::new();
    if let Some(name) = &options.encoding {
        reader = reader.encoding(encoding_named(name)?);
    }
    let mut characteristics =
        (reader.from_path(path).and_then(|file| file.read_header()?.read_schema()))
            .map_err(damaged)?;
    characteristics.skip_to_end().map_err(damaged)?;
    // Long strings are stored after the records that refer to them.
    let mut strings = characteristics
        .into_record_reader()
        .and_then(|r| r.seek_long_strings())
        .map_err(damaged)?;
    let mut long_strings = LongStringTable::for_reading();
    strings.read_remaining_into(&mut long_strings).map_err(damaged)?;
    let mut records = strings.seek_records().map_err(damaged)?;

    let (variables, encoding) = (records.schema().variables().to_vec(), records.encoding());
    let times: Vec<_> = variables.iter().map(|v| TemporalKind::from_format(v.format())).collect();
    let mut cases = Cases::new(variables.iter().map(|variable| variable.name()), options)?;
    while let Some(record) = records.read_record().map_err(damaged)? {
        cases.push(record.values().iter().zip(&times).map(|(value, time)| match value {
            Value::String(text) => Cell::text(text),
            Value::LongStringRef(reference) => {
                let text = long_strings.get(reference);
                let text = text.and_then(|text| Some(text.data_str(encoding)?.into_owned()));
                Cell::Text(text.unwrap_or_default().into())
            }
            _ => match (number(value).unwrap_or(f64::NAN), time) {
                (days, Some(TemporalKind::Date)) => date(YEAR_1960 + days),
                (ms, Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap)) => {
                    date(YEAR_1960 + ms / 1000.0 / SECONDS_A_DAY)
                }
                (number, _) => Cell::Number(number),
            },
        }))?;
    }

    let mut labels = records.seek_value_labels().map_err(damaged)?;
    while let Some(set) = labels.read_value_label_set().map_err(damaged)? {
        for (variable, column) in variables.iter().zip(&mut cases.grid.columns) {
            if variable.value_label_name() == set.name() {
                let entries = set.entries().iter();
                column.value_labels =
                    entries.map(|e| (e.value().into(), e.label().into())).collect();
            }
        }
    }
    Ok(cases.grid)
}

#[inline]
fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Byte(x) => x.present().map(f64::from),
        Value::Int(x) => x.present().map(f64::from),
        Value::Long(x) => x.present().map(f64::from),
        // By way of its digits, so that 36.6 does not become 36.599998.
        Value::Float(x) => x.present().and_then(|x| match x.fract() {
            0.0 => Some(x.into()),
            _ => x.to_string().parse().ok(),
        }),
        Value::Double(x) => x.present(),
        Value::String(_) | Value::LongStringRef(_) => None,
    }
}
