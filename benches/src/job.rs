//! One task from Python: its inputs, its timing and its reply.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::Read;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use ndarray::Array2;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The arguments of one call to `Case.ours`.
#[derive(Deserialize)]
pub struct Job {
    pub group: String,
    pub task: String,
    inputs: Map<String, Value>,
    effort: Effort,
    #[serde(skip)]
    folder: PathBuf,
}

/// How long to repeat the work for; see `Effort` in `peers/harness/timing.py`.
#[derive(Deserialize)]
struct Effort {
    least_runs: usize,
    most_runs: usize,
    seconds: f64,
}

/// An array in a file of native 64-bit floats, row by row.
#[derive(Deserialize)]
struct Stored {
    file: PathBuf,
    shape: Vec<usize>,
}

/// The best time of some work, and what it gave.
#[derive(Serialize)]
pub struct Timing<T = Value> {
    pub seconds: f64,
    pub value: T,
    /// How far the work raised the resident memory, where the system tells.
    pub megabytes: Option<f64>,
}

impl Job {
    pub fn read(folder: PathBuf) -> Result<Job> {
        Ok(Job {
            folder: folder.clone(),
            ..serde_json::from_slice(&fs::read(folder.join("job.json"))?)?
        })
    }

    pub fn reply(&self, timing: &Timing) -> Result<()> {
        Ok(fs::write(self.folder.join("reply.json"), serde_json::to_vec(timing)?)?)
    }

    /// An input that is not an array: a number, a path, or a dictionary of settings.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let value = self.inputs.get(name).cloned().unwrap_or_default();
        serde_json::from_value(value).with_context(|| format!("input `{name}`"))
    }

    pub fn numbers(&self, name: &str) -> Result<Vec<f64>> {
        let Stored { file, shape } = self.get(name)?;
        let mut numbers = vec![0.0; shape.iter().product()];
        File::open(file)?.read_exact(bytemuck::cast_slice_mut(&mut numbers))?;
        Ok(numbers)
    }

    pub fn outcome(&self, name: &str) -> Result<Vec<bool>> {
        Ok(self.numbers(name)?.into_iter().map(|number| number == 1.0).collect())
    }

    pub fn matrix(&self, name: &str) -> Result<Array2<f64>> {
        let shape = self.get::<Stored>(name)?.shape;
        let shape: [usize; 2] = shape.try_into().ok().context("expected two dimensions")?;
        Ok(Array2::from_shape_vec(shape, self.numbers(name)?)?)
    }

    /// The matrix `x` and the outcomes `y`, with any `levels` and `directions` of columns.
    #[cfg(any(feature = "boost", feature = "models"))]
    pub fn samples(&self) -> Result<cp_data::Samples<'static>> {
        let mut samples = cp_data::Samples::new(self.matrix("x")?, self.outcome("y")?)?;
        for (column, levels) in self.get::<Option<Vec<_>>>("levels")?.unwrap_or_default() {
            samples = samples.with_categorical(column, levels)?;
        }
        for (column, direction) in self.get::<Option<Vec<_>>>("directions")?.unwrap_or_default() {
            samples = samples.with_direction(column, direction)?;
        }
        Ok(samples)
    }

    /// The best of several runs of `work`, with its last result.
    pub fn time<T, E>(&self, mut work: impl FnMut() -> Result<T, E>) -> Result<Timing<T>>
    where
        anyhow::Error: From<E>,
    {
        let Effort { least_runs, most_runs, seconds: budget } = self.effort;
        let before = fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| peak_megabytes());
        let mut times = Vec::new();
        loop {
            let start = Instant::now();
            let value = black_box(work()?);
            times.push(start.elapsed().as_secs_f64());
            let spent = times.len() >= least_runs && times.iter().sum::<f64>() >= budget;
            if spent || times.len() >= most_runs {
                let seconds = times.into_iter().fold(f64::INFINITY, f64::min);
                let megabytes = peak_megabytes().zip(before).map(|(after, before)| after - before);
                return Ok(Timing { seconds, value, megabytes });
            }
        }
    }
}

impl<T> Timing<T> {
    /// Turns the result into what Python needs, off the clock.
    pub fn report<U: Serialize>(self, summary: impl FnOnce(T) -> Result<U>) -> Result<Timing> {
        let Timing { seconds, value, megabytes } = self;
        Ok(Timing { seconds, value: serde_json::to_value(summary(value)?)?, megabytes })
    }
}

/// The most that this process has held, since `clear_refs` last reset it.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<f64>().ok()? / 1024.0)
}
