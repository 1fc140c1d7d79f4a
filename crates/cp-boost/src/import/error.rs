//! Why a model file could not be imported.

use std::fmt;

use cp_core::internal::excerpt;

pub(super) type Result<T> = std::result::Result<T, ImportError>;

/// Why a model file could not be imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// The file is in none of the formats.
    #[error(
        "this is not a model that can be imported; save it with `save_model` as LightGBM's .txt, \
         XGBoost's .json or .ubj, or CatBoost's `format=\"json\"`"
    )]
    UnknownFormat,

    /// The file is cut short or contradicts itself.
    #[error("the model file is incomplete or damaged ({0}); save it again")]
    Damaged(String),

    /// The model is sound, but is not a sum of plain trees for a yes/no outcome.
    #[error("cannot import {what}; {remedy}")]
    Unsupported {
        /// What the model uses.
        what: String,
        /// What to do about it.
        remedy: &'static str,
    },

    /// The file does not say what the codes of these columns stand for.
    #[error(
        "the file lacks the levels of {}, since XGBoost saves none before 3.1 and cuts non-ASCII \
         ones short before 3.4; for each column add `levels.COL = [\"a\", \"b\", \"c\"]`, in the \
         order of `cat.categories` in the training data, or `levels.COL = [\"0\", \"1\", \"2\"]` \
         if your data holds the codes",
        quoted(.0, "`, `")
    )]
    UnknownLevels(Vec<String>),

    /// The file has lists of levels, but does not say which columns they belong to.
    #[error(
        "LightGBM saved the levels of pandas categories without their columns' names; with the \
         right name for COL, add {}",
        .0.iter().map(ToString::to_string).collect::<Vec<_>>().join(", and ")
    )]
    UnplacedLevels(Vec<UnplacedLevels>),

    /// The levels given for a column cannot be its own.
    #[error("cannot use the levels given for `{column}`: {fault}")]
    WrongLevels {
        /// The name that was given.
        column: String,
        /// Why not, and what to do.
        fault: String,
    },

    /// The trees break a rule or a limit of [`Ensemble::new`](crate::Ensemble::new).
    #[error(transparent)]
    Trees(#[from] cp_core::Error),
}

/// A list of levels that could belong to several columns.
#[derive(Clone, Debug, PartialEq)]
pub struct UnplacedLevels {
    /// The levels, in the order of their codes.
    pub levels: Vec<String>,
    /// The first twenty columns that they could belong to.
    pub columns: Vec<String>,
}

impl UnplacedLevels {
    /// The most lists, and columns for each, in one error.
    pub(super) const SHOWN: usize = 20;
}

impl fmt::Display for UnplacedLevels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let levels = serde_json::json!(self.levels);
        write!(f, "`levels.COL = {levels}` (for {})", quoted(&self.columns, "` or `"))
    }
}

impl From<serde_json::Error> for ImportError {
    fn from(error: serde_json::Error) -> Self {
        damaged(error.to_string())
    }
}

impl From<ImportError> for cp_core::Error {
    fn from(error: ImportError) -> Self {
        cp_core::Error::other(error)
    }
}

pub(super) fn damaged(fault: impl Into<String>) -> ImportError {
    ImportError::Damaged(fault.into())
}

pub(super) fn unsupported(what: impl Into<String>, remedy: &'static str) -> ImportError {
    ImportError::Unsupported { what: what.into(), remedy }
}

fn quoted(names: &[String], between: &str) -> String {
    format!("`{}`", names.iter().map(|name| excerpt(name)).collect::<Vec<_>>().join(between))
}
