//! Fitting boosted trees.

use anyhow::{Result, bail};
use cp_boost::{Boost, Gbm, Learner, Model, OrderedBoost, Seed};

use crate::job::{Job, Timing};

pub fn run(job: &Job) -> Result<Timing> {
    match job.task.as_str() {
        Boost::NAME => fit::<Boost>(job),
        Gbm::NAME => fit::<Gbm>(job),
        OrderedBoost::NAME => fit::<OrderedBoost>(job),
        task => bail!("no task `{task}`"),
    }
}

fn fit<L: Learner>(job: &Job) -> Result<Timing> {
    let (learner, test): (L, _) = (job.get("settings")?, job.matrix("test")?);
    let samples = job.samples()?;
    job.time(|| learner.fit(&samples, Seed(1)))?.report(|model| Ok(model.predict(test.view())?))
}
