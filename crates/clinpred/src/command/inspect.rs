//! `clinpred inspect`

use std::io::{Write, stdout};
use std::path::PathBuf;

use cp_data::{CohortPlan, ColumnSummary, Finding, Note, ReadRule, Summary, audit};
use cp_io::read_tolerating;
use serde::Serialize;

use super::flags::ReadFlags;
use crate::{Error, Result, terminal};

#[derive(clap::Args)]
pub struct Inspect {
    /// The data file
    data: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also look for predictors that give this outcome away
    #[arg(long, value_name = "COL")]
    outcome: Option<String>,
    /// The outcome's value for the event
    #[arg(long, value_name = "VALUE", requires = "outcome", allow_hyphen_values = true)]
    event: Option<String>,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Serialize)]
struct Inspection {
    #[serde(flatten)]
    summary: Summary,
    notes: Vec<Note>,
    audit: Vec<Finding>,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        // A person is shown the rest of the file and then every faulty column, not just the first.
        let mut reading = read_tolerating(&self.data, &self.read.options(), |_| !self.json)?;
        let faults = reading.notes.extract_if(.., |note| note.rule == ReadRule::Unreadable);
        let faults: Vec<String> = faults
            .map(|note| format!("column `{}`: {}", note.column.unwrap_or_default(), note.example))
            .collect();
        let mut findings = audit(&reading.table, None)?;
        if let Some(outcome) = &self.outcome {
            let plan = CohortPlan {
                event: self.event.as_deref().map(Into::into),
                ..CohortPlan::new(outcome)
            };
            let in_data = Error::about_data(&self.data, &reading.notes);
            let plan = plan.screened(&reading.table, &[], &[]).map_err(&in_data)?;
            let cohort = plan.build(&reading.table).map_err(&in_data)?.cohort;
            let leaks = audit(cohort.predictors(), Some(cohort.outcome()))?.into_iter();
            findings.extend(leaks.filter(|finding| finding.suspicion.is_leak()));
        }
        let summary = Summary::of(&reading.table);
        let inspection = Inspection { summary, notes: reading.notes, audit: findings };
        let text =
            if self.json { serde_json::to_string_pretty(&inspection)? } else { inspection.text() };
        writeln!(stdout(), "{text}")?;
        match faults.is_empty() {
            true => Ok(()),
            false => Err(Error::about(&self.data)(Error::Usage(faults.join("\n")))),
        }
    }
}

impl Inspection {
    fn text(&self) -> String {
        let Summary { rows, columns } = &self.summary;
        let row = |column: &ColumnSummary| {
            vec![
                column.name.clone(),
                column.kind.clone(),
                column.missing.to_string(),
                column.to_string(),
            ]
        };
        let table =
            terminal::table(&["Column", "Kind", "Missing", "Values"], columns.iter().map(row));
        let list = |heading: &str, items: Vec<String>| match items.is_empty() {
            true => String::new(),
            false => format!("\n\n{heading}\n- {}", items.join("\n- ")),
        };
        let notes = list("How it was read:", self.notes.iter().map(ToString::to_string).collect());
        let findings = list("Worth a look:", self.audit.iter().map(ToString::to_string).collect());
        let advice = super::as_flags(&(notes + &findings));
        format!("{rows} rows, {} columns\n\n{table}{advice}", columns.len())
    }
}
