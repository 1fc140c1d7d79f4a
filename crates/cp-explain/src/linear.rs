//! SHAP values of models without interactions.

use std::ops::Deref;

use cp_core::{Contribution, Error, Model, Output, Result, check_rows, check_width};
use cp_models::AdditiveModel;
use ndarray::{Array2, ArrayView2};

use crate::{Scale, Shap};

/// Exact SHAP values of a linear predictor, as log-odds: `coefficient * (x - mean)`, where `means`
/// are the background's. The same as `shap.LinearExplainer` with independent features.
pub fn linear_shap(
    coefficients: &[f64],
    intercept: f64,
    means: &[f64],
    x: ArrayView2<f64>,
) -> Result<Shap> {
    Error::check_length("background means", coefficients.len(), means.len())?;
    check_rows(x, coefficients.len())?;
    let base = intercept + coefficients.iter().zip(means).map(|(b, mean)| b * mean).sum::<f64>();
    Error::check_setting("mean linear predictor", base, base.is_finite(), "finite")?;
    let values = Array2::from_shape_fn(x.dim(), |(i, j)| coefficients[j] * (x[[i, j]] - means[j]));
    Ok(Shap::exact(base, values, Scale::LogOdds))
}

/// Exact SHAP values of a linear or additive model against its training rows: each term less its
/// mean there. They are log-odds, unless the model gives only a score.
pub fn additive_shap(model: &AdditiveModel, x: ArrayView2<f64>) -> Result<Shap> {
    // What the model cannot predict, it cannot explain.
    model.sums(x)?;
    let scale = if model.output() == Output::Risk { Scale::LogOdds } else { Scale::Score };
    let terms = model.terms().iter().collect::<Vec<_>>();
    of_terms(model.intercept(), &terms, scale, x)
}

pub(crate) fn of_terms(
    intercept: f64,
    terms: &[impl Deref<Target: Contribution>],
    scale: Scale,
    x: ArrayView2<f64>,
) -> Result<Shap> {
    check_width(x, terms.len())?;
    let base = intercept + terms.iter().map(|term| term.mean()).sum::<f64>();
    let value = |(i, j): (usize, usize)| terms[j].value(x[[i, j]]) - terms[j].mean();
    Ok(Shap::exact(base, Array2::from_shape_fn(x.dim(), value), scale))
}
