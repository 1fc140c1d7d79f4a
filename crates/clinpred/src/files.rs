//! Reading study files, models and the data that they name.

use std::collections::HashSet;
use std::path::Path;

use cp_data::ReadOptions;
use cp_io::{Gaps, Reading};
use cp_study::{Protocol, Registry, SavedModel};

use crate::{Error, Result};

/// The largest study file, in bytes.
const STUDY_BYTES: u64 = 10_000_000;
/// The largest model file, in bytes.
const MODEL_BYTES: u64 = 2_000_000_000;

/// Reads a study file. Its data files are found relative to it.
pub fn load_protocol(path: &Path, registry: &Registry) -> Result<Protocol> {
    let mut protocol =
        Protocol::from_toml(&text(path, STUDY_BYTES)?, registry).map_err(Error::about(path))?;
    let folder = path.parent().unwrap_or(path);
    protocol.files_mut().for_each(|file| *file = folder.join(&file));
    Ok(protocol)
}

/// Reads a model of ours, or one that LightGBM, XGBoost or CatBoost saved.
pub fn load_model(path: &Path, registry: &Registry) -> Result<SavedModel> {
    SavedModel::parse(&text(path, MODEL_BYTES)?, registry).map_err(Error::about(path))
}

/// Reads new patients by the rules that a model's training file was read by.
pub fn read_patients(
    path: &Path,
    options: &ReadOptions,
    model: &SavedModel,
    gaps: Gaps,
) -> Result<Reading> {
    Ok(cp_io::read_as(
        path,
        &options.clone().inheriting(&model.card.read),
        &model.card.inputs,
        gaps,
    )?)
}

/// Reads a protocol's cohort. A fault in a column that the study does not use is no error.
pub fn read_cohort(path: &Path, protocol: &Protocol) -> Result<Reading> {
    let cohort = &protocol.cohort;
    let roles = [&cohort.patient, &cohort.time, &cohort.centre]
        .into_iter()
        .flatten()
        .chain([&cohort.outcome]);
    let named = roles.chain(&protocol.validation.scores).chain(&protocol.validation.subgroups);
    let named: HashSet<&String> = named.chain(cohort.predictors.iter().flatten()).collect();
    let plain =
        cohort.rules.is_empty() && cohort.derive.is_empty() && protocol.odds_ratios.is_empty();
    let unused = |name: &str| {
        let name = name.to_string();
        plain
            && !named.contains(&name)
            && (cohort.predictors.is_some() || cohort.exclude.contains(&name))
    };
    Ok(cp_io::read_tolerating(path, &protocol.read, unused)?)
}

fn text(path: &Path, most: u64) -> Result<String> {
    let read = || {
        if path.is_dir() {
            return Err(Error::Usage("it is a folder; name the file inside it".into()));
        }
        if std::fs::metadata(path)?.len() > most {
            return Err(Error::Usage(format!(
                "it is over the limit of {} MB; check that it is the right file",
                most / 1_000_000
            )));
        }
        let mut text = String::new();
        std::io::Read::read_to_string(
            &mut encoding_rs_io::DecodeReaderBytes::new(std::fs::File::open(path)?),
            &mut text,
        )?;
        Ok(text)
    };
    read().map_err(Error::about(path))
}
