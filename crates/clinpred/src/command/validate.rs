//! `clinpred validate`

use std::path::PathBuf;

use cp_study::{Protocol, SavedModel, Subject, Update};

use super::decisions::DecisionFlags;
use super::flags::CohortFlags;
use super::levels::LevelFlags;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Validate {
    /// The new patients
    data: PathBuf,
    /// The column with the yes/no outcome
    #[arg(long, value_name = "COL")]
    outcome: String,
    /// A model of ours, a published one (.toml), or one of LightGBM, XGBoost or CatBoost
    #[arg(long, value_name = "MODEL", group = "subject")]
    model: Option<PathBuf>,
    /// A column of risks from 0 to 1
    #[arg(long, value_name = "COL", group = "subject")]
    risk: Option<String>,
    /// Recalibrate the intercept, or the intercept and slope, to these patients, and save that model
    #[arg(long, value_name = "WHAT", value_parser = ["intercept", "slope"])]
    update: Option<String>,
    /// Columns whose levels are judged separately
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    subgroups: Vec<String>,
    /// Columns of other scores to compare with
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    scores: Vec<String>,
    /// A score's levels from the lowest risk to the highest, such as "grade=good,fair,poor"
    #[arg(long, value_name = "COL=A,B", value_parser = order)]
    order: Vec<(String, Vec<String>)>,
    /// The folder to write
    #[arg(long, value_name = "DIR", default_value = "clinpred-validation")]
    out: PathBuf,
    #[command(flatten)]
    levels: LevelFlags,
    #[command(flatten)]
    cohort: CohortFlags,
    #[command(flatten)]
    decisions: DecisionFlags,
}

impl Validate {
    pub fn run(self) -> Result<()> {
        let mut protocol = self.cohort.protocol(&self.data, &self.outcome);
        (protocol.validation.subgroups, protocol.validation.scores) = (self.subgroups, self.scores);
        protocol.cohort.order = self.order.into_iter().collect();
        self.decisions.apply(&mut protocol);
        let update =
            self.update.map(|what| if what == "slope" { Update::Slope } else { Update::Intercept });
        super::write_results(&self.out, |run| match &self.model {
            None => {
                let column = &self.risk.unwrap_or_default();
                let updated = update.map(|update| Subject::UpdatedRisks(column, update));
                run.validate(&protocol, updated.unwrap_or(Subject::Risks(column)))
            }
            Some(path) => {
                let model = self.levels.load(&run.input(path)?)?;
                inherit(&mut protocol, &model)?;
                run.validate(&protocol, Subject::Model(&model, update))
            }
        })
    }
}

fn order(text: &str) -> std::result::Result<(String, Vec<String>), &'static str> {
    let (column, levels) = text.split_once('=').ok_or("write it as COLUMN=lowest,...,highest")?;
    Ok((column.into(), levels.split(',').map(|level| level.trim().into()).collect()))
}

/// Takes over the model's labels and, unless one is named, its event: a model of "0 = died" must
/// not be judged on the 1s.
fn inherit(protocol: &mut Protocol, model: &SavedModel) -> Result<()> {
    let card = &model.card;
    protocol.report.labels = card.presentation.labels.clone();
    let Some(event) = card.event.as_deref().filter(|_| protocol.cohort.event.is_none()) else {
        return Ok(());
    };
    if ["1", "yes", "true"].iter().any(|usual| event.eq_ignore_ascii_case(usual)) {
        return Ok(());
    }
    if card.outcome.as_ref() != Some(&protocol.cohort.outcome) {
        return Err(Error::Usage(format!(
            "the model predicts `{event}`; say which value that is here with --event"
        )));
    }
    protocol.cohort.event = Some(event.into());
    Ok(())
}
