//! Reading a column as numbers.

use std::cell::LazyCell;

use cp_data::{Decimal, ReadRule};

use super::tokenised::Entry;
use super::{Context, Fault, Tokenised, marks};
use crate::layout::Form;
use crate::notes::Notes;
use crate::spelling::{Numeral, Token, answer, truth};

pub fn read(
    column: &mut Tokenised,
    is_flag: bool,
    context: &Context,
    notes: &mut Notes,
) -> Result<Vec<f64>, Fault> {
    let of_texts = read_texts(column, is_flag, context, notes)?;
    let cells = &column.cells;
    if let Some(index) = cells.forms.iter().position(|&form| form == Form::ThreeDecimals) {
        let text = format!("{:.3}", cells.values[index]);
        match marks::is_decimal(Decimal::Point, column, context) {
            None => return Err(Fault { index, text, remedy: unclear_mark(context).into() }),
            Some(true) => {}
            Some(false) => {
                let (cells, mut count) = (&mut column.cells, 0);
                for (value, form) in cells.values.iter_mut().zip(&cells.forms) {
                    if *form == Form::ThreeDecimals {
                        (*value, count) = ((*value * 1000.0).round(), count + 1);
                    }
                }
                notes.column(&cells.name, ReadRule::Thousands, count, &text);
            }
        }
    }
    Ok(column.take_values(&of_texts))
}

/// The number that each distinct text stands for.
fn read_texts(
    column: &Tokenised,
    is_flag: bool,
    context: &Context,
    notes: &mut Notes,
) -> Result<Vec<f64>, Fault> {
    let name = &column.cells.name;
    let forced = context.options.numeric.contains(name);
    let is_decimal = [Decimal::Point, Decimal::Comma]
        .map(|mark| LazyCell::new(move || marks::is_decimal(mark, column, context)));
    check_one_unit(column)?;

    let read = |entry: Entry| {
        let numeral = match entry.token {
            Token::Missing => return Ok(f64::NAN),
            Token::Dash => {
                notes.file(ReadRule::Missing, entry.seen.count, entry.text);
                return Ok(f64::NAN);
            }
            Token::Word => {
                let answer = || answer(entry.text).filter(|_| is_flag && !forced);
                let (rule, value) = match truth(entry.text).or_else(answer) {
                    Some(value) => (ReadRule::TrueOrFalse, value),
                    None if forced && !entry.text.contains(char::is_numeric) => {
                        (ReadRule::WordsAsMissing, f64::NAN)
                    }
                    None => return Err(not_a_number(&entry, column, context)),
                };
                notes.column(name, rule, entry.seen.count, entry.text);
                return Ok(value);
            }
            Token::Date(_) => return Err(not_a_number(&entry, column, context)),
            Token::Measure(measure) if forced || (measure.is_in_years() && !context.is_form) => {
                notes.column(name, ReadRule::Unit, entry.seen.count, &measure.unit);
                &measure.numeral
            }
            Token::Measure(_) => return Err(not_a_number(&entry, column, context)),
            Token::Limit(numeral) | Token::Number(numeral) => numeral,
        };
        let mut note = |rule| notes.column(name, rule, entry.seen.count, entry.text);
        if entry.token.is_limit() {
            note(ReadRule::Limit);
        }
        if matches!(entry.text.as_bytes(), [b'0', b'0'..=b'9', ..]) {
            note(ReadRule::LeadingZeros);
        }
        let (value, decimal, grouped) = match *numeral {
            Numeral::Clear { value, decimal, thousands } => (value, decimal, thousands.is_some()),
            Numeral::Unclear { digits, mark } => match *is_decimal[mark as usize] {
                Some(true) => (digits / 1000.0, Some(mark), false),
                Some(false) => (digits, None, true),
                None => return Err(entry.fault(unclear_mark(context))),
            },
        };
        if decimal == Some(Decimal::Comma) {
            note(ReadRule::DecimalComma);
        }
        if grouped {
            note(ReadRule::Thousands);
        }
        Ok(value)
    };
    column.entries().map(read).collect()
}

fn check_one_unit(column: &Tokenised) -> Result<(), Fault> {
    let measures = column.entries().filter_map(|entry| match entry.token {
        Token::Measure(measure) => Some((entry, &measure.unit)),
        _ => None,
    });
    let Some((_, first)) = measures.clone().next() else { return Ok(()) };
    match measures.clone().find(|(_, unit)| !unit.eq_ignore_ascii_case(first)) {
        Some((entry, _)) => Err(entry.fault(format!("other cells are in `{first}`; use one unit"))),
        None => Ok(()),
    }
}

fn not_a_number(entry: &Entry, column: &Tokenised, context: &Context) -> Fault {
    if context.is_form {
        return entry.fault("enter a number without its unit, or leave the field empty");
    }
    let (cause, as_labels) = match column.kind {
        Some(_) => ("a number is expected", ""),
        None => {
            ("the column holds numbers", ", or read the column as labels with `read.categorical`")
        }
    };
    let way_out = match entry.token {
        Token::Measure(..) => "drop the unit with `read.numeric`",
        _ => "declare it with `read.missing`",
    };
    entry.fault(format!("{cause}, so correct the cell, or {way_out}{as_labels}"))
}

fn unclear_mark(context: &Context) -> &'static str {
    if context.is_form {
        return "write it with a decimal point and without a thousands separator";
    }
    "its mark could be decimal or separate thousands; set `read.decimal = \"point\"` or \
     `read.decimal = \"comma\"`"
}
