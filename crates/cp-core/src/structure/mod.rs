//! What a fitted model is made of.

pub mod equation;
mod points;
mod tree;

use equation::{Equation, Form};
use ndarray::{Array1, Array2};
pub use points::{Item, Points};
use serde::{Deserialize, Serialize};
pub use tree::{Node, Split, SplitRule, Tree};

/// What a [`Model`](crate::Model) is made of. Any model that states this is explained from the
/// inside, whichever crate it comes from.
#[non_exhaustive]
pub enum Structure<'a> {
    /// A base value plus the sum of some trees.
    Trees {
        /// The trees.
        trees: &'a [Tree],
        /// What they are added to.
        base: f64,
        /// What the sum is.
        scale: Scale,
    },
    /// An intercept plus one function of each column.
    Terms {
        /// What the terms are added to.
        intercept: f64,
        /// One for each column.
        terms: Vec<Box<dyn Contribution>>,
        /// What the sum is.
        scale: Scale,
    },
    /// A regression whose terms may transform and multiply its columns.
    Equation(&'a Equation),
    /// A network with rectified linear units between its layers, and the log-odds as its one output.
    Layers(&'a [Layer]),
    /// Whole points that add up to a total, from which the log-odds follow.
    Points(&'a Points),
    /// Anything else, which can only be explained by calling it.
    Opaque,
}

/// What one column adds to a sum of [terms](Structure::Terms).
pub trait Contribution: Send + Sync {
    /// What it adds when the column is `x`.
    fn value(&self, x: f64) -> f64;

    /// Its mean over the training rows.
    fn mean(&self) -> f64;

    /// The number of coefficients that were fitted for it.
    fn parameters(&self) -> usize {
        1
    }

    /// How it is written, if it can be. A sum of such terms is printed as an equation.
    fn form(&self) -> Option<Form> {
        None
    }
}

/// One layer of a network: `outputs = inputs · weights + biases`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// A row for each input and a column for each output.
    pub weights: Array2<f64>,
    /// One for each output.
    pub biases: Array1<f64>,
}

/// The units of a prediction and of its contributions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// Log-odds. Only the total can be turned into a risk, never a single contribution.
    LogOdds,
    /// The risk itself.
    Probability,
    /// A number that only ranks rows.
    Score,
}

impl std::fmt::Display for Scale {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Scale::LogOdds => "log-odds",
            Scale::Probability => "risk",
            Scale::Score => "score",
        })
    }
}
