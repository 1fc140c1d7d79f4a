//! Bytes to rows of cells, for each format.

mod cases;
mod delimited;
mod frame;
mod records;
mod sample;
#[cfg(feature = "sas")]
mod sas;
mod sas_dates;
#[cfg(feature = "workbooks")]
mod sheet;
#[cfg(feature = "spss")]
mod spss;
#[cfg(feature = "stata")]
mod stata;
#[cfg(feature = "workbooks")]
mod workbook;

use std::fs::File;
use std::io::Read;
use std::panic::catch_unwind;
use std::path::Path;

use encoding_rs::Encoding;

use crate::layout::{Grid, Settings};
use crate::{Error, Result, Source, limits};

type Reader = fn(&Path, &Settings) -> Result<Grid>;

pub fn read(source: Source, settings: &Settings) -> Result<Grid> {
    match source {
        Source::File(path) => read_file(path, settings),
        Source::Frame(_, table) => frame::read(table, settings),
    }
}

/// Reads a file in the format that its first bytes show, whatever its name.
fn read_file(path: &Path, settings: &Settings) -> Result<Grid> {
    if !path.metadata()?.is_file() {
        return Err(Error::Format("a folder, a pipe or a device"));
    }
    check_size(path, limits::FILE_BYTES, "bytes")?;
    let mut start = Vec::new();
    File::open(path)?.take(128).read_to_end(&mut start)?;
    let (format, reader) = format(&start)?;
    // A damaged file must not bring the caller down through a fault in a format's library.
    catch_unwind(|| reader(path, settings))
        .unwrap_or_else(|_| Err(damaged("its structure is broken")))
        .map_err(|error| match error {
            Error::Damaged { cause, .. } => Error::Damaged { format, cause },
            other => other,
        })
}

/// A format's name and reader, or an early return if its feature is off.
macro_rules! reader {
    ($feature:literal, $format:literal, $read:path) => {
        cfg_select! {
            feature = $feature => ($format, $read),
            _ => return Err(Error::NotBuilt { format: $format, feature: $feature }),
        }
    };
}

fn format(start: &[u8]) -> Result<(&'static str, Reader)> {
    const SAS7BDAT: &[u8] = b"\xc2\xea\x81\x60\xb3\x14\x11\xcf";
    let begins = |signatures: &[&[u8]]| signatures.iter().any(|s| start.starts_with(s));
    let markup = start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start();
    let markup = markup.to_ascii_lowercase();
    let is_markup = ["<!doctype", "<html", "<table", "<?xml", "{\"", "[{"];
    Ok(match start {
        _ if begins(&[b"PK\x03\x04", b"\xd0\xcf\x11\xe0"]) => {
            reader!("workbooks", "a workbook", workbook::read)
        }
        _ if begins(&[b"$FL2", b"$FL3"]) => reader!("spss", "an SPSS file", spss::read),
        // Before version 13: the release, the byte order and a 1.
        [102..=115, 0..=2, 1, ..] => reader!("stata", "a Stata file", stata::read),
        _ if begins(&[b"<stata_dta>"]) => reader!("stata", "a Stata file", stata::read),
        _ if begins(&[b"HEADER RECORD*******LIB"]) => {
            reader!("sas", "a SAS transport file", sas::read_transport)
        }
        _ if start.get(12..20) == Some(SAS7BDAT) => {
            reader!("sas", "a SAS data set", sas::read_data_set)
        }
        _ if begins(&[b"\x1f\x8b", b"\xfd7zXZ", b"BZh9", b"7z\xbc\xaf", b"Rar!"]) => {
            return Err(Error::Format("a compressed file or R data"));
        }
        _ if begins(&[b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf"]) => {
            return Err(Error::Format("a document or a picture"));
        }
        _ if is_markup.iter().any(|tag| markup.starts_with(tag.as_bytes())) => {
            return Err(Error::Format("a web page, XML or JSON"));
        }
        _ => ("text", delimited::read),
    })
}

fn check_size(path: &Path, limit: u64, what: &'static str) -> Result<()> {
    limits::check(path.metadata()?.len(), limit, what)
}

/// Wraps a library's complaint about a file; [`read`] fills in the format.
fn damaged(cause: impl ToString) -> Error {
    Error::Damaged { format: "", cause: cause.to_string() }
}

fn encoding_named(name: &str) -> Result<&'static Encoding> {
    let expected = "the name of an encoding, such as utf-8 or windows-1252";
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or_else(|| bad_option("read.encoding", name, expected))
}

fn bad_option(name: &str, value: &str, expected: &str) -> Error {
    cp_data::Error::Setting { name: name.into(), value: value.into(), expected: expected.into() }
        .into()
}
