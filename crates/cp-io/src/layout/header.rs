//! Telling the column names from titles above them and descriptions below them.

use cp_core::internal::excerpt;
use cp_data::ReadOptions;

use super::Cell;
use crate::spelling::{MissingCodes, Token, answer, is_dashes, truth};
use crate::{Error, Result};

/// One of the first rows that are not empty.
pub struct Row {
    pub number: usize,
    pub cells: Vec<Cell<'static>>,
}

impl Row {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn has_values(&self) -> bool {
        self.cells.iter().any(is_value)
    }
}

/// Whether a cell is a number or a date, which a name seldom is.
fn is_value(cell: &Cell) -> bool {
    matches!(Token::of(&cell.to_text()), Token::Number(_) | Token::Limit(_) | Token::Date(_))
}

/// Whether at least half of what the rows hold in this column are numbers or dates.
fn holds_values(rows: &[Row], column: usize) -> bool {
    let cells = rows.iter().filter_map(|row| row.cells.get(column));
    let values = cells.clone().filter(|cell| is_value(cell)).count();
    let words = cells.filter(|cell| Token::of(&cell.to_text()) == Token::Word).count();
    values > 0 && values >= words
}

/// The index of the header: the fullest row of names that has only titles above it.
pub fn find(head: &[Row], options: &ReadOptions) -> Result<usize> {
    if let Some(row) = options.header_row {
        let found = head.first().is_some_and(|first| first.number == row);
        let expected = "the number, from 1, of the row with the column names";
        cp_data::Error::check_setting("read.header_row", row, found, expected)?;
        return Ok(0);
    }
    let filled: Vec<usize> = head.iter().map(Row::filled).collect();
    let fullest = *filled.iter().max().ok_or(Error::Empty)?;
    // A title is much shorter than the header, or shorter and set apart by an empty row.
    let is_title = |above: usize, header: usize| {
        let apart = head[header].number - head[above].number > header - above;
        let narrow = head[above].cells.len() + 1 < head[header].cells.len();
        2 * filled[above] <= filled[header] || (filled[above] < filled[header] && (apart || narrow))
    };
    let candidates = (0..head.len()).filter(|&index| 2 * filled[index] >= fullest);
    let mut under_titles = candidates.filter(|&h| (0..h).all(|above| is_title(above, h)));
    // A lone cell is the header of a single column, not a title over a row with a stray separator.
    if head[0].cells.len() == 1 && fullest <= 2 && head[1..].iter().all(Row::has_values) {
        return check_names(head, 0);
    }
    let named = under_titles.clone().rfind(|&index| !head[index].has_values());
    check_names(head, named.or_else(|| under_titles.next()).unwrap_or(0))
}

/// Refuses a header that looks like the first patient of a file without one.
fn check_names(head: &[Row], index: usize) -> Result<usize> {
    let Row { number, cells } = &head[index];
    if !head[index].has_values() {
        return Ok(index);
    }
    let over_values = |(column, _): &(usize, _)| holds_values(&head[index + 1..], *column);
    let (values, names): (Vec<_>, Vec<_>) = (cells.iter().enumerate().filter(over_values))
        .filter(|(_, cell)| Token::of(&cell.to_text()) != Token::Missing)
        .partition(|(_, cell)| is_value(cell));
    match values.first() {
        Some((_, value)) if values.len() > 2 * names.len() => Err(Error::Row {
            row: *number,
            fault: format!("holds values such as `{}`, not names", excerpt(&value.to_text())),
            remedy: "add a row of column names, or say which it is with `read.header_row`".into(),
        }),
        _ => Ok(index),
    }
}

/// Whether the first row has only dashes, some of them over numbers: a rule under the header, or
/// a row of units for columns that have none.
pub fn starts_with_dashes(header: &Row, rows: &[Row]) -> bool {
    let [first, patients @ ..] = rows else { return false };
    let mut filled = first.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
    header.filled() > 1
        && filled.clone().all(|(_, cell)| is_dashes(&cell.to_text()))
        && filled.any(|(column, _)| holds_values(patients, column))
}

/// Refuses rows right under the header that have only words or dashes where the others have numbers: units,
/// descriptions or the real names.
pub fn check_descriptions(header: &Row, rows: &[Row], options: &ReadOptions) -> Result<()> {
    let wordy = rows.iter().take_while(|row| !row.has_values()).count();
    let (suspects, patients) = rows.split_at(wordy);
    let name = |column: usize| header.cells.get(column).map(Cell::to_text).unwrap_or_default();
    let misfit = |row: &Row| {
        let words = row.cells.iter().enumerate().filter(|(column, cell)| {
            let (name, text) = (name(*column), cell.to_text());
            let describes = match Token::of(&text) {
                Token::Word => truth(&text).or(answer(&text)).is_none(),
                Token::Measure(measure) => !measure.is_in_years(),
                _ => is_dashes(&text) && header.filled() > 1,
            };
            describes
                && !MissingCodes::of(&name, options).has_text(&text)
                && !options.categorical.iter().chain(&options.numeric).any(|other| *other == name)
        });
        let recurs = |(column, cell): (usize, &Cell)| {
            !is_dashes(&cell.to_text())
                && patients.iter().any(|patient| patient.cells.get(column) == Some(cell))
        };
        if row.cells == header.cells || words.clone().any(recurs) {
            return None;
        }
        let over_values = words.filter(|(column, _)| holds_values(patients, *column));
        let (column, cell) = over_values.min_by_key(|(_, cell)| is_dashes(&cell.to_text()))?;
        Some((row.number, name(column).into_owned(), excerpt(&cell.to_text())))
    };
    let misfits: Vec<_> = suspects.iter().map_while(misfit).collect();
    let Some((row, column, value)) = misfits.first() else { return Ok(()) };
    let mut skip: Vec<usize> = misfits.iter().map(|(row, ..)| *row).collect();
    skip.extend(&options.skip_rows);
    Err(Error::Row {
        row: *row,
        fault: format!("has words where other rows have numbers: `{value}` in column `{column}`"),
        remedy: format!(
            "if it describes the columns, use `read.skip_rows = {skip:?}`; if it names them, \
             `read.header_row = {row}`; if it is a patient, correct it or use `read.missing`"
        ),
    })
}
