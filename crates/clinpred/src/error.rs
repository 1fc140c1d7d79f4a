//! Why a command fails.

use std::path::{Path, PathBuf};

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a command fails. Each message gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("{}: {fault}", path.display())]
    File { path: PathBuf, fault: Box<Error> },

    #[error("will not write to {}: {reason}; choose another folder with --out", path.display())]
    Folder { path: PathBuf, reason: String },

    #[error("`{field}`: {problem}")]
    Field { field: String, problem: String },

    #[error("cannot listen on port {port}: {cause}; choose another with --port, or 0 for any")]
    Port { port: u16, cause: std::io::Error },

    #[error("this build cannot {what}; build it with `--features {feature}`")]
    NotBuilt { what: &'static str, feature: &'static str },

    #[error("{0}")]
    Usage(String),

    #[error("{0}; check the path, and that you may use it")]
    Io(#[from] std::io::Error),

    #[error(transparent)]
    Json(#[from] serde_json::Error),

    #[error(transparent)]
    Data(#[from] cp_data::Error),

    #[error(transparent)]
    Read(#[from] cp_io::Error),

    #[error(transparent)]
    Study(#[from] cp_study::Error),

    #[error(transparent)]
    Report(#[from] cp_report::Error),
}

impl Error {
    /// Names the file that a fault is about: `result.map_err(Error::about(path))`.
    pub fn about<E: Into<Error>>(path: &Path) -> impl Fn(E) -> Error {
        move |fault| Error::File { path: path.into(), fault: Box::new(fault.into()) }
    }

    /// The calculator's field that is at fault, if one is.
    #[cfg(feature = "server")]
    pub(crate) fn field(&self) -> Option<&str> {
        match self {
            Error::Field { field, .. } => Some(field),
            _ => None,
        }
    }
}
