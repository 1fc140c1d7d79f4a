//! Why a measure cannot be given.

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the input, or a measure that these rows do not define. Rows count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("there are no rows to score")]
    Empty,

    #[error("the score of row {row} is {value}; give every row a finite score or leave it out")]
    MissingValue { row: usize, value: f64 },

    #[error("the risk of row {row} is {value}; risks run from 0 to 1 (divide percentages by 100)")]
    NotAProbability { row: usize, value: f64 },

    #[error("{events} of {rows} rows have the event; this measure needs rows with and without it")]
    OneClass { events: usize, rows: usize },

    #[error("{events} of {rows} rows have the event; a variance needs two with and two without")]
    TooFewEvents { events: usize, rows: usize },

    #[error("every row has the same score, so there is no slope or threshold to find")]
    ConstantScore,

    #[error("the risks separate the two outcomes completely, so the calibration slope is infinite")]
    Separation,

    #[error("so many risks are 0 or 1 that no calibration intercept makes the mean risk right")]
    Saturated,

    #[error("{0} has no variance on these rows, so it cannot be tested")]
    ZeroVariance(&'static str),

    #[error("{0} is undefined here: its denominator is zero")]
    UndefinedRatio(&'static str),

    #[error("{0} needs a threshold; give one")]
    NoThreshold(&'static str),

    #[error(transparent)]
    Data(#[from] cp_core::Error),

    #[error(transparent)]
    Resample(#[from] cp_resample::Error),

    #[error(transparent)]
    Stats(#[from] cp_stats::Error),
}

cp_core::convert_to_core_error!(Error);
