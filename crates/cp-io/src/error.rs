//! Why a file cannot be read.

use std::path::PathBuf;

use cp_data::{Note, ReadRule};

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in a file or in the options. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("{}: {fault}", path.display())]
    File { path: PathBuf, fault: Box<Error> },

    #[error("{0}; check the path and its permissions")]
    Io(#[from] std::io::Error),

    #[error("this is {0}, not a table that can be read; save the data as a CSV or xlsx file")]
    Format(&'static str),

    #[error("cannot be read as {format} ({cause}); save it again, or export it as CSV")]
    Damaged { format: &'static str, cause: String },

    #[error(
        "this build cannot read {format}; build it with `--features {feature}`, or export as CSV"
    )]
    NotBuilt { format: &'static str, feature: &'static str },

    #[error("more than {limit} {what}, which is the limit; keep only the data that you need")]
    TooLarge { limit: String, what: &'static str },

    #[error("{0}; choose one with `read.sheet`")]
    Sheet(String),

    #[error("the file is empty; it needs a row of column names, then a row for each patient")]
    Empty,

    #[error("there are column names but no rows below them; check how the file was exported")]
    NoRows,

    /// A row that is not what its place suggests.
    #[error("row {row} {fault}; {remedy}")]
    Row { row: usize, fault: String, remedy: String },

    /// A field of a [record](crate::read_record).
    #[error("`{column}`: cannot use {value}; {remedy}")]
    Field { column: String, value: String, remedy: String },

    /// A fault that a wrong guess of the file's encoding may have caused.
    #[error(
        "{fault} (the text was read as {encoding}, which is a guess; if names or labels look \
         wrong, set `read.encoding`)"
    )]
    Guessed { encoding: String, fault: Box<dyn std::error::Error + Send + Sync> },

    /// A cell, a column name or an option.
    #[error(transparent)]
    Data(#[from] cp_data::Error),
}

impl Error {
    /// A `fault` in using a table, such as a column or level that is not found, naming the encoding
    /// if the `notes` of its reading show that it was guessed.
    pub fn naming_encoding<E>(notes: &[Note], fault: E) -> E
    where
        E: From<Error> + std::error::Error + Send + Sync + 'static,
    {
        match notes.iter().find(|note| note.rule == ReadRule::Encoding) {
            Some(note) => {
                Error::Guessed { encoding: note.example.clone(), fault: Box::new(fault) }.into()
            }
            None => fault,
        }
    }
}
