//! The ways to write yes and no.

use super::label_key;

/// Whether a label means yes, if it means yes or no.
pub(crate) fn truth(label: &str) -> Option<bool> {
    match label_key(label).as_str() {
        "0" | "no" | "false" => Some(false),
        "1" | "yes" | "true" => Some(true),
        _ => None,
    }
}

/// Whether all the levels mean yes or no.
pub(crate) fn is_yes_no<'a>(levels: impl IntoIterator<Item = &'a String>) -> bool {
    levels.into_iter().all(|level| truth(level).is_some())
}

/// Whether distinct numbers are the two codes of a flag: 0 and 1, or 1 and 2.
pub(crate) fn is_flag(values: &[f64]) -> bool {
    matches!(values, [0.0, 1.0] | [1.0, 0.0] | [1.0, 2.0] | [2.0, 1.0])
}
