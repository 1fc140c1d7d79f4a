//! What a study and a saved model know about reading files. The readers are in `cp-io`.

mod note;
mod options;

pub use note::{Note, ReadRule};
pub use options::{DateOrder, Decimal, ReadOptions};
