//! A spline that outliers and skew cannot mislead.

use cp_core::equation::{Basis, Form, Rescaling};
use cp_stats::{Spline, sorted};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::Error;

/// The share of training values beyond each end of a curve.
const TAIL: f64 = 0.005;
/// Knots are placed among at most this many evenly ranked values.
const KNOT_SAMPLE: usize = 2000;

/// A restricted cubic spline of one column, level outside the central 99% of its training values.
///
/// The spline's argument is `ln(1 + bend * u) / bend`, where `u` runs from 0 to 1 over that
/// range. The bend moves a mean that lies below the middle up to it, so it is near a logarithm
/// for a skewed laboratory value and does nothing to a symmetric one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    low: f64,
    high: f64,
    bend: f64,
    /// Absent where there are too few distinct values to place knots.
    spline: Option<Spline>,
    coefficients: Vec<f64>,
}

impl Curve {
    /// A curve for these values, yet without coefficients; none if they take under three values.
    pub(crate) fn place(values: &[f64], knots: usize) -> Option<Curve> {
        let second = values.iter().find(|&&x| x != values[0])?;
        values.iter().find(|&&x| x != values[0] && x != *second)?;
        let values = sorted(values);
        let range = |cut: usize| (values[cut], values[values.len() - 1 - cut]);
        let (low, high) = match range((TAIL * values.len() as f64).ceil() as usize) {
            (low, high) if low < high => (low, high),
            _ => range(0),
        };
        let total: f64 = values.iter().map(|x| (x.clamp(low, high) - low) / (high - low)).sum();
        let middle = (total / values.len() as f64).clamp(0.02, 0.5);
        let bend = (1.0 - 2.0 * middle) / (middle * middle);
        let mut curve = Curve { low, high, bend, spline: None, coefficients: Vec::new() };
        let sample = values.iter().step_by(values.len().div_ceil(KNOT_SAMPLE));
        curve.spline = Spline::fit(&sample.map(|&x| curve.warp(x)).collect::<Vec<_>>(), knots).ok();
        Some(curve)
    }

    pub(super) fn load<'de, D: Deserializer<'de>>(saved: D) -> Result<Curve, D::Error> {
        let curve = Curve::deserialize(saved)?;
        let terms = curve.spline.as_ref().map_or(1, |spline| spline.knots().len() - 1);
        if curve.coefficients.len() != terms || curve.low >= curve.high || curve.bend <= -1.0 {
            return Err(de::Error::custom(Error::Damaged("a curve is inconsistent")));
        }
        Ok(curve)
    }

    pub(super) fn parameters(&self) -> usize {
        self.coefficients.len()
    }

    pub(crate) fn with_coefficients(&self, coefficients: Vec<f64>) -> Curve {
        Curve { coefficients, ..self.clone() }
    }

    /// The values of each of the spline's terms, the straight one first.
    pub(crate) fn basis(&self, values: &[f64]) -> Vec<Vec<f64>> {
        let warped = values.iter().map(|&x| self.warp(x)).collect::<Vec<_>>();
        let Some(spline) = &self.spline else { return vec![warped] };
        spline.basis(&warped).columns().into_iter().map(|column| column.to_vec()).collect()
    }

    pub(super) fn value(&self, x: f64) -> f64 {
        let (at, coefficients) = (self.warp(x), self.coefficients.iter());
        match &self.spline {
            Some(spline) => coefficients.zip(spline.terms(at)).map(|(b, term)| b * term).sum(),
            None => coefficients.map(|b| b * at).sum(),
        }
    }

    pub(super) fn form(&self) -> Form {
        let knots = self.spline.as_ref().map(|spline| spline.knots().to_vec());
        let (basis, coefficients) =
            (knots.map_or(Basis::Line, Basis::Spline), self.coefficients.clone());
        Form { rescaling: Some(self.rescaling()), basis, coefficients }
    }

    fn warp(&self, x: f64) -> f64 {
        self.rescaling().apply(x)
    }

    fn rescaling(&self) -> Rescaling {
        Rescaling { low: self.low, high: self.high, bend: self.bend }
    }
}
