//! Rules for choosing a threshold.

use serde::{Deserialize, Serialize};

use super::WeightedConfusion;
use crate::ranking::Ranking;
use crate::{Confusion, Error, Result, Sampling};

/// Criteria closer than this differ only by rounding.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// How to choose a threshold. In TOML: `"youden"`, `"best_f1"`, `{ sensitivity = 0.9 }` or
/// `{ fixed = 0.5 }`.
///
/// The candidates are the observed scores. Of equally good ones the lowest, which misses the
/// fewest events, is chosen, and the others are reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Threshold {
    /// The greatest sensitivity + specificity - 1. `pROC::coords(roc, "best")` makes the same
    /// calls, but reports the midpoint between this score and the next one down.
    #[default]
    Youden,
    /// The greatest F1 for the event.
    BestF1,
    /// The greatest mean of the two classes' F1.
    BestMacroF1,
    /// The highest threshold with at least this sensitivity.
    Sensitivity(f64),
    /// This value, whatever the data.
    Fixed(f64),
}

/// A chosen threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutoff {
    /// Scores at or above this are called positive.
    pub threshold: f64,
    /// Higher thresholds that met the rule equally well, in increasing order.
    pub ties: Vec<f64>,
    /// The calls on the rows it was chosen from, which flatter it.
    pub confusion: Confusion,
}

impl Threshold {
    /// Passes if the rule's number is usable.
    pub fn check(self) -> Result<()> {
        match self {
            Threshold::Sensitivity(target) => cp_core::Error::check_share("sensitivity", target)?,
            Threshold::Fixed(threshold) => super::check_threshold(threshold)?,
            _ => (),
        }
        Ok(())
    }

    /// Applies the rule. Choose on training or out-of-fold scores, and judge on other rows.
    pub fn choose(self, outcome: &[bool], scores: &[f64]) -> Result<Cutoff> {
        self.choose_for(Sampling::Cohort, outcome, scores)
    }

    /// Applies the rule for the population behind the rows, on whose prevalence F1 depends.
    pub fn choose_for(
        self,
        sampling: Sampling,
        outcome: &[bool],
        scores: &[f64],
    ) -> Result<Cutoff> {
        self.check()?;
        let weight = sampling.weight(outcome)?;
        let merit = |table: Confusion| match self {
            Threshold::BestF1 => table.weighted(weight).f1(),
            Threshold::BestMacroF1 => table.weighted(weight).macro_average(WeightedConfusion::f1),
            _ => table.sensitivity().share() + table.specificity().share(),
        };
        let best = match self {
            Threshold::Fixed(threshold) => vec![threshold],
            Threshold::Sensitivity(target) => {
                let ranking = candidates(outcome, scores)?;
                let mut tables = ranking.tally().thresholds();
                let enough = tables.find(|(_, table)| table.sensitivity().share() >= target);
                vec![enough.map_or(ranking.scores[0], |(score, _)| score)]
            }
            _ => {
                let ranking = candidates(outcome, scores)?;
                let merits = || ranking.tally().thresholds().map(|(at, table)| (at, merit(table)));
                let top = merits().map(|(_, merit)| merit).fold(0.0, f64::max) - ROUNDING;
                let best: Vec<_> = merits().filter(|&(_, merit)| merit >= top).collect();
                best.into_iter().rev().map(|(score, _)| score).collect()
            }
        };
        let confusion = Confusion::at(outcome, scores, best[0])?;
        Ok(Cutoff { threshold: best[0], ties: best[1..].to_vec(), confusion })
    }
}

fn candidates(outcome: &[bool], scores: &[f64]) -> Result<Ranking> {
    let ranking = Ranking::of_both_classes(outcome, scores)?;
    if ranking.scores.len() == 1 { Err(Error::ConstantScore) } else { Ok(ranking) }
}
