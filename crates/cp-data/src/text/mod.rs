//! Text as people type it and as messages quote it.

mod date;
pub(crate) mod message;
mod spelling;

pub(crate) use date::year;
pub use date::{iso_date, iso_days};
pub use message::{counted, excerpt};
pub use spelling::{EXACT_DIGITS, label_key, narrow, plain_number, tidy};
