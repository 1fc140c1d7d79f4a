//! Text as people type it.

mod date;
mod flag;
mod spelling;

pub(crate) use cp_core::internal::{counted, excerpt};
pub(crate) use date::year;
pub use date::{iso_date, iso_days};
pub(crate) use flag::{is_flag, is_yes_no, truth};
pub use spelling::{label_key, narrow, tidy};
