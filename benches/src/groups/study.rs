//! Whole studies, from a file to their results.

use anyhow::{Context, Result};
use cp_study::{Protocol, Study};
use serde_json::json;

use crate::job::{Job, Timing};

/// Runs a protocol, and gives the headline AUC and each row's outer fold and out-of-fold risk.
pub fn run(job: &Job) -> Result<Timing> {
    let protocol: Protocol = job.get("protocol")?;
    let file = protocol.data.as_ref().context("the protocol names no file")?;
    let study = || {
        let outcome = Study::new(&protocol).run(&cp_io::read(file, &protocol.read)?.table)?;
        anyhow::Ok((
            outcome.predictions,
            outcome.results.primary.auc,
            serde_json::to_string(&outcome.results)?,
        ))
    };
    job.time(study)?.report(|(predictions, auc, _)| {
        let column = |name| predictions.column(name)?.numbers();
        Ok(json!({ "auc": auc.estimate, "folds": column("fold")?, "risks": column("risk")? }))
    })
}
