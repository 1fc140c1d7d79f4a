//! A protocol as tables, so that no page states a setting by hand.

use clinpred::data::Range;
use clinpred::study::{Candidate, Protocol};
use serde_json::{Value, json};

use super::table;

pub fn tables(protocol: &Protocol) -> String {
    let [all, defaults] = [protocol, &Protocol::default()].map(|protocol| json!(protocol));
    let keys = [
        "steps",
        "sampler",
        "correct_risks",
        "tuning",
        "votes",
        "threshold",
        "choice",
        "validation",
        "explain",
        "table_one",
    ];
    let mut rows = Vec::new();
    for key in keys.into_iter().filter(|key| all[key] != defaults[key]) {
        let entries = all[key].as_array().cloned().unwrap_or_else(|| vec![all[key].clone()]);
        for mut entry in entries {
            if let Some(fields) = entry.as_object_mut() {
                fields.retain(|field, value| defaults[key][field] != *value);
            }
            rows.push(vec![format!("`{key}`"), words(&entry)]);
        }
    }
    let models = protocol.models.iter().map(|model| row(model, protocol));
    let header = ["Model", "Learner", "Fixed", "Tuned", "Search"];
    format!("{}\n{}", table(&["Key", "Value"], rows), table(&header, models))
}

fn row(model: &Candidate, protocol: &Protocol) -> Vec<String> {
    let mut fixed = model.settings.clone();
    let mut tuned = Vec::new();
    for (field, range) in model.space.iter().flatten() {
        fixed.shift_remove(field);
        tuned.push(match range {
            Range::Choice(values) => format!("{field} {}", words(&json!(values))),
            Range::Interval { from, to, .. } => format!("{field} {from} to {to}"),
        });
    }
    let search = model.search.or(protocol.tuning.search).unwrap();
    let metric = model.metric.unwrap_or(protocol.tuning.metric).label();
    let folds = model.search_folds.map(|folds| format!(", on {folds} folds")).unwrap_or_default();
    let mut search = format!("{metric}, by {}{folds}", search.describe());
    if model.space.is_none() {
        tuned.push("the learner's own ranges, if any".into());
    } else if tuned.is_empty() {
        search.clear();
    }
    if model.path == Some(true) {
        tuned.extend(fixed.shift_remove("trees").map(|most| format!("trees up to {most}")));
    }
    fixed.extend(model.sampler.iter().map(|sampler| ("sampler".into(), json!(sampler.kind))));
    let learner = format!("`{}`", model.learner);
    vec![model.name.clone(), learner, words(&fixed.into()), tuned.join(", "), search]
}

fn words(value: &Value) -> String {
    let inner = |value: &Value| match value {
        Value::Object(_) => format!("({})", words(value)),
        _ => words(value),
    };
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().unwrap().to_string(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inner)).join(", ")),
        Value::Object(fields) => {
            let set = fields.iter().filter(|(_, value)| !value.is_null());
            Vec::from_iter(set.map(|(key, value)| format!("{key} {}", inner(value)))).join(", ")
        }
        other => other.to_string(),
    }
}
