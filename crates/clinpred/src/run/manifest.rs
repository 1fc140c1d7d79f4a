//! The record of what a run read and wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::folder::Folder;
use crate::{Error, Result};

/// What varies between runs, and so stays out of the results.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The version of clinpred.
    clinpred: String,
    threads: usize,
    seconds: f64,
    timings: Vec<Timing>,
    /// The SHA-256 hash of each file read.
    inputs: BTreeMap<String, String>,
    /// The hash of each file written, by which a later run knows that it may replace them.
    pub files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Timing {
    stage: String,
    seconds: f64,
}

impl Manifest {
    pub const NAME: &str = "manifest.json";

    /// `stages` are names and starting times.
    pub fn new(
        folder: &Folder,
        inputs: &[PathBuf],
        stages: &[(String, f64)],
        seconds: f64,
    ) -> Result<Manifest> {
        let ends = stages.iter().skip(1).map(|(_, start)| *start).chain([seconds]);
        let input = |path: &PathBuf| {
            Ok((folder.shorten(path).display().to_string(), folder.open(path, hash_file)?))
        };
        let file =
            |(name, bytes): (&String, _)| (name.clone(), format!("{:x}", Sha256::digest(bytes)));
        Ok(Manifest {
            clinpred: env!("CARGO_PKG_VERSION").into(),
            threads: rayon::current_num_threads(),
            seconds,
            timings: stages
                .iter()
                .zip(ends)
                .map(|((stage, start), end)| Timing { stage: stage.clone(), seconds: end - start })
                .collect(),
            inputs: inputs.iter().map(input).collect::<Result<_>>()?,
            files: folder.files.iter().map(file).collect(),
        })
    }
}

pub(super) fn hash_file(path: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    let copied =
        std::fs::File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hasher));
    copied.map(|_| format!("{:x}", hasher.finalize())).map_err(Error::about(path))
}
