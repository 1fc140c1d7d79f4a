//! Reading study files, models and the data that they name.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use cp_boost::GivenLevels;
use cp_data::ReadOptions;
use cp_io::{AsSource, Gaps, Reading};
use cp_study::{Protocol, Registry, SavedModel};

use crate::{Error, Result};

/// The largest study file, in bytes.
const STUDY_BYTES: u64 = 10_000_000;
/// The largest model file, in bytes.
const MODEL_BYTES: u64 = 2_000_000_000;

/// Reads a study file. Its data files are found relative to it.
pub fn load_protocol(path: &Path, registry: &Registry) -> Result<Protocol> {
    let text = String::from_utf8(contents(path, STUDY_BYTES)?)
        .map_err(|_| Error::Usage("it is not UTF-8 text; save it as that".into()))
        .map_err(Error::about(path))?;
    let mut protocol = Protocol::from_toml(&text, registry).map_err(Error::about(path))?;
    let folder = path.parent().unwrap_or(path);
    protocol.files_mut().for_each(|file| *file = folder.join(&file));
    Ok(protocol)
}

/// Reads a model of ours, a published one in TOML, or one that LightGBM, XGBoost or CatBoost saved.
pub fn load_model(path: &Path, registry: &Registry) -> Result<SavedModel> {
    load_model_with_levels(path, &GivenLevels::new(), registry)
}

/// Reads an imported model whose file does not say what some columns' codes stand for.
pub fn load_model_with_levels(
    path: &Path,
    levels: &GivenLevels,
    registry: &Registry,
) -> Result<SavedModel> {
    SavedModel::read(&contents(path, MODEL_BYTES)?, levels, registry).map_err(Error::about(path))
}

/// Reads new patients by the rules that a model's training file was read by.
pub fn read_patients(
    source: impl AsSource,
    options: &ReadOptions,
    model: &SavedModel,
    gaps: Gaps,
) -> Result<Reading> {
    read_patients_keeping(source, options, model, gaps, &[])
}

/// Like [`read_patients`], but keeps the cells of the columns named `ids` as they were written.
pub fn read_patients_keeping(
    source: impl AsSource,
    options: &ReadOptions,
    model: &SavedModel,
    gaps: Gaps,
    ids: &[&str],
) -> Result<Reading> {
    let (source, options) = (source.as_source(), options.clone().inheriting(&model.card.read));
    let reading = cp_io::read_as_keeping(source, &options, &model.card.inputs, gaps, ids)?;
    model.check_patients(&reading.table, &options).map_err(Error::about(source.name()))?;
    Ok(reading)
}

/// Reads a protocol's cohort. A fault in a column that the study does not use is no error.
pub fn read_cohort(source: impl AsSource, protocol: &Protocol) -> Result<Reading> {
    let cohort = &protocol.cohort;
    let roles = [&cohort.patient, &cohort.time, &cohort.centre].into_iter().flatten();
    let roles = roles.chain([&cohort.outcome]);
    let named = roles.chain(&protocol.validation.scores).chain(&protocol.validation.subgroups);
    let named = named.chain(&protocol.validation.markers);
    let terms =
        protocol.formula.as_ref().map(|formula| formula.terms.columns()).unwrap_or_default();
    let named: HashSet<&String> =
        named.chain(cohort.predictors.iter().flatten()).chain(&terms).collect();
    // A variant's formula may read any column.
    let is_listed = match protocol.formula {
        Some(_) if !protocol.variants.is_empty() => false,
        _ => cohort.predictors.is_some() || protocol.sole_formula().is_some(),
    };
    let plain =
        cohort.rules.is_empty() && cohort.derive.is_empty() && protocol.odds_ratios.is_empty();
    let unused = |name: &str| {
        let name = name.to_string();
        plain && !named.contains(&name) && (is_listed || cohort.exclude.contains(&name))
    };
    Ok(cp_io::read_tolerating(source, &protocol.read, unused)?)
}

/// A file's bytes, as UTF-8 if a byte order mark says that they are text.
fn contents(path: &Path, most: u64) -> Result<Vec<u8>> {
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
        let mut bytes = Vec::new();
        encoding_rs_io::DecodeReaderBytes::new(std::fs::File::open(path)?)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(Error::about(path))
}
