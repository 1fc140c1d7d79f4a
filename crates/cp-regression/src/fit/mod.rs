//! Fitting a formula.

mod anova;
mod expand;
mod settings;
mod solve;

pub use anova::{Hypothesis, TermTest};
use cp_core::{Capabilities, Learner, Samples, Seed};
use cp_data::{Encoder, Training};
use ndarray::Array2;
pub use settings::{Regression, Shrinkage};
use solve::Problem;

use crate::{Error, Inestimable, LinearPredictor, Result};

/// A fitted [`Regression`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RegressionFit {
    /// The model.
    pub model: LinearPredictor,
    /// The covariance of the intercept and then each term; 0 for an offset. R's `vcov`.
    pub covariance: Array2<f64>,
    /// What the coefficients were multiplied by, under uniform shrinkage.
    pub shrinkage: Option<f64>,
    /// Tests of each variable, its non-linearity and its interactions, and then of all together.
    pub tests: Vec<TermTest>,
}

/// Terms that cannot be estimated, and why.
type Fault = (Vec<String>, Inestimable);

impl Regression {
    /// Fits and tests the formula on rows without missing values. A term that cannot be estimated is
    /// an error, which names it.
    pub fn estimate(&self, rows: &Training) -> Result<RegressionFit> {
        let table = rows.predictors();
        self.terms.check_columns(|name| table.column(name).err().map(|error| error.to_string()))?;
        let samples = Encoder::labelled(&table.select(self.terms.columns())?).samples(rows)?;
        self.check_references(&samples)?;
        let mut problem = Problem::new(self, &samples).map_err(|fault| match fault {
            Error::Data(fault) => table.renumbered(fault).into(),
            other => other,
        })?;
        let solution = problem.solve()?;
        if let Some((terms, cause)) = problem.faults.first().cloned() {
            return Err(Error::Inestimable { terms, cause });
        }
        Ok(RegressionFit {
            covariance: problem.covariance(&solution),
            shrinkage: solution.shrinkage,
            tests: problem.tests()?,
            model: problem.model(&solution),
        })
    }
}

/// A resample may lack a level or be separated where the whole cohort is not, and must still give a
/// model. So as a learner it leaves out an aliased term, and falls back on Firth's correction under
/// separation; the model's [caveat](cp_core::Model::caveat) says so.
impl Learner for Regression {
    const NAME: &'static str = "formula";

    type Model = LinearPredictor;

    fn fit(&self, samples: &Samples, _: Seed) -> cp_core::Result<LinearPredictor> {
        let mut problem = Problem::new(self, samples)?;
        let solution = problem.solve()?;
        Ok(problem.model(&solution))
    }

    fn covariance(&self, samples: &Samples) -> cp_core::Result<Option<Array2<f64>>> {
        let mut problem = Problem::new(self, samples)?;
        let solution = problem.solve()?;
        Ok(Some(problem.covariance(&solution)))
    }

    fn describe(&self) -> String {
        let method = match self.shrinkage {
            _ if self.firth => "Firth's penalised likelihood".into(),
            _ if self.penalty > 0.0 => {
                format!("likelihood with a ridge penalty of {}", self.penalty)
            }
            Some(Shrinkage::Heuristic) => {
                "maximum likelihood with heuristic uniform shrinkage".into()
            }
            Some(Shrinkage::Factor(by)) => {
                format!("maximum likelihood with uniform shrinkage by {by}")
            }
            None => "maximum likelihood".into(),
        };
        format!("logistic regression on {}, fitted by {method}", self.terms)
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { categories: true, ..Capabilities::default() }
    }

    fn variables(&self) -> Option<Vec<String>> {
        Some(self.terms.columns())
    }
}
