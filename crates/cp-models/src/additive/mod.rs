//! The one model that every linear or additive learner fits.

mod curve;

use cp_core::equation::{Basis, Form};
use cp_core::{Contribution, Model, Output, Result, Scale, Structure, check_rows, sigmoid};
pub use curve::Curve;
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use crate::input::check_finite;

/// An intercept plus one [`Term`] for each column.
///
/// The sum is the log-odds, or for [`Ridge`](crate::Ridge) the score. A column's exact SHAP value
/// against the training rows is `term.value(x) - term.mean`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdditiveModel {
    pub(crate) intercept: f64,
    pub(crate) terms: Vec<Term>,
    pub(crate) output: Output,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) caveat: Option<String>,
}

/// What one column adds to an [`AdditiveModel`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// How it depends on the column.
    pub shape: Shape,
    /// Its weighted mean over the training rows.
    pub mean: f64,
}

/// How a [`Term`] depends on its column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// This coefficient times the value.
    Line(f64),
    /// A spline that levels off at both ends.
    Curve(#[serde(deserialize_with = "Curve::load")] Curve),
    /// The log ratio of two normal densities.
    Normals {
        /// The column's mean without the event, and with it.
        means: [f64; 2],
        /// Its variance without the event, and with it.
        variances: [f64; 2],
    },
}

impl Term {
    /// What it adds when its column is `x`.
    #[inline]
    pub fn value(&self, x: f64) -> f64 {
        match &self.shape {
            Shape::Line(slope) => slope * x,
            Shape::Curve(curve) => curve.value(x),
            Shape::Normals { means, variances } => {
                let surprise = |class: usize| (x - means[class]).powi(2) / variances[class];
                (surprise(0) - surprise(1) + (variances[0] / variances[1]).ln()) / 2.0
            }
        }
    }

    pub(crate) fn line(slope: f64, column_mean: f64) -> Term {
        Term { shape: Shape::Line(slope), mean: slope * column_mean }
    }
}

impl Contribution for Term {
    fn value(&self, x: f64) -> f64 {
        Term::value(self, x)
    }

    fn mean(&self) -> f64 {
        self.mean
    }

    fn parameters(&self) -> usize {
        if let Shape::Curve(curve) = &self.shape { curve.parameters() } else { 1 }
    }

    fn form(&self) -> Option<Form> {
        match &self.shape {
            Shape::Line(slope) => {
                Some(Form { rescaling: None, basis: Basis::Line, coefficients: vec![*slope] })
            }
            Shape::Curve(curve) => Some(curve.form()),
            Shape::Normals { .. } => None,
        }
    }
}

impl AdditiveModel {
    pub(crate) fn into_structure(self) -> Structure<'static> {
        let boxed = |term: Term| Box::new(term) as Box<dyn Contribution>;
        let scale = if self.output == Output::Risk { Scale::LogOdds } else { Scale::Score };
        let terms = self.terms.into_iter().map(boxed).collect();
        Structure::Terms { intercept: self.intercept, terms, scale }
    }

    /// The model with these parts, which must be finite.
    pub fn new(intercept: f64, terms: Vec<Term>, output: Output) -> Result<Self> {
        // A number that is not finite anywhere in a term shows in its mean.
        check_finite(terms.iter().map(|term| &term.mean).chain([&intercept]))?;
        Ok(AdditiveModel { intercept, terms, output, caveat: None })
    }

    /// The constant that the terms are added to.
    pub fn intercept(&self) -> f64 {
        self.intercept
    }

    /// One term for each column.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// Each column's coefficient in its own units, if all terms are straight lines.
    pub fn coefficients(&self) -> Option<Vec<f64>> {
        let slope = |term: &Term| match term.shape {
            Shape::Line(slope) => Some(slope),
            _ => None,
        };
        self.terms.iter().map(slope).collect()
    }

    /// A sentence for the report, if the method could not be applied as it stands.
    pub fn caveat(&self) -> Option<&str> {
        self.caveat.as_deref()
    }

    /// Each row's intercept plus terms: its log-odds, or its score.
    pub fn sums(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        check_rows(x, self.terms.len())?;
        let mut sums = vec![self.intercept; x.nrows()];
        for (term, column) in self.terms.iter().zip(x.columns()) {
            sums.iter_mut().zip(column).for_each(|(sum, &x)| *sum += term.value(x));
        }
        check_finite(&sums)?;
        Ok(sums)
    }
}

impl Model for AdditiveModel {
    fn predict(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        let sums = self.sums(x)?;
        Ok(if self.output == Output::Risk { sums.into_iter().map(sigmoid).collect() } else { sums })
    }

    fn output(&self) -> Output {
        self.output
    }

    fn structure(&self) -> Structure<'_> {
        self.clone().into_structure()
    }

    fn caveat(&self) -> Option<&str> {
        AdditiveModel::caveat(self)
    }
}
