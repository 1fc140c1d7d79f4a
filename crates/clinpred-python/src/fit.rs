//! What an estimator holds once it is fitted.

use clinpred::Result;
use clinpred::boost::{Ensemble, GivenLevels, Imported, ImportedColumn};
use clinpred::data::{Encoder, FittedStep, Model};
use clinpred::impute::Imputer;
use clinpred::models::AdditiveModel;
use clinpred::study::{Registry, SavedModel};
use numpy::ndarray::{Array2, ArrayView2};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::columns::{Heading, table};
use crate::error::other;
use crate::job::compute;

/// A model that takes a matrix.
#[pyclass(frozen, module = "clinpred._native")]
#[derive(Serialize, Deserialize)]
pub struct Fit {
    pub headings: Vec<Heading>,
    pub kind: Kind,
    /// The learner's own measure of each column's importance, if it has one.
    #[pyo3(get)]
    pub importance: Option<Vec<f64>>,
}

#[derive(Serialize, Deserialize)]
pub enum Kind {
    Trees(Box<Ensemble>),
    Splines(Box<Splines>),
    #[serde(serialize_with = "save", deserialize_with = "load")]
    Procedure(Box<SavedModel>),
}

/// Spline logistic regression, after the imputation and encoding that it needs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Splines {
    pub imputer: Imputer,
    pub encoder: Encoder,
    pub model: AdditiveModel,
}

impl Splines {
    pub fn encode(&self, x: ArrayView2<f64>, headings: &[Heading]) -> Result<Array2<f64>> {
        Ok(self.encoder.apply(&self.imputer.apply(&table(x, headings)?)?)?)
    }
}

#[pymethods]
impl Fit {
    #[new]
    fn from_json(py: Python, json: &str) -> PyResult<Fit> {
        compute(py, || Ok(serde_json::from_str(json)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<Fit>(), (compute(py, || Ok(serde_json::to_string(self)?))?,)))
    }

    /// Each row's chance of no event, and its risk.
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        x: PyReadonlyArray2<f64>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let x = x.as_array();
        let pairs = compute(py, || {
            let risks = match &self.kind {
                Kind::Trees(trees) => trees.predict(x)?,
                Kind::Splines(fit) => fit.model.predict(fit.encode(x, &self.headings)?.view())?,
                Kind::Procedure(model) => model.predict(&table(x, &self.headings)?)?,
            };
            Ok(Vec::from_iter(risks.into_iter().map(|risk| [1.0 - risk, risk])))
        })?;
        Ok(Array2::from(pairs).into_pyarray(py))
    }

    /// The name and the threshold of the model that the whole procedure chose.
    fn choice(&self) -> Option<(&str, Option<f64>)> {
        let Kind::Procedure(model) = &self.kind else { return None };
        Some((&model.card.name, model.card.threshold))
    }

    #[getter]
    fn headings(&self) -> Vec<Heading> {
        self.headings.clone()
    }
}

/// The trees in another library's text, and the columns whose `levels` it lacks.
#[pyfunction]
pub fn read_trees(
    py: Python,
    text: &str,
    levels: Option<GivenLevels>,
) -> PyResult<(Fit, Vec<String>)> {
    compute(py, || {
        let imported = match levels {
            Some(levels) => Imported::read(text.as_bytes(), &levels),
            None => Imported::parse(text),
        };
        let Imported { ensemble, columns, .. } = imported.map_err(other)?;
        let lacking = columns.iter().filter(|column| column.needs_levels);
        let lacking = lacking.map(|column| column.name.clone()).collect();
        let heading = |ImportedColumn { name, labels, .. }| (name, labels.map(|l| l.to_vec()));
        let headings = columns.into_iter().map(heading).collect();
        Ok((Fit { headings, kind: Kind::Trees(ensemble.into()), importance: None }, lacking))
    })
}

fn save<S: Serializer>(model: &SavedModel, out: S) -> std::result::Result<S::Ok, S::Error> {
    model.to_json().map_err(serde::ser::Error::custom)?.serialize(out)
}

fn load<'de, D: Deserializer<'de>>(json: D) -> std::result::Result<Box<SavedModel>, D::Error> {
    let model = SavedModel::parse(&String::deserialize(json)?, &Registry::default());
    model.map(Box::new).map_err(serde::de::Error::custom)
}
