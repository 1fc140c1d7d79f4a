//! Measures of risks against outcomes. Results cross as JSON.

use clinpred::data::{Column, Seed, Table};
use clinpred::dca::Dca;
use clinpred::metrics::{
    Bins, Bootstrap, Metric, Smoother, calibration_intercept, calibration_line, check_risks,
    delong, delong_paired, design_effect, grouped_calibration, smooth_calibration,
};
use clinpred::report::Colour;
use clinpred::report::figure::{self, CalibrationData, Series};
use clinpred::study::{Study, Subject};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::error::other;
use crate::job::{Job, compute};
use crate::study::protocol;

/// The outcomes, the risks or scores, and any patient numbers.
#[derive(FromPyObject)]
pub struct Scored<'py>(
    PyReadonlyArray1<'py, bool>,
    PyReadonlyArray1<'py, f64>,
    Option<PyReadonlyArray1<'py, u32>>,
);

impl Scored<'_> {
    fn measure(
        &self,
        measure: impl FnOnce(&[bool], &[f64], Option<&[u32]>) -> clinpred::Result<Value> + Send,
    ) -> PyResult<String> {
        let patients = self.2.as_ref().map(|patients| patients.as_slice()).transpose()?;
        let (outcome, risks) = (self.0.as_slice()?, self.1.as_slice()?);
        compute(self.0.py(), || Ok(measure(outcome, risks, patients)?.to_string()))
    }
}

/// Every metric, as a study with these `keys` validates a column of risks.
#[pyfunction]
pub fn metrics(job: &Job, scored: Scored, keys: &str) -> PyResult<String> {
    scored.measure(|outcome, risks, patients| {
        // A study would leave out a row without a risk, and here no one would be told.
        check_risks(outcome, risks).map_err(other)?;
        let mut protocol = protocol(serde_json::from_str(keys)?)?;
        protocol.cohort.outcome = "outcome".into();
        protocol.cohort.independent = true;
        protocol.cohort.patient = patients.map(|_| "patient".into());
        let mut columns = vec![
            Column::numeric("outcome", outcome.iter().map(|&event| event.into()).collect()),
            Column::numeric("risk", risks.to_vec()),
        ];
        let numbers = |patients: &[u32]| patients.iter().map(|&patient| patient.into()).collect();
        columns.extend(patients.map(|patients| Column::numeric("patient", numbers(patients))));

        let listener = job.listener();
        let study = Study::new(&protocol).with_progress(&listener);
        let results = study.validate(&Table::new(columns)?, Subject::Risks("risk"))?.results;
        let performance = results.evaluations[0].all.headline();
        let row =
            |(metric, estimate): (&Metric, _)| json!([metric, metric.needs_threshold(), estimate]);
        Ok(performance.metrics.iter().map(row).collect())
    })
}

#[pyfunction]
pub fn auc(scored: Scored) -> PyResult<String> {
    scored
        .measure(|outcome, scores, _| Ok(json!(delong(outcome, scores).map_err(other)?.interval())))
}

#[pyfunction]
pub fn compare_aucs(scored: Scored, second: PyReadonlyArray1<f64>) -> PyResult<String> {
    let second = second.as_slice()?;
    scored.measure(|outcome, first, _| {
        Ok(json!(delong_paired(outcome, first, second).map_err(other)?))
    })
}

#[pyfunction]
pub fn calibration(scored: Scored, groups: usize) -> PyResult<String> {
    scored.measure(|outcome, risks, patients| {
        let measure = || -> clinpred::metrics::Result<Value> {
            let effect = patients.map_or(Ok(1.0), |ids| design_effect(outcome, risks, ids))?;
            let smooth = smooth_calibration(outcome, risks, Smoother::LOWESS)?.widen(effect);
            let grouped = grouped_calibration(outcome, risks, &Bins::Count(groups))?.widen(effect);
            let data = CalibrationData {
                smooth: &smooth.points,
                groups: &grouped.groups,
                ..CalibrationData::default()
            };
            Ok(json!({
                "intercept": calibration_intercept(outcome, risks)?,
                "slope": calibration_line(outcome, risks)?.slope,
                "svg": figure::calibration(&[alone(data)]).svg(),
                "smooth": smooth,
                "groups": grouped.groups,
            }))
        };
        measure().map_err(other)
    })
}

#[pyfunction]
pub fn decision_curve(scored: Scored, dca: &str, resamples: usize, seed: u64) -> PyResult<String> {
    scored.measure(|outcome, risks, patients| {
        let dca: Dca = serde_json::from_str(dca)?;
        let bootstrap = Bootstrap { resamples, seed: Seed(seed), ..Bootstrap::default() };
        let resamples = bootstrap.of(outcome, patients).map_err(other)?;
        let curve = dca.curve_with_bands(&resamples, risks).map_err(other)?;
        let figure = figure::decision_curve(&[alone(&curve)], false);
        Ok(json!({ "points": curve.points, "svg": figure.svg() }))
    })
}

fn alone<T>(data: T) -> Series<'static, T> {
    Series { name: "Model", colour: Colour::series(0), data }
}
