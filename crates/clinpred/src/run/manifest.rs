//! The record of what a run read and wrote.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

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

    /// `stages` are names and starting times, and `inputs` are names and hashes.
    pub fn new(
        files: &BTreeMap<String, Vec<u8>>,
        inputs: BTreeMap<String, String>,
        stages: Vec<(String, f64)>,
        seconds: f64,
    ) -> Manifest {
        let ends: Vec<f64> = stages.iter().skip(1).map(|stage| stage.1).chain([seconds]).collect();
        let timing =
            |((stage, start), end): ((_, f64), f64)| Timing { stage, seconds: end - start };
        let file =
            |(name, bytes): (&String, _)| (name.clone(), format!("{:x}", Sha256::digest(bytes)));
        Manifest {
            clinpred: env!("CARGO_PKG_VERSION").into(),
            threads: rayon::current_num_threads(),
            seconds,
            timings: stages.into_iter().zip(ends).map(timing).collect(),
            inputs,
            files: files.iter().map(file).collect(),
        }
    }
}

pub(super) fn hash_file(path: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    let copied =
        std::fs::File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hasher));
    copied.map(|_| format!("{:x}", hasher.finalize())).map_err(Error::about(path))
}
