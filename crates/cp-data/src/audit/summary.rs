//! A first look at each column.

use std::cmp::Reverse;
use std::fmt;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::tally::{self, Tally, ranked};
use crate::text::excerpt;
use crate::{Column, Table, Values, disclosure};

const LEVELS_SHOWN: usize = 5;

/// The size of a table and what each column holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The number of rows.
    pub rows: usize,
    /// The columns, in order.
    pub columns: Vec<ColumnSummary>,
}

/// What one column holds. It displays as a short description of its values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ColumnSummary {
    /// The column's name.
    pub name: String,
    /// `numeric`, `date` or `categorical`.
    pub kind: String,
    /// The number of missing cells.
    pub missing: usize,
    /// The number of distinct values.
    pub distinct: usize,
    /// The mean of a numeric column.
    pub mean: Option<f64>,
    /// The median of a numeric column.
    pub median: Option<f64>,
    /// The least and the greatest of a numeric column.
    pub range: Option<[f64; 2]>,
    /// The first and the last of a column of dates.
    pub period: Option<[String; 2]>,
    /// The five commonest levels of a categorical column, with their counts.
    pub commonest: Vec<(String, usize)>,
}

impl Summary {
    /// Summarises every column.
    pub fn of(table: &Table) -> Summary {
        let columns = table.columns().par_iter().map(ColumnSummary::of).collect();
        Summary { rows: table.rows(), columns }
    }

    /// The same by the rules of [`disclosure`], given each row's patient: numbers are rounded,
    /// dates are years, and rare levels are not named.
    pub fn publishable(table: &Table, patients: &[u32]) -> Summary {
        let summarise = |column| ColumnSummary::of(column).publishable(column, patients);
        Summary { rows: table.rows(), columns: table.columns().par_iter().map(summarise).collect() }
    }
}

impl ColumnSummary {
    fn publishable(mut self, column: &Column, patients: &[u32]) -> ColumnSummary {
        match column.values() {
            Values::Numeric(_) if disclosure::is_too_sparse(column, patients) => {
                (self.mean, self.median, self.range) = (None, None, None);
            }
            Values::Numeric(numbers) => {
                let round = |x| disclosure::rounded(x, numbers, patients);
                (self.mean, self.median) = (self.mean.map(round), self.median.map(round));
                self.range = disclosure::range(numbers, patients);
            }
            Values::Date(_) => self.period.iter_mut().flatten().for_each(|date| date.truncate(4)),
            Values::Categorical(cells) => {
                if let Some(kept) = disclosure::kept_levels(cells, patients) {
                    self.commonest.retain(|(level, _)| kept.contains(level));
                }
            }
        }
        self
    }

    fn of(column: &Column) -> ColumnSummary {
        let Tally { mut runs, present, missing } = Tally::of(column);
        let (name, kind) = (column.name().into(), column.kind().into());
        let summary =
            ColumnSummary { name, kind, missing, distinct: runs.len(), ..Self::default() };
        let (Some(first), Some(last)) = (runs.first(), runs.last()) else { return summary };
        let range = [first.value, last.value];
        match column.values() {
            Values::Numeric(_) => {
                let sum: f64 = runs.iter().map(|run| run.value * run.count as f64).sum();
                let median = ranked(&runs, (present - 1) / 2).midpoint(ranked(&runs, present / 2));
                ColumnSummary {
                    mean: Some(sum / present as f64).filter(|x| x.is_finite()),
                    median: Some(median).filter(|x| x.is_finite()),
                    range: Some(range).filter(|ends| ends.iter().all(|x| x.is_finite())),
                    ..summary
                }
            }
            Values::Date(_) => ColumnSummary {
                period: Some(range.map(|day| tally::label(column, day))),
                ..summary
            },
            Values::Categorical(_) => {
                runs.sort_by_key(|run| Reverse(run.count));
                let shown = runs.iter().take(LEVELS_SHOWN);
                let commonest = shown.map(|run| (tally::label(column, run.value), run.count));
                ColumnSummary { commonest: commonest.collect(), ..summary }
            }
        }
    }
}

impl fmt::Display for ColumnSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |x: f64| match x.abs() {
            1e5.. => x.round(),
            _ => format!("{x:.4e}").parse().unwrap_or(x),
        };
        if let (Some(mean), Some(median), Some([least, most])) =
            (self.mean, self.median, self.range)
        {
            let [mean, median, least, most] = [mean, median, least, most].map(short);
            return write!(f, "mean {mean}, median {median}, from {least} to {most}");
        }
        if let Some([first, last]) = &self.period {
            return write!(f, "from {first} to {last}");
        }
        let levels = self.commonest.iter().map(|(level, n)| format!("{} ({n})", excerpt(level)));
        f.write_str(&levels.collect::<Vec<_>>().join(", "))?;
        if !self.commonest.is_empty() && self.distinct > self.commonest.len() {
            write!(f, " and {} more", self.distinct - self.commonest.len())?;
        }
        Ok(())
    }
}
