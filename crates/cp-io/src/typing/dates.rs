//! Reading a column as dates.

use cp_data::DateOrder::{self, DayFirst, MonthFirst};
use cp_data::ReadRule;

use super::tokenised::Entry;
use super::{Context, Fault, Tokenised};
use crate::layout::Form;
use crate::notes::Notes;
use crate::spelling::Token;

const NOT_A_DATE: &str = "the column holds dates, so write it like 2024-01-31, or declare it with \
                          `read.missing`, or read the column as labels with `read.categorical`";
/// A form takes no options, so this is the remedy for every fault.
const IN_A_FORM: &str = "write the date like 2024-01-31, or leave the field empty";

pub fn read(
    column: &mut Tokenised,
    context: &Context,
    notes: &mut Notes,
) -> Result<Vec<f64>, Fault> {
    days(column, context, notes).map_err(|fault| match context.is_form {
        true => Fault { remedy: IN_A_FORM.into(), ..fault },
        false => fault,
    })
}

fn days(column: &mut Tokenised, context: &Context, notes: &mut Notes) -> Result<Vec<f64>, Fault> {
    let cells = &column.cells;
    let is_number =
        |&index: &usize| cells.forms[index] != Form::Text && !cells.values[index].is_nan();
    if let Some(index) = (0..cells.values.len()).find(is_number) {
        let text = cells.values[index].to_string();
        return Err(Fault { index, text, remedy: NOT_A_DATE.into() });
    }

    let order = order(column).or(context.options.date_order);
    let read = |entry: Entry| match entry.token {
        Token::Missing => Ok(f64::NAN),
        Token::Dash => {
            notes.file(ReadRule::Missing, entry.seen.count, entry.text);
            Ok(f64::NAN)
        }
        Token::Date(date) => {
            let mut note = |rule| notes.column(&cells.name, rule, entry.seen.count, entry.text);
            if date.short_year {
                note(ReadRule::ShortYear);
            }
            if let Some(order) = order.filter(|_| date.has_order) {
                note(if order == DayFirst { ReadRule::DayFirst } else { ReadRule::MonthFirst });
            }
            if order.is_none() && date.read(DayFirst) != date.read(MonthFirst) {
                return Err(entry.fault(
                    "day or month could come first; write it like 2024-01-31, or set \
                     `read.date_order = \"day-first\"` or `read.date_order = \"month-first\"`",
                ));
            }
            date.read(order.unwrap_or(DayFirst)).ok_or_else(|| {
                entry.fault("other dates have day and month the other way round; use one order")
            })
        }
        _ => Err(entry.fault(NOT_A_DATE)),
    };
    let of_texts: Vec<f64> = column.entries().map(read).collect::<Result<_, _>>()?;
    Ok(column.take_values(&of_texts))
}

/// The order of the first date that exists in only one.
fn order(column: &Tokenised) -> Option<DateOrder> {
    column.entries().find_map(|entry| match entry.token {
        Token::Date(date) if date.read(MonthFirst).is_none() => Some(DayFirst),
        Token::Date(date) if date.read(DayFirst).is_none() => Some(MonthFirst),
        _ => None,
    })
}
