//! Support vector machines.
//!
//! Both solvers take each row's *limit*, `y * cost * weight` with `y` 1 or -1, which bounds its
//! multiplier. A limit of 0 leaves a row out, which is how inner folds are fitted.

mod linear;
mod platt;
mod radial;
mod smo;

use cp_core::{
    Capabilities, Error, Learner, Model, Output, Range, Result, Samples, Seed, Size, Space, sigmoid,
};
use ndarray::{ArrayView2, aview1};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use self::platt::Platt;
use self::radial::SupportVectors;
use self::smo::Smo;
use crate::input::{shares, signs, weights};
use crate::{AdditiveModel, Term};

/// A soft-margin support vector machine, with risks by Platt's method.
///
/// The decision function is that of LIBSVM, so of R's `e1071::svm` and scikit-learn's `SVC`. The
/// risk is a logistic function of it, fitted to the decisions of five inner folds. Unlike LIBSVM's,
/// the folds are stratified, keep patients together and are put on one scale, and the risk never
/// falls as the decision rises.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Svm {
    /// How rows are compared. Default: radial.
    #[default(Kernel::Radial)]
    pub kernel: Kernel,
    /// `C`, the cost of a row on the wrong side of the margin, times its weight. Default 1.
    #[default(1.0)]
    pub cost: f64,
    /// The radial kernel's `gamma`, which kernlab calls `sigma`. Default 1 over the columns.
    pub gamma: Option<f64>,
    /// The largest breach of the optimality conditions at which a fit ends. Default 0.001.
    #[default(1e-3)]
    pub tolerance: f64,
}

/// How an [`Svm`] compares two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kernel {
    /// `exp(-gamma |a - b|²)`. The model holds training rows.
    #[default]
    #[serde(alias = "rbf")]
    Radial,
    /// `a · b`. The model holds only coefficients.
    Linear,
}

/// A fitted [`Svm`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SvmModel {
    boundary: Boundary,
    platt: Platt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Boundary {
    Radial(SupportVectors),
    Linear(AdditiveModel),
}

/// A solved problem.
struct Machine {
    /// Each row's multiplier, or for the linear kernel each column's coefficient.
    coefficients: Vec<f64>,
    intercept: f64,
    /// The decision for every row, including those left out.
    decisions: Vec<f64>,
}

impl Learner for Svm {
    const NAME: &'static str = "svm";
    type Model = SvmModel;

    fn fit(&self, samples: &Samples, seed: Seed) -> Result<SvmModel> {
        samples.check(self.capabilities())?;
        let x = samples.x();
        let gamma = self.gamma.unwrap_or(1.0 / x.ncols().max(1) as f64);
        Error::check_positive("cost", self.cost)?;
        Error::check_positive("gamma", gamma)?;
        Error::check_positive("tolerance", self.tolerance)?;
        let limits: Vec<f64> =
            signs(samples).iter().zip(weights(samples)).map(|(y, w)| y * self.cost * w).collect();
        Ok(match self.kernel {
            Kernel::Radial => {
                let mut smo = Smo::new(x, gamma, self.tolerance);
                let (machine, platt) = platt::fit(samples, &limits, seed, |of| smo.solve(of))?;
                SvmModel {
                    boundary: Boundary::Radial(SupportVectors::new(x, &machine, gamma)),
                    platt,
                }
            }
            Kernel::Linear => {
                let solve = |limits: &[f64]| linear::solve(x, limits, self.tolerance);
                let (machine, platt) = platt::fit(samples, &limits, seed, solve)?;
                let means = aview1(&shares(samples)).dot(&x);
                let terms =
                    machine.coefficients.iter().zip(means).map(|(&b, mean)| Term::line(b, mean));
                let scores = AdditiveModel::new(machine.intercept, terms.collect(), Output::Score)?;
                SvmModel { boundary: Boundary::Linear(scores), platt }
            }
        })
    }

    fn describe(&self) -> String {
        let kernel = if self.kernel == Kernel::Radial { "radial" } else { "linear" };
        format!("support vector machine with a {kernel} kernel")
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { weights: true, needs_scaling: true, ..Capabilities::default() }
    }

    fn space(&self, size: Size) -> Space {
        // The loss is summed over rows, and squared distances grow with the columns.
        let (rows, columns) = (size.rows.max(1) as f64, size.features.max(1) as f64);
        match self.kernel {
            Kernel::Linear => Space::from([("cost".into(), Range::log(0.1 / rows, 1000.0 / rows))]),
            Kernel::Radial => Space::from([
                ("cost".into(), Range::log(1.0 / rows.sqrt(), 500.0 / rows.sqrt())),
                ("gamma".into(), Range::log(0.02 / columns, 3.0 / columns)),
            ]),
        }
    }
}

impl SvmModel {
    /// Each row's decision value: positive on the event's side, and 1 or -1 on the margin.
    pub fn decisions(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        match &self.boundary {
            Boundary::Radial(vectors) => vectors.decisions(x),
            Boundary::Linear(scores) => scores.sums(x),
        }
    }

    /// With the linear kernel, the same risks as an additive model of the log-odds.
    pub fn additive(&self) -> Option<AdditiveModel> {
        let Boundary::Linear(scores) = &self.boundary else { return None };
        let slope = self.platt.slope;
        let term = |(b, term): (f64, &Term)| Term {
            mean: slope * term.mean,
            ..Term::line(slope * b, 0.0)
        };
        let terms = scores.coefficients()?.into_iter().zip(scores.terms()).map(term).collect();
        AdditiveModel::new(self.platt.log_odds(scores.intercept()), terms, Output::Risk).ok()
    }
}

impl Model for SvmModel {
    fn predict(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        Ok(self.decisions(x)?.into_iter().map(|at| sigmoid(self.platt.log_odds(at))).collect())
    }

    fn structure(&self) -> cp_core::Structure<'_> {
        self.additive().map_or(cp_core::Structure::Opaque, AdditiveModel::into_structure)
    }

    fn holds_patient_rows(&self) -> bool {
        matches!(self.boundary, Boundary::Radial(_))
    }
}
