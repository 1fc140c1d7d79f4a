//! One pipeline, or a vote of several.

use std::collections::HashSet;

use cp_core::internal::finite_logit;
use cp_data::{Output, Selected, Structure, Table, sigmoid};
use cp_metrics::Recalibrated;
use serde::{Deserialize, Serialize};

use super::{Member, recalibrate, selections};
use crate::Result;

/// How members' predictions become one. Weights add up to 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Combination {
    Single,
    Soft { weights: Vec<f64> },
    LogOdds { weights: Vec<f64> },
    Hard { weights: Vec<f64>, thresholds: Vec<f64> },
}

impl Combination {
    pub fn weights(&self) -> &[f64] {
        match self {
            Combination::Single => &[1.0],
            Combination::Soft { weights }
            | Combination::LogOdds { weights }
            | Combination::Hard { weights, .. } => weights,
        }
    }

    /// Whether it is made for this many members.
    pub fn fits(&self, members: usize) -> bool {
        let thresholds_fit =
            !matches!(self, Combination::Hard { thresholds, .. } if thresholds.len() != members);
        members > 0 && self.weights().len() == members && thresholds_fit
    }

    /// A member's prediction, on the scale on which it is averaged.
    pub fn term(&self, member: usize, prediction: f64) -> f64 {
        match self {
            Combination::Single | Combination::Soft { .. } => prediction,
            Combination::LogOdds { .. } => finite_logit(prediction),
            Combination::Hard { thresholds, .. } => f64::from(prediction >= thresholds[member]),
        }
    }

    /// The prediction that a weighted mean of terms stands for.
    pub fn finish(&self, mean: f64) -> f64 {
        match self {
            Combination::Single => mean,
            Combination::Soft { .. } => mean.clamp(0.0, 1.0),
            Combination::LogOdds { .. } => sigmoid(mean),
            // The margin keeps rounding in the weights from turning a tie into a majority.
            Combination::Hard { .. } => f64::from(mean > 0.5 + 1e-9),
        }
    }

    pub fn combine(&self, members: &[&[f64]]) -> Vec<f64> {
        let mean = |row: usize| {
            let terms = (0..members.len()).map(|member| self.term(member, members[member][row]));
            terms.zip(self.weights()).map(|(term, weight)| weight * term).sum()
        };
        (0..members[0].len()).map(|row| self.finish(mean(row))).collect()
    }
}

/// A fitted candidate.
#[derive(Clone)]
pub struct Predictor {
    pub(crate) members: Vec<Member>,
    pub(crate) combination: Combination,
    /// The shift to a stated prevalence, and any recalibration to a later cohort.
    pub(crate) update: Option<Recalibrated>,
}

impl Predictor {
    /// Each row's prediction.
    pub fn predict(&self, table: &Table) -> Result<Vec<f64>> {
        let members =
            self.members.iter().map(|member| member.predict(table)).collect::<Result<Vec<_>>>()?;
        let combined =
            self.combination.combine(&members.iter().map(Vec::as_slice).collect::<Vec<_>>());
        recalibrate(self.update.as_ref(), combined)
    }

    /// The number of coefficients of its largest sum of terms, and whether all its members are such.
    pub fn parameters(&self) -> (usize, bool) {
        let count = |member: &Member| match member.model.state.structure() {
            Structure::Terms { terms, .. } => {
                Some(terms.iter().map(|term| term.parameters()).sum())
            }
            Structure::Equation(equation) => {
                Some(equation.terms.iter().filter(|term| !term.fixed).count())
            }
            _ => None,
        };
        let counts: Vec<usize> = self.members.iter().filter_map(count).collect();
        (counts.iter().copied().max().unwrap_or(0), counts.len() == self.members.len())
    }

    /// The number of coefficients that were estimated beside the intercept, if it is one regression.
    /// A column that others determine has none.
    pub fn free_parameters(&self) -> Option<usize> {
        let [member] = &self.members[..] else { return None };
        match member.model.state.structure() {
            Structure::Terms { terms, .. } => {
                let used =
                    terms.iter().filter(|t| t.parameters() > 1 || t.value(0.0) != t.value(1.0));
                Some(used.map(|term| term.parameters()).sum())
            }
            _ => Some(self.parameters()).filter(|found| found.1).map(|found| found.0),
        }
    }

    /// Its last choice of predictors, if a step made one.
    pub fn selection(&self) -> Option<&Selected> {
        selections(&self.members[0].preparation.steps).last()
    }

    /// What its predictions are.
    pub fn output(&self) -> Output {
        match self.combination {
            Combination::Hard { .. } => Output::Class,
            _ => self.members[0].model.state.output(),
        }
    }

    /// The predictors that it reads.
    pub fn inputs(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let inputs = self.members.iter().flat_map(|member| &member.preparation.inputs);
        inputs.map(String::as_str).filter(|name| seen.insert(*name)).collect()
    }
}
