//! `clinpred run`

use std::io::{Write, stdout};
use std::path::PathBuf;

use cp_data::Seed;
use cp_study::{FigureFormat, Protocol, Registry};

use super::decisions::DecisionFlags;
use super::flags::{CohortFlags, ModelFlags, PredictorFlags};
use super::{as_flags, summarised};
use crate::{Error, Result, load_protocol};

#[derive(clap::Args)]
pub struct RunStudy {
    /// A data file, or a study file (.toml)
    file: PathBuf,
    /// The column with the yes/no outcome
    #[arg(long, value_name = "COL")]
    outcome: Option<String>,
    #[command(flatten)]
    predictors: PredictorFlags,
    #[command(flatten)]
    models: ModelFlags,
    /// The folder to write
    #[arg(long, value_name = "DIR", default_value = "clinpred-results")]
    out: PathBuf,
    /// Write each figure as PDF too
    #[arg(long)]
    pdf: bool,
    /// Write each figure as 300 dpi PNG too
    #[arg(long)]
    png: bool,
    #[command(flatten)]
    cohort: CohortFlags,
    #[command(flatten)]
    decisions: DecisionFlags,
}

impl RunStudy {
    pub fn is_study_file(&self) -> bool {
        self.file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"))
    }

    pub fn run(self) -> Result<()> {
        let is_study = self.is_study_file();
        let mut protocol = if is_study {
            self.study_file()?
        } else {
            let unnamed = || Error::Usage("name the outcome's column with --outcome".into());
            let outcome = self.outcome.ok_or_else(unnamed)?;
            self.models.apply(self.predictors.apply(self.cohort.protocol(&self.file, &outcome))?)
        };
        self.decisions.apply(&mut protocol);
        for (wanted, format) in [(self.pdf, FigureFormat::Pdf), (self.png, FigureFormat::Png)] {
            if wanted && !protocol.report.figures.contains(&format) {
                protocol.report.figures.push(format);
            }
        }
        let summary =
            summarised(&self.out, |run| run.input(&self.file).and_then(|_| run.study(&protocol)))?;
        Ok(writeln!(stdout(), "{}", if is_study { summary } else { as_flags(&summary) })?)
    }

    fn study_file(&self) -> Result<Protocol> {
        let has_predictors = self.predictors != PredictorFlags::default();
        if self.outcome.is_some() || has_predictors || self.cohort.has_more_than_seed() {
            let message = "a study file says how to read the cohort; put those settings in it, \
                           under [cohort] or [read]: `--skip-rows 9` is `skip_rows = [9]`";
            return Err(Error::Usage(message.into()));
        }
        if self.models != ModelFlags::default() {
            let message = "a study file says which models to fit; put `raises` and `lowers` under \
                           [monotone], and a `points_score` among its [[models]]";
            return Err(Error::Usage(message.into()));
        }
        let mut protocol = load_protocol(&self.file, &Registry::default())?;
        protocol.seed = self.cohort.seed.map_or(protocol.seed, Seed);
        Ok(protocol)
    }
}
