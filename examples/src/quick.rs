//! Protocols with every step, but few folds, trials, trees and bootstraps.

use clinpred::Result;
use clinpred::study::Protocol;
use serde_json::Value;

/// The most that each count may be.
const CAPS: [(&str, u64); 10] = [
    ("bootstraps", 40),
    ("epochs", 2),
    ("folds", 3),
    ("points", 2),
    ("repeats", 1),
    ("runs", 15),
    ("selection_bootstraps", 3),
    ("selection_repeats", 1),
    ("trees", 20),
    ("trials", 2),
];

/// The protocol with every count capped. Its report says so.
pub fn quick(protocol: Protocol) -> Result<Protocol> {
    let mut value = serde_json::to_value(protocol)?;
    cap(&mut value);
    let mut protocol: Protocol = serde_json::from_value(value)?;
    protocol.explain.rows = Some(protocol.explain.rows.unwrap_or(8).min(8));
    let caution = "This was a quick run, with fewer folds, trials and trees than the method needs.";
    protocol.report.assumptions.insert(0, caution.into());
    Ok(protocol)
}

/// Works on JSON, to reach into steps and variants alike.
fn cap(value: &mut Value) {
    if let Value::Array(items) = value {
        return items.iter_mut().for_each(cap);
    }
    // Counts that a model leaves at their defaults are written out, to be capped.
    match value.get("learner").and_then(Value::as_str) {
        Some("boost" | "forest" | "gbm" | "ordered_boost") => {
            value["settings"]["trees"] = 20.into()
        }
        Some("mlp") => value["settings"]["epochs"] = 2.into(),
        _ => {}
    }
    if value.get("method").is_some_and(|method| method == "forward") {
        value["max_variables"] = 2.into();
    }
    for (key, field) in value.as_object_mut().into_iter().flatten() {
        match (CAPS.iter().find(|cap| cap.0 == key), field.as_u64()) {
            (Some(&(_, most)), Some(count)) => *field = count.min(most).into(),
            // A range of trees.
            (Some(_), None) if !field.is_null() => *field = serde_json::json!([10, 25]),
            _ => cap(field),
        }
    }
}
