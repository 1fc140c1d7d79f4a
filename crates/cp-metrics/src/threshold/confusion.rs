//! The two-by-two table of calls against outcomes.

use serde::{Deserialize, Serialize};

use super::WeightedConfusion;
use crate::input::check_scores;
use crate::ranking::Tally;
use crate::{Proportion, Result};

/// Calls against outcomes. A row is called positive if its score is at least the threshold.
///
/// The measures equal those of `caret::confusionMatrix` and scikit-learn, except that 0/0 is
/// undefined where scikit-learn gives 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confusion {
    /// Events called positive.
    pub true_positives: usize,
    /// Non-events called positive.
    pub false_positives: usize,
    /// Events called negative.
    pub false_negatives: usize,
    /// Non-events called negative.
    pub true_negatives: usize,
}

impl Confusion {
    /// Counts the calls made at `threshold`.
    pub fn at(outcome: &[bool], scores: &[f64], threshold: f64) -> Result<Confusion> {
        check_scores(outcome, scores)?;
        super::check_threshold(threshold)?;
        let mut cells = [[0; 2]; 2];
        for (&event, &score) in outcome.iter().zip(scores) {
            cells[usize::from(event)][usize::from(score >= threshold)] += 1;
        }
        let [[true_negatives, false_positives], [false_negatives, true_positives]] = cells;
        Ok(Confusion { true_positives, false_positives, false_negatives, true_negatives })
    }

    /// Right calls among all rows.
    pub fn accuracy(self) -> Proportion {
        let right = self.true_positives + self.true_negatives;
        Proportion { count: right, total: right + self.false_positives + self.false_negatives }
    }

    /// Positive calls among events; also called recall.
    pub fn sensitivity(self) -> Proportion {
        Proportion { count: self.true_positives, total: self.true_positives + self.false_negatives }
    }

    /// Negative calls among non-events.
    pub fn specificity(self) -> Proportion {
        Proportion { count: self.true_negatives, total: self.true_negatives + self.false_positives }
    }

    /// Events among positive calls; also called precision.
    pub fn ppv(self) -> Proportion {
        Proportion { count: self.true_positives, total: self.true_positives + self.false_positives }
    }

    /// Non-events among negative calls.
    pub fn npv(self) -> Proportion {
        Proportion { count: self.true_negatives, total: self.true_negatives + self.false_negatives }
    }

    /// The table with each non-event counted `weight` times.
    pub(crate) fn weighted(self, weight: f64) -> WeightedConfusion {
        WeightedConfusion {
            true_positives: self.true_positives as f64,
            false_positives: weight * self.false_positives as f64,
            false_negatives: self.false_negatives as f64,
            true_negatives: weight * self.true_negatives as f64,
        }
    }
}

impl Tally<'_> {
    /// Each score, from the highest down, with the result of using it as the threshold.
    pub fn thresholds(self) -> impl Iterator<Item = (f64, Confusion)> {
        let (false_negatives, true_negatives) = self.classes();
        let mut table = Confusion { false_negatives, true_negatives, ..Confusion::default() };
        (0..self.scores.len()).rev().map(move |level| {
            let (events, others) = (self.events[level] as usize, self.others[level] as usize);
            table.true_positives += events;
            table.false_negatives -= events;
            table.false_positives += others;
            table.true_negatives -= others;
            (self.scores[level], table)
        })
    }

    pub fn confusion(self, threshold: f64) -> Confusion {
        let (negative, positive) = self.split(|score| score < threshold);
        let (true_positives, false_positives) = positive.classes();
        let (false_negatives, true_negatives) = negative.classes();
        Confusion { true_positives, false_positives, false_negatives, true_negatives }
    }
}
