//! `clinpred serve`

use std::io::{Write, stdout};
use std::path::PathBuf;

use super::levels::LevelFlags;
use crate::Result;
use crate::calculator::Calculator;

#[derive(clap::Args)]
pub struct Serve {
    /// A model of ours, a published one (.toml), or one of LightGBM, XGBoost or CatBoost
    model: PathBuf,
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    #[command(flatten)]
    levels: LevelFlags,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let calculator = Calculator::new(self.levels.load(&self.model)?)?;
        calculator.serve(self.port, |address| {
            // A closed terminal is no reason to stop serving.
            let _ =
                writeln!(stdout(), "The calculator is at http://{address}\nStop it with Ctrl+C.");
        })
    }
}
