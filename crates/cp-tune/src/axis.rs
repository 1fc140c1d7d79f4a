//! Every range as the interval from 0 to 1, which is all that the optimisers see.

use cp_core::{Error, Range, Result};
use serde_json::Value;

/// A position from 0 to 1 on each axis.
pub(crate) type Point = Vec<f64>;

/// A trial as the optimisers see it. A failed trial has the worst loss of the others.
pub(crate) struct Observation {
    pub point: Point,
    pub loss: f64,
}

/// A checked range.
#[derive(Clone, Debug)]
pub(crate) enum Axis {
    /// Distinct, unordered values, each owning an equal slice.
    Choice(Vec<Value>),
    /// Each whole number owns the slice that rounds to it.
    Interval { from: f64, to: f64, log: bool, integer: bool },
}

impl Axis {
    pub fn new(name: &str, range: &Range) -> Result<Axis> {
        match *range {
            Range::Choice(ref values) => {
                Error::check_setting(name, "[]", !values.is_empty(), "at least one value")?;
                Ok(Axis::Choice(distinct(values.iter().cloned())))
            }
            Range::Interval { from, to, log, integer } => {
                let check = |valid, expected| {
                    Error::check_setting(name, format!("from {from} to {to}"), valid, expected)
                };
                check(from.abs() <= 1e12 && to.abs() <= 1e12, "between -1e12 and 1e12")?;
                check(from <= to, "a range with the lower bound first")?;
                check(!log || from > 0.0, "positive to be searched on a log scale")?;
                let (from, to) = if integer { (from.ceil(), to.floor()) } else { (from, to) };
                check(from <= to, "a range that holds a whole number")?;
                let axis = Axis::Interval { from, to, log, integer };
                let (low, high) = axis.ends();
                Ok(if high - low > 1e-6 * high.abs().max(low.abs()) || integer {
                    axis
                } else {
                    Axis::Choice(distinct([from.into(), to.into()]))
                })
            }
        }
    }

    /// How many values it has, unless it is continuous.
    pub fn size(&self) -> Option<usize> {
        match *self {
            Axis::Choice(ref values) => Some(values.len()),
            Axis::Interval { from, to, integer, .. } => integer.then(|| (to - from) as usize + 1),
        }
    }

    /// The value at a position.
    pub fn value(&self, position: f64) -> Value {
        match *self {
            Axis::Choice(ref values) => values[slice(position, values.len())].clone(),
            Axis::Interval { from, to, log, integer } => {
                let (low, high) = self.ends();
                let scaled = low + position * (high - low);
                let number = if log { scaled.exp() } else { scaled };
                if integer {
                    return (number.round().clamp(from, to) as i64).into();
                }
                // Twelve digits turn 0.010000000000000004 back into 0.01.
                format!("{number:.11e}").parse().unwrap_or(number).clamp(from, to).into()
            }
        }
    }

    /// The position of a value, if the axis has it.
    pub fn position(&self, value: &Value) -> Option<f64> {
        match *self {
            Axis::Choice(ref values) => {
                Some(middle(values.iter().position(|other| other == value)?, values.len()))
            }
            Axis::Interval { from, to, .. } => {
                value.as_f64().filter(|x| (from..=to).contains(x)).map(|x| self.place(x))
            }
        }
    }

    /// The one position that stands for the value at `position`.
    pub fn snap(&self, position: f64) -> f64 {
        match self.size() {
            Some(_) => self.position(&self.value(position)).unwrap_or(position),
            None => position.clamp(0.0, 1.0),
        }
    }

    /// The positions of up to `points` evenly spaced values, or of all choices.
    pub fn grid(&self, points: usize) -> Vec<f64> {
        match *self {
            Axis::Choice(ref values) => {
                (0..values.len()).map(|i| middle(i, values.len())).collect()
            }
            Axis::Interval { from, to, .. } => match self.size() {
                Some(size) if size <= points => {
                    (0..size).map(|i| self.place(from + i as f64)).collect()
                }
                _ if points == 1 => vec![self.snap(0.5)],
                _ => {
                    let (first, last) = (self.place(from), self.place(to));
                    let step = (last - first) / (points - 1) as f64;
                    let mut grid: Vec<f64> =
                        (0..points).map(|i| self.snap(first + step * i as f64)).collect();
                    grid.dedup();
                    grid
                }
            },
        }
    }

    /// How far apart two snapped positions are, from 0 to 1.
    pub fn distance(&self, a: f64, b: f64) -> f64 {
        match self {
            Axis::Choice(_) => f64::from(a != b),
            Axis::Interval { .. } => (a - b).abs(),
        }
    }

    fn place(&self, number: f64) -> f64 {
        let (low, high) = self.ends();
        let log = matches!(self, Axis::Interval { log: true, .. });
        (if log { number.ln() } else { number } - low) / (high - low)
    }

    /// Positions 0 and 1, on the scale that is searched evenly.
    fn ends(&self) -> (f64, f64) {
        let Axis::Interval { from, to, log, integer } = *self else { return (0.0, 1.0) };
        let (from, to) = if integer { (from - 0.5, to + 0.5) } else { (from, to) };
        if log { (from.ln(), to.ln()) } else { (from, to) }
    }
}

fn slice(position: f64, slices: usize) -> usize {
    ((position * slices as f64) as usize).min(slices - 1)
}

fn middle(slice: usize, slices: usize) -> f64 {
    (slice as f64 + 0.5) / slices as f64
}

fn distinct(values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut seen = std::collections::HashSet::new();
    values.into_iter().filter(|value| seen.insert(value.to_string())).collect()
}
