//! A regression as it is written on paper.

use serde::{Deserialize, Serialize};

/// Log-odds as an intercept plus terms, each a coefficient times a product of functions of the
/// variables. It is plain data; `cp-regression` fits, evaluates and prints it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equation {
    /// The columns of the matrix that it takes.
    pub variables: Vec<Variable>,
    /// What its terms are made of.
    pub factors: Vec<Factor>,
    /// What the terms are added to.
    pub intercept: f64,
    /// One for each coefficient.
    pub terms: Vec<Term>,
}

/// One column of the matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// For a category, the label of each code 0, 1, ...
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels: Option<Vec<String>>,
}

/// An expression of the variables, expanded into one or more columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Factor {
    /// Its value, in the language of derived columns: `age`, `log(crp)`.
    pub expression: String,
    /// What is done to that value before it is expanded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rescaling: Option<Rescaling>,
    /// Its columns.
    pub basis: Basis,
}

/// The columns that a [`Factor`] gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Basis {
    /// The value itself.
    Line,
    /// Its powers from the first to this one.
    Powers(usize),
    /// The value, and then the cubic terms of a restricted cubic spline with these knots.
    Spline(Vec<f64>),
    /// A 0/1 column for each level but the reference.
    Levels {
        /// The level at which all the columns are 0.
        reference: String,
        /// The other levels. One called `(other)` takes any label that is not listed, which
        /// otherwise counts as the reference.
        others: Vec<String>,
    },
}

/// Caps a number and evens out its skew: `ln(1 + bend * u) / bend`, where `u` runs from 0 at `low`
/// to 1 at `high` and is level beyond them. Without a bend it is `u`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rescaling {
    /// The lower cap.
    pub low: f64,
    /// The upper cap.
    pub high: f64,
    /// How near it is to a logarithm.
    pub bend: f64,
}

/// One coefficient and what it multiplies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Term {
    /// The coefficient.
    pub coefficient: f64,
    /// The columns whose product it multiplies, each as the position of a factor and of a column in
    /// that factor's basis.
    pub product: Vec<(usize, usize)>,
    /// Whether the coefficient was given rather than fitted, as an offset's is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixed: bool,
}

/// How one of a sum of [terms](crate::Structure::Terms) is written: coefficients times the basis of
/// its column.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    /// What is done to the column first.
    pub rescaling: Option<Rescaling>,
    /// The columns that it then gives.
    pub basis: Basis,
    /// One for each of those.
    pub coefficients: Vec<f64>,
}

impl Basis {
    /// The number of its columns.
    pub fn width(&self) -> usize {
        match self {
            Basis::Line => 1,
            Basis::Powers(degree) => *degree,
            Basis::Spline(knots) => knots.len().saturating_sub(1),
            Basis::Levels { others, .. } => others.len(),
        }
    }
}

impl Rescaling {
    /// The rescaled value of `x`.
    #[inline]
    pub fn apply(&self, x: f64) -> f64 {
        let u = ((x - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        if self.bend == 0.0 { u } else { (self.bend * u).ln_1p() / self.bend }
    }
}
