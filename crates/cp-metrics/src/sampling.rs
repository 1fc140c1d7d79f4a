//! Rows that hold more events than their population does.

use serde::{Deserialize, Serialize};

use crate::{Result, count_classes};

/// How rows were drawn from the population in which a model is to be used.
///
/// Drawing by outcome multiplies the odds of the event by one factor, at every value of the
/// predictors (Prentice and Pyke, 1979). For a sample with a share `s` of events and a population
/// with a prevalence `p`, it is `w = odds(s) / odds(p)`. So a measure holds for the population if
/// each non-event counts `w` times, and a risk fitted to the sample does if its odds are divided
/// by `w`. The AUC, sensitivity and specificity do not change.
///
/// ```
/// use cp_metrics::{Metric, Sampling};
///
/// // A test that is right in 3 of 4 cases and 3 of 4 controls, for a disease that 1 in 10 has.
/// let outcome = [true, true, true, true, false, false, false, false];
/// let calls = [1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0];
/// let sampling = Sampling::CaseControl { prevalence: 0.1 };
/// let ppv = sampling.evaluate(Metric::Ppv, &outcome, &calls, Some(0.5))?;
/// assert!((ppv - 0.25).abs() < 1e-12);
/// # Ok::<(), cp_metrics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sampling {
    /// Without regard to the outcome, so every row counts alike.
    #[default]
    Cohort,
    /// By outcome, from a population whose prevalence is known.
    CaseControl {
        /// The population's share of events, between 0 and 1.
        prevalence: f64,
    },
    /// By outcome, in known proportion, as [a subgroup](Sampling::of_subgroups) of a case-control
    /// sample is. The prevalence is then estimated from the rows.
    Weighted {
        /// How many times each non-event counts, where each event counts once.
        weight: f64,
    },
}

impl Sampling {
    /// A case-control sample if a `prevalence` is stated, and otherwise a cohort.
    pub fn new(prevalence: Option<f64>) -> Sampling {
        prevalence.map_or(Sampling::Cohort, |prevalence| Sampling::CaseControl { prevalence })
    }

    /// Passes if its number is usable.
    pub fn check(self) -> Result<()> {
        Ok(match self {
            Sampling::Cohort => Ok(()),
            Sampling::CaseControl { prevalence } => {
                let valid = prevalence > 0.0 && prevalence < 1.0;
                let expected = "between 0 and 1, such as 0.02 for 2%";
                cp_core::Error::check_setting("prevalence", prevalence, valid, expected)
            }
            Sampling::Weighted { weight } => cp_core::Error::check_positive("weight", weight),
        }?)
    }

    /// The weight `w` of each non-event among rows with these outcomes: 1 in a cohort.
    pub fn weight(self, outcome: &[bool]) -> Result<f64> {
        self.check()?;
        match self {
            Sampling::CaseControl { .. } => Ok(self.weight_of(count_classes(outcome)?)),
            _ => Ok(self.weight_of((0, 0))),
        }
    }

    /// The population's share of events.
    pub fn prevalence(self, outcome: &[bool]) -> Result<f64> {
        let events = outcome.iter().filter(|&&event| event).count();
        let share = events as f64 / outcome.len() as f64;
        Ok(match (self, self.to_population(outcome)?) {
            (Sampling::CaseControl { prevalence }, _) => prevalence,
            (_, to_population) => to_population(share),
        })
    }

    /// The sampling of any subgroup of these rows. It keeps their weights, since the stated
    /// prevalence is that of all subgroups together.
    pub fn of_subgroups(self, outcome: &[bool]) -> Result<Sampling> {
        match self {
            Sampling::Cohort => Ok(self),
            _ => Ok(Sampling::Weighted { weight: self.weight(outcome)? }),
        }
    }

    /// Turns a risk, or a share of events, among these rows into the population's.
    pub fn to_population(self, outcome: &[bool]) -> Result<impl Fn(f64) -> f64 + Copy + use<>> {
        Ok(dividing_odds(self.weight(outcome)?))
    }

    /// Turns a risk in the population into the share of events to expect among these rows.
    pub fn to_sample(self, outcome: &[bool]) -> Result<impl Fn(f64) -> f64 + Copy + use<>> {
        Ok(dividing_odds(1.0 / self.weight(outcome)?))
    }

    pub(crate) fn weight_of(self, (events, others): (usize, usize)) -> f64 {
        match self {
            Sampling::Cohort => 1.0,
            Sampling::CaseControl { prevalence } => {
                events as f64 / others as f64 * (1.0 - prevalence) / prevalence
            }
            Sampling::Weighted { weight } => weight,
        }
    }

    /// Each row's weight, unless all count alike.
    pub(crate) fn weights(self, outcome: &[bool]) -> Result<Option<Vec<f64>>> {
        let weight = self.weight(outcome)?;
        let of_row = |&event: &bool| if event { 1.0 } else { weight };
        Ok((self != Sampling::Cohort).then(|| outcome.iter().map(of_row).collect()))
    }
}

fn dividing_odds(by: f64) -> impl Fn(f64) -> f64 + Copy {
    // The first branch spares a cohort's risks any rounding.
    move |risk| if by == 1.0 { risk } else { risk / (risk + by * (1.0 - risk)) }
}
