//! A module for each file in `peers/groups/`.

#[cfg(feature = "boost")]
mod boost;
#[cfg(feature = "forest")]
mod forest;
#[cfg(feature = "io")]
mod io;
#[cfg(feature = "metrics")]
mod metrics;
#[cfg(feature = "models")]
mod models;
#[cfg(feature = "prep")]
mod prep;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "select")]
mod select;
#[cfg(feature = "shap")]
mod shap;
#[cfg(feature = "stats")]
mod stats;
#[cfg(feature = "study")]
mod study;
#[cfg(feature = "tune")]
mod tune;

use anyhow::{Result, bail};

use crate::job::{Job, Timing};

pub fn run(job: &Job) -> Result<Timing> {
    match job.group.as_str() {
        #[cfg(feature = "boost")]
        "boost" | "monotone" | "scale" | "styles" => boost::run(job),
        #[cfg(feature = "forest")]
        "forest" => forest::run(job),
        #[cfg(feature = "io")]
        "io" => io::run(job),
        #[cfg(feature = "metrics")]
        "metrics" => metrics::run(job),
        #[cfg(feature = "shap")]
        "shap" => shap::run(job),
        #[cfg(feature = "models")]
        "models" | "score" => models::run(job),
        #[cfg(feature = "prep")]
        "prep" => prep::run(job),
        #[cfg(feature = "python")]
        "python" => python::run(job),
        #[cfg(feature = "select")]
        "select" => select::run(job),
        #[cfg(feature = "stats")]
        "stats" => stats::run(job),
        #[cfg(feature = "study")]
        "study" | "defaults" | "regression" => study::run(job),
        #[cfg(feature = "tune")]
        "tune" => tune::run(job),
        group => bail!("this build has no group `{group}`; run again without --no-build"),
    }
}
