//! `clinpred demo`

use std::path::PathBuf;

use cp_data::Simulation;
use cp_study::Protocol;

use crate::Result;

#[derive(clap::Args)]
pub struct Demo {
    /// The folder to write
    #[arg(long, value_name = "DIR", default_value = "clinpred-demo")]
    out: PathBuf,
}

impl Demo {
    pub fn run(self) -> Result<()> {
        let simulation = Simulation::demo();
        let mut protocol = Protocol { cohort: simulation.plan(), ..Protocol::default() };
        protocol.report.title = Some("Death after admission with pneumonia".into());
        protocol.report.simulated = true;
        super::write_results(&self.out, |run| {
            protocol.data = Some(run.attach("cohort.csv", &simulation.draw(protocol.seed)?)?);
            run.study(&protocol)
        })
    }
}
