//! A regression as scales of points: R's `rms::nomogram`.

use cp_core::{logit, sigmoid};
use cp_data::disclosure::Step;
use serde::{Deserialize, Serialize};

use super::effects::{Condition, Model, crossed};
use super::spread::{Spread, Value};
use crate::Result;

/// The points of the variable with the widest effect.
const MOST_POINTS: f64 = 100.0;
const MOST_AXES: usize = 40;
/// How far the log-odds may stray from a straight line between two neighbouring values.
const STRAYING: f64 = 0.02;
/// How often a gap between values may be divided to achieve that.
const DIVISIONS: usize = 6;
const RISKS: [f64; 17] = [
    0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999,
];

/// Points for each variable's value, which add up to a total that gives the risk.
///
/// Each variable's lowest effect is 0 points and the widest effect spans 100. Variables that
/// interact share their points: one has an axis for each combination of the others' values.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Nomogram {
    /// The scales.
    pub axes: Vec<NomogramAxis>,
    /// The log-odds at a total of 0.
    pub base: f64,
    /// The points for one unit of log-odds.
    pub points_per_log_odds: f64,
    /// The highest total.
    pub highest: f64,
    /// Round risks that can be reached, each after its total.
    pub risks: Vec<(f64, f64)>,
}

/// One scale of a [`Nomogram`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NomogramAxis {
    /// The variable.
    pub variable: String,
    /// The values of the variables that it interacts with, for whom this axis holds.
    pub given: Vec<(String, Value)>,
    /// Whether there is nothing between its values. Otherwise points are interpolated.
    pub is_discrete: bool,
    /// Its values, each with its points.
    pub points: Vec<(Value, f64)>,
}

impl Nomogram {
    /// The risk of a total.
    pub fn risk(&self, total: f64) -> f64 {
        sigmoid(self.base + total / self.points_per_log_odds)
    }
}

impl Model<'_> {
    pub fn nomogram(&self) -> Result<Option<Nomogram>> {
        let typical =
            self.spreads.first().map(|spread| self.log_odds(0, &[spread.typical], &Vec::new()));
        let Some(typical) = typical.transpose()?.map(|sums| sums[0]) else { return Ok(None) };
        let (mut axes, mut base, mut widths) = (Vec::new(), typical, Vec::new());
        for group in self.groups() {
            let Some(mut own) = self.axes(&group, MOST_AXES - axes.len())? else { return Ok(None) };
            let all = || own.iter().flat_map(|axis| &axis.points).map(|&(_, log_odds)| log_odds);
            let (low, high) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
            own.iter_mut().flat_map(|axis| &mut axis.points).for_each(|(_, y)| *y -= low);
            base += low - typical;
            widths.push(high - low);
            axes.extend(own);
        }
        let scale = MOST_POINTS / widths.iter().copied().fold(0.0, f64::max);
        axes.iter_mut().flat_map(|axis| &mut axis.points).for_each(|(_, y)| *y *= scale);
        let highest = scale * widths.iter().sum::<f64>();
        let risks = RISKS.iter().map(|&risk| ((logit(risk) - base) * scale, risk));
        let risks = risks.filter(|(total, _)| (0.0..=highest).contains(total)).collect();
        let nomogram = Nomogram { axes, base, points_per_log_odds: scale, highest, risks };
        Ok((base + highest).is_finite().then_some(nomogram))
    }

    /// The sets of variables that interact with each other, directly or not.
    fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for variable in 0..self.spreads.len() {
            if groups.iter().any(|group| group.contains(&variable)) {
                continue;
            }
            let (mut group, mut visited) = (vec![variable], 0);
            while let Some(&member) = group.get(visited) {
                let mut partners = self.partners(member);
                partners.retain(|partner| !group.contains(partner));
                group.extend(partners);
                visited += 1;
            }
            groups.push(group);
        }
        groups
    }

    /// A group's axes in log-odds, unless there are more than `most`.
    fn axes(&self, group: &[usize], most: usize) -> Result<Option<Vec<NomogramAxis>>> {
        let fineness =
            |j: &&usize| (!self.spreads[**j].is_discrete, self.spreads[**j].values.len());
        let variable = *group.iter().rev().max_by_key(fineness).unwrap_or(&group[0]);
        let mut conditions = vec![Condition::new()];
        for &other in group.iter().filter(|&&other| other != variable) {
            let spread = &self.spreads[other];
            let mut values = spread.conditions();
            if !spread.is_discrete {
                values = cp_stats::sorted(&[&values[..], &spread.limits].concat());
                values.dedup();
            }
            conditions = crossed(&conditions, other, &values);
            conditions.truncate(most + 1);
        }
        let spread = &self.spreads[variable];
        let axis = |condition: &Condition| {
            let values = self.ticks(variable, condition)?;
            let points = values.iter().zip(self.log_odds(variable, &values, condition)?);
            Ok(NomogramAxis {
                variable: spread.variable.name.clone(),
                given: self.named(condition),
                is_discrete: spread.is_discrete,
                points: points
                    .filter(|(_, y)| y.is_finite())
                    .map(|(&x, y)| (spread.value(x), y))
                    .collect(),
            })
        };
        (conditions.len() <= most).then(|| conditions.iter().map(axis).collect()).transpose()
    }

    /// Round values over a variable's range, and more of them wherever its effect bends.
    fn ticks(&self, variable: usize, condition: &Condition) -> Result<Vec<f64>> {
        let spread = &self.spreads[variable];
        if !spread.values.is_empty() {
            return Ok(spread.values.clone());
        }
        let mut ticks = round_values(spread);
        for _ in 0..DIVISIONS {
            let gaps = ticks.windows(2).filter_map(|gap| {
                Some([gap[0], gap[1], between(gap[0], gap[1], spread.is_whole)?])
            });
            let gaps: Vec<[f64; 3]> = gaps.collect();
            // Three places in each gap, since a bend may cross the line at one.
            let probes = |&[low, high, _]: &[f64; 3]| {
                [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| low + t * (high - low))
            };
            let heights =
                self.log_odds(variable, &Vec::from_iter(gaps.iter().flat_map(probes)), condition)?;
            let strays = |y: &[f64]| {
                (1..4).any(|i| (y[i] - y[0] - (y[4] - y[0]) * i as f64 / 4.0).abs() > STRAYING)
            };
            ticks.extend(
                gaps.iter()
                    .zip(heights.chunks(5))
                    .filter(|(_, y)| strays(y))
                    .map(|(gap, _)| gap[2]),
            );
            ticks.sort_by(f64::total_cmp);
        }
        Ok(ticks)
    }

    fn log_odds(&self, variable: usize, values: &[f64], condition: &Condition) -> Result<Vec<f64>> {
        let equation = &self.predictor.equation;
        self.predictor.sum(
            equation.intercept,
            &equation.terms,
            self.patients(variable, values, condition).view(),
        )
    }
}

/// About eight multiples of a round step that span the limits. Positive values do not reach down to
/// zero, where a logarithm has no value.
fn round_values(spread: &Spread) -> Vec<f64> {
    let [low, high] = spread.limits;
    let finest = if spread.is_whole { 1.0 } else { f64::MIN_POSITIVE };
    let step = Step::within(((high - low) / 6.0).max(finest));
    let (first, last) = ((low / step.times(1.0)).floor(), (high / step.times(1.0)).ceil());
    let steps =
        (0..=(last - first).clamp(0.0, 20.0) as u32).map(|i| step.times(first + f64::from(i)));
    let positive = |x: f64| match x <= 0.0 && low > 0.0 {
        true => Step::within((low / 10.0).max(finest)).nearest(low),
        false => x,
    };
    let mut values: Vec<f64> = steps.map(positive).collect();
    values.dedup();
    values
}

/// A round number near the middle of a gap, if one lies inside it.
fn between(low: f64, high: f64, is_whole: bool) -> Option<f64> {
    let step = Step::within(((high - low) / 1.99).max(f64::from(is_whole)));
    Some(step.nearest(low.midpoint(high))).filter(|x| low < *x && *x < high)
}
