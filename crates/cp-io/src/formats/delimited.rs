//! CSV and its relatives, read as a stream.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use cp_data::{ReadOptions, ReadRule};
use csv_nose::{SampleSize, Sniffer};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::records::Records;
use super::{bad_option, encoding_named};
use crate::layout::{Gaps, Grid, Layout};
use crate::{Error, Result, limits};

/// The size of the samples from which the encoding and the separator are found.
const SAMPLE_BYTES: usize = 1 << 16;
/// How many of its lines decide the separator.
const SAMPLE_LINES: usize = 20;

pub fn read(path: &Path, options: &ReadOptions, gaps: Gaps) -> Result<Grid> {
    let mut file = File::open(path)?;
    let bytes = file.metadata()?.len();
    let encoding = encoding_named(match &options.encoding {
        Some(name) => name,
        None => csv_nose::detect_encoding(&lines_beyond_ascii(&mut file)?).name,
    })?;
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .build_with_buffer(file, vec![0; SAMPLE_BYTES])?;
    let mut text = BufReader::with_capacity(SAMPLE_BYTES, decoder);
    let mut sample = Vec::new();
    text.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut sample)?;
    let controls = sample.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26)).count();
    if 10 * controls > sample.len() {
        return Err(Error::Format("binary data, or UTF-16 text that needs --encoding utf-16"));
    }
    let declared = declared_separator(&sample);
    let separator = separator(&sample, declared, options)?;

    let mut layout = Layout::new(options, true, gaps);
    layout.notes.file(ReadRule::Encoding, usize::from(encoding != UTF_8), encoding.name());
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

/// The first lines that can tell encodings apart, wherever in the file they are.
fn lines_beyond_ascii(file: &mut File) -> Result<Vec<u8>> {
    let mut reader = BufReader::with_capacity(SAMPLE_BYTES, &mut *file);
    let (mut sample, mut line) = (Vec::new(), Vec::new());
    while sample.len() < SAMPLE_BYTES {
        // Whole lines of ASCII are passed over in bulk.
        let buffer = reader.fill_buf()?;
        let plain = &buffer[..encoding_rs::Encoding::ascii_valid_up_to(buffer)];
        let lines = plain.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        reader.consume(lines);
        if reader.by_ref().take(limits::ROW_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if !line.is_ascii() {
            sample.append(&mut line);
        }
        line.clear();
    }
    file.rewind()?;
    Ok(sample)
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
        Some(other) => Err(bad_option("--separator", other, "one ASCII character, or `tab`")),
        None => declared.map_or_else(|| found_separator(sample), Ok),
    }
}

fn found_separator(sample: &[u8]) -> Result<u8> {
    let found = Sniffer::new()
        .sample_size(SampleSize::Records(SAMPLE_LINES))
        .sniff_bytes(sample)
        .map(|table| table.dialect.delimiter);
    if let Ok(separator @ (b';' | b'\t' | b'|')) = found {
        return Ok(separator);
    }
    // `Weight, kg;Height, cm` over `70,5;170,2` splits evenly either way.
    let text = String::from_utf8_lossy(sample);
    let lines = text.lines().take(SAMPLE_LINES).filter(|line| !line.contains('"'));
    let semicolons: Vec<usize> = lines.map(|line| line.matches(';').count()).collect();
    if matches!(&semicolons[..], [first @ (1..), rest @ ..] if rest.iter().all(|n| n == first))
        && semicolons.len() > 1
    {
        let (fault, remedy) = ("could be split at commas or at semicolons", "set --separator");
        return Err(Error::Row { row: 1, fault: fault.into(), remedy: remedy.into() });
    }
    // Any other find is part of the values of a single column, such as a date's slashes.
    Ok(b',')
}
