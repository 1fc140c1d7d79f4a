//! Fitting the estimators.

use std::cmp::Ordering;
use std::iter::repeat_n;

use clinpred::Result;
use clinpred::boost::{Boost, Forest};
use clinpred::data::{
    Cohort, Encoder, FittedStep, Learner, Model, Output, Samples, Seed, Settings, Step, Training,
    with_settings,
};
use clinpred::impute::Impute;
use clinpred::models::SplineLogistic;
use clinpred::study::Registry;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use serde::Deserialize;

use crate::columns::{Heading, features, table};
use crate::error::other;
use crate::fit::{Fit, Kind, Splines};
use crate::job::{Job, compute};
use crate::study::protocol;

/// The most cells that whole weights may grow a matrix to: 160 MB.
const MOST_CELLS: f64 = 2e7;

/// An estimator and its settings.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Estimator {
    Boost(Settings),
    Forest(Settings),
    SplineLogistic(Settings),
    Procedure(Settings),
}

/// The matrix, its columns, the outcomes, and any weights and patient numbers.
#[derive(FromPyObject)]
pub struct Rows<'py>(
    PyReadonlyArray2<'py, f64>,
    Vec<Heading>,
    PyReadonlyArray1<'py, bool>,
    Option<PyReadonlyArray1<'py, f64>>,
    Option<PyReadonlyArray1<'py, u32>>,
);

#[pyfunction]
pub fn learn(py: Python, job: &Job, estimator: &str, seed: u64, rows: Rows) -> PyResult<Fit> {
    let Rows(x, headings, y, weights, patients) = rows;
    let (x, y, seed) = (x.as_array(), y.as_array().to_vec(), Seed(seed));
    let weights = weights.map(|weights| weights.as_array().to_vec());
    let patients = patients.map(|patients| patients.as_array().to_vec());
    compute(py, || {
        let estimator = serde_json::from_str(estimator)?;
        let samples = Samples::new(x, y)?.with_features(features(&headings))?;
        let mut samples = samples.with_monitor(job.monitor.clone());
        // Early stopping must not be judged on copies of the rows that it fits.
        let own = || (0..x.nrows() as u32).collect();
        let is_weighted_boost = weights.is_some() && matches!(estimator, Estimator::Boost(_));
        if let Some(patients) = patients.or_else(|| is_weighted_boost.then(own)) {
            samples = samples.with_patients(patients)?;
        }
        if let Some(weights) = weights {
            samples = weighted(samples, weights)?;
        }
        let (kind, importance) = fit(estimator, &samples, &headings, seed)?;
        Ok(Fit { headings, kind, importance })
    })
}

fn fit(
    estimator: Estimator,
    samples: &Samples,
    headings: &[Heading],
    seed: Seed,
) -> Result<(Kind, Option<Vec<f64>>)> {
    Ok(match estimator {
        Estimator::Boost(settings) => {
            let model = with_settings(&Boost::default(), &settings)?.fit(samples, seed)?;
            (Kind::Trees(model.ensemble().clone().into()), model.importance())
        }
        Estimator::Forest(settings) => {
            let forest = with_settings(&Forest::default(), &settings)?;
            let model = forest.fit(&sorted(samples)?, seed)?;
            (Kind::Trees(model.ensemble().clone().into()), model.importance())
        }
        Estimator::SplineLogistic(settings) => {
            let learner = with_settings(&SplineLogistic::default(), &settings)?;
            (Kind::Splines(splines(&learner, samples, headings, seed)?.into()), None)
        }
        Estimator::Procedure(mut keys) => {
            keys.insert("seed".into(), seed.0.into());
            let (training, registry) = (training(samples, headings)?, Registry::default());
            let mut model = protocol(keys)?.fit(&training, &registry, samples.monitor())?;
            if model.output() != Output::Risk {
                return Err(other("the chosen model gives no risks; list only models that do"));
            }
            // A model that names its outcome refuses values far from those of training, which would
            // end a cross-validation at the first outlier.
            model.card.outcome = None;
            (Kind::Procedure(model.into()), None)
        }
    })
}

/// scikit-learn defines a whole weight as that many copies of its row. A learner's own weights
/// differ from that only where it counts rows, so they serve for fractions and for vast totals.
fn weighted(samples: Samples, weights: Vec<f64>) -> Result<Samples> {
    let cells = weights.iter().sum::<f64>() * samples.x().ncols() as f64;
    if cells > MOST_CELLS || weights.iter().any(|&weight| weight < 0.0 || weight.fract() != 0.0) {
        return Ok(samples.with_weights(weights)?);
    }
    let copies = |(row, weight)| repeat_n(row, weight as usize);
    Ok(samples.take(&Vec::from_iter(weights.into_iter().enumerate().flat_map(copies)))?)
}

/// A forest draws rows by their position, so only sorted rows give one forest in whatever order
/// they come.
fn sorted(samples: &Samples) -> Result<Samples<'static>> {
    let (x, y) = (samples.x(), samples.y());
    let mut rows = Vec::from_iter(0..y.len());
    rows.sort_by(|&a, &b| {
        let cells = x.row(a).into_iter().zip(x.row(b)).map(|(a, b)| a.total_cmp(b));
        cells.chain([y[a].cmp(&y[b])]).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    });
    Ok(samples.take(&rows)?)
}

/// Imputes and encodes as a study does for this learner.
fn splines(
    learner: &SplineLogistic,
    samples: &Samples,
    headings: &[Heading],
    seed: Seed,
) -> Result<Splines> {
    let training = training(samples, headings)?;
    let imputer = Impute { indicators: true, ..Impute::default() }.fit(&training, seed)?;
    let filled = imputer.apply(training.predictors())?;
    let training = training.with_predictors(filled)?;
    let encoder = Encoder::fit(&training, learner.capabilities());
    let mut encoded = encoder.samples(&training)?;
    if let Some(weights) = samples.weights() {
        encoded = encoded.with_weights(weights.to_vec())?;
    }
    Ok(Splines { model: learner.fit(&encoded, seed)?, imputer, encoder })
}

fn training(samples: &Samples, headings: &[Heading]) -> Result<Training> {
    let table = table(samples.x(), headings)?;
    table.names().try_for_each(|name| table.check_finite(name))?;
    let mut cohort = Cohort::new(table, samples.y().to_vec())?;
    if let Some(patients) = samples.patients() {
        cohort = cohort.with_patients(patients.to_vec())?;
    }
    Ok(cohort.into_training())
}
