//! Our faults as Python's exceptions.

use clinpred::{Error, data, io};
use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// A fault of the file system is the `OSError` of its kind. Any other lies in the data or the
/// settings.
pub fn exception(error: Error) -> PyErr {
    match system_kind(&error) {
        Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
        None => PyValueError::new_err(error.to_string()),
    }
}

/// Wraps a fault of a crate that [`Error`] has no kind for.
pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    data::Error::other(error).into()
}

fn system_kind(error: &Error) -> Option<std::io::ErrorKind> {
    match error {
        Error::File { fault, .. } => system_kind(fault),
        Error::Folder { .. } => Some(std::io::ErrorKind::AlreadyExists),
        Error::Io(cause) => Some(cause.kind()),
        Error::Read(io::Error::File { fault, .. }) => match &**fault {
            io::Error::Io(cause) => Some(cause.kind()),
            _ => None,
        },
        _ => None,
    }
}
