//! Following and stopping a fit from another thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::{Error, Result};

/// Lets another thread follow a long fit, and stop it. Its clones share one state.
///
/// It reaches a learner [with the samples](crate::Samples::with_monitor). Boosting and forests take
/// a step for each tree.
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    steps: Arc<AtomicUsize>,
    cancelled: Arc<AtomicBool>,
}

impl Monitor {
    /// The steps taken so far.
    pub fn steps(&self) -> usize {
        self.steps.load(Relaxed)
    }

    /// The flag that, once set, ends the fit at its next step.
    pub fn cancellation(&self) -> &Arc<AtomicBool> {
        &self.cancelled
    }

    /// Counts a step that is about to be taken, unless the fit has been cancelled.
    pub fn step(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        self.steps.fetch_add(1, Relaxed);
        Ok(())
    }
}
