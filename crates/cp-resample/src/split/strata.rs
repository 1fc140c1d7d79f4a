//! Rows gathered into patients.

use std::collections::HashMap;

use crate::{Error, Result};

/// Rows gathered into patients, and patients into those with and without an event.
///
/// Every split is made of whole patients, and depends on the order of the rows but not on how
/// patients are numbered.
#[derive(Clone, Debug)]
pub struct Strata {
    /// Each row's index into `patients`.
    pub(super) patient_of: Vec<u32>,
    pub(super) patients: Vec<Patient>,
    /// The patients who ever have the event, then the others.
    pub(super) strata: [Vec<u32>; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patient {
    pub rows: usize,
    pub events: usize,
}

impl Strata {
    /// Gathers rows with equal `patients` numbers; without them each row is its own patient.
    pub fn new(outcome: &[bool], patients: Option<&[u32]>) -> Result<Strata> {
        let numbered = patients.map_or(outcome.len(), <[u32]>::len);
        cp_core::Error::check_length("patient numbers", outcome.len(), numbered)?;
        Ok(Strata::gather(outcome, patients))
    }

    /// The patients of a cohort.
    #[cfg(feature = "cohorts")]
    pub fn of<Role>(cohort: &cp_data::Cohort<Role>) -> Strata {
        Strata::gather(cohort.outcome(), Some(cohort.patients()))
    }

    fn gather(outcome: &[bool], patients: Option<&[u32]>) -> Strata {
        let patient_of: Vec<u32> = match patients {
            None => (0..outcome.len() as u32).collect(),
            Some(numbers) => {
                let mut seen = HashMap::with_capacity(numbers.len());
                let index = |&number| {
                    let next = seen.len() as u32;
                    *seen.entry(number).or_insert(next)
                };
                numbers.iter().map(index).collect()
            }
        };
        let count = patient_of.iter().max().map_or(0, |&last| last + 1);
        let mut patients = vec![Patient::default(); count as usize];
        for (&patient, &event) in patient_of.iter().zip(outcome) {
            patients[patient as usize].rows += 1;
            patients[patient as usize].events += usize::from(event);
        }
        let (with, without) = (0..count).partition(|&p| patients[p as usize].events > 0);
        Strata { patient_of, patients, strata: [with, without] }
    }

    /// The number of distinct patients.
    pub fn patients(&self) -> usize {
        self.patients.len()
    }

    /// The most folds that can each be given both outcomes: the number of patients who have a
    /// row with the rarer one.
    pub fn most_folds(&self) -> usize {
        self.rarer_side().0
    }

    /// The number of folds to ask for: as many as are `wanted`, or fewer if an outcome is too rare.
    pub fn feasible_folds(&self, wanted: usize) -> usize {
        wanted.min(self.most_folds().max(2))
    }

    pub(super) fn check_parts(&self, parts: usize) -> Result<()> {
        match self.rarer_side() {
            (found, side) if found < parts => Err(Error::TooFew { found, side, parts }),
            _ => Ok(()),
        }
    }

    fn rarer_side(&self) -> (usize, &'static str) {
        let without = self.patients.iter().filter(|patient| patient.events < patient.rows).count();
        (self.strata[0].len(), "with").min((without, "without"))
    }

    /// The strata, each in random order.
    pub(super) fn shuffled(&self, seed: cp_core::Seed) -> [Vec<u32>; 2] {
        let (mut strata, mut rng) = (self.strata.clone(), seed.rng());
        for stratum in &mut strata {
            rand::seq::SliceRandom::shuffle(stratum.as_mut_slice(), &mut rng);
        }
        strata
    }
}
