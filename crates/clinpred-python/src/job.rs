//! Working without the GIL, and letting Python follow and stop the work.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, OnceLock};

use clinpred::Result;
use clinpred::data::Monitor;
use clinpred::study::Progress;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::{exception, other};

/// The process that imported the package.
static PROCESS: OnceLock<u32> = OnceLock::new();

pub fn note_process() {
    PROCESS.get_or_init(std::process::id);
}

/// Does some work without the GIL, and raises whatever goes wrong as an ordinary exception.
pub fn compute<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let work = || match PROCESS.get() == Some(&std::process::id()) {
        true => work(),
        // A forked process inherits rayon's pool but not its threads, and would wait for ever.
        false => rayon::ThreadPoolBuilder::new().build().map_err(other)?.install(work),
    };
    match py.detach(|| catch_unwind(AssertUnwindSafe(work))) {
        Ok(result) => result.map_err(exception),
        Err(_) => Err(PyRuntimeError::new_err(
            "this is a fault in clinpred, not in your data; please report it with standard error",
        )),
    }
}

/// The state of one long call, which another thread reads and cancels.
#[pyclass(frozen, module = "clinpred._native")]
#[derive(Default)]
pub struct Job {
    pub monitor: Monitor,
    stage: Arc<Mutex<Option<(String, usize, usize)>>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new() -> Job {
        Job::default()
    }

    fn cancel(&self) {
        self.monitor.cancellation().store(true, Ordering::Relaxed);
    }

    /// The trees, or other steps, so far.
    fn steps(&self) -> usize {
        self.monitor.steps()
    }

    /// The name of a study's stage, and how many of how many jobs are done.
    fn stage(&self) -> Option<(String, usize, usize)> {
        self.stage.lock().ok()?.clone()
    }
}

impl Job {
    pub fn listener(&self) -> impl Fn(Progress) + Sync + 'static {
        let shared = self.stage.clone();
        move |Progress { stage, done, total }| {
            if let Ok(mut latest) = shared.lock() {
                *latest = Some((stage.into(), done, total));
            }
        }
    }
}
