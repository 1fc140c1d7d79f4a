//! The models that a study compares.

use cp_data::{Learner, Range, Settings, Space};
use cp_metrics::Metric;
use cp_tune::Search;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Part;

/// One candidate model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Candidate {
    /// Its name in the report; by default, the learner's description.
    #[serde(default)]
    pub name: String,
    /// The learner's name in the [`Registry`](crate::Registry).
    pub learner: String,
    /// Fields that are fixed, and so not tuned.
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    /// The ranges to tune, in place of the learner's own.
    pub space: Option<Space>,
    /// Whether each fit also tries the values along the learner's path (fewer trees, stronger
    /// penalties). By default it does, unless that field is fixed or has a range.
    pub path: Option<bool>,
    /// How to search, in place of the study's way.
    pub search: Option<Search>,
    /// The search runs on this many folds of its own. The study's folds then score only its best
    /// settings, along the path.
    pub search_folds: Option<usize>,
    /// The metric to tune on, in place of the study's.
    pub metric: Option<Metric>,
    /// Preparation for this model only, after the study's steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Part>,
    /// A sampler for this model only, in place of the study's.
    pub sampler: Option<Part>,
    /// Whether each level gets a 0/1 column even though the learner could take categories.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_hot: bool,
}

impl Candidate {
    /// The learner `L`, tuned over its own ranges.
    pub fn new<L: Learner>(name: &str) -> Candidate {
        Candidate { name: name.into(), learner: L::NAME.into(), ..Candidate::default() }
    }

    /// The learner with these settings: fields that differ from its default are fixed, and the
    /// others are tuned as usual.
    pub fn of<L: Learner + Default>(name: &str, learner: &L) -> Candidate {
        let [mut settings, defaults] = [learner, &L::default()].map(|learner| {
            serde_json::to_value(learner)
                .and_then(serde_json::from_value::<Settings>)
                .unwrap_or_default()
        });
        settings.retain(|field, value| defaults.get(field) != Some(value));
        Candidate { settings, ..Candidate::new::<L>(name) }
    }

    /// Fixes a field.
    pub fn set(mut self, field: &str, value: impl Into<Value>) -> Candidate {
        self.settings.insert(field.into(), value.into());
        self
    }

    /// Tunes a field over this range. The learner's own ranges then no longer apply.
    pub fn tune(mut self, field: &str, range: Range) -> Candidate {
        self.space.get_or_insert_default().insert(field.into(), range);
        self
    }

    /// Tunes nothing.
    pub fn untuned(self) -> Candidate {
        Candidate { space: Some(Space::new()), path: Some(false), ..self }
    }
}
