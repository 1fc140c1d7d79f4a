//! Why a pipeline, a saved model or a study fails.

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a pipeline, a saved model or a study made of them fails. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("{}{message}", line.map_or(String::new(), |line| format!("line {line}: ")))]
    StudyFile { line: Option<usize>, message: String },

    #[error("{0}")]
    Protocol(String),

    #[error("there is no {what} `{name}`; {hint}")]
    Unknown { what: &'static str, name: String, hint: String },

    #[error(
        "too few events: only {found} patient(s) have the rarer outcome, and at least {needed} \
         are needed to develop and validate a model; add patients or use a commoner outcome"
    )]
    TooFewEvents { found: usize, needed: usize },

    #[error("`{0}` is declared both to raise and to lower the risk; keep one")]
    BothDirections(String),

    #[error(
        "`{0}` cannot obey `monotone`, but could be the final model or a part of it; use a \
         learner that can, such as `boost`, or keep it only for comparison by naming another \
         model under `choice`"
    )]
    NotMonotone(String),

    #[error(
        "the step `{0}` lets one predictor change another, which could undo `monotone`; leave it \
         out, or impute by the median and the commonest level"
    )]
    MixingStep(String),

    #[error("this is not a usable model file: {0}")]
    ModelFile(String),

    #[error("the study was cancelled")]
    Cancelled,

    #[error("{place}: {fault}")]
    In { place: String, fault: Box<Error> },

    #[error(transparent)]
    Question(#[from] cp_data::Question),

    #[error(transparent)]
    Data(#[from] cp_data::Error),

    #[error(transparent)]
    Metrics(#[from] cp_metrics::Error),

    #[error(transparent)]
    Regression(#[from] cp_regression::Error),
    #[error(transparent)]
    Resample(#[from] cp_resample::Error),

    #[error(transparent)]
    Stats(#[from] cp_stats::Error),
}

impl Error {
    #[doc(hidden)]
    pub fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Error {
        Error::Unknown {
            what,
            name: name.into(),
            hint: cp_core::internal::did_you_mean(name, known),
        }
    }

    /// Passes if the protocol is `valid` in some respect, and otherwise gives the `message`.
    #[doc(hidden)]
    pub fn require(valid: bool, message: impl std::fmt::Display) -> Result<()> {
        if valid { Ok(()) } else { Err(Error::Protocol(message.to_string())) }
    }
}

/// Says where in a study a fault arose.
pub trait Within<T> {
    /// Puts the `place` before any fault.
    fn within(self, place: impl std::fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> Within<T> for std::result::Result<T, E> {
    fn within(self, place: impl std::fmt::Display) -> Result<T> {
        self.map_err(|fault| match fault.into() {
            Error::Cancelled => Error::Cancelled,
            fault => Error::In { place: place.to_string(), fault: Box::new(fault) },
        })
    }
}
