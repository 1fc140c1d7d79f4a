//! The learners that are not trees.

use anyhow::{Result, bail};
use cp_models::{ElasticNet, Knn, Learner, Mlp, Model, PointsScore, Samples, Seed, Svm};

use crate::job::{Job, Timing};

pub fn run(job: &Job) -> Result<Timing> {
    let samples = &job.samples()?;
    match job.task.as_str() {
        "path" => {
            let net: ElasticNet = job.get("settings")?;
            job.time(|| net.path(samples, None))?.report(|path| Ok(path.deviance_ratios))
        }
        Svm::NAME => fit_and_predict::<Svm>(job, samples),
        Knn::NAME => fit_and_predict::<Knn>(job, samples),
        Mlp::NAME => fit_and_predict::<Mlp>(job, samples),
        PointsScore::NAME => fit_and_predict::<PointsScore>(job, samples),
        task => bail!("no task `{task}`"),
    }
}

fn fit_and_predict<L: Learner>(job: &Job, samples: &Samples) -> Result<Timing> {
    let (learner, test) = (job.get::<L>("settings")?, job.matrix("test")?);
    job.time(|| learner.fit(samples, Seed(1))?.predict(test.view()))?.report(Ok)
}
