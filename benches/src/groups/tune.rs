//! Tuners, and the objectives that both sides minimise.

use std::f64::consts::{E, PI, TAU};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use cp_boost::Boost;
use cp_data::{Learner, Model, Samples, with_settings};
use cp_tune::{Search, Seed, Settings, Space, Tuner};

use crate::job::{Job, Timing};

type Objective = Box<dyn Fn(&Settings) -> Result<f64>>;

pub fn run(job: &Job) -> Result<Timing> {
    let objective = objective(job)?;
    match job.task.as_str() {
        "evaluate" => {
            let trials: Vec<Settings> = job.get("trials")?;
            job.time(|| trials.iter().map(&objective).collect::<Result<Vec<_>>>())?.report(Ok)
        }
        "search" => {
            let (search, space): (Search, Space) = (job.get("search")?, job.get("space")?);
            let (mut seconds, mut best) = (0.0, Vec::new());
            for seed in job.get::<Vec<Seed>>("seeds")? {
                // Only the tuner's own work is on the clock.
                let mut start = Instant::now();
                let mut tuner = Tuner::new(&search, &space, seed)?;
                while let batch @ [_, ..] = &tuner.ask()[..] {
                    seconds += start.elapsed().as_secs_f64();
                    for settings in batch {
                        tuner.tell(settings.clone(), objective(settings)?);
                    }
                    start = Instant::now();
                }
                best.push(tuner.best().context("every trial failed")?.loss);
            }
            Timing { seconds, value: best, megabytes: None }.report(Ok)
        }
        task => bail!("no task `{task}`"),
    }
}

/// Cross-validated boosting, or a standard test function less its minimum.
fn objective(job: &Job) -> Result<Objective> {
    let function: fn(&[f64]) -> f64 = match job.get::<String>("objective")?.as_str() {
        "boosting" => return boosting(job),
        "Ackley" => |x| {
            let mean = |of: fn(&f64) -> f64| x.iter().map(of).sum::<f64>() / x.len() as f64;
            20.0 + E
                - 20.0 * (-0.2 * mean(|x| x * x).sqrt()).exp()
                - mean(|x| (TAU * x).cos()).exp()
        },
        "Branin" => |x| {
            let valley = x[1] - 5.1 * (x[0] / TAU).powi(2) + 5.0 * x[0] / PI - 6.0;
            valley * valley + 10.0 * (1.0 - 1.0 / (8.0 * PI)) * (x[0].cos() + 1.0)
        },
        "Griewank" => |x| {
            let waves = x.iter().zip(1..).map(|(x, i)| (x / f64::from(i).sqrt()).cos());
            1.0 + x.iter().map(|x| x * x / 4000.0).sum::<f64>() - waves.product::<f64>()
        },
        "Rastrigin" => |x| x.iter().map(|x| 10.0 + x * x - 10.0 * (TAU * x).cos()).sum(),
        "Rosenbrock" => |x| {
            x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
        },
        "six-hump camel" => |x| {
            let (a, b) = (x[0] * x[0], x[1] * x[1]);
            (4.0 - 2.1 * a + a * a / 3.0) * a + x[0] * x[1] + 4.0 * (b - 1.0) * b + 1.031_628_453
        },
        "Styblinski-Tang" => {
            |x| x.iter().map(|x| (x.powi(4) - 16.0 * x * x + 5.0 * x) / 2.0 + 39.166_165_7).sum()
        }
        name => bail!("no objective `{name}`"),
    };
    Ok(Box::new(move |settings| {
        let coordinate = |i| settings.get(&format!("x{i}"))?.as_f64();
        Ok(function(&(0..).map_while(coordinate).collect::<Vec<_>>()))
    }))
}

/// The log loss over three folds of rows that are already shuffled.
fn boosting(job: &Job) -> Result<Objective> {
    let all = Samples::new(job.matrix("x")?, job.outcome("y")?)?;
    let part = |fold: usize, held: bool| {
        all.take(&(0..all.y().len()).filter(|row| (row % 3 == fold) == held).collect::<Vec<_>>())
    };
    let folds = (0..3).map(|fold| Ok((part(fold, false)?, part(fold, true)?)));
    let folds = folds.collect::<Result<Vec<_>>>()?;
    Ok(Box::new(move |settings| {
        let boost = with_settings(&Boost { early_stopping: None, ..Boost::default() }, settings)?;
        let losses = folds.iter().map(|(analysis, assessment)| {
            let risks = boost.fit(analysis, Seed(0))?.predict(assessment.x())?;
            Ok(cp_metrics::log_loss(assessment.y(), &risks)? / 3.0)
        });
        losses.sum()
    }))
}
