//! Filling from the nearest training rows.

use std::collections::{HashMap, HashSet};

use cp_core::internal::vote;
use cp_data::{Column, Neighbours, Result, Table, Values};
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The training rows, as coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Donors {
    k: usize,
    columns: Vec<Donated>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Donated {
    name: String,
    coding: Coding,
    cells: Vec<Option<f64>>,
}

/// How a column's cells become coordinates: as they are, or as indices into a list. A value
/// that is not listed gets the index past the end, and so differs from every donor's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Coding {
    Number,
    Values(Vec<f64>),
    Levels(Vec<String>),
}

/// The values of a numeric column that is really a yes/no field.
pub(crate) fn two_codes(column: &Column) -> Option<Vec<f64>> {
    let values = column.few_values(2)?;
    let known = column.numbers().ok()?.len() - column.missing_count();
    let lone_measurements = matches!(values[..], [a, b] if known == 2 && (a - b).abs() != 1.0);
    (!lone_measurements).then_some(values)
}

impl Donors {
    pub fn new(table: &Table, k: usize) -> Result<Donors> {
        let donated = |column: &Column| {
            let coding = match column.values() {
                Values::Categorical(categories) => Coding::Levels(categories.seen_levels()),
                _ => two_codes(column).map_or(Coding::Number, Coding::Values),
            };
            let cells = coding.coordinates(table, column.name())?;
            let cells = cells.into_iter().map(|x| (!x.is_nan()).then_some(x)).collect();
            Ok(Donated { name: column.name().into(), coding, cells })
        };
        Ok(Donors { k, columns: table.columns().iter().map(donated).collect::<Result<_>>()? })
    }

    /// The `asked` columns of `table`, filled wherever a row has donors.
    pub fn fill(&self, table: &Table, asked: &HashSet<&str>) -> Result<Table> {
        let mut rows = Array2::zeros((table.rows(), self.columns.len()));
        for (mut place, Donated { name, coding, .. }) in
            rows.columns_mut().into_iter().zip(&self.columns)
        {
            for (place, x) in place.iter_mut().zip(coding.coordinates(table, name)?) {
                *place = x;
            }
        }
        let asked: Vec<usize> =
            (0..self.columns.len()).filter(|&j| asked.contains(&*self.columns[j].name)).collect();
        let gaps = |i: usize| {
            asked.iter().copied().filter({
                let row = rows.row(i);
                move |&j| row[j].is_nan()
            })
        };
        let incomplete: Vec<usize> =
            (0..table.rows()).filter(|&i| gaps(i).next().is_some()).collect();
        if incomplete.is_empty() {
            return Ok(table.clone());
        }

        let queries = rows.select(Axis(0), &incomplete);
        let answers = self.neighbours()?.search(queries.view(), |i, query| {
            let answer = |j: usize| {
                let Donated { coding, cells, .. } = &self.columns[j];
                let donors = query.donors(self.k, j);
                let values = donors.iter().filter_map(|donor| cells[donor.index]);
                let value = match coding {
                    Coding::Number => values.map(|x| x / donors.len() as f64).reduce(|a, b| a + b),
                    _ => vote(values),
                };
                (j, value.unwrap_or(f64::NAN))
            };
            gaps(incomplete[i]).map(answer).collect::<Vec<_>>()
        })?;
        for (&i, answers) in incomplete.iter().zip(answers) {
            answers.into_iter().for_each(|(j, value)| rows[[i, j]] = value);
        }

        let filled = |&j: &usize| {
            let Donated { name, coding, .. } = &self.columns[j];
            coding.fill(table.column(name)?, |i| rows[[i, j]])
        };
        table.with_columns(asked.iter().map(filled).collect::<Result<_>>()?)
    }

    fn neighbours(&self) -> Result<Neighbours> {
        let rows = self.columns.first().map_or(0, |column| column.cells.len());
        if self.columns.iter().any(|column| column.cells.len() != rows) {
            return Err(Error::Damaged.into());
        }
        let cell = |(i, j): (usize, usize)| self.columns[j].cells[i].unwrap_or(f64::NAN);
        let points = Array2::from_shape_fn((rows, self.columns.len()), cell);
        let coded: Vec<bool> = self.columns.iter().map(|c| c.coding != Coding::Number).collect();
        Neighbours::standardised(points.view(), &coded)
    }
}

impl Coding {
    fn coordinates(&self, table: &Table, name: &str) -> Result<Vec<f64>> {
        let column = table.column(name)?;
        table.check_finite(name)?;
        Ok(match self {
            Coding::Number => column.numbers()?.to_vec(),
            Coding::Values(values) => {
                let index = |x: f64| values.iter().take_while(|&&value| value != x).count() as f64;
                column.numbers()?.iter().map(|&x| if x.is_nan() { x } else { index(x) }).collect()
            }
            Coding::Levels(levels) => {
                let categories = column.categories()?;
                let known: HashMap<&String, usize> = levels.iter().zip(0..).collect();
                let index = |level| known.get(level).copied().unwrap_or(levels.len()) as f64;
                let indices: Vec<f64> = categories.levels().iter().map(index).collect();
                categories.codes().map(|code| code.map_or(f64::NAN, |code| indices[code])).collect()
            }
        })
    }

    /// The column with each gap filled from its row's `coordinate`, unless that is NaN.
    fn fill(&self, column: &Column, coordinate: impl Fn(usize) -> f64) -> Result<Column> {
        let index = |i: usize| Some(coordinate(i)).filter(|x| !x.is_nan()).map(|x| x as usize);
        Ok(match self {
            Coding::Number => {
                column.with_numbers((0..column.numbers()?.len()).map(&coordinate).collect())
            }
            Coding::Values(values) => {
                let value = |(i, &x): (usize, &f64)| match x.is_nan() {
                    true => index(i).and_then(|index| values.get(index).copied()).unwrap_or(x),
                    false => x,
                };
                column.with_numbers(column.numbers()?.iter().enumerate().map(value).collect())
            }
            Coding::Levels(levels) => {
                let filled = column.categories()?.filled(|i| Some(levels.get(index(i)?)?));
                column.with_values(Values::Categorical(filled))
            }
        })
    }
}
