//! Turning each column's cells into numbers, dates or labels.

mod dates;
mod infer;
mod kind;
mod labels;
mod marks;
mod numbers;
mod tokenised;

use cp_core::internal::excerpt;
use cp_data::{Column, Note, ReadOptions, ReadRule, Table, Values};
use rayon::prelude::*;

pub use kind::Kind;
use marks::Marks;
use tokenised::Tokenised;

use crate::layout::Grid;
use crate::notes::Notes;
use crate::{Error, Result};

/// A table and an account of how it was read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The patients. Its [row numbers](Table::row_numbers) are those that a spreadsheet shows for
    /// the file, so the first patient under a header is row 2.
    pub table: Table,
    /// Everything that was interpreted or left out.
    pub notes: Vec<Note>,
}

/// What the caller wants of one column.
#[derive(Clone, Copy)]
pub struct Request {
    /// The kind that a model expects.
    pub kind: Option<Kind>,
    /// Whether a fault leaves the column as labels instead of stopping.
    pub tolerated: bool,
    /// Whether the model knows only 0 and 1 here, so that `no` and `yes` can stand for them.
    pub is_flag: bool,
}

/// What a column's reading depends on, besides its own cells.
struct Context<'a> {
    options: &'a ReadOptions,
    /// The marks that the numbers of the whole file show.
    marks: Marks,
    has_semicolons: bool,
    is_form: bool,
}

/// A cell that stops its column from being read.
struct Fault {
    index: usize,
    text: String,
    remedy: String,
}

pub fn table(
    grid: Grid,
    options: &ReadOptions,
    request: impl Fn(&str) -> Request,
) -> Result<Reading> {
    let Grid { columns, rows, mut notes, has_semicolons, is_form } = grid;
    if rows.is_empty() {
        return Err(Error::NoRows);
    }
    let mut tokenised = Vec::new();
    for cells in columns {
        let kind = request(&cells.name).kind.or(Kind::chosen(&cells.name, options));
        tokenised.push(Tokenised::new(cells, kind, options, &mut notes));
    }
    for code in &options.missing {
        let unused = !tokenised.iter().any(|column| column.codes_used.contains(code));
        notes.file(ReadRule::UnusedMissingCode, usize::from(unused), code);
    }
    // The fields of a form are typed one by one, so they are no guide to each other.
    let marks = if is_form { Marks::default() } else { Marks::of_file(&tokenised) };
    let context = Context { options, marks, has_semicolons, is_form };

    let requests: Vec<Request> = tokenised.iter().map(|s| request(&s.cells.name)).collect();
    let read = |(mut column, request): (Tokenised, Request)| -> Result<(Column, Notes)> {
        let name = column.cells.name.clone();
        let mut own_notes = Notes::default();
        let values = match values(&mut column, request, &context, &mut own_notes) {
            Ok(values) => values,
            Err(Fault { index, text, remedy }) => {
                let (row, value) = (rows[index], format!("`{}`", excerpt(&text)));
                if !request.tolerated {
                    return Err(cp_data::Error::Value { row, column: name, value, remedy }.into());
                }
                let example = format!("cannot use {value} in row {row}; {remedy}");
                own_notes = Notes::default();
                let (rule, named) = (ReadRule::Unreadable, Some(name.clone()));
                own_notes.add(Note { rule, column: named, count: 1, example });
                Values::Categorical(labels::read(&column, false, &mut own_notes))
            }
        };
        Ok((Column::new(&name, values), own_notes))
    };
    // A few rows are not worth waking other threads for.
    let together = if rows.len() < 1000 { usize::MAX } else { 1 };
    let typed: Vec<_> =
        tokenised.into_par_iter().zip(requests).with_min_len(together).map(read).collect();
    let mut columns = Vec::new();
    for result in typed {
        let (column, own_notes) = result?;
        notes.append(own_notes);
        columns.push(column);
    }
    Ok(Reading { table: Table::new(columns)?.with_row_numbers(rows)?, notes: notes.into_vec() })
}

fn values(
    column: &mut Tokenised,
    request: Request,
    context: &Context,
    notes: &mut Notes,
) -> std::result::Result<Values, Fault> {
    Ok(match column.kind.unwrap_or_else(|| infer::kind(column, notes)) {
        Kind::Numbers => Values::Numeric(numbers::read(column, request.is_flag, context, notes)?),
        Kind::Dates => Values::Date(dates::read(column, context, notes)?),
        Kind::Labels => Values::Categorical(labels::read(column, request.kind.is_some(), notes)),
    })
}
