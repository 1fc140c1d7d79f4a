//! Patients and their episodes.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::{Error, Result, Seed, ascending};

/// Which patient each row belongs to. A patient's rows are together.
pub(crate) struct Units {
    patients: Vec<usize>,
    likeness: f64,
}

impl Units {
    /// Each extra episode copies the patient of an earlier row, so a few patients have many.
    pub fn new(rows: usize, patients: usize, likeness: f64, seed: Seed) -> Units {
        let (mut patients, mut rng): (Vec<usize>, _) = ((0..patients).collect(), seed.rng());
        while patients.len() < rows {
            patients.push(patients[rng.random_range(0..patients.len())]);
        }
        patients.sort_unstable();
        Units { patients, likeness }
    }

    pub fn patients(&self) -> &[usize] {
        &self.patients
    }

    /// The rows that share each value: a patient's rows, or else one row.
    pub fn spans(&self, per_patient: bool) -> Vec<std::ops::Range<usize>> {
        let mut end = 0;
        let span = |rows: &[usize]| {
            end += rows.len();
            end - rows.len()..end
        };
        self.patients.chunk_by(|a, b| per_patient && a == b).map(span).collect()
    }

    /// A standard normal score for each row, alike within a patient.
    pub fn scores(&self, seed: Seed) -> Vec<f64> {
        let mut rng = seed.rng();
        let mut normal = || rng.sample::<f64, _>(StandardNormal);
        let mut scores = Vec::with_capacity(self.patients.len());
        for rows in self.patients.chunk_by(|a, b| a == b) {
            let shared = normal();
            scores.extend(rows.iter().map(|_| blend(shared, normal(), self.likeness.sqrt())));
        }
        scores
    }
}

/// A standard normal score whose correlation with `shared` is `r`.
pub(super) fn blend(shared: f64, own: f64, r: f64) -> f64 {
    r * shared + (1.0 - r * r).sqrt() * own
}

/// Whether each score is among the `events` highest.
pub(super) fn highest(scores: &[f64], events: usize) -> Result<Vec<bool>> {
    let most = format!("at most {}", scores.len());
    Error::check_setting("events", events, events <= scores.len(), &most)?;
    let mut chosen = vec![false; scores.len()];
    ascending(scores).into_iter().rev().take(events).for_each(|i| chosen[i] = true);
    Ok(chosen)
}
