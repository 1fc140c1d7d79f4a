#![doc = include_str!("../README.md")]

mod error;
mod fit;
mod formula;
mod predictor;
mod printed;
mod shap;

pub use cp_core::equation;
pub use error::{Error, Inestimable, Result};
pub use fit::{Hypothesis, Regression, RegressionFit, Shrinkage, TermTest};
pub use formula::ModelFormula;
pub use predictor::{LinearPredictor, basis_at};
pub use printed::{
    Coefficient, Contrast, Curve, Effect, Effects, Line, Nomogram, NomogramAxis, PrintedModel,
    PrintedVariable, Source, Value,
};
