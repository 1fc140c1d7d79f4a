//! The training rows in bins, and the conditions that a score may test.

use std::collections::HashMap;

use cp_core::internal::in_parallel;
use cp_core::{Direction, Error, Result, Samples};
use cp_stats::sorted;

use super::cuts::{FEWEST_ROWS, round_cuts};
use crate::input::weights;

/// A bin is one byte.
pub(super) const MAX_BINS: usize = 255;

/// That a column is in this bin or, if it holds numbers, a higher one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Condition {
    pub column: usize,
    pub bin: u8,
}

/// The training rows that have weight.
pub(super) struct Binned {
    pub columns: Vec<Column>,
    pub weights: Vec<f64>,
    /// Each row's weight if it has the event, and otherwise 0.
    pub events: Vec<f64>,
}

pub(super) struct Column {
    /// The number of the clinical variable that it encodes.
    pub variable: usize,
    pub direction: Option<Direction>,
    pub is_category: bool,
    /// The least value of each bin but the first.
    pub cuts: Vec<f64>,
    /// The bin in which a missing value counts.
    pub typical: u8,
    /// Each row's bin.
    pub bins: Vec<u8>,
    /// The conditions that enough rows meet and fail, as a bin and the events that meet it.
    pub offered: Vec<(u8, f64)>,
}

impl Binned {
    pub fn new(samples: &Samples, max_cuts: usize) -> Result<Binned> {
        let (rows, weights): (Vec<usize>, Vec<f64>) =
            weights(samples).into_iter().enumerate().filter(|&(_, weight)| weight > 0.0).unzip();
        let events = rows.iter().zip(&weights).map(|(&row, w)| f64::from(samples.y()[row]) * w);
        let events: Vec<f64> = events.collect();
        let features = samples.features();
        let variables: HashMap<&String, usize> =
            features.iter().map(|f| &f.variable).zip(0..).collect();
        let columns = in_parallel(features.len(), |j| -> Result<Column> {
            let (feature, x) = (&features[j], samples.x());
            let name = format!("the number of levels of {}", feature.name);
            Error::check_range(&name, feature.levels.unwrap_or(0), 0..=MAX_BINS)?;
            let values: Vec<f64> = rows.iter().map(|&row| x[[row, j]]).collect();
            let mut column = Column::new(&values, feature.levels, max_cuts);
            column.offered = column.offer(&events);
            let (variable, direction) = (variables[&feature.variable], samples.direction(j));
            Ok(Column { variable, direction, ..column })
        })?;
        Ok(Binned { columns, weights, events })
    }

    /// Whether each row meets a condition.
    #[inline]
    pub fn meets(&self, condition: Condition) -> impl Iterator<Item = bool> {
        let column = &self.columns[condition.column];
        column.bins.iter().map(move |&bin| column.holds(condition.bin, bin))
    }
}

impl Column {
    fn new(values: &[f64], levels: Option<usize>, max_cuts: usize) -> Column {
        let known = sorted(values);
        let (cuts, typical) = match levels {
            None => (round_cuts(&known, max_cuts), known.get(known.len().saturating_sub(1) / 2)),
            Some(levels) => {
                let commonest = known.chunk_by(f64::eq).rev().max_by_key(|run| run.len());
                ((1..levels).map(|code| code as f64).collect(), commonest.map(|run| &run[0]))
            }
        };
        let bin = |x: f64| cuts.partition_point(|&cut| cut <= x) as u8;
        let typical = typical.map_or(0, |&x| bin(x));
        let bins = values.iter().map(|&x| if x.is_nan() { typical } else { bin(x) }).collect();
        let is_category = levels.is_some();
        Column {
            variable: 0,
            direction: None,
            is_category,
            cuts,
            typical,
            bins,
            offered: Vec::new(),
        }
    }

    /// Whether the values in `bin` meet this column's condition on the bin `tested`.
    #[inline]
    pub fn holds(&self, tested: u8, bin: u8) -> bool {
        if self.is_category { bin == tested } else { bin >= tested }
    }

    /// The sum in each bin of a number for each row.
    pub fn sums(&self, of_row: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut sums = vec![0.0; self.cuts.len() + 1];
        self.bins.iter().zip(of_row).for_each(|(&bin, x)| sums[usize::from(bin)] += x);
        sums
    }

    fn offer(&self, events: &[f64]) -> Vec<(u8, f64)> {
        let (rows, events) = (self.sums(std::iter::repeat(1.0)), self.sums(events.iter().copied()));
        let meeting = |tested: u8, sums: &[f64]| -> f64 {
            let bins = sums.iter().zip(0..=u8::MAX);
            bins.filter(|&(_, bin)| self.holds(tested, bin)).map(|(sum, _)| sum).sum()
        };
        let enough = FEWEST_ROWS as f64..=self.bins.len() as f64 - FEWEST_ROWS as f64;
        let tested = (0..rows.len() as u8).filter(|&bin| enough.contains(&meeting(bin, &rows)));
        tested.map(|bin| (bin, meeting(bin, &events))).collect()
    }
}
