//! Studies.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clinpred::data::{Seed, Settings, Simulation};
use clinpred::study::{Error, Protocol, Registry};
use clinpred::{Result, Run, terminal};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::columns::{Cells, Frame, matrix};
use crate::error::other;
use crate::job::{Job, compute};

/// Reads the keys by way of a study file's text, so that they are checked in the same words.
pub fn protocol(keys: Settings) -> Result<Protocol> {
    let text = toml::to_string(&keys).map_err(other)?;
    Ok(Protocol::from_toml(&text, &Registry::default()).map_err(|error| match error {
        Error::StudyFile { message, .. } => Error::StudyFile { line: None, message },
        error => error,
    })?)
}

/// Runs a study whose `keys` give the names of some `frames` as paths, and writes it to `out`.
#[pyfunction]
pub fn run(
    py: Python,
    job: &Job,
    keys: &str,
    frames: BTreeMap<String, Frame>,
    out: PathBuf,
) -> PyResult<PathBuf> {
    let frames = frames.iter().map(|(name, frame)| Ok((name, frame.table()?)));
    let frames = frames.collect::<PyResult<Vec<_>>>()?;
    compute(py, || {
        let protocol = protocol(serde_json::from_str(keys)?)?;
        let flag = job.monitor.cancellation().clone();
        let mut run = Run::new(&out)?.with_progress(job.listener()).with_cancellation(flag);
        for (name, frame) in frames {
            run = run.with_frame(name, frame);
        }
        run.study(&protocol)?;
        // A study that was cancelled in its last stage must not replace earlier results.
        job.monitor.step()?;
        run.finish()
    })
}

/// What the command prints of a `results.json`.
#[pyfunction]
pub fn summary(py: Python, results: &str) -> PyResult<String> {
    compute(py, || Ok(terminal::summary(&serde_json::from_str(results)?)))
}

#[pyfunction]
pub fn demo_cohort(py: Python, seed: u64) -> PyResult<Cells> {
    let (x, headings) = compute(py, || Ok(matrix(&Simulation::demo().draw(Seed(seed))?)))?;
    Ok((x.into_pyarray(py), headings))
}
