//! Predicting from and explaining an imported model.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use cp_boost::Imported;
use cp_explain::{Background, InterventionalShap, Shap, TreeInteractions, TreeShap};
use ndarray::Axis;

use crate::job::{Job, Timing};

/// Batches of explanations pay for preparing the model. Each task reports its first row.
pub fn run(job: &Job) -> Result<Timing> {
    let model = &Imported::parse(&fs::read_to_string(job.get::<PathBuf>("model")?)?)?.ensemble;
    let x = job.matrix("x")?;
    let (x, first) = (x.view(), |shap: Shap| Ok(shap.values.row(0).to_vec()));
    match job.task.as_str() {
        "predict" => job.time(|| model.predict_raw(x))?.report(|sums| Ok(sums[0])),
        "values" => job.time(|| TreeShap::new(model)?.values(x))?.report(first),
        "one row" => {
            let explainer = TreeShap::new(model)?;
            job.time(|| explainer.values(x))?.report(first)
        }
        "one row interventional" => {
            let background = Background::new(job.matrix("background")?.view())?;
            let explainer = InterventionalShap::new(model, &background)?;
            job.time(|| explainer.values(x))?.report(first)
        }
        "interventional" => {
            let background = Background::new(job.matrix("background")?.view())?;
            job.time(|| InterventionalShap::new(model, &background)?.values(x))?.report(first)
        }
        "interactions" => job
            .time(|| TreeInteractions::new(model)?.values(x))?
            .report(|pairs| Ok(pairs.values.index_axis(Axis(0), 0).flatten().to_vec())),
        task => bail!("no task `{task}`"),
    }
}
