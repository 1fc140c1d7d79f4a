//! `clinpred predict`

use std::io::{Write, stderr, stdout};
use std::path::PathBuf;

use cp_data::{Column, Table};
use cp_io::Gaps;
use cp_study::{Explain, SavedModel};

use super::flags::ReadFlags;
use super::levels::LevelFlags;
use crate::{Error, Result, read_patients_keeping};

#[derive(clap::Args)]
pub struct Predict {
    /// A model of ours, a published one (.toml), or one of LightGBM, XGBoost or CatBoost
    model: PathBuf,
    /// The patients; columns are matched by name
    data: PathBuf,
    /// Columns that identify patients, to be copied to the start of each row
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    id: Vec<String>,
    /// Add the base value and each variable's SHAP value
    #[arg(long)]
    explain: bool,
    /// Make SHAP values add up to the risk, even where log-odds would be exact and faster
    #[arg(long, requires = "explain")]
    risk_scale: bool,
    #[command(flatten)]
    levels: LevelFlags,
    #[command(flatten)]
    read: ReadFlags,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let model = self.levels.load(&self.model)?;
        if self.risk_scale && model.card.outcome.is_none() {
            let message = "an imported model holds no patients to compare with; drop --risk-scale";
            return Err(Error::Usage(message.into()));
        }
        let (options, ids) = (self.read.options(), Vec::from_iter(self.id.iter().map(|id| &**id)));
        // Without its gaps, each risk below one would stand beside the wrong patient.
        let reading = read_patients_keeping(&self.data, &options, &model, Gaps::Keep, &ids)?;
        let table = &reading.table;
        let risks = model.predict(table).map_err(Error::about_data(&self.data, &reading.notes))?;
        let mut columns = table.select(&ids)?.columns().to_vec();
        columns.push(Column::numeric(model.heading(), risks));

        let mut notes = model.card.notes.clone();
        if let Some((outcome, event)) = model.card.outcome.as_ref().zip(model.card.event.as_ref()) {
            notes.insert(0, format!("The {} is that of `{outcome}` = {event}.", model.heading()));
        }
        if model.card.presentation.simulated {
            notes.push("The model was fitted on a simulated cohort.".into());
        }
        notes.extend(reading.notes.iter().map(ToString::to_string));
        notes.extend(blank_rows(&model, table)?);
        notes.extend(model.cautions(table)?);
        if self.explain {
            let settings = Explain {
                risk_scale: self.risk_scale || model.card.explain.risk_scale,
                ..Explain::default()
            };
            // These patients have just been predicted, so any fault is the model's.
            let explanation = (model.explainer(&settings))
                .and_then(|explainer| explainer.explain(table))
                .map_err(Error::about(&self.model))?;
            let shap = &explanation.shap;
            columns.push(Column::numeric("base", vec![shap.base; table.rows()]));
            let variables = explanation.variables.names().zip(shap.values.columns());
            for (name, values) in variables {
                columns.push(Column::numeric(&format!("shap_{name}"), values.to_vec()));
            }
            notes.push(format!(
                "The base and the SHAP values add up to the {} ({}).",
                shap.scale, explanation.method
            ));
        }
        let output = Table::new(columns)?;
        notes.iter().try_for_each(|note| writeln!(stderr(), "note: {}", super::as_flags(note)))?;
        Ok(cp_io::write_csv(&output, stdout().lock())?)
    }
}

/// How many rows hold nothing, and which is the first.
fn blank_rows(model: &SavedModel, table: &Table) -> Result<Option<String>> {
    let inputs = model.card.inputs.conform(table)?;
    let blanks: Vec<_> = inputs.columns().iter().map(Column::missing).collect();
    let is_blank = |&index: &usize| !blanks.is_empty() && blanks.iter().all(|column| column[index]);
    let mut rows = (0..table.rows()).filter(is_blank);
    Ok(rows.next().map(|first| {
        format!(
            "{} row(s) without values, first row {}, are predicted with everything missing; \
             --skip-rows leaves them out.",
            1 + rows.count(),
            table.row_numbers()[first]
        )
    }))
}
