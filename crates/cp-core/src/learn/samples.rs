//! Training rows as numbers.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ndarray::{ArrayBase, ArrayView2, Axis, CowArray, CowRepr, Ix2};
use serde::{Deserialize, Serialize};

use super::{Direction, Monitor, Outcome, Size};
use crate::internal::pick;
use crate::{Error, Result};

/// One column of a learner's matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// The column's name, such as `stage = III`.
    pub name: String,
    /// The clinical variable that it encodes, such as `stage`.
    pub variable: String,
    /// For a column of category codes `0, 1, ...`, the number of levels.
    pub levels: Option<usize>,
}

/// What input a learner takes. A study imputes, encodes and scales to suit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Capabilities {
    /// It takes NaN as a missing value.
    pub missing: bool,
    /// It takes a categorical variable as one column of level codes, not as indicators.
    pub categories: bool,
    /// It uses row weights.
    pub weights: bool,
    /// It takes times to an event, censored ones included.
    pub follow_up: bool,
    /// It obeys the [directions](Samples::with_direction) of columns.
    pub monotone: bool,
    /// It needs columns of mean 0 and standard deviation 1.
    pub needs_scaling: bool,
    /// The share of rows that it wants set aside for early stopping, if any.
    pub stopping_share: Option<f64>,
}

/// A matrix with a row per patient, and each row's outcome: what a learner is fitted on.
///
/// It borrows a view without copying it, in any memory order.
#[derive(Clone, Debug)]
pub struct Samples<'a> {
    // `CowArray` with its element type spelled out, which lets the lifetime shrink.
    x: ArrayBase<CowRepr<'a, f64>, Ix2, f64>,
    response: Outcome<'a>,
    features: Vec<Feature>,
    labels: Vec<Vec<String>>,
    weights: Option<Cow<'a, [f64]>>,
    patients: Option<Cow<'a, [u32]>>,
    stopping: Option<Box<Samples<'static>>>,
    monitor: Monitor,
    directions: BTreeMap<usize, Direction>,
}

impl<'a> Samples<'a> {
    /// Numeric columns named `x0`, `x1`, ..., with NaN for a missing value.
    pub fn new(x: impl Into<CowArray<'a, f64, Ix2>>, y: impl Into<Outcome<'a>>) -> Result<Self> {
        let (x, response) = (x.into(), y.into());
        Error::check_length("outcomes", x.nrows(), response.events().len())?;
        let feature =
            |j| Feature { name: format!("x{j}"), variable: format!("x{j}"), levels: None };
        let features = (0..x.ncols()).map(feature).collect();
        let (labels, weights, patients, stopping, monitor, directions) = Default::default();
        Ok(Samples {
            x,
            response,
            features,
            labels,
            weights,
            patients,
            stopping,
            monitor,
            directions,
        })
    }

    /// Names the columns and says which hold category codes.
    pub fn with_features(self, features: Vec<Feature>) -> Result<Self> {
        Error::check_length("features", self.x.ncols(), features.len())?;
        Ok(Samples { features, ..self })
    }

    /// Says that `column` holds the codes `0..levels` of a category.
    pub fn with_categorical(mut self, column: usize, levels: usize) -> Result<Self> {
        Error::check_setting("column", column, column < self.x.ncols(), "a column of the matrix")?;
        self.features[column].levels = Some(levels);
        Ok(self)
    }

    /// Gives each column that holds a category the label of each code, and every other column none.
    pub fn with_labels(self, labels: Vec<Vec<String>>) -> Result<Self> {
        Error::check_length("lists of labels", self.x.ncols(), labels.len())?;
        Ok(Samples { labels, ..self })
    }

    /// Gives each row a finite weight of 0 or more.
    pub fn with_weights(self, weights: impl Into<Cow<'a, [f64]>>) -> Result<Self> {
        let weights = weights.into();
        Error::check_length("weights", self.y().len(), weights.len())?;
        weights.iter().try_for_each(|&weight| Error::check_not_negative("weight", weight))?;
        Ok(Samples { weights: Some(weights), ..self })
    }

    /// Declares that the numbers in `column` raise or lower the risk. A learner that cannot
    /// [obey](Capabilities::monotone) then refuses the samples.
    pub fn with_direction(mut self, column: usize, direction: Direction) -> Result<Self> {
        Error::check_setting("column", column, column < self.x.ncols(), "a column of the matrix")?;
        self.directions.insert(column, direction);
        Ok(self)
    }

    /// Says which rows belong to one patient, so that splits inside a learner keep them together.
    pub fn with_patients(self, patients: impl Into<Cow<'a, [u32]>>) -> Result<Self> {
        let patients = patients.into();
        Error::check_length("patient numbers", self.y().len(), patients.len())?;
        Ok(Samples { patients: Some(patients), ..self })
    }

    /// Supplies other rows for early stopping, so that the learner need not set any aside.
    pub fn with_stopping(self, stopping: Samples<'static>) -> Result<Self> {
        Error::check_length("columns of the stopping rows", self.x.ncols(), stopping.x.ncols())?;
        Ok(Samples { stopping: Some(Box::new(stopping)), ..self })
    }

    /// Lets another thread follow and stop what is fitted on these rows.
    pub fn with_monitor(self, monitor: Monitor) -> Self {
        Samples { monitor, ..self }
    }

    /// Where a long fit counts its steps.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// The matrix.
    pub fn x(&self) -> ArrayView2<'_, f64> {
        self.x.view()
    }

    /// Whether each row has the event.
    pub fn y(&self) -> &[bool] {
        self.response.events()
    }

    /// The whole outcome, with any times.
    pub fn response(&self) -> &Outcome<'a> {
        &self.response
    }

    /// What each column is.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The label of each code in a column, if they were given.
    pub fn labels(&self, column: usize) -> &[String] {
        self.labels.get(column).map_or(&[], Vec::as_slice)
    }

    /// Each row's weight, unless all count equally.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// Each row's patient, unless each row is its own.
    pub fn patients(&self) -> Option<&[u32]> {
        self.patients.as_deref()
    }

    /// The direction that was declared for a column.
    pub fn direction(&self, column: usize) -> Option<Direction> {
        self.directions.get(&column).copied()
    }

    /// The rows supplied for early stopping.
    pub fn stopping(&self) -> Option<&Samples<'static>> {
        self.stopping.as_deref()
    }

    /// The numbers of rows, events and columns.
    pub fn size(&self) -> Size {
        let events = self.y().iter().filter(|&&event| event).count();
        Size { rows: self.y().len(), events, features: self.x.ncols() }
    }

    /// A copy of the rows at these indices.
    pub fn take(&self, rows: &[usize]) -> Result<Samples<'static>> {
        Ok(Samples {
            // First, since it checks the indices.
            response: self.response.take(rows)?,
            x: self.x.select(Axis(0), rows).into(),
            features: self.features.clone(),
            labels: self.labels.clone(),
            weights: self.weights().map(|weights| pick(weights, rows).into()),
            patients: self.patients().map(|patients| pick(patients, rows).into()),
            stopping: self.stopping.clone(),
            monitor: self.monitor.clone(),
            directions: self.directions.clone(),
        })
    }

    /// Checks that there are both outcomes, and nothing that a learner with these capabilities
    /// would misread. Every `fit` starts here.
    pub fn check(&self, capabilities: Capabilities) -> Result<()> {
        let Size { rows, events, .. } = self.size();
        Error::check_classes(events, rows)?;
        if !capabilities.follow_up {
            self.response.known()?;
        }
        if let Some(weights) = self.weights() {
            let expected = "absent for this learner";
            Error::check_setting("weights", "given", capabilities.weights, expected)?;
            let weighs = |class| self.y().iter().zip(weights).any(|(&y, &w)| y == class && w > 0.0);
            let expected = "positive for some row of each outcome";
            Error::check_setting("weight", 0, weighs(true) && weighs(false), expected)?;
        }
        for Feature { name, levels, .. } in self.directions.keys().map(|&j| &self.features[j]) {
            let expected = "free for this learner, which cannot obey a direction";
            Error::check_setting(name, "monotone", capabilities.monotone, expected)?;
            let expected = "a column of numbers to have a direction";
            Error::check_setting(name, "categorical", levels.is_none(), expected)?;
        }
        for (j, feature) in self.features.iter().enumerate() {
            let Some(levels) = feature.levels else { continue };
            let expected = "encoded as indicators for this learner";
            Error::check_setting(&feature.name, "categorical", capabilities.categories, expected)?;
            let is_code =
                |x: f64| x.is_nan() || (x.fract() == 0.0 && (0.0..levels as f64).contains(&x));
            if let Some(i) = self.x.column(j).iter().position(|&x| !is_code(x)) {
                return Err(self.unusable(i, j, format!("use whole codes below {levels}")));
            }
        }
        let unusable = |x: f64| if capabilities.missing { x.is_infinite() } else { !x.is_finite() };
        // The fold runs in memory order; the slower search only runs to name a fault.
        if self.x.fold(false, |any, &x| any | unusable(x))
            && let Some(((i, j), _)) = self.x.indexed_iter().find(|&(_, &x)| unusable(x))
        {
            return Err(self.unusable(i, j, "replace or impute it first".into()));
        }
        Ok(())
    }

    fn unusable(&self, i: usize, j: usize, remedy: String) -> Error {
        let column = self.features[j].name.clone();
        Error::Value { row: i + 1, column, value: self.x[[i, j]].to_string(), remedy }
    }
}
