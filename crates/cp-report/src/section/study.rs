//! One study's results, with the names, words and colours that all its sections share.

use std::ops::Deref;

use cp_study::{CandidateSummary, Evaluation, Performance, Protocol, Results, SetKind, Subset};

use super::words::listed;
use crate::Colour;
use crate::figure::Series;
use crate::number::{count, percent};

pub(super) struct Study<'a> {
    results: &'a Results,
    pub protocol: &'a Protocol,
    /// The models of every study in the report, whose order gives their colours.
    models: &'a [&'a str],
}

impl Deref for Study<'_> {
    type Target = Results;

    fn deref(&self) -> &Results {
        self.results
    }
}

impl<'a> Study<'a> {
    pub fn new(results: &'a Results, models: &'a [&'a str]) -> Self {
        Study { results, protocol: &results.methods.protocol, models }
    }

    pub fn label<'s>(&'s self, column: &'s str) -> &'s str {
        self.protocol.report.label(column)
    }

    pub fn label_and_unit(&self, column: &str) -> String {
        let label = self.label(column);
        self.protocol.report.unit(column).map_or(label.into(), |unit| format!("{label} ({unit})"))
    }

    /// The labels of these columns, as a list in a sentence.
    pub fn labels<'s>(&'s self, columns: impl IntoIterator<Item = &'s String>) -> String {
        listed(&columns.into_iter().map(|column| self.label(column)).collect::<Vec<_>>())
    }

    pub fn outcome(&self) -> &str {
        self.label(&self.cohort.outcome)
    }

    /// What the rows are, in the plural.
    pub fn rows(&self) -> &'static str {
        if self.cohort.patients < self.cohort.rows { "records" } else { "patients" }
    }

    /// Such as `205 patients, 79 (38.5%) with the event`.
    pub fn size(&self, rows: usize, events: usize) -> String {
        let share = percent(events as f64 / rows as f64);
        format!("{} {}, {}\u{a0}({share}) with the event", count(rows), self.rows(), count(events))
    }

    pub fn final_model(&self) -> Option<&CandidateSummary> {
        self.development.as_ref().and_then(|all| all.candidates.get(all.chosen))
    }

    /// The sets that the models had not seen.
    pub fn unseen_sets(&self) -> impl Iterator<Item = &Evaluation> {
        self.evaluations.iter().filter(|set| set.kind != SetKind::Apparent)
    }

    pub fn has_set(&self, kind: SetKind) -> bool {
        self.evaluations.iter().any(|set| set.kind == kind)
    }

    /// A model's colour. The whole procedure, which is no one model, is black.
    pub fn colour(&self, model: &str) -> Colour {
        self.models.iter().position(|name| *name == model).map_or(Colour::INK, Colour::series)
    }

    /// The `data` of each model that has any.
    pub fn series<'s, T>(
        &self,
        subset: &'s Subset,
        data: impl Fn(&'s Performance) -> Option<T>,
    ) -> Vec<Series<'s, T>> {
        let series = |model: &'s Performance| {
            Some(Series { name: &model.name, colour: self.colour(&model.name), data: data(model)? })
        };
        subset.models.iter().filter_map(series).collect()
    }
}

/// The candidates, or the model that was validated, and then any existing scores.
pub(super) fn model_names(results: &Results) -> Vec<&str> {
    let models: Vec<&String> = match &results.development {
        Some(development) => development.candidates.iter().map(|model| &model.name).collect(),
        None => {
            results.evaluations.iter().flat_map(|set| &set.all.models).map(|m| &m.name).collect()
        }
    };
    let scores = &results.methods.protocol.validation.scores;
    models.into_iter().chain(scores).map(String::as_str).collect()
}
