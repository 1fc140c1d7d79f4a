//! Lists, counts, messages and settings as they read in a sentence.

use serde_json::Value;

use crate::number::{count, short};

/// Each item once, in the order that they first come.
pub(super) fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    items.for_each(|item| seen.extend((!seen.contains(&item)).then_some(item)));
    seen
}

/// Such as `a, b and c`.
pub(super) fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Such as `1 predictor` or `1,200 predictors`.
pub(super) fn counted(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(n), if n == 1 { "" } else { "s" })
}

/// A label as it reads inside a sentence: `log loss`, but `AUC` and `Brier score`.
pub(super) fn in_sentence(label: &str) -> String {
    let common = label.chars().nth(1).is_some_and(char::is_lowercase)
        && !["Brier", "Matthews", "Cohen"].iter().any(|name| label.starts_with(name));
    let mut chars = label.chars();
    let first = chars.next().map(|c| if common { c.to_ascii_lowercase() } else { c });
    first.into_iter().chain(chars).collect()
}

/// A library's message with a capital letter, a full stop, and quotation marks for its backticks.
pub(super) fn sentence(text: &str) -> String {
    let quoted = |(i, part): (usize, &str)| match i % 2 {
        0 => part.to_string(),
        _ => format!("\u{201c}{part}\u{201d}"),
    };
    let text: String = text.trim_end_matches('.').split('`').enumerate().map(quoted).collect();
    let mut chars = text.chars();
    let first = chars.next().map(|c| c.to_ascii_uppercase());
    first.into_iter().chain(chars).chain(['.']).collect()
}

/// A setting's name as words.
pub(super) fn field(name: &str) -> String {
    name.replace('_', " ")
}

/// A setting's value as text.
pub(super) fn value(setting: &Value) -> String {
    match setting {
        Value::Null => "none".into(),
        Value::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Value::Number(number) => short(number.as_f64().unwrap_or(f64::NAN)),
        Value::String(text) => field(text),
        Value::Array(items) => {
            format!("({})", items.iter().map(value).collect::<Vec<_>>().join(", "))
        }
        // A model or a vote goes by its name.
        Value::Object(fields) => match fields.get("name") {
            Some(Value::String(name)) => name.clone(),
            _ => format!("({})", pairs(fields.iter())),
        },
    }
}

/// Settings as a list of names and values.
pub(super) fn pairs<'a>(fields: impl Iterator<Item = (&'a String, &'a Value)>) -> String {
    let entry =
        |(name, setting): (&String, _)| format!("{}\u{a0}=\u{a0}{}", field(name), value(setting));
    fields.map(entry).collect::<Vec<_>>().join(", ")
}
