//! Sensitivity analyses.

use cp_data::Settings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Protocol, Validation};
use crate::{Error, Result};
use cp_pipeline::internal::fields;

/// The study run again with something changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// Its name in the report.
    pub name: String,
    /// Predictors to drop.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    /// Keys to return to their defaults, such as `sampler` or `validation.holdout`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unset: Vec<String>,
    /// Keys to change, nested as in the study file. An entry of a list is reached by its name or
    /// kind: `steps.impute.k = 3`.
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub set: Settings,
}

impl Variant {
    /// A variant that changes nothing yet.
    pub fn new(name: &str) -> Variant {
        Variant { name: name.into(), ..Variant::default() }
    }

    /// Drops these predictors.
    pub fn exclude(mut self, predictors: impl IntoIterator<Item = impl Into<String>>) -> Variant {
        self.exclude.extend(predictors.into_iter().map(Into::into));
        self
    }

    /// Returns a dotted key to its default.
    pub fn unset(mut self, key: &str) -> Variant {
        self.unset.push(key.into());
        self
    }

    /// Gives a dotted key this value.
    pub fn set(mut self, key: &str, value: impl Serialize) -> Variant {
        let value =
            fields(&serde_json::json!({ "value": value })).remove("value").unwrap_or_default();
        let nested = key.rsplit('.').fold(value, |value, part| serde_json::json!({ part: value }));
        let mut set = Value::Object(std::mem::take(&mut self.set));
        // Only reaching into a list can fail, and that is reported when the study is checked.
        let _ = merge(&mut set, &nested);
        Variant { set: fields(&set), ..self }
    }

    /// The `main` protocol with these changes, and without the costly extras of its validation.
    pub(crate) fn apply(&self, main: &Protocol) -> Result<Protocol> {
        let Validation { folds, repeats, holdout, bootstraps, stratified, .. } = main.validation;
        // A variant has no refits, so it needs rows that are left out.
        let folds = folds.filter(|_| !main.is_bootstrap_only());
        let validation = Validation {
            temporal_from: main.validation.temporal_from.clone(),
            external: main.validation.external.clone(),
            scores: main.validation.scores.clone(),
            markers: main.validation.markers.clone(),
            thresholds: main.validation.thresholds.clone(),
            ..Validation {
                folds,
                repeats,
                holdout,
                bootstraps,
                stratified,
                ..Validation::default()
            }
        };
        let base =
            Protocol { validation, variants: Vec::new(), odds_ratios: Vec::new(), ..main.clone() };
        let mut value = Value::Object(fields(&base));
        for key in &self.unset {
            let (parents, last) = key.rsplit_once('.').unwrap_or(("", key));
            let parent = parents.split_terminator('.').try_fold(&mut value, child)?;
            let removed = parent.as_object_mut().and_then(|fields| fields.shift_remove(last));
            let fault = format_args!("`{key}` is not set, so it cannot be unset");
            Error::require(removed.is_some(), fault)?;
        }
        merge(&mut value, &Value::Object(self.set.clone()))?;
        let mut protocol: Protocol =
            serde_json::from_value(value).map_err(cp_data::Error::other)?;
        let reads_the_same = protocol.data == main.data && protocol.read == main.read;
        Error::require(reads_the_same, "a variant cannot change `data` or `read`")?;
        if let Some(predictors) = &mut protocol.cohort.predictors {
            predictors.retain(|name| !self.exclude.contains(name));
        }
        if let Some(formula) = &mut protocol.formula {
            formula.terms = formula.terms.without(&self.exclude)?;
        }
        for declared in [&mut protocol.monotone.raises, &mut protocol.monotone.lowers] {
            declared.retain(|name| !self.exclude.contains(name));
        }
        protocol.cohort.exclude.extend(self.exclude.iter().cloned());
        Ok(protocol)
    }
}

/// Tables merge key by key, unless they are of another kind; anything else replaces what was there.
fn merge(target: &mut Value, patch: &Value) -> Result<()> {
    let retagged = ["kind", "method"]
        .iter()
        .any(|tag| patch.get(tag).is_some_and(|new| target.get(tag) != Some(new)));
    match patch {
        Value::Object(changes) if (target.is_object() || target.is_array()) && !retagged => {
            changes.iter().try_for_each(|(key, change)| merge(child(target, key)?, change))
        }
        _ => {
            *target = patch.clone();
            Ok(())
        }
    }
}

/// What a key calls an entry of a list.
pub(super) fn entry_name(entry: &Value) -> Option<&str> {
    entry.get("name").or(entry.get("kind"))?.as_str()
}

/// A table's value for `key`, or the entry of a list that has this name or kind.
fn child<'a>(parent: &'a mut Value, key: &str) -> Result<&'a mut Value> {
    match parent {
        Value::Object(fields) => Ok(fields.entry(key).or_insert(Value::Null)),
        Value::Array(entries) => {
            match entries.iter().position(|entry| entry_name(entry) == Some(key)) {
                Some(position) => Ok(&mut entries[position]),
                None => Err(Error::unknown("entry", key, entries.iter().filter_map(entry_name))),
            }
        }
        _ => Err(Error::unknown("key", key, [])),
    }
}
