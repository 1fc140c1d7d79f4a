//! The user's own codes for a missing value.

use cp_data::ReadOptions;
use cp_data::text::label_key;

/// The entries of `read.missing` that apply to one column.
pub struct MissingCodes<'a>(Vec<Code<'a>>);

struct Code<'a> {
    entry: &'a str,
    key: String,
    number: Option<f64>,
}

impl<'a> MissingCodes<'a> {
    pub fn of(column: &str, options: &'a ReadOptions) -> MissingCodes<'a> {
        let code = |entry: &'a String| {
            let own = entry.strip_prefix(column).and_then(|rest| rest.strip_prefix('='));
            let key = label_key(own.unwrap_or(entry));
            Code { entry, number: key.parse().ok(), key }
        };
        MissingCodes(options.missing.iter().map(code).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.matching_text(text).is_some()
    }

    /// The entry that this text matches.
    pub fn matching_text(&self, text: &str) -> Option<&'a str> {
        let key = (!self.is_empty()).then(|| label_key(text))?;
        self.0.iter().find(|code| code.key == key).map(|code| code.entry)
    }

    /// The entry that this number matches.
    pub fn matching_number(&self, number: f64) -> Option<&'a str> {
        self.0.iter().find(|code| code.number == Some(number)).map(|code| code.entry)
    }
}
