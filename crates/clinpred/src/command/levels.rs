//! `--levels`, for the subcommands that take a model.

use std::path::Path;

use cp_boost::GivenLevels;
use cp_study::{Registry, SavedModel};

use crate::{Error, Result, load_model_with_levels};

#[derive(clap::Args)]
pub struct LevelFlags {
    /// What an imported model's codes 0, 1, 2, ... stand for, if its file does not say; once for
    /// each column
    #[arg(long, value_name = "COL=A,B", value_parser = parse)]
    levels: Vec<(String, Vec<String>)>,
}

impl LevelFlags {
    pub fn load(&self, model: &Path) -> Result<SavedModel> {
        let levels: GivenLevels = self.levels.iter().cloned().collect();
        if levels.len() < self.levels.len() {
            return Err(Error::Usage("--levels names a column twice; give it one list".into()));
        }
        load_model_with_levels(model, &levels, &Registry::default())
    }
}

/// Levels are taken as typed, spaces included. A JSON list serves for those with commas.
fn parse(text: &str) -> std::result::Result<(String, Vec<String>), &'static str> {
    const FORM: &str = r#"write COL=a,b,c or, if a level has a comma, COL=["a,b","c"]"#;
    let (column, list) = text.split_once('=').ok_or(FORM)?;
    let levels = match list.starts_with("[\"") {
        true => serde_json::from_str(list).map_err(|_| FORM)?,
        false => list.split(',').map(String::from).collect(),
    };
    Ok((column.into(), levels))
}
