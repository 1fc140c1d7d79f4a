//! The lasso, ridge regression and their mixtures.

use std::sync::Arc;

use cp_core::{
    Capabilities, Error, Learner, Path, Prepared, Range, Result, Samples, Seed, Size, Space,
};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::design::Design;
use super::fold::{Fold, grid};
use super::solver::Solver;
use crate::AdditiveModel;
use crate::input::weights;

/// Logistic regression with the elastic-net penalty (Friedman, Hastie and Tibshirani 2010).
///
/// It minimises the mean negative log-likelihood plus
/// `lambda * Σ (alpha |b| + (1 - alpha) b² / 2)`, where `b` are the coefficients of columns with
/// population standard deviation 1, and reports coefficients in the columns' own units. This is
/// R's `glmnet(x, y, "binomial")`, whose `alpha` defaults to 1.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ElasticNet {
    /// The mixture, from 0 for ridge regression to 1 for the lasso. Default 0.5.
    #[default(0.5)]
    pub alpha: f64,
    /// The strength of the penalty. Default 0.01.
    #[default(0.01)]
    pub lambda: f64,
    /// A fit ends when no coefficient's step is worth this share of the null deviance, like
    /// glmnet's `thresh`. Default 1e-8.
    #[default(1e-8)]
    pub tolerance: f64,
}

impl ElasticNet {
    /// The lasso: `alpha` is 1.
    pub fn lasso() -> Self {
        ElasticNet { alpha: 1.0, ..Self::default() }
    }

    pub(super) fn start(&self, samples: &Samples) -> Result<Solver> {
        samples.check(self.capabilities())?;
        self.solver(Arc::new(Design::new(samples, None)?))
    }

    fn solver(&self, design: Arc<Design>) -> Result<Solver> {
        Error::check_range("alpha", self.alpha, 0.0..=1.0)?;
        Error::check_positive("tolerance", self.tolerance)?;
        let factors = vec![1.0; design.columns.len() - 1];
        Ok(Solver::new(design, self.alpha, &factors, self.tolerance))
    }

    /// No standardised column has a gradient above a half, so stronger penalties leave none in.
    fn lambdas(&self) -> impl Iterator<Item = f64> + use<> {
        grid(0.5 / self.alpha.max(0.02), 5)
    }
}

impl Learner for ElasticNet {
    const NAME: &'static str = "elastic_net";
    const PATH: Option<&'static str> = Some("lambda");
    type Model = AdditiveModel;

    fn fit(&self, samples: &Samples, _: Seed) -> Result<AdditiveModel> {
        Error::check_positive("lambda", self.lambda)?;
        let mut solver = self.start(samples)?;
        // Coming down the path keeps the working set small, which ridge regression cannot.
        for lambda in self.lambdas().take_while(|&lambda| self.alpha > 0.0 && lambda > self.lambda)
        {
            solver.solve(lambda)?;
        }
        let solution = solver.solve(self.lambda)?;
        solver.design.model(&solution.coefficients)
    }

    /// Only ridge regression has one: a lasso's coefficients are far from normal.
    fn covariance(&self, samples: &Samples) -> Result<Option<Array2<f64>>> {
        Error::check_positive("lambda", self.lambda)?;
        let ridge = || self.start(samples)?.covariance(self.lambda, weights(samples).iter().sum());
        (self.alpha == 0.0).then(ridge).transpose()
    }

    fn describe(&self) -> String {
        let penalty = match self.alpha {
            0.0 => "a ridge",
            1.0 => "a lasso",
            _ => "an elastic-net",
        };
        format!("logistic regression with {penalty} penalty")
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { weights: true, ..Capabilities::default() }
    }

    fn space(&self, size: Size) -> Space {
        // With more columns than rows, some must be able to drop out.
        let least = if size.features > size.rows { 0.1 } else { 0.0 };
        Space::from([("alpha".into(), Range::linear(least, 1.0))])
    }

    fn prepare<'a>(
        &self,
        analysis: &'a Samples<'a>,
        assessment: ArrayView2<'a, f64>,
    ) -> Result<Box<dyn Prepared<Self> + 'a>> {
        analysis.check(self.capabilities())?;
        Ok(Box::new(Fold::new(analysis, assessment, None)?))
    }
}

impl Prepared<ElasticNet> for Fold {
    fn path(&self, trial: &ElasticNet, _: Seed) -> Result<Path<'_>> {
        Ok(self.clone().walk(trial.solver(self.design.clone())?, trial.lambdas()))
    }
}
