//! SHAP values of a [`Fit`].

use clinpred::Result;
use clinpred::data::Error;
use clinpred::explain::{
    Background, ExactShap, InterventionalShap, Shap, TreeInteractions, TreeShap,
};
use clinpred::study::{Explain, Explanation};
use numpy::ndarray::{ArrayView2, Axis};
use numpy::{IntoPyArray, PyArray2, PyArray3, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::columns::{Heading, table};
use crate::error::other;
use crate::fit::{Fit, Kind};
use crate::job::{Job, compute};

/// The rows explained between two looks at whether the work was cancelled.
const BATCH: usize = 1 << 16;

type Method = Box<dyn Fn(ArrayView2<f64>) -> Result<Shap> + Send + Sync>;

/// The values, the base value, and the scale on which they add up.
pub type Values<'py> = (Bound<'py, PyArray2<f64>>, f64, String);

pub fn to_python(py: Python, shap: Shap) -> Values {
    (shap.values.into_pyarray(py), shap.base, shap.scale.to_string())
}

/// A fit, prepared for any number of explanations.
#[pyclass(frozen, module = "clinpred._native")]
pub struct Explainer {
    fit: Py<Fit>,
    method: Method,
}

#[pymethods]
impl Explainer {
    #[new]
    fn new(py: Python, fit: Py<Fit>, background: Option<PyReadonlyArray2<f64>>) -> PyResult<Self> {
        let (shared, background) = (fit.clone_ref(py), background.as_ref().map(|x| x.as_array()));
        Ok(Explainer { method: compute(py, || method(shared, background))?, fit })
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        x: PyReadonlyArray2<f64>,
    ) -> PyResult<Values<'py>> {
        let x = x.as_array();
        let shap = compute(py, || {
            let (first, rest) = x.split_at(Axis(0), x.nrows().min(BATCH));
            let mut shap = (self.method)(first)?;
            for batch in rest.axis_chunks_iter(Axis(0), BATCH) {
                job.monitor.step()?;
                shap.values.append(Axis(0), (self.method)(batch)?.values.view()).map_err(other)?;
            }
            Ok(shap)
        })?;
        Ok(to_python(py, shap))
    }

    fn interactions<'py>(
        &self,
        py: Python<'py>,
        x: PyReadonlyArray2<f64>,
    ) -> PyResult<Bound<'py, PyArray3<f64>>> {
        let x = x.as_array();
        let values = compute(py, || match &self.fit.get().kind {
            Kind::Trees(trees) => Ok(TreeInteractions::new(trees)?.values(x)?.values),
            _ => Err(other("only trees have interaction values; use `shap_values`")),
        })?;
        Ok(values.into_pyarray(py))
    }
}

fn method(fit: Py<Fit>, background: Option<ArrayView2<f64>>) -> Result<Method> {
    let headings = fit.get().headings.clone();
    Ok(match (&fit.get().kind, background) {
        (Kind::Trees(trees), None) => {
            let explainer = TreeShap::new(trees)?;
            Box::new(move |x| Ok(explainer.values(x)?))
        }
        (Kind::Trees(trees), Some(rows)) => {
            let explainer = InterventionalShap::new(trees, &Background::new(rows)?)?;
            Box::new(move |x| Ok(explainer.values(x)?))
        }
        (_, Some(_)) => return Err(other("only trees take a `background`; leave it out")),
        (Kind::Splines(splines), None) => {
            let (splines, features) = (splines.clone(), splines.encoder.features());
            let structure = clinpred::data::Model::structure(&splines.model);
            let explainer = ExactShap::new(structure, features.len(), None)?
                .ok_or_else(|| other("this model has no exact SHAP values"))?;
            Box::new(move |x| {
                let shap = explainer.values(splines.encode(x, &headings)?.view())?;
                by_column(&shap, features.iter().map(|feature| &*feature.variable), &headings)
            })
        }
        (Kind::Procedure(model), None) => {
            let explainer = model.explainer(&Explain::default())?;
            Box::new(move |x| {
                let Explanation { shap, variables, .. } =
                    explainer.explain(&table(x, &headings)?)?;
                by_column(&shap, variables.names(), &headings)
            })
        }
    })
}

/// Sums the values of some `variables` into the matrix's columns. One that is not used gets zeros.
fn by_column<'a>(
    shap: &Shap,
    variables: impl Iterator<Item = &'a str>,
    headings: &[Heading],
) -> Result<Shap> {
    let position = |variable: &str| {
        let unknown = || Error::other(format!("`{variable}` is made of several columns"));
        headings.iter().position(|(name, _)| name == variable).ok_or_else(unknown)
    };
    let columns = variables.map(position).collect::<std::result::Result<Vec<_>, _>>()?;
    Ok(shap.grouped(&columns, headings.len())?)
}
