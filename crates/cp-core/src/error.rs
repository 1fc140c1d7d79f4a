//! What can go wrong with data, settings and fits.

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the data or the settings. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("there is no column `{name}`; {hint}")]
    UnknownColumn { name: String, hint: String },

    #[error("two columns are called `{0}`; rename one")]
    DuplicateColumn(String),

    #[error("column `{name}` is {found} but must be {expected} here")]
    ColumnKind { name: String, found: &'static str, expected: &'static str },

    #[error("{what}: expected {expected} but got {found}")]
    Length { what: String, expected: usize, found: usize },

    #[error("row index {row} is past the end of {rows} rows")]
    RowIndex { row: usize, rows: usize },

    #[error("the patient of row {row} is on both sides of a split; split by patient")]
    SplitPatient { row: usize },

    #[error("{events} of {rows} rows have the event; a model needs rows with and without it")]
    OneClass { events: usize, rows: usize },

    #[error("{rows} row(s) are censored before the horizon, which this method cannot allow for")]
    Censored { rows: usize },

    #[error("row {row}, column `{column}`: cannot use {value}; {remedy}")]
    Value { row: usize, column: String, value: String, remedy: String },

    #[error("`{name}` is {value} but must be {expected}")]
    Setting { name: String, value: String, expected: String },

    #[error("in the formula \"{formula}\": {problem}")]
    Formula { formula: String, problem: String },

    #[error("the outcome `{column}` {problem}")]
    Outcome { column: String, problem: String },

    #[error("\"{step}\" removes all {removed} remaining rows; check it against the data. {notes}")]
    NoRowsLeft { step: String, removed: usize, notes: String },

    #[error("the fit was cancelled")]
    Cancelled,

    /// A fault particular to one learner, step or sampler, from any crate.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps another crate's error, for implementers of the traits.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
        Error::Other(error.into())
    }
}

/// Converts a crate's error to [`Error`], unwrapping its `Data` variant, which already holds one.
#[doc(hidden)]
#[macro_export]
macro_rules! convert_to_core_error {
    ($own:ident) => {
        impl From<$own> for $crate::Error {
            fn from(error: $own) -> Self {
                if let $own::Data(error) = error { error } else { Self::other(error) }
            }
        }
    };
}
