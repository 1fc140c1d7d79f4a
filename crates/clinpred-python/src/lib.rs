//! The compiled half of the Python package. Data crosses as matrices, and settings as JSON.
//!
//! `python/clinpred/_native.pyi` has the types of all that this exports.

mod columns;
mod error;
mod explainer;
mod fit;
mod job;
mod learn;
mod metrics;
mod model;
mod study;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        explainer::Explainer,
        fit::{Fit, read_trees},
        job::Job,
        learn::learn,
        metrics::{auc, calibration, compare_aucs, decision_curve, metrics},
        model::Model,
        study::{demo_cohort, run, summary},
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        crate::job::note_process();
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }

    /// Runs the `clinpred` command, and says whether it succeeded.
    #[pyfunction]
    fn command(arguments: Vec<OsString>) -> bool {
        clinpred::command::main(arguments) == ExitCode::SUCCESS
    }
}
