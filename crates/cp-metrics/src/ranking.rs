//! Scores sorted once, and outcomes counted at each of them.
//!
//! A resample changes the counts but not the order, so it is scored without sorting.

use std::ops::Range;

use cp_core::internal::{from_sort_key, sort_key};

use crate::input::check_scores;
use crate::{Result, Sampling, count_classes};

/// The distinct scores, called levels, and each row's place among them.
pub(crate) struct Ranking {
    /// In increasing order.
    pub scores: Vec<f64>,
    /// Each row's index into `scores`.
    pub level_of: Vec<usize>,
    /// The rows without the event, then with it, at each level.
    counts: Vec<u32>,
    /// Each row's index into `counts`.
    cell_of: Vec<usize>,
}

impl Ranking {
    pub fn new(outcome: &[bool], scores: &[f64]) -> Result<Ranking> {
        check_scores(outcome, scores)?;
        let mut sorted: Vec<(i64, usize)> = scores.iter().map(|&s| sort_key(s)).zip(0..).collect();
        sorted.sort_unstable_by_key(|&(key, _)| key);
        let mut distinct = Vec::with_capacity(scores.len());
        let mut level_of = vec![0; scores.len()];
        for (key, row) in sorted {
            if distinct.last() != Some(&from_sort_key(key)) {
                distinct.push(from_sort_key(key));
            }
            level_of[row] = distinct.len() - 1;
        }
        let cell = |(&level, &event)| level + usize::from(event) * distinct.len();
        let cell_of: Vec<usize> = level_of.iter().zip(outcome).map(cell).collect();
        let mut counts = vec![0; 2 * distinct.len()];
        cell_of.iter().for_each(|&cell| counts[cell] += 1);
        Ok(Ranking { scores: distinct, level_of, counts, cell_of })
    }

    /// As [`new`](Ranking::new), for measures that need rows with and without the event.
    pub fn of_both_classes(outcome: &[bool], scores: &[f64]) -> Result<Ranking> {
        let ranking = Ranking::new(outcome, scores)?;
        count_classes(outcome).map(|_| ranking)
    }

    /// The counts of the rows as they are.
    pub fn tally(&self) -> Tally<'_> {
        self.view(&self.counts)
    }

    /// The counts when each row occurs `copies[row]` times, kept in `buffer`.
    pub fn resample<'a>(&'a self, copies: &[u32], buffer: &'a mut Vec<u32>) -> Tally<'a> {
        buffer.clear();
        buffer.resize(self.counts.len(), 0);
        let counts = buffer.as_mut_slice();
        self.cell_of.iter().zip(copies).for_each(|(&cell, &copies)| counts[cell] += copies);
        self.view(counts)
    }

    fn view<'a>(&'a self, counts: &'a [u32]) -> Tally<'a> {
        let (others, events) = counts.split_at(self.scores.len());
        Tally { scores: &self.scores, events, others, weight: 1.0 }
    }
}

/// How many rows with and without the event have each score, in increasing order of score.
#[derive(Clone, Copy)]
pub(crate) struct Tally<'a> {
    pub scores: &'a [f64],
    pub events: &'a [u32],
    pub others: &'a [u32],
    /// How many times each row without the event counts in sums and in [`rows`](Tally::rows).
    pub weight: f64,
}

impl Tally<'_> {
    /// The rows, weighted so that they stand for their population.
    pub fn weighted(self, sampling: Sampling) -> Self {
        match sampling {
            Sampling::Cohort => self,
            _ => Tally { weight: sampling.weight_of(self.classes()), ..self },
        }
    }

    /// The numbers of rows with and without the event.
    pub fn classes(self) -> (usize, usize) {
        (self.events.iter().sum::<u32>() as usize, self.others.iter().sum::<u32>() as usize)
    }

    pub fn rows(self) -> f64 {
        let (events, others) = self.classes();
        events as f64 + self.weight * others as f64
    }

    pub fn slice(self, levels: Range<usize>) -> Self {
        Tally {
            scores: &self.scores[levels.clone()],
            events: &self.events[levels.clone()],
            others: &self.others[levels],
            weight: self.weight,
        }
    }

    /// The rows whose scores are `low`, and the rest.
    pub fn split(self, low: impl Fn(f64) -> bool) -> (Self, Self) {
        let at = self.scores.partition_point(|&score| low(score));
        (self.slice(0..at), self.slice(at..self.scores.len()))
    }

    /// The sum of the rows' scores.
    pub fn expected(self) -> f64 {
        self.sum(|_, score| score)
    }

    /// The sum over rows of `term(event, score)`.
    pub fn sum(self, term: impl Fn(bool, f64) -> f64) -> f64 {
        dot(self.events, self.scores, |score| term(true, score))
            + self.weight * dot(self.others, self.scores, |score| term(false, score))
    }
}

/// `Σ count x term(value)`, added in lanes so that it vectorises yet has one fixed order.
pub(crate) fn dot(counts: &[u32], values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    const LANES: usize = 8;
    let mut sums = [0.0; LANES];
    let mut add = |counts: &[u32], values: &[f64]| {
        for ((sum, &count), &value) in sums.iter_mut().zip(counts).zip(values) {
            // Signed integers convert in one instruction.
            *sum += f64::from(count as i32) * term(value);
        }
    };
    let (counts, values) = (counts.as_chunks::<LANES>(), values.as_chunks::<LANES>());
    counts.0.iter().zip(values.0).for_each(|(counts, values)| add(counts, values));
    add(counts.1, values.1);
    sums.iter().sum()
}
