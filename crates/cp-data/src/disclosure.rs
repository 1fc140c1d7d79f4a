//! What may be published about a cohort without pointing to a patient.
//!
//! A level or a number is shown as it is only if [`FEWEST_PATIENTS`] share it. Rarer levels are
//! pooled under one name, and rarer numbers are rounded. Every function takes each row's
//! [patient](crate::Cohort::patients), since many rows of one patient are still one patient.
//!
//! ```
//! use cp_data::disclosure;
//!
//! let crp = [3.1, 4.7, 5.2, 6.8, 8.3, 21.4, 33.9, 47.2, 58.5, 412.6];
//! let patients: Vec<u32> = (0..10).collect();
//! assert_eq!(disclosure::range(&crp, &patients), Some([0.0, 450.0]));
//! assert_eq!(disclosure::coarsened(&crp, &patients), [[5.0; 5], [50.0; 5]].concat());
//! ```

mod levels;
mod numbers;
mod round;

pub use levels::{OTHER, kept_levels, pool, pooled};
pub use numbers::{
    coarsened, floored, groups, is_shared, is_too_sparse, range, rounded, rounding, safe_cuts,
    threshold,
};
pub use round::Step;

/// The fewest patients who must share a level or a value before it is shown.
pub const FEWEST_PATIENTS: usize = 5;

/// Whether there are at least [`FEWEST_PATIENTS`] distinct patients among these.
pub fn is_enough(patients: impl IntoIterator<Item = u32>) -> bool {
    let mut count = PatientCount::default();
    patients.into_iter().any(|patient| count.add(patient))
}

/// Counts distinct patients, until there are enough.
#[derive(Clone, Copy, Default)]
struct PatientCount {
    seen: [u32; FEWEST_PATIENTS],
    count: usize,
}

impl PatientCount {
    /// Says whether there are enough now.
    fn add(&mut self, patient: u32) -> bool {
        if !self.is_enough() && !self.seen[..self.count].contains(&patient) {
            self.seen[self.count] = patient;
            self.count += 1;
        }
        self.is_enough()
    }

    fn is_enough(&self) -> bool {
        self.count == FEWEST_PATIENTS
    }
}
