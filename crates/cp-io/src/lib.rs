#![doc = include_str!("../README.md")]
// What the formats share is partly unused when some are left out.
#![cfg_attr(not(feature = "default"), allow(dead_code))]

mod error;
mod formats;
mod layout;
pub mod limits;
mod notes;
mod read;
mod source;
mod spelling;
mod typing;
mod write;

pub use error::{Error, Result};
pub use layout::Gaps;
pub use read::{read, read_as, read_as_keeping, read_record, read_tolerating};
pub use source::{AsSource, Source};
pub use typing::Reading;
pub use write::write_csv;
