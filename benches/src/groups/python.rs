//! What the Python package's calls are compared with: the same work, called from Rust.

use anyhow::Result;
use cp_boost::{Boost, Learner, Model, Samples, Seed};

use crate::job::{Job, Timing};

/// Fitting and explaining are other groups' tasks, which leaves predicting from our own model.
pub fn run(job: &Job) -> Result<Timing> {
    let (boost, x): (Boost, _) = (job.get("settings")?, job.matrix("x")?);
    let model = boost.fit(&Samples::new(x.view(), job.outcome("y")?)?, Seed(1))?;
    job.time(|| model.predict(x.view()))?.report(Ok)
}
