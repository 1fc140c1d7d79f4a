//! Why rows cannot be resampled.

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why rows cannot be resampled as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error(
        "only {found} patient(s) {side} the event, too few to put one in each of {parts} parts; \
         use fewer folds or more patients"
    )]
    TooFew { found: usize, side: &'static str, parts: usize },

    #[error(
        "only {found} training row(s) {side} the event, but SMOTE with k = {k} needs more than \
         {k}; lower `k`, oversample instead, or use no sampler"
    )]
    TooFewNeighbours { found: usize, side: &'static str, k: usize },

    #[error(transparent)]
    Data(#[from] cp_core::Error),
}

cp_core::convert_to_core_error!(Error);
