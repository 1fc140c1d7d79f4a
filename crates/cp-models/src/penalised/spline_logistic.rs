//! Penalised logistic regression with a curve for each continuous column.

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

const TOLERANCE: f64 = 1e-7;

/// Ridge logistic regression with restricted cubic splines.
///
/// Each column with more than two values becomes a [`Curve`](crate::Curve), which outliers and
/// skew cannot mislead. Its basis is split into a straight line and uncorrelated bends, each of
/// variance 1. A column of two values is scaled to a range of 2, so a rare finding needs as much
/// evidence as a common one. The fit minimises the mean negative log-likelihood plus
/// `lambda * Σ f b² / 2`, where `f` is 1 for a line and `curve_penalty * k²` for the `k`th bend:
/// a curve bends only as far as the data insist.
///
/// The nearest in R is `rms::lrm(y ~ rcs(x), penalty = list(simple = , nonlinear = ))`, which
/// neither limits nor transforms `x`.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SplineLogistic {
    /// The strength of the penalty. Default 0.01.
    #[default(0.01)]
    pub lambda: f64,
    /// How many times harder a curve's first bend is shrunk than its line. Default 4.
    #[default(4.0)]
    pub curve_penalty: f64,
    /// The knots of each spline, from 3 to 10. Default 4.
    #[default(4)]
    pub knots: usize,
}

impl SplineLogistic {
    fn check(&self, samples: &Samples) -> Result<()> {
        Error::check_range("knots", self.knots, 3..=10)?;
        samples.check(self.capabilities())
    }

    fn solver(&self, design: Arc<Design>) -> Result<Solver> {
        Error::check_positive("curve_penalty", self.curve_penalty)?;
        let factor = |k: usize| if k == 0 { 1.0 } else { self.curve_penalty * (k * k) as f64 };
        let orders = design.inputs.iter().flat_map(|input| 0..input.recipes.len());
        let factors: Vec<f64> = orders.map(factor).collect();
        Ok(Solver::new(design, 0.0, &factors, TOLERANCE))
    }
}

impl Learner for SplineLogistic {
    const NAME: &'static str = "spline_logistic";
    const PATH: Option<&'static str> = Some("lambda");
    const KEEPS_VALUES: bool = true;
    type Model = AdditiveModel;

    fn fit(&self, samples: &Samples, _: Seed) -> Result<AdditiveModel> {
        self.check(samples)?;
        Error::check_positive("lambda", self.lambda)?;
        let mut solver = self.solver(Arc::new(Design::new(samples, Some(self.knots))?))?;
        let solution = solver.solve(self.lambda)?;
        solver.design.model(&solution.coefficients)
    }

    fn covariance(&self, samples: &Samples) -> Result<Option<Array2<f64>>> {
        self.check(samples)?;
        Error::check_positive("lambda", self.lambda)?;
        let mut solver = self.solver(Arc::new(Design::new(samples, Some(self.knots))?))?;
        solver.covariance(self.lambda, weights(samples).iter().sum()).map(Some)
    }

    fn describe(&self) -> String {
        "penalised logistic regression with restricted cubic splines".into()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { weights: true, ..Capabilities::default() }
    }

    fn space(&self, size: Size) -> Space {
        // With few events for each column, curves must be free to stay almost straight.
        let rarer = size.events.min(size.rows.saturating_sub(size.events));
        let stiffest = if rarer < 10 * size.features { 64.0 } else { 16.0 };
        Space::from([("curve_penalty".into(), Range::log(1.0, stiffest))])
    }

    fn prepare<'a>(
        &self,
        analysis: &'a Samples<'a>,
        assessment: ArrayView2<'a, f64>,
    ) -> Result<Box<dyn Prepared<Self> + 'a>> {
        self.check(analysis)?;
        let fold = Fold::new(analysis, assessment, Some(self.knots))?;
        Ok(Box::new(Expanded { fold, knots: self.knots, analysis, assessment }))
    }
}

/// A fold expanded with so many knots, and its rows for trials that want another number.
struct Expanded<'a> {
    fold: Fold,
    knots: usize,
    analysis: &'a Samples<'a>,
    assessment: ArrayView2<'a, f64>,
}

impl Prepared<SplineLogistic> for Expanded<'_> {
    fn path(&self, trial: &SplineLogistic, _: Seed) -> Result<Path<'_>> {
        let fold = if trial.knots == self.knots {
            self.fold.clone()
        } else {
            trial.check(self.analysis)?;
            Fold::new(self.analysis, self.assessment, Some(trial.knots))?
        };
        let solver = trial.solver(fold.design.clone())?;
        Ok(fold.walk(solver, grid(11.0, 3)))
    }
}
