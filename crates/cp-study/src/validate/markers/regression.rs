//! Logistic regression of the outcome on a model's log-odds, with and without markers.

use cp_core::internal::pick;
use cp_data::{Holdout, sigmoid};
use cp_metrics::Sampling;
use cp_stats::{Cholesky, Clusters, Estimate, Logistic, LogisticFit, Test};
use ndarray::{Array1, Array2, ArrayView2, Axis, aview1, s};

use crate::Result;

/// The fit to some `rows` of `x`. Separation leaves the deviance and the risks usable.
fn fit(x: ArrayView2<f64>, outcome: &[bool], rows: &[usize]) -> Result<LogisticFit> {
    let settings = Logistic { allow_separation: true, ..Logistic::default() };
    Ok(settings.fit(x.select(Axis(0), rows).view(), &pick(outcome, rows))?)
}

fn risks(fit: &LogisticFit, x: ArrayView2<f64>) -> Array1<f64> {
    x.dot(&aview1(&fit.coefficients)).mapv(|sum| sigmoid(fit.intercept + sum))
}

/// The population's risks for every row of `x`, from a fit to the `training` rows.
pub(super) fn predict(
    x: ArrayView2<f64>,
    outcome: &[bool],
    training: &[usize],
    sampling: Sampling,
) -> Result<Vec<f64>> {
    let to_population = sampling.to_population(&pick(outcome, training))?;
    Ok(risks(&fit(x, outcome, training)?, x).into_iter().map(to_population).collect())
}

/// The intercept and each column's coefficient, with Wald intervals, and the likelihood-ratio test
/// of all columns but the first.
///
/// Where patients have several rows, the intervals come from the sandwich covariance by patient,
/// and the test's statistic is divided by the markers' mean design effect (Rao and Scott, 1984).
pub(super) fn infer(
    x: ArrayView2<f64>,
    rows: &Holdout,
    sampling: Sampling,
) -> Result<(Vec<Estimate>, Option<Test>)> {
    let (outcome, all) = (rows.outcome(), Vec::from_iter(0..rows.rows()));
    let (with, without) = (fit(x, outcome, &all)?, fit(x.slice(s![.., ..1]), outcome, &all)?);
    // The intercept comes first among the parameters, so column j is parameter j + 1.
    let is_finite = |j: &usize| !with.aliased.contains(j) && !with.separated.contains(j);
    let markers: Vec<usize> = (1..x.ncols()).filter(is_finite).map(|j| j + 1).collect();
    let plain = with.covariance().mapv(|variance| if variance.is_nan() { 0.0 } else { variance });
    let (covariance, design_effect) = match Clusters::of(rows.patients()) {
        Some(clusters) => {
            let robust = clusters.covariance(&plain, x, outcome, &risks(&with, x).to_vec())?;
            let design_effect = mean_ratio(&robust, &plain, &markers)?;
            (robust, design_effect)
        }
        None => (plain, 1.0),
    };

    let intercept = with.intercept - sampling.weight(outcome)?.ln();
    let coefficient = |(j, &value): (usize, &f64)| match is_finite(&j) {
        true => Estimate::wald(value, covariance[[j + 1, j + 1]].sqrt()),
        false => Estimate::default(),
    };
    let estimates = with.coefficients.iter().enumerate().map(coefficient);
    let added = (1..x.ncols()).filter(|j| !with.aliased.contains(j)).count();
    let test = Test::likelihood_ratio((without.deviance - with.deviance) / design_effect, added);
    Ok(([Estimate::point(intercept)].into_iter().chain(estimates).collect(), test))
}

/// The mean eigenvalue of `plain⁻¹ robust` among these `parameters`, and at least 1.
fn mean_ratio(robust: &Array2<f64>, plain: &Array2<f64>, parameters: &[usize]) -> Result<f64> {
    if parameters.is_empty() {
        return Ok(1.0);
    }
    let part =
        |matrix: &Array2<f64>| matrix.select(Axis(0), parameters).select(Axis(1), parameters);
    let (robust, plain) = (part(robust), Cholesky::new(part(plain).view())?);
    let diagonal = |j: usize| Ok(plain.solve(&robust.row(j).to_vec())?[j]);
    let trace: f64 = (0..parameters.len()).map(diagonal).sum::<Result<f64>>()?;
    Ok((trace / parameters.len() as f64).max(1.0))
}
