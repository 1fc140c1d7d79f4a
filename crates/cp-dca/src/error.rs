//! Why there is no decision curve.

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the settings, the outcomes or the risks.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("a threshold of {0} has no net benefit; use risks from 0 up to, but not including, 1")]
    ThresholdOutOfRange(f64),

    #[error(transparent)]
    Data(#[from] cp_core::Error),

    #[error(transparent)]
    Metrics(#[from] cp_metrics::Error),
}

cp_core::convert_to_core_error!(Error);
