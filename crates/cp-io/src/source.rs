//! Where patients are read from.

use std::path::Path;

use cp_data::Table;

/// Where patients are read from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Source<'a> {
    /// A file in any of the formats.
    File(&'a Path),
    /// Another program's data frame, and what errors call it. Its cells are typed as a file's are,
    /// so the text `<0.5` is a number and `n/a` is missing. Its first row is row 2, as under a header.
    Frame(&'a Path, &'a Table),
}

impl Source<'_> {
    /// What errors call it.
    pub fn name(&self) -> &Path {
        match self {
            Source::File(name) | Source::Frame(name, _) => name,
        }
    }
}

/// A path, or any other [`Source`].
pub trait AsSource {
    /// The source.
    fn as_source(&self) -> Source<'_>;
}

impl<P: AsRef<Path>> AsSource for P {
    fn as_source(&self) -> Source<'_> {
        Source::File(self.as_ref())
    }
}

impl AsSource for Source<'_> {
    fn as_source(&self) -> Source<'_> {
        *self
    }
}
