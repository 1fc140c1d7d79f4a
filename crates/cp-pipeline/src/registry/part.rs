//! Steps and samplers, as a protocol names them.

use cp_data::{Sampler, Settings, Step};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A step or a sampler: its registered name and its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Its name in the [`Registry`](crate::Registry).
    pub kind: String,
    /// Its fields.
    #[serde(flatten)]
    pub settings: Settings,
}

impl Part {
    /// A step with these settings.
    pub fn step<S: Step>(step: S) -> Part {
        Part { kind: S::NAME.into(), settings: fields(&step) }
    }

    /// A sampler with these settings.
    pub fn sampler<S: Sampler>(sampler: S) -> Part {
        Part { kind: S::NAME.into(), settings: fields(&sampler) }
    }
}

/// The fields of a settings struct, without those that are unset: TOML has no null.
pub fn fields(settings: &impl Serialize) -> Settings {
    fn prune(value: &mut Value) {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, field| !field.is_null());
                fields.values_mut().for_each(prune);
            }
            Value::Array(items) => items.iter_mut().for_each(prune),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(settings).unwrap_or_default();
    prune(&mut value);
    serde_json::from_value(value).unwrap_or_default()
}
