//! Reading a file.

use anyhow::Result;
use cp_data::ReadOptions;

use crate::job::{Job, Timing};

pub fn run(job: &Job) -> Result<Timing> {
    let path: String = job.get("path")?;
    let options = ReadOptions { separator: job.get("separator")?, ..ReadOptions::default() };
    job.time(|| cp_io::read(&path, &options))?.report(|reading| {
        let numbers = reading.table.columns().iter().filter_map(|column| column.numbers().ok());
        Ok(numbers.flatten().filter(|x| !x.is_nan()).sum::<f64>())
    })
}
