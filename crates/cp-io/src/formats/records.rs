//! Splitting text into records of bounded size, numbered as a spreadsheet would number them.

use std::io::BufRead;
use std::ops::Range;

use csv_core::ReadRecordResult;

use crate::layout::{Cell, Fields, Layout, Record};
use crate::{Error, Result, limits};

/// A batch ends with the record that takes its bytes or its fields past this.
const BATCH: usize = 1 << 16;

pub struct Records<R> {
    text: R,
    parser: csv_core::Reader,
    separator: u8,
    fields: Vec<u8>,
    ends: Vec<usize>,
    row: usize,
    last_byte: u8,
}

/// Records that follow one another.
pub struct Batch {
    /// All fields, end to end.
    text: String,
    /// Where each field starts, and where the last one ends.
    starts: Vec<u32>,
    /// Each record's row, and its part of `starts`.
    records: Vec<(usize, Range<usize>)>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// About how many records like these a text of this many bytes has.
    pub fn records_in(&self, bytes: u64) -> usize {
        let each = (self.text.len() + self.starts.len()) as f64 / self.records.len() as f64;
        (bytes as f64 / each) as usize
    }

    pub fn add_to(&self, layout: &mut Layout) -> Result<()> {
        layout.extend(&self.records().collect::<Vec<_>>())
    }

    fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.records.iter().map(|(row, part)| {
            (*row, Fields::Split { text: &self.text, starts: &self.starts[part.clone()] })
        })
    }
}

impl<R: BufRead> Records<R> {
    pub fn new(text: R, separator: u8) -> Records<R> {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        let (fields, ends) = (vec![0; BATCH], vec![0; limits::COLUMNS + 1]);
        Records { text, parser, separator, fields, ends, row: 0, last_byte: 0 }
    }

    /// Passes over a record without counting it as a row.
    pub fn skip_unnumbered(&mut self) -> Result<()> {
        self.next()?;
        self.row = 0;
        Ok(())
    }

    /// The next records; none at the end of the text.
    pub fn batch(&mut self) -> Result<Batch> {
        let (mut text, mut starts, mut records) =
            (Vec::with_capacity(2 * BATCH), vec![0], Vec::new());
        while text.len().max(starts.len()) < BATCH
            && let Some((bytes, count)) = self.next()?
        {
            records.push((self.row, starts.len() - 1..starts.len() + count));
            starts.extend(self.ends[..count].iter().map(|end| (text.len() + end) as u32));
            text.extend_from_slice(&self.fields[..bytes]);
        }
        // The decoder gives valid UTF-8, and separators are ASCII.
        let batch = Batch { text: String::from_utf8(text).unwrap_or_default(), starts, records };
        if memchr::memchr2(b'\n', b'\r', batch.text.as_bytes()).is_some() {
            batch.records().try_for_each(|record| self.check_closed(record))?;
        }
        Ok(batch)
    }

    /// Reads a record into `fields` and `ends`, and says how much of each it fills.
    fn next(&mut self) -> Result<Option<(usize, usize)>> {
        // The parser would pass over empty lines without counting them.
        while let Some(&byte @ (b'\r' | b'\n')) = self.text.fill_buf()?.first() {
            self.row += usize::from((self.last_byte, byte) != (b'\r', b'\n'));
            self.last_byte = byte;
            self.text.consume(1);
        }
        self.row += 1;

        let (mut bytes, mut count) = (0, 0);
        loop {
            let input = self.text.fill_buf()?;
            let (result, read, written, ended) =
                self.parser.read_record(input, &mut self.fields[bytes..], &mut self.ends[count..]);
            self.last_byte = input[..read].last().copied().unwrap_or(self.last_byte);
            self.text.consume(read);
            (bytes, count) = (bytes + written, count + ended);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::Record => return Ok(Some((bytes, count))),
                ReadRecordResult::End => return Ok(None),
                ReadRecordResult::OutputEndsFull => {
                    limits::check(count + 1, limits::COLUMNS, "columns")?;
                }
                ReadRecordResult::OutputFull if bytes < limits::ROW_BYTES => {
                    self.fields.resize(limits::ROW_BYTES, 0);
                }
                ReadRecordResult::OutputFull => {
                    let fault = format!("has more than {bytes} bytes, which is the limit");
                    return Err(unclosed_quote(self.row, fault));
                }
            }
        }
    }

    /// Refuses a record whose open quote has swallowed the rows below it.
    fn check_closed(&self, (row, fields): Record) -> Result<()> {
        let is_row = |line: &str| line.split(char::from(self.separator)).count() >= fields.len();
        // In a narrow table, one such line may be a remark with a comma.
        let holds_rows = |cell: Cell| {
            let rows = cell.to_text().split(['\r', '\n']).skip(1).filter(|l| is_row(l)).count();
            rows > usize::from(fields.len() < 4)
        };
        if fields.iter().any(holds_rows) {
            return Err(unclosed_quote(row, "has a cell that takes in the next rows".into()));
        }
        Ok(())
    }
}

fn unclosed_quote(row: usize, fault: String) -> Error {
    Error::Row { row, fault, remedy: "look for a quote that is not closed".into() }
}
