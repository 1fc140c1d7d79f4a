//! `clinpred init`

use std::io::{Write, stderr, stdout};
use std::path::PathBuf;

use cp_data::Summary;
use cp_io::Reading;
use cp_regression::Regression;
use cp_study::Registry;
use serde::Serialize;

use super::flags::{CohortFlags, PredictorFlags};
use crate::{Error, Result};

const READ_EXAMPLES: [(&str, &str); 3] = [
    ("missing", r#"["999"]           # further codes for a missing value"#),
    ("categorical", r#"["ward"]      # categories written as numbers"#),
    ("skip_rows", "[2]             # rows that are not patients"),
];

#[derive(clap::Args)]
pub struct Init {
    /// The data file
    data: PathBuf,
    /// The column with the yes/no outcome
    #[arg(long, value_name = "COL")]
    outcome: String,
    #[command(flatten)]
    predictors: PredictorFlags,
    #[command(flatten)]
    cohort: CohortFlags,
}

impl Init {
    pub fn run(self) -> Result<()> {
        let protocol = self.predictors.apply(self.cohort.protocol(&self.data, &self.outcome))?;
        protocol.check(&Registry::default())?;
        let Reading { table, notes } = crate::read_cohort(&self.data, &protocol)?;
        // The run screens the cohort again, as it then stands.
        let in_data = Error::about_data(&self.data, &notes);
        let mut plan =
            protocol.screened(&table).map_err(Error::about_data(&self.data, &notes))?.cohort;
        plan.predictors = protocol.formula.as_ref().map(|formula| formula.terms.columns());
        let built = plan.build(&table).map_err(&in_data)?;
        if let Err(question) = plan.check_honesty(&built) {
            writeln!(stderr(), "note: the run will stop until this is settled: {question}")?;
        }

        let cohort = &built.cohort;
        let describe = |column: &cp_data::ColumnSummary| {
            format!("  {}: {}, {} missing; {column}", column.name, column.kind, column.missing)
        };
        let mut about = vec![format!(
            "{} rows, {} with the event. The predictors are:",
            cohort.rows(),
            cohort.events()
        )];
        let summary = Summary::publishable(cohort.predictors(), cohort.patients());
        about.extend(summary.columns.iter().map(describe).chain(built.notes.clone()));
        let about: Vec<String> =
            about.iter().map(|line| format!("# {}", line.replace(char::is_control, " "))).collect();

        let patient = protocol.cohort.patient.as_ref();
        let mut read = toml::Table::try_from(&protocol.read).map_err(cp_data::Error::other)?;
        read.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
        // An example of a key that is set would repeat the key once it lost its #.
        let examples = READ_EXAMPLES.iter().filter(|(key, _)| !read.contains_key(*key));
        let examples: String = examples.map(|(key, rest)| format!("# {key} = {rest}\n")).collect();
        let path = std::path::absolute(&self.data)?;
        Ok(write!(
            stdout(),
            include_str!("init.toml"),
            data = value(&path)?,
            seed = protocol.seed.0,
            read = format!("{read}{examples}"),
            formula = formula(protocol.formula.as_ref())?,
            validation = match protocol.validation.refits {
                0 => "# refits = 200                # optimism correction and instability".into(),
                refits => format!("folds = 0\nrefits = {refits}"),
            },
            about = about.join("\n"),
            outcome = value(&self.outcome)?,
            event = value(&built.event)?,
            exclude = value(&protocol.cohort.exclude)?,
            confirmed = value(&protocol.cohort.confirmed)?,
            as_is = value(&protocol.cohort.as_is)?,
            independent = protocol.cohort.independent,
            patient = patient.map_or(Ok("# patient = \"id\"".into()), |name| value(name)
                .map(|name| format!("patient = {name}")))?,
        )?)
    }
}

/// The `[formula]` table, or an example of one.
fn formula(formula: Option<&Regression>) -> Result<String> {
    let Some(Regression { terms, firth, .. }) = formula else {
        return Ok("# [formula]\n# terms = \"rcs(age, 4) + sex + log(crp)\"".into());
    };
    Ok(format!("[formula]\nterms = {}\nfirth = {firth}", value(terms)?))
}

/// A value as TOML writes it, quoted and escaped.
fn value(value: &impl Serialize) -> Result<toml::Value> {
    Ok(toml::Value::try_from(value).map_err(cp_data::Error::other)?)
}
