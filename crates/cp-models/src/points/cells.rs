//! Rows that answer a few conditions alike.
//!
//! A regression on `k` conditions sees at most `2ᵏ` kinds of patient, however many rows there are.
//! It is fitted on those, which is what makes thousands of fits cheap.

use super::conditions::{Binned, Column, Condition};

/// A cell's answers are the bits of a `u16`.
pub(super) const MAX_CONDITIONS: usize = 16;

/// The rows that give the same answers.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// Bit `j` says whether they meet condition `j`.
    pub answers: u16,
    pub weight: f64,
    pub events: f64,
}

impl Cell {
    /// 1 if its rows meet condition `j`, and otherwise 0.
    pub fn answer(&self, j: usize) -> f64 {
        f64::from(self.answers >> j & 1)
    }
}

/// Each row's cell under some conditions.
pub(super) struct Grouping {
    pub cells: Vec<Cell>,
    of_row: Vec<u16>,
    conditions: usize,
}

impl Grouping {
    pub fn new(data: &Binned, conditions: &[Condition]) -> Grouping {
        let mut of_row = vec![0u16; data.weights.len()];
        for (j, &condition) in conditions.iter().enumerate() {
            let rows = of_row.iter_mut().zip(data.meets(condition));
            rows.for_each(|(answers, meets)| *answers |= u16::from(meets) << j);
        }
        let all = tally(data, 1 << conditions.len(), of_row.iter().map(|&answers| answers.into()));
        let (mut places, mut cells) = (vec![0; all.len()], Vec::new());
        for (answers, cell) in all.into_iter().enumerate().filter(|(_, cell)| cell.weight > 0.0) {
            places[answers] = cells.len() as u16;
            cells.push(Cell { answers: answers as u16, ..cell });
        }
        of_row.iter_mut().for_each(|cell| *cell = places[usize::from(*cell)]);
        Grouping { cells, of_row, conditions: conditions.len() }
    }

    /// The cells under one more condition.
    pub fn divided(&self, data: &Binned, condition: Condition) -> Vec<Cell> {
        let half = |(&cell, meets): (&u16, bool)| 2 * usize::from(cell) + usize::from(meets);
        let halves = self.of_row.iter().zip(data.meets(condition)).map(half);
        let answered = |(half, cell): (usize, Cell)| {
            let answers = self.cells[half / 2].answers | (half as u16 % 2) << self.conditions;
            (cell.weight > 0.0).then_some(Cell { answers, ..cell })
        };
        tally(data, 2 * self.cells.len(), halves)
            .into_iter()
            .enumerate()
            .filter_map(answered)
            .collect()
    }

    /// For each bin of a column in turn, the weight in each cell that meets the condition on it.
    pub fn meeting(&self, data: &Binned, column: &Column) -> Vec<f64> {
        let cells = self.cells.len();
        let mut weights = vec![0.0; (column.cuts.len() + 1) * cells];
        for ((&bin, &cell), weight) in column.bins.iter().zip(&self.of_row).zip(&data.weights) {
            weights[usize::from(bin) * cells + usize::from(cell)] += weight;
        }
        if !column.is_category {
            for bin in (1..column.cuts.len()).rev() {
                let (own, above) = weights[bin * cells..].split_at_mut(cells);
                own.iter_mut().zip(above).for_each(|(own, above)| *own += *above);
            }
        }
        weights
    }
}

/// The weight and the events of the rows in each of so many `places`.
fn tally(data: &Binned, places: usize, of_row: impl Iterator<Item = usize>) -> Vec<Cell> {
    let mut cells = vec![Cell::default(); places];
    for ((place, weight), events) in of_row.zip(&data.weights).zip(&data.events) {
        cells[place].weight += weight;
        cells[place].events += events;
    }
    cells
}
