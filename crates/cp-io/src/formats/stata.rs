//! Stata's `.dta`.

use std::path::Path;

use cp_data::text::iso_days;
use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::value::Value;
use dta::stata::temporal::TemporalKind;

use super::cases::{Cases, SECONDS_A_DAY, YEAR_1960, date};
use super::{damaged, encoding_named};
use crate::Result;
use crate::layout::{Cell, Grid, Settings};

pub fn read(path: &Path, settings: &Settings) -> Result<Grid> {
    let mut reader = DtaReader::new();
    if let Some(name) = &settings.options.encoding {
        reader = reader.encoding(encoding_named(name)?);
    }
    let mut characteristics =
        (reader.from_path(path).and_then(|file| file.read_header()?.read_schema()))
            .map_err(damaged)?;
    characteristics.skip_to_end().map_err(damaged)?;
    // Long strings are stored after the records that refer to them.
    let records = characteristics.into_record_reader().map_err(damaged)?;
    let mut strings = records.seek_long_strings().map_err(damaged)?;
    let mut long_strings = LongStringTable::for_reading();
    strings.read_remaining_into(&mut long_strings).map_err(damaged)?;
    let mut records = strings.seek_records().map_err(damaged)?;

    let (variables, encoding) = (records.schema().variables().to_vec(), records.encoding());
    let mut cases = Cases::new(variables.iter().map(|variable| variable.name()), settings)?;
    // A minus after the percent sign only aligns the display to the left.
    let kind = |format: &str| TemporalKind::from_format(&format.replacen("%-", "%", 1));
    let times =
        variables.iter().map(|v| kind(v.format()).filter(|_| !cases.wants_stored(v.name())));
    let times: Vec<_> = times.collect();
    while let Some(record) = records.read_record().map_err(damaged)? {
        cases.push(record.values().iter().zip(&times).map(|(value, time)| match value {
            Value::String(text) => Cell::text(text),
            Value::LongStringRef(reference) => {
                let text = long_strings.get(reference);
                let text = text.and_then(|text| Some(text.data_str(encoding)?.into_owned()));
                Cell::Text(text.unwrap_or_default().into())
            }
            _ => {
                let stored = number(value).unwrap_or(f64::NAN);
                time.and_then(|kind| days(stored, kind)).map_or(Cell::Number(stored), date)
            }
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

/// The days since 1970-01-01 of a date, or of the first day of a week, month, quarter or half-year.
/// A year is already the number that it shows.
fn days(stored: f64, kind: TemporalKind) -> Option<f64> {
    let first_of = |months: f64| {
        let year = 1960.0 + (months / 12.0).floor();
        iso_days(&format!("{year:04}-{:02}-01", months.rem_euclid(12.0) + 1.0))
    };
    let periods = stored.floor();
    match kind {
        TemporalKind::Date => Some(YEAR_1960 + stored),
        TemporalKind::DateTime | TemporalKind::DateTimeLeap => {
            Some(YEAR_1960 + stored / 1000.0 / SECONDS_A_DAY)
        }
        // Every year has 52 weeks, and the first starts on 1 January.
        TemporalKind::Week => {
            Some(first_of(12.0 * (periods / 52.0).floor())? + 7.0 * periods.rem_euclid(52.0))
        }
        TemporalKind::Month => first_of(periods),
        TemporalKind::Quarter => first_of(3.0 * periods),
        TemporalKind::HalfYear => first_of(6.0 * periods),
        _ => None,
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_is_its_first_day() {
        let cases = [
            (TemporalKind::Week, 2601.0, "2010-01-08"),
            (TemporalKind::Week, -1.0, "1959-12-24"),
            (TemporalKind::Month, 601.0, "2010-02-01"),
            (TemporalKind::Month, -1.0, "1959-12-01"),
            (TemporalKind::Quarter, 203.0, "2010-10-01"),
            (TemporalKind::HalfYear, 101.0, "2010-07-01"),
        ];
        for (kind, stored, first_day) in cases {
            assert_eq!(days(stored, kind), iso_days(first_day), "{first_day}");
            assert_eq!(days(f64::NAN, kind), None);
        }
    }
}
