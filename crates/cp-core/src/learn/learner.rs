//! Learners and the models that they fit.

use ndarray::{Array2, ArrayView2};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Capabilities, Samples, Settings, Size, Space};
use crate::{Result, Seed, Structure};

/// The settings of a learning method. Tuners and study files set its fields by name, through
/// serde, so derive with `#[serde(default, deny_unknown_fields)]`.
pub trait Learner: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in study files and saved models.
    const NAME: &'static str;

    /// The field that its [`Path`] walks, such as `trees`, if it has one.
    const PATH: Option<&'static str> = None;

    /// Whether its path ends at the trial's own value of that field, so that trials which fix the
    /// field can share a prepared fold too.
    const PATH_ENDS_AT_TRIAL: bool = false;

    /// Whether its models hold single training values, or numbers that give them away, such as
    /// the thresholds of trees and the knots of splines. A study then fits it on
    /// coarsened values.
    const KEEPS_VALUES: bool = false;

    /// What its models predict.
    const OUTPUT: Output = Output::Risk;

    /// What it fits.
    type Model: Model + Serialize + DeserializeOwned;

    /// Fits a model. The result depends on the samples and the seed, never on the thread count.
    fn fit(&self, samples: &Samples, seed: Seed) -> Result<Self::Model>;

    /// The method, as a phrase for a report: "gradient-boosted trees".
    fn describe(&self) -> String;

    /// What input it takes.
    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    /// The variables that it names, as a formula does. It then gets only these, each as one column
    /// with its [labels](Samples::labels), and no missing indicators.
    fn variables(&self) -> Option<Vec<String>> {
        None
    }

    /// The covariance of the intercept and the coefficients that it fits to these samples, in the
    /// order of its model's [`Structure`], if there is a formula for it.
    fn covariance(&self, _samples: &Samples) -> Result<Option<Array2<f64>>> {
        Ok(None)
    }

    /// The ranges to tune by default on a training set of this size. It leaves out the field
    /// that a [`Path`] walks.
    fn space(&self, _size: Size) -> Space {
        Space::new()
    }

    /// Does once the work that all trials on one fold share, such as binning.
    /// By default there is none: see [`Refit`].
    fn prepare<'a>(
        &self,
        analysis: &'a Samples<'a>,
        assessment: ArrayView2<'a, f64>,
    ) -> Result<Box<dyn Prepared<Self> + 'a>> {
        Ok(Box::new(Refit { analysis, assessment }))
    }
}

/// A fitted [`Learner`].
pub trait Model: Send + Sync + 'static {
    /// One [output](Model::output) for each row of `x`, whose columns are those it was fitted on.
    fn predict(&self, x: ArrayView2<f64>) -> Result<Vec<f64>>;

    /// What its predictions are.
    fn output(&self) -> Output {
        Output::Risk
    }

    /// What it is made of, from which its SHAP values are found exactly and fast.
    fn structure(&self) -> Structure<'_> {
        Structure::Opaque
    }

    /// A sentence for the report, if the method could not be applied as it stands.
    fn caveat(&self) -> Option<&str> {
        None
    }

    /// Whether saving it would save patients' rows.
    fn holds_patient_rows(&self) -> bool {
        false
    }

    /// The method's own measure of each column's importance, if it has one.
    fn importance(&self) -> Option<Vec<f64>> {
        None
    }
}

/// What a model's predictions are. In each, higher means more likely to have the event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    /// A probability of the event.
    Risk,
    /// Any number that ranks rows, positive where the event is predicted.
    Score,
    /// 1 for the event and 0 otherwise.
    Class,
}

/// One fold, made ready for many trials of the learner `L`.
pub trait Prepared<L>: Send + Sync {
    /// Fits `trial` on the analysis rows, predicting the assessment rows along the way.
    fn path(&self, trial: &L, seed: Seed) -> Result<Path<'_>>;
}

/// The models that one fit passes through, simplest first: more trees, or a weaker penalty.
///
/// Points are computed on demand, so a tuner can walk all folds in step and stop when they no
/// longer improve. A trial's `n`th point has the same settings on every fold.
pub type Path<'a> = Box<dyn Iterator<Item = Result<PathPoint>> + Send + 'a>;

/// One model on a [`Path`].
#[derive(Clone, Debug)]
pub struct PathPoint {
    /// The fields to change in the trial so that `fit` gives this model.
    pub settings: Settings,
    /// Its predictions for the assessment rows.
    pub predictions: Vec<f64>,
}

/// A fold with no shared work, on which a trial's path is the one point that `fit` gives.
pub struct Refit<'a> {
    /// The rows to fit on.
    pub analysis: &'a Samples<'a>,
    /// The rows to predict.
    pub assessment: ArrayView2<'a, f64>,
}

impl<L: Learner> Prepared<L> for Refit<'_> {
    fn path(&self, trial: &L, seed: Seed) -> Result<Path<'_>> {
        let predictions = trial.fit(self.analysis, seed)?.predict(self.assessment)?;
        Ok(Box::new(std::iter::once(Ok(PathPoint { settings: Settings::new(), predictions }))))
    }
}
