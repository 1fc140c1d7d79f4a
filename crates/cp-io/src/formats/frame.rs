//! A data frame that is already in memory.

use cp_data::{Table, Values};

use super::cases::{Cases, date};
use crate::Result;
use crate::layout::{Cell, Grid, Settings};

pub fn read(frame: &Table, settings: &Settings) -> Result<Grid> {
    let mut cases = Cases::new(frame.names(), settings)?;
    // The names count as a row, so that rows are numbered as in the frame's CSV file.
    cases.count = 1;
    let mut columns: Vec<_> = frame.columns().iter().map(|column| cells(column.values())).collect();
    for _ in 0..frame.rows() {
        cases.push(columns.iter_mut().map(|cells| cells.next().unwrap_or(Cell::EMPTY)))?;
    }
    Ok(cases.grid)
}

fn cells(values: &Values) -> Box<dyn Iterator<Item = Cell<'_>> + '_> {
    match values {
        Values::Numeric(numbers) => Box::new(numbers.iter().map(|&x| Cell::Number(x))),
        Values::Date(days) => Box::new(days.iter().map(|&days| date(days))),
        Values::Categorical(labels) => {
            Box::new(labels.labels().map(|label| label.map_or(Cell::EMPTY, Cell::text)))
        }
    }
}
