//! A saved model as a web page and a JSON API, for one patient at a time.
//!
//! ```
//! use clinpred::calculator::Calculator;
//! use clinpred::data::{Seed, Simulation};
//! use clinpred::models::Logistic;
//! use clinpred::study::{Candidate, Protocol, Study};
//!
//! let mut protocol = Protocol::new("died");
//! protocol.cohort.predictors = Some(vec!["Age (years)".into(), "Sex".into()]);
//! protocol.models = vec![Candidate::new::<Logistic>("Logistic")];
//! let outcome = Study::new(&protocol).run(&Simulation::demo().draw(Seed(1))?)?;
//!
//! let calculator = Calculator::new(outcome.model.expect("it holds no patient rows"))?;
//! let assessment = calculator.assess(&[("Age (years)", "71"), ("Sex", "")])?;
//! assert_eq!(assessment.missing, ["Sex"]);
//! # Ok::<(), clinpred::Error>(())
//! ```
//!
//! [`Calculator::serve`] starts the server.

#[cfg(feature = "server")]
mod api;
#[cfg(feature = "server")]
mod page;
#[cfg(feature = "server")]
mod server;

use std::collections::HashSet;

use cp_core::internal::{did_you_mean, excerpt};
use cp_data::text::iso_date;
use cp_data::{Column, Concern, Domain, Note, ReadRule, Table, Values};
use cp_io::Reading;
use cp_study::{Explanation, ModelExplainer, SavedModel};

use crate::{Error, Result};

/// A model with its explainer prepared. It keeps nothing of the patients that it meets.
pub struct Calculator {
    model: SavedModel,
    explainer: ModelExplainer,
}

/// What a [`Calculator`] says about one patient.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// The risk, or the score or class of a model that [gives those](SavedModel::output).
    pub prediction: f64,
    /// Each variable's contribution, in one row.
    pub explanation: Explanation,
    /// The fields left empty, then any variables that could not be derived.
    pub missing: Vec<String>,
    /// The numbers beyond all those in training.
    pub out_of_range: Vec<OutOfRange>,
    /// How the fields were interpreted, as sentences.
    pub notes: Vec<String>,
}

/// A number beyond all those in training.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct OutOfRange {
    /// The name of its field.
    pub field: String,
    /// The number.
    pub value: f64,
    /// The least and the greatest in training.
    pub range: [f64; 2],
}

impl Calculator {
    /// Prepares a model, to be explained as its study was.
    pub fn new(model: SavedModel) -> Result<Calculator> {
        Ok(Calculator { explainer: model.explainer(&model.card.explain)?, model })
    }

    /// Predicts and explains from the name and text of each of the model's inputs; an empty text
    /// is a missing value.
    ///
    /// An unknown, repeated or absent name, a bad or impossible number, or an unknown level is an
    /// [`Error::Field`].
    pub fn assess(&self, fields: &[(&str, &str)]) -> Result<Assessment> {
        self.check_names(fields)?;
        let Reading { table, notes } = self.read(fields)?;
        let (mut missing, mut out_of_range) = (Vec::new(), Vec::new());
        let mut notes: Vec<String> =
            notes.iter().filter_map(|note| self.interpretation(note, &table)).collect();
        for caveat in self.model.caveats(&table)? {
            let field = caveat.column;
            match caveat.concern {
                Concern::Missing => missing.push(field),
                Concern::OutOfRange { value, range } => {
                    out_of_range.push(OutOfRange { field, value, range });
                }
                Concern::MissingCode { value } => {
                    let label = self.model.card.presentation.label(&field);
                    notes.push(format!("{label}: {value} was read as a code for missing."));
                    missing.push(field);
                }
                Concern::UnseenLevel { label } | Concern::RareLevel { label } => {
                    return Err(self.unknown_level(&field, &label));
                }
            }
        }
        let in_field = |error| match error {
            cp_study::Error::Data(cp_data::Error::Value { column, value, remedy, .. }) => {
                refusal(&column, format!("cannot use {value}; {remedy}"))
            }
            other => other.into(),
        };
        let table = self.model.card.admit(&table).map_err(in_field)?;

        let prediction = self.model.predict(&table).map_err(in_field)?[0];
        let explanation = self.explainer.explain(&table)?;
        if !(prediction + explanation.shap.values.sum()).is_finite() {
            return Err(Error::Usage(
                "these numbers are too large for the model; check them".into(),
            ));
        }
        for variable in explanation.variables.columns() {
            if variable.missing_count() > 0 && !missing.iter().any(|name| name == variable.name()) {
                missing.push(variable.name().into());
            }
        }
        Ok(Assessment { prediction, explanation, missing, out_of_range, notes })
    }

    /// Fails, since this build lacks the feature `server`.
    #[cfg(not(feature = "server"))]
    pub fn serve(self, _port: u16, _ready: impl FnOnce(std::net::SocketAddr)) -> Result<()> {
        Err(Error::NotBuilt { what: "serve the calculator", feature: "server" })
    }

    fn inputs(&self) -> impl Iterator<Item = &str> {
        self.model.card.inputs.variables.iter().map(|variable| variable.name.as_str())
    }

    /// A mistyped or forgotten name must not pass for a missing value.
    fn check_names(&self, fields: &[(&str, &str)]) -> Result<()> {
        let mut awaited: HashSet<&str> = self.inputs().collect();
        for &(name, _) in fields {
            if awaited.remove(name) {
                continue;
            }
            if self.inputs().any(|input| input == name) {
                return Err(refusal(name, "it is given twice; send it once".into()));
            }
            let name = excerpt(name);
            let hint = did_you_mean(&name, self.inputs());
            return Err(refusal(&name, format!("the model has no such field; {hint}")));
        }
        match self.inputs().find(|name| awaited.contains(name)) {
            Some(name) => {
                Err(refusal(name, "it is absent; send it, empty or null if unknown".into()))
            }
            None => Ok(()),
        }
    }

    fn read(&self, fields: &[(&str, &str)]) -> Result<Reading> {
        let card = &self.model.card;
        let reading = cp_io::read_record(fields.iter().copied(), &card.read, &card.inputs);
        let Reading { table, notes } = reading.map_err(|error| match error {
            cp_io::Error::Field { column, value, remedy } => {
                refusal(&column, format!("cannot use {value}; {remedy}"))
            }
            other => other.into(),
        })?;
        // A level that the form offers stays a level, even one such as `NA`.
        let keep_level = |table: Table, &(name, text): &(&str, &str)| {
            let is_blank = table.get(name).is_some_and(|column| column.missing_count() > 0);
            if is_blank && self.levels(name).iter().any(|level| level == text) {
                return table.with_column(Column::categorical(name, [Some(text)]));
            }
            Ok(table)
        };
        Ok(Reading { table: fields.iter().try_fold(table, keep_level)?, notes })
    }

    /// A reader's note as what was made of one field.
    fn interpretation(&self, note: &Note, table: &Table) -> Option<String> {
        let column =
            table.get(note.column.as_ref().filter(|_| note.rule != ReadRule::Spelling)?)?;
        let label = self.model.card.presentation.label(column.name());
        let value = cell(column).unwrap_or_else(|| "missing".into());
        Some(format!("{label}: \u{201c}{}\u{201d} was read as {value}.", note.example))
    }

    fn levels(&self, field: &str) -> &[String] {
        let variable = self.model.card.inputs.variables.iter().find(|input| input.name == field);
        match variable.map(|variable| &variable.domain) {
            Some(Domain::Categorical { levels }) => levels,
            _ => &[],
        }
    }

    fn unknown_level(&self, field: &str, label: &str) -> Error {
        let label = excerpt(label);
        let hint = did_you_mean(&label, self.levels(field).iter().map(String::as_str));
        refusal(field, format!("the model has no level `{label}`; {hint}"))
    }
}

/// The value in a column of one row, unless it is missing.
fn cell(column: &Column) -> Option<String> {
    match column.values() {
        Values::Categorical(cells) => cells.labels().next()?.map(String::from),
        Values::Date(days) => iso_date(days[0]),
        Values::Numeric(numbers) => Some(numbers[0]).filter(|x| !x.is_nan()).map(figure),
    }
}

/// A number as it was typed, or rounded if it is too long to have been.
fn figure(x: f64) -> String {
    Some(x.to_string())
        .filter(|text| text.len() <= 8)
        .unwrap_or_else(|| cp_report::number::short(x))
}

fn refusal(field: &str, problem: String) -> Error {
    Error::Field { field: field.into(), problem }
}
