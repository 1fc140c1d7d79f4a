//! CSV and its relatives, read as a stream.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use cp_data::{ReadOptions, ReadRule};
use csv_nose::{SampleSize, Sniffer};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::records::Records;
use super::{bad_option, encoding_named, sample};
use crate::layout::{Grid, Layout, Settings};
use crate::{Error, Result};

pub fn read(path: &Path, settings: &Settings) -> Result<Grid> {
    let mut file = File::open(path)?;
    let bytes = file.metadata()?.len();
    let encoding = encoding_named(match &settings.options.encoding {
        Some(name) => name,
        None => {
            let reader = BufReader::with_capacity(sample::BYTES, &file);
            csv_nose::detect_encoding(&sample::cells_beyond_ascii(reader)?).name
        }
    })?;
    file.rewind()?;
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .build_with_buffer(file, vec![0; sample::BYTES])?;
    let mut text = BufReader::with_capacity(sample::BYTES, decoder);
    let sample = sample::first_lines(&mut text)?;
    let controls = sample.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    if 10 * controls > sample.len() {
        return Err(Error::Format(
            "binary data, or UTF-16 text that needs `read.encoding = \"utf-16\"`",
        ));
    }
    let declared = declared_separator(&sample);
    let separator = separator(&sample, declared, settings.options)?;

    let mut layout = Layout::new(settings, true);
    let is_guess = settings.options.encoding.is_none() && encoding != UTF_8;
    layout.notes.file(ReadRule::Encoding, usize::from(is_guess), encoding.name());
    let mut records = Records::new(Cursor::new(sample).chain(text), separator);
    if declared.is_some() {
        // Spreadsheets do not show this line.
        records.skip_unnumbered()?;
    }
    // One batch is split into fields while the last is taken in. The scope enters the pool once.
    rayon::scope(|_| {
        let mut batch = records.batch()?;
        layout.expected_rows = batch.records_in(bytes);
        while !batch.is_empty() {
            let (taken, next) = rayon::join(|| batch.add_to(&mut layout), || records.batch());
            batch = taken.and(next)?;
        }
        Result::Ok(())
    })?;
    Ok(Grid { has_semicolons: separator == b';', ..layout.finish()? })
}

/// The separator named by a first line such as `sep=;`.
fn declared_separator(sample: &[u8]) -> Option<u8> {
    match sample.strip_prefix(b"sep=")? {
        [separator, b'\r' | b'\n', ..] => Some(*separator),
        _ => None,
    }
}

fn separator(sample: &[u8], declared: Option<u8>, options: &ReadOptions) -> Result<u8> {
    match options.separator.as_deref() {
        Some("tab" | "\\t") => Ok(b'\t'),
        Some(one) if one.len() == 1 => Ok(one.as_bytes()[0]),
        Some(other) => Err(bad_option("read.separator", other, "one ASCII character, or `tab`")),
        None => declared.map_or_else(|| found_separator(&sample::corner(sample)), Ok),
    }
}

fn found_separator(sample: &[u8]) -> Result<u8> {
    let found = Sniffer::new()
        .sample_size(SampleSize::Records(sample::LINES))
        .sniff_bytes(sample)
        .map(|table| table.dialect.delimiter);
    if let Ok(separator @ (b';' | b'\t' | b'|')) = found {
        return Ok(separator);
    }
    // `Weight, kg;Height, cm` over `70,5;170,2` splits evenly either way.
    let text = String::from_utf8_lossy(sample);
    let lines = text.lines().take(sample::LINES).filter(|line| !line.contains('"'));
    let semicolons: Vec<usize> = lines.map(|line| line.matches(';').count()).collect();
    if matches!(&semicolons[..], [first @ (1..), rest @ ..] if rest.iter().all(|n| n == first))
        && semicolons.len() > 1
    {
        let (fault, remedy) = ("could be split at commas or at semicolons", "set `read.separator`");
        return Err(Error::Row { row: 1, fault: fault.into(), remedy: remedy.into() });
    }
    // Any other find is part of the values of a single column, such as a date's slashes.
    Ok(b',')
}
