//! Text as people type it and as messages quote it.

mod date;
mod message;
mod spelling;

pub(crate) use date::year;
pub use date::{iso_date, iso_days};
pub use message::{counted, did_you_mean, excerpt};
pub use spelling::{EXACT_DIGITS, label_key, narrow, plain_number, tidy};
