//! Saved models, which take patients as the `predict` command does.

use std::path::PathBuf;

use clinpred::boost::GivenLevels;
use clinpred::data::Table;
use clinpred::io::{Gaps, Reading, Source};
use clinpred::study::{Explain, Registry, SavedModel};
use clinpred::{Result, load_model_with_levels, read_patients};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::columns::{Cells, Frame, matrix};
use crate::explainer::{Values, to_python};
use crate::job::compute;

/// What a user should be told of some patients, as sentences.
type Cautions = Vec<String>;

#[derive(FromPyObject)]
enum Patients {
    Frame(#[pyo3(from_py_with = table_of)] Table),
    File(PathBuf),
}

fn table_of(frame: &Bound<PyAny>) -> PyResult<Table> {
    frame.extract::<Frame>()?.table()
}

#[pyclass(frozen, module = "clinpred._native")]
pub struct Model(SavedModel);

#[pymethods]
impl Model {
    #[new]
    fn from_json(py: Python, json: &str) -> PyResult<Model> {
        compute(py, || Ok(Model(SavedModel::parse(json, &Registry::default())?)))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<Model>(), (compute(py, || Ok(self.0.to_json()?))?,)))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf, levels: GivenLevels) -> PyResult<Model> {
        compute(py, || load_model_with_levels(&path, &levels, &Registry::default()).map(Model))
    }

    fn card(&self, py: Python) -> PyResult<String> {
        compute(py, || Ok(serde_json::to_string(&self.0.card)?))
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        patients: Patients,
        options: &str,
    ) -> PyResult<(Bound<'py, PyArray1<f64>>, Cautions)> {
        let (risks, cautions) = compute(py, || {
            let (table, cautions) = self.read(&patients, options)?;
            Ok((self.0.predict(&table)?, cautions))
        })?;
        Ok((risks.into_pyarray(py), cautions))
    }

    fn explain<'py>(
        &self,
        py: Python<'py>,
        patients: Patients,
    ) -> PyResult<(Values<'py>, Cells<'py>, Cautions)> {
        let (explanation, cautions) = compute(py, || {
            let (table, cautions) = self.read(&patients, "{}")?;
            let risk_scale = self.0.card.explain.risk_scale;
            let explainer = self.0.explainer(&Explain { risk_scale, ..Explain::default() })?;
            Ok((explainer.explain(&table)?, cautions))
        })?;
        let (x, headings) = matrix(&explanation.variables);
        Ok((to_python(py, explanation.shap), (x.into_pyarray(py), headings), cautions))
    }
}

impl Model {
    fn read(&self, patients: &Patients, options: &str) -> Result<(Table, Cautions)> {
        let source = match patients {
            Patients::Frame(frame) => Source::Frame("<frame>".as_ref(), frame),
            Patients::File(path) => Source::File(path),
        };
        let options = serde_json::from_str(options)?;
        let Reading { table, mut notes } = read_patients(source, &options, &self.0, Gaps::Keep)?;
        let inputs = &self.0.card.inputs.variables;
        notes.retain(|note| inputs.iter().any(|input| note.column.as_ref() == Some(&input.name)));
        let cautions = self.0.cautions(&table)?;
        let notes = notes.iter().map(ToString::to_string);
        Ok((table, notes.chain(cautions.iter().map(ToString::to_string)).collect()))
    }
}
