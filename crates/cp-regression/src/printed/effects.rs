//! What happens to the log-odds when one variable changes: R's `rms::Predict` and `summary.rms`.

use std::collections::BTreeMap;

use cp_data::Code;
use cp_stats::Estimate;
use ndarray::{Array2, ArrayView1, Axis, s};
use serde::{Deserialize, Serialize};

use super::spread::{Spread, Value};
use crate::{LinearPredictor, Result};

/// The points of a curve.
const POINTS: usize = 41;
/// The most curves of one variable, and so the most rows of one contrast.
const MOST_CONDITIONS: usize = 8;

/// Which odds ratios to give, and for whom: the `[effects]` table of a study file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Effects {
    /// For some variables, a value and then those to compare with it. By default a number's upper
    /// quartile is compared with its lower, and each level with the reference.
    pub contrasts: BTreeMap<String, Vec<Code>>,
    /// Where to hold some variables while others change; by default at the median or the commonest
    /// level.
    pub at: BTreeMap<String, Code>,
}

impl Effects {
    /// Whether it states nothing.
    pub fn is_default(&self) -> bool {
        *self == Effects::default()
    }
}

/// The odds ratio between two values of a variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contrast {
    /// The variable.
    pub variable: String,
    /// The value that is compared with.
    pub from: Value,
    /// The value whose odds are on top.
    pub to: Value,
    /// The values of the variables that it interacts with.
    pub given: Vec<(String, Value)>,
    /// The odds ratio, with Wald's interval if the model has a covariance.
    pub odds_ratio: Estimate,
}

/// The log-odds along one variable, with the others held still.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effect {
    /// The variable.
    pub variable: String,
    /// Its values.
    pub values: Vec<Value>,
    /// Whether there is nothing between those values.
    pub is_discrete: bool,
    /// One curve, or one for each condition if it interacts.
    pub curves: Vec<Curve>,
}

/// One curve of an [`Effect`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curve {
    /// The values of the variables that it interacts with.
    pub given: Vec<(String, Value)>,
    /// The log-odds at each value, with a pointwise interval.
    pub log_odds: Vec<Estimate>,
}

/// Values for some variables, by their position.
pub(super) type Condition = Vec<(usize, f64)>;

/// A regression, with its uncertainty and the spread of its variables.
pub(super) struct Model<'a> {
    pub predictor: &'a LinearPredictor,
    pub covariance: Option<Array2<f64>>,
    pub spreads: Vec<Spread>,
}

impl Model<'_> {
    pub fn contrasts(&self) -> Result<Vec<Contrast>> {
        let mut contrasts = Vec::new();
        for (variable, spread) in self.spreads.iter().enumerate() {
            let values = match spread.reference {
                _ if !spread.stated.is_empty() => spread.stated.clone(),
                None if spread.variable.labels.is_none() => spread.quartiles.to_vec(),
                reference => [&[reference.unwrap_or(spread.typical)], &spread.values[..]].concat(),
            };
            for condition in self.conditions(variable) {
                let design = self.design(variable, &values, &condition)?;
                for (row, &to) in values.iter().enumerate().filter(|(_, to)| **to != values[0]) {
                    contrasts.push(Contrast {
                        variable: spread.variable.name.clone(),
                        from: spread.value(values[0]),
                        to: spread.value(to),
                        given: self.named(&condition),
                        odds_ratio: self
                            .estimate((&design.row(row) - &design.row(0)).view())
                            .map(f64::exp),
                    });
                }
            }
        }
        Ok(contrasts)
    }

    pub fn effects(&self) -> Result<Vec<Effect>> {
        let effect = |(variable, spread): (usize, &Spread)| {
            let [low, high] = spread.limits;
            let evenly = |i: usize| low + (high - low) * i as f64 / (POINTS - 1) as f64;
            let values = if spread.is_discrete {
                spread.values.clone()
            } else {
                (0..POINTS).map(evenly).collect()
            };
            let curve = |condition: &Condition| {
                let design = self.design(variable, &values, condition)?;
                let log_odds = design.rows().into_iter().map(|row| self.estimate(row)).collect();
                Ok(Curve { given: self.named(condition), log_odds })
            };
            Ok(Effect {
                variable: spread.variable.name.clone(),
                values: values.iter().map(|&x| spread.value(x)).collect(),
                is_discrete: spread.is_discrete,
                curves: self.conditions(variable).iter().map(curve).collect::<Result<_>>()?,
            })
        };
        let mut effects =
            self.spreads.iter().enumerate().map(effect).collect::<Result<Vec<_>>>()?;
        effects.sort_by(|a, b| b.width().total_cmp(&a.width()));
        Ok(effects)
    }

    /// Typical patients with these values of a variable, who meet the condition.
    pub fn patients(&self, variable: usize, values: &[f64], condition: &Condition) -> Array2<f64> {
        let mut x = Array2::from_shape_fn((values.len(), self.spreads.len()), |(i, j)| {
            if j == variable { values[i] } else { self.spreads[j].typical }
        });
        condition.iter().for_each(|&(other, value)| x.column_mut(other).fill(value));
        x
    }

    pub fn named(&self, condition: &Condition) -> Vec<(String, Value)> {
        let name = |&(j, x): &(usize, f64)| {
            (self.spreads[j].variable.name.clone(), self.spreads[j].value(x))
        };
        condition.iter().map(name).collect()
    }

    /// The other variables of the terms that read this one.
    pub fn partners(&self, variable: usize) -> Vec<usize> {
        let terms =
            self.predictor.equation.terms.iter().map(|term| self.predictor.variables_of(term));
        let mut partners: Vec<usize> =
            terms.filter(|read| read.contains(&variable)).flatten().collect();
        partners.sort_unstable();
        partners.dedup();
        partners.retain(|&other| other != variable);
        partners
    }

    /// Every combination of the partners' values, while those are few. The rest stay typical.
    fn conditions(&self, variable: usize) -> Vec<Condition> {
        let mut conditions = vec![Condition::new()];
        for partner in self.partners(variable) {
            let mut values = self.spreads[partner].conditions();
            if values.len() * conditions.len() > MOST_CONDITIONS {
                values = vec![self.spreads[partner].typical];
            }
            conditions = crossed(&conditions, partner, &values);
        }
        conditions
    }

    /// Those patients' rows of the design, with a 1 for the intercept.
    fn design(
        &self,
        variable: usize,
        values: &[f64],
        condition: &Condition,
    ) -> Result<Array2<f64>> {
        let terms = self.predictor.design(self.patients(variable, values, condition).view())?;
        let mut design = Array2::ones((values.len(), terms.len_of(Axis(1)) + 1));
        design.slice_mut(s![.., 1..]).assign(&terms);
        Ok(design)
    }

    /// A weighted sum of the intercept and the coefficients.
    fn estimate(&self, weights: ArrayView1<f64>) -> Estimate {
        let equation = &self.predictor.equation;
        let coefficient = |j: usize| {
            j.checked_sub(1).map_or(equation.intercept, |j| equation.terms[j].coefficient)
        };
        let used: Vec<usize> = (0..weights.len()).filter(|&j| weights[j] != 0.0).collect();
        let sum = |of: &dyn Fn(usize) -> f64| used.iter().map(|&j| weights[j] * of(j)).sum::<f64>();
        match self.covariance.as_ref().map(|v| sum(&|i| sum(&|j| v[[i, j]]))) {
            Some(variance) if variance > 0.0 => Estimate::wald(sum(&coefficient), variance.sqrt()),
            _ => Estimate::point(sum(&coefficient)),
        }
    }
}

/// Each condition with each value of one more variable.
pub(super) fn crossed(conditions: &[Condition], variable: usize, values: &[f64]) -> Vec<Condition> {
    let with = |condition: &Condition, value: f64| [&condition[..], &[(variable, value)]].concat();
    conditions.iter().flat_map(|c| values.iter().map(move |&value| with(c, value))).collect()
}

impl Effect {
    /// How far the log-odds move along it.
    fn width(&self) -> f64 {
        let all = self.curves.iter().flat_map(|curve| &curve.log_odds).filter_map(|y| y.estimate);
        all.clone().fold(f64::MIN, f64::max) - all.fold(f64::MAX, f64::min)
    }
}
