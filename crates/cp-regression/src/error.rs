//! Why a formula cannot be read or fitted.

use std::fmt;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A fault in a formula, or in what the data can say about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("at character {position} of the formula, \"{written}\": {problem}")]
    Term { position: usize, written: String, problem: String },
    #[error("the term `{}` cannot be estimated: {cause}", terms.join("`, `"))]
    Inestimable { terms: Vec<String>, cause: Inestimable },
    #[error("the equation is damaged: {0}")]
    Damaged(&'static str),
    #[error(transparent)]
    Stats(#[from] cp_stats::Error),
    #[error(transparent)]
    Data(#[from] cp_core::Error),
}

/// Why a term has no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inestimable {
    /// The terms before it determine it.
    Aliased,
    /// It predicts some outcomes perfectly.
    Separation,
    /// Its variable has too few values for a spline.
    TooFewValues,
    /// Its variable has one level.
    OneLevel,
}

impl Inestimable {
    /// What a fit that must not fail does instead.
    pub(crate) fn fallback(self) -> &'static str {
        match self {
            Inestimable::Aliased | Inestimable::OneLevel => "was left out",
            Inestimable::Separation => "separates the outcomes, so Firth's correction was applied",
            Inestimable::TooFewValues => "was fitted as a straight line",
        }
    }
}

impl fmt::Display for Inestimable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Inestimable::Aliased => {
                "it is constant, or the terms before it determine it; leave it out, or merge levels \
                 that never occur together"
            }
            Inestimable::Separation => {
                "it predicts some outcomes perfectly (separation); use Firth's correction or a \
                 penalty, or merge rare levels"
            }
            Inestimable::TooFewValues => {
                "it has too few distinct values for a spline; enter it as it is, or as factor()"
            }
            Inestimable::OneLevel => "only one of its levels has five or more patients; leave it out",
        })
    }
}

impl From<Error> for cp_core::Error {
    fn from(error: Error) -> cp_core::Error {
        match error {
            Error::Data(inner) => inner,
            Error::Stats(inner) => inner.into(),
            other => cp_core::Error::other(other),
        }
    }
}
