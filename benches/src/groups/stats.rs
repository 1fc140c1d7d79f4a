//! The logistic solver and the tables built on it.

use anyhow::{Result, bail};
use cp_data::{Column, Table};
use cp_stats::{Correlation, Logistic, OddsRatios};

use crate::job::{Job, Timing};

pub fn run(job: &Job) -> Result<Timing> {
    let (x, y) = (job.matrix("x")?, &job.outcome("y")?);
    let columns = (0..x.ncols()).map(|j| Column::numeric(&j.to_string(), x.column(j).to_vec()));
    let table = &Table::new(columns.collect())?;
    match job.task.as_str() {
        "logistic" => job.time(|| Logistic::default().coefficients(x.view(), y))?.report(Ok),
        "odds_ratios" => job
            .time(|| OddsRatios::default().multivariable(table, y))?
            .report(|table| Ok(table.predictors[1].odds_ratios[0].estimate.lower)),
        "spearman" => job
            .time(|| Correlation::Spearman.matrix(table))?
            .report(|matrix| Ok(matrix.values[1][3])),
        task => bail!("no task `{task}`"),
    }
}
