//! Finding the header and the patients among the rows of a text file or a sheet.

mod cells;
mod fields;
mod grid;
mod header;
mod literal;
mod totals;

use std::collections::HashSet;

use cp_data::{ReadOptions, ReadRule};

pub use cells::{Cell, Cells, Form, Seen};
pub use fields::Fields;
pub use grid::Grid;
use header::Row;
pub use literal::{Literal, Literals, name_key};

use crate::notes::Notes;
use crate::{Error, Result, limits};

/// A row's number and its cells.
pub type Record<'a> = (usize, Fields<'a>);

/// How many rows are looked at to find the header.
const HEAD_ROWS: usize = 100;

/// What becomes of a row among the patients that is empty or repeats the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gaps {
    /// It is left out, with a note.
    Drop,
    /// It stays, with every value missing, so that the table lines up with the file.
    Keep,
}

/// All that decides how a file's cells are gathered.
pub struct Settings<'a> {
    pub options: &'a ReadOptions,
    pub gaps: Gaps,
    pub literals: Literals,
}

/// Takes a file's rows in order and builds their [`Grid`].
pub struct Layout<'a> {
    options: &'a ReadOptions,
    skipped: HashSet<usize>,
    /// Whether cells are placed by separators, so that a row of another length is out of line.
    delimited: bool,
    gaps: Gaps,
    literals: &'a Literals,
    /// The last row that a text file spells out as empty fields.
    last_empty: usize,
    head: Vec<Row>,
    body: Option<Body>,
    pub notes: Notes,
    /// A guess, which spares the columns from being copied as they grow.
    pub expected_rows: usize,
}

/// What is known once the header has been found.
struct Body {
    grid: Grid,
    header: Vec<Cell<'static>>,
    /// The number of fields up to the last name, and in most rows.
    widths: [usize; 2],
    last_row: usize,
}

impl<'a> Layout<'a> {
    pub fn new(settings: &'a Settings, delimited: bool) -> Layout<'a> {
        let Settings { options, gaps, ref literals } = *settings;
        let skipped = options.skip_rows.iter().copied().collect();
        Layout {
            options,
            skipped,
            delimited,
            gaps,
            literals,
            last_empty: 0,
            head: Vec::new(),
            body: None,
            notes: Notes::default(),
            expected_rows: 0,
        }
    }

    /// Takes the next rows. Empty ones need not be given.
    pub fn extend(&mut self, records: &[Record]) -> Result<()> {
        let mut patients = Vec::with_capacity(records.len());
        records.iter().try_for_each(|&record| self.sort(record, &mut patients))?;
        let Some(Body { grid, .. }) = &mut self.body else { return Ok(()) };
        grid.reserve(std::mem::take(&mut self.expected_rows));
        grid.extend(&patients)
    }

    /// Notes a row, holds it back with the head, or adds it to the `patients`.
    fn sort<'r>(&mut self, (row, cells): Record<'r>, patients: &mut Vec<Record<'r>>) -> Result<()> {
        if cells.iter().all(|cell| cell.is_empty()) {
            if self.delimited && (cells.len() > 1 || cells.get(0) == Cell::EMPTY) {
                self.last_empty = row;
            }
            return Ok(());
        }
        if self.skipped.contains(&row) {
            self.notes.file(ReadRule::SkippedRows, 1, row);
        } else if self.options.header_row.is_some_and(|header| row < header) {
            self.notes.file(ReadRule::TitleRows, 1, self.options.header_row.unwrap_or(row));
        } else if self.body.is_some() {
            self.add((row, cells), patients)?;
        } else {
            limits::check(cells.len(), limits::COLUMNS, "columns")?;
            self.head.push(Row {
                number: row,
                cells: cells.iter().map(|cell| cell.to_static()).collect(),
            });
            if self.head.len() == HEAD_ROWS {
                self.start()?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Grid> {
        if self.body.is_none() {
            self.start()?;
        }
        let mut trailing = Vec::new();
        if self.gaps == Gaps::Keep {
            self.pass_to(self.last_empty + 1, &mut trailing)?;
        }
        let mut grid = self.body.ok_or(Error::Empty)?.grid;
        grid.notes = self.notes;
        totals::check(&grid, self.options)?;
        grid.extend(&trailing)?;
        Ok(grid)
    }

    /// Finds the header in the rows held back, and adds those below it.
    fn start(&mut self) -> Result<()> {
        let head = std::mem::take(&mut self.head);
        let titles = header::find(&head, self.options)?;
        let (header, mut rows) = (&head[titles], &head[titles + 1..]);
        self.notes.file(ReadRule::TitleRows, titles, header.number);
        // Where rows must line up with the file, the check below asks instead.
        if self.gaps == Gaps::Drop && header::starts_with_dashes(header, rows) {
            self.notes.file(ReadRule::DashedRow, 1, rows[0].number);
            self.skipped.insert(rows[0].number);
            rows = &rows[1..];
        }
        header::check_descriptions(header, rows, self.options)?;

        let named = header.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |i| i + 1);
        let rows_of = |width| rows.iter().filter(|row| row.cells.len() == width).count();
        let widths = rows.iter().map(|row| row.cells.len()).chain([header.cells.len()]);
        let usual = widths.max_by_key(|&width| rows_of(width)).unwrap_or(named);
        self.body = Some(Body {
            grid: Grid::named(header.cells.iter().map(Cell::to_text), self.literals)?,
            header: header.cells.clone(),
            widths: [named, usual],
            last_row: header.number,
        });
        self.extend(
            &rows.iter().map(|row| (row.number, Fields::Cells(&row.cells))).collect::<Vec<_>>(),
        )
    }

    /// Deals with the empty rows between the last that had cells and this one.
    fn pass_to(&mut self, row: usize, patients: &mut Vec<Record>) -> Result<()> {
        let Some(body) = &mut self.body else { return Ok(()) };
        let empty = std::mem::replace(&mut body.last_row, row) + 1..row;
        limits::check(patients.len() + empty.len(), limits::ROWS, "rows")?;
        for row in empty.filter(|row| !self.skipped.contains(row)) {
            // With a single column, this is how a missing value looks.
            if self.gaps == Gaps::Keep || body.widths[0] == 1 {
                patients.push((row, Fields::Cells(&[])));
            } else {
                self.notes.file(ReadRule::EmptyRows, 1, row);
            }
        }
        Ok(())
    }

    fn add<'r>(
        &mut self,
        (row, mut cells): Record<'r>,
        patients: &mut Vec<Record<'r>>,
    ) -> Result<()> {
        self.pass_to(row, patients)?;
        let Some(body) = &self.body else { return Ok(()) };
        let [named, usual] = body.widths;
        let width = body.header.len();
        if self.delimited && cells.len() != width {
            // Only a separator that ends most rows, or only the header, is harmless.
            let mut beyond = cells.iter().skip(width);
            if cells.len() != usual || usual < named || !beyond.all(|cell| cell.is_empty()) {
                return Err(out_of_line(row, cells.len(), width));
            }
            cells = cells.first(width);
        }
        let is_name = |at| cells.get(at) == body.header[at];
        if named > 1 && cells.len() >= named && (0..named).all(is_name) {
            if self.gaps == Gaps::Drop {
                self.notes.file(ReadRule::RepeatedHeader, 1, row);
                return Ok(());
            }
            cells = Fields::Cells(&[]);
        }
        patients.push((row, cells));
        Ok(())
    }
}

fn out_of_line(row: usize, fields: usize, names: usize) -> Error {
    Error::Row {
        row,
        fault: format!("has {fields} fields but the header has {names}"),
        remedy: format!(
            "give every row a field for each column and quote cells that contain the separator, \
             or set `read.separator` or `read.header_row`; if it is not a patient, use `read.skip_rows = [{row}]`"
        ),
    }
}
