//! The values of each variable at which a model is shown: R's `rms::datadist`, with only numbers
//! that may be published.

use std::fmt;

use cp_core::equation::{Basis, Variable};
use cp_core::internal::did_you_mean;
use cp_data::disclosure::{self, OTHER};
use cp_data::{Code, Column, Table, Training};
use cp_stats::quantiles;
use serde::{Deserialize, Serialize};

use super::Effects;
use crate::{LinearPredictor, Result};

/// A number with more distinct values than this is continuous.
const FEW: usize = 6;

/// One variable's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// A number.
    Number(f64),
    /// A level.
    Level(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(number) => number.fmt(f),
            Value::Level(level) => level.fmt(f),
        }
    }
}

/// Where one variable's values lie. A level is its code.
#[derive(Clone)]
pub(super) struct Spread {
    pub variable: Variable,
    /// All its values, if it is a category or has few; otherwise none.
    pub values: Vec<f64>,
    /// Whether only those values have an effect of their own, with nothing between them.
    pub is_discrete: bool,
    pub is_whole: bool,
    pub limits: [f64; 2],
    pub quartiles: [f64; 2],
    /// The median or the commonest level, unless another is stated.
    pub typical: f64,
    pub example: f64,
    /// The level that has no term.
    pub reference: Option<f64>,
    /// The values that the user compares with the first of them.
    pub stated: Vec<f64>,
}

impl Spread {
    pub fn of_all(
        model: &LinearPredictor,
        rows: &Training,
        observed: &Table,
        settings: &Effects,
    ) -> Result<Vec<Spread>> {
        let spread = |variable: &Variable| {
            let name = &variable.name;
            let is_plain = |factor: &usize| model.expressions[*factor].as_column() == Some(name);
            let reference = (0..model.expressions.len()).filter(is_plain).find_map(|factor| {
                let Basis::Levels { reference, .. } = &model.equation.factors[factor].basis else {
                    return None;
                };
                Some(reference)
            });
            let filled = rows.predictors().column(name)?;
            let mut spread = match &variable.labels {
                Some(labels) => Spread::of_levels(variable, labels, filled, rows.patients())?,
                None => {
                    let is_usable = |column: &&Column| {
                        column.numbers().is_ok()
                            && !disclosure::is_too_sparse(column, rows.patients())
                    };
                    let column = observed.get(name).filter(is_usable).unwrap_or(filled);
                    Spread::of_numbers(variable, column, rows.patients(), reference.is_some())?
                }
            };
            spread.reference =
                reference.and_then(|level| spread.parse(&Code(level.clone()), "").ok());
            if let Some(value) = settings.at.get(name) {
                spread.typical = spread.parse(value, "at")?;
            }
            for value in settings.contrasts.get(name).into_iter().flatten() {
                spread.stated.push(spread.parse(value, "contrasts")?);
            }
            Ok(spread)
        };
        model.equation.variables.iter().map(spread).collect()
    }

    pub fn value(&self, x: f64) -> Value {
        match &self.variable.labels {
            Some(labels) => Value::Level(labels[x as usize].clone()),
            None => Value::Number(x),
        }
    }

    /// The values at which it is shown when another variable's effect depends on it.
    pub fn conditions(&self) -> Vec<f64> {
        if self.is_discrete {
            return self.values.clone();
        }
        let mut values = cp_stats::sorted(&[self.quartiles[0], self.typical, self.quartiles[1]]);
        values.dedup();
        values
    }

    fn of_levels(
        variable: &Variable,
        labels: &[String],
        column: &Column,
        patients: &[u32],
    ) -> Result<Spread> {
        let cells = column.categories()?;
        let occurs = |label: &str| {
            let mut own = cells.labels().zip(patients).filter(|(cell, _)| *cell == Some(label));
            if label == OTHER {
                disclosure::is_enough(own.map(|(_, &p)| p))
            } else {
                own.next().is_some()
            }
        };
        let values: Vec<f64> = (0..labels.len())
            .filter(|&code| occurs(&labels[code]))
            .map(|code| code as f64)
            .collect();
        let commonest = labels.iter().position(|label| Some(label.as_str()) == cells.commonest());
        let typical = commonest.unwrap_or(0) as f64;
        // The example shows a term at work, so it takes the last named level.
        let named = values.iter().rfind(|&&code| labels[code as usize] != OTHER);
        Ok(Spread {
            variable: variable.clone(),
            is_discrete: true,
            is_whole: true,
            limits: [typical; 2],
            quartiles: [typical; 2],
            typical,
            example: named.copied().unwrap_or(typical),
            values,
            reference: None,
            stated: Vec::new(),
        })
    }

    fn of_numbers(
        variable: &Variable,
        column: &Column,
        patients: &[u32],
        is_factor: bool,
    ) -> Result<Spread> {
        let numbers = column.numbers()?;
        let is_shared = |x: &f64| disclosure::is_shared(*x, numbers, patients);
        let mut values = cp_stats::sorted(
            &column.few_values(if is_factor { 1000 } else { FEW }).unwrap_or_default(),
        );
        if values.len() > 2 && !values.iter().all(is_shared) {
            values.retain(|x| is_factor && is_shared(x));
        }
        let coarse = cp_stats::sorted(&disclosure::coarsened(numbers, patients));
        let ends = if values.is_empty() { &coarse } else { &values };
        let limits = [ends.first(), ends.last()].map(|end| end.copied().unwrap_or(0.0));

        let round = disclosure::rounding(numbers, patients);
        let nearest =
            |x: f64| values.iter().copied().min_by(|a, b| (a - x).abs().total_cmp(&(b - x).abs()));
        let shown = |x: f64| nearest(x).unwrap_or_else(|| round(x));
        let found: Vec<f64> =
            quantiles(numbers, &[0.25, 0.5, 0.75]).into_iter().map(shown).collect();
        let has_quartiles = found[0] < found[2] && !(1..4).contains(&values.len());
        Ok(Spread {
            variable: variable.clone(),
            is_discrete: is_factor || values.len() == 2,
            is_whole: numbers.iter().all(|x| x.is_nan() || x.fract() == 0.0),
            limits,
            quartiles: if has_quartiles { [found[0], found[2]] } else { limits },
            typical: if (2..4).contains(&values.len()) {
                values[values.len() - 2]
            } else {
                found[1]
            },
            example: found[2],
            values,
            reference: None,
            stated: Vec::new(),
        })
    }

    fn parse(&self, Code(text): &Code, setting: &str) -> Result<f64> {
        let labels = self.variable.labels.as_deref();
        let found = match labels {
            Some(labels) => labels.iter().position(|label| label == text).map(|code| code as f64),
            None => text.parse().ok().filter(|x: &f64| x.is_finite()),
        };
        let found = found.filter(|x| !self.is_discrete || self.values.contains(x));
        found.ok_or_else(|| {
            let shown: Vec<String> =
                self.values.iter().map(|&x| self.value(x).to_string()).collect();
            let expected = match self.is_discrete {
                true => format!(
                    "one of its values; {}",
                    did_you_mean(text, shown.iter().map(String::as_str))
                ),
                false => "a number".into(),
            };
            let name = format!("effects.{setting}.{}", self.variable.name);
            cp_core::Error::Setting { name, value: format!("`{text}`"), expected }.into()
        })
    }
}
