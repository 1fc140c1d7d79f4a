//! The readers and the writer, through files.

mod cells;
mod encodings;
mod formats;
mod forms;
mod frames;
mod hostile;
mod layout;
mod prediction;
mod real;
mod wide;

use cp_data::{ReadOptions, ReadRule, Table};
use cp_io::{Reading, Result};
use tempfile::NamedTempFile;

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn read_with(bytes: impl AsRef<[u8]>, set: impl FnOnce(&mut ReadOptions)) -> Result<Reading> {
    let mut options = ReadOptions::default();
    set(&mut options);
    cp_io::read(file(bytes), &options)
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Reading {
    read_with(bytes, |_| ()).unwrap()
}

#[track_caller]
fn assert_refused(result: Result<Reading>, phrases: &[&str]) {
    let message = result.map(|reading| csv(&reading.table)).unwrap_err().to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{message}");
}

#[track_caller]
fn refuses(bytes: impl AsRef<[u8]>, phrases: &[&str]) {
    assert_refused(read_with(bytes, |_| ()), phrases);
}

fn csv(table: &Table) -> String {
    let mut bytes = Vec::new();
    cp_io::write_csv(table, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The names, kinds and values of the columns, exactly.
fn contents(table: &Table) -> String {
    format!("{:?}", table.columns().iter().map(|c| (c.name(), c.values())).collect::<Vec<_>>())
}

fn count(reading: &Reading, rule: ReadRule) -> usize {
    reading.notes.iter().filter(|note| note.rule == rule).map(|note| note.count).sum()
}
