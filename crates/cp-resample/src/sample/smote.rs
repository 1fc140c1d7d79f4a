//! Synthetic rows between neighbours.

use cp_core::internal::vote;
use cp_core::{Neighbours, Result, Seed};
use cp_data::{Categories, Column, Sampler, Table, Training, Values};
use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Classes, draw, until};
use crate::Error;

/// The fewest cells that are worth handing to another thread.
const GRAIN: usize = 100_000;

/// Adds synthetic rows with the rarer outcome: SMOTE, and its forms for mixed and categorical
/// data (Chawla and others, J Artif Intell Res 2002;16:321).
///
/// Each is made from a row `x` and a neighbour `z` drawn from its `k` nearest with that outcome.
///
/// - Numbers are `x + u (z − x)`, with one uniform `u` for the whole row.
/// - Categories and two-valued numbers are the vote of `x` and its `k` neighbours.
/// - What `x` lacks stays missing, and where only `z` lacks a number, `x`'s is kept.
///
/// Unlike imbalanced-learn's `SMOTE`, `SMOTENC` and `SMOTEN`, it uses every row equally often and
/// measures [standardised](Neighbours::standardised) distances, so units do not matter.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Smote {
    /// The number of neighbours; by default 5.
    #[default(5)]
    pub k: usize,
    /// The least number of rarer rows to each commoner row afterwards; by default 1.
    #[default(1.0)]
    pub ratio: f64,
}

/// One synthetic row, by indices among the rarer rows.
struct Blend {
    row: usize,
    neighbour: usize,
    gap: f64,
}

impl Sampler for Smote {
    const NAME: &'static str = "smote";

    fn sample(&self, training: &Training, seed: Seed) -> Result<Training> {
        cp_core::Error::check_at_least("k", self.k, 1)?;
        let classes = Classes::new(training, self.ratio)?;
        let (found, wanted) = (classes.rare.len(), classes.shortfall());
        if wanted == 0 {
            return Ok(training.clone());
        }
        if found <= self.k {
            let side = if training.outcome()[classes.rare[0]] { "with" } else { "without" };
            return Err(Error::TooFewNeighbours { found, side, k: self.k }.into());
        }

        let table = training.predictors();
        let discrete = |c: &Column| c.categories().is_ok() || c.few_values(2).is_some();
        let discrete: Vec<bool> = table.columns().iter().map(discrete).collect();
        let cells = points(table, &classes.rare, &discrete);
        let columns = ArrayView2::from_shape((discrete.len(), found), &cells);
        let points = columns.map_err(cp_core::Error::other)?.reversed_axes();
        // Only the table knows the name and row of an infinite value.
        let locate = |error| {
            let rare = table.take(&classes.rare)?;
            table.names().try_for_each(|name| rare.check_finite(name)).and(Err(error))
        };
        let nearest =
            Neighbours::standardised(points, &discrete).or_else(locate)?.of_each_point(self.k);

        let every: Vec<usize> = (0..found).collect();
        let rounds = every.iter().copied().cycle().take(wanted - wanted % found);
        let words = seed.child("blend", 0);
        let blend = |(index, row): (usize, usize)| {
            let word = words.hash(index as u64);
            let [choice, gap] =
                [word >> 32, word & 0xffff_ffff].map(|half| half as f64 / 2f64.powi(32));
            // A row that shares no column with any other can only be copied.
            let neighbour = nearest[row].get((choice * nearest[row].len() as f64) as usize);
            Blend { row, neighbour: *neighbour.unwrap_or(&row), gap }
        };
        let blends: Vec<Blend> =
            rounds.chain(draw(&every, wanted % found, seed)).enumerate().map(blend).collect();

        let columns = (table.columns(), &discrete, cells.par_chunks(found)).into_par_iter();
        let columns = columns.with_min_len(GRAIN / training.rows());
        let columns = columns.map(|(column, &discrete, cells)| {
            if discrete {
                let mut own = Vec::new();
                add_coordinates(column, &classes.rare, &mut own);
                let votes = votes(&own, &nearest);
                extended(column, blends.iter().map(|blend| votes[blend.row]))
            } else {
                extended(column, blends.iter().map(move |blend| blend.of(cells)))
            }
        });
        let columns: Vec<Column> = columns.collect();

        let origins = blends.iter().map(|blend| classes.rare[blend.row]);
        let bare = training.clone().with_predictors(table.with_columns(Vec::new())?)?;
        let sampled = bare.take(&(0..training.rows()).chain(origins).collect::<Vec<_>>())?;
        let predictors = sampled.predictors().with_columns(columns)?;
        sampled.with_predictors(predictors)
    }

    fn describe(&self) -> String {
        format!(
            "Synthetic training rows were added by SMOTE with {} neighbours {}.",
            self.k,
            until(self.ratio)
        )
    }
}

/// These `rows` as they are measured, one column after another. A `discrete` column holds codes.
fn points(table: &Table, rows: &[usize], discrete: &[bool]) -> Vec<f64> {
    let mut cells = Vec::with_capacity(rows.len() * discrete.len());
    for (column, &discrete) in table.columns().iter().zip(discrete) {
        let start = cells.len();
        add_coordinates(column, rows, &mut cells);
        if discrete && let Some(two) = column.few_values(2) {
            let finite = cells[start..].iter_mut().filter(|x| x.is_finite());
            finite.for_each(|x| *x = (*x != two[0]).into());
        }
    }
    cells
}

impl Blend {
    fn of(&self, cells: &[f64]) -> f64 {
        let (x, z) = (cells[self.row], cells[self.neighbour]);
        if z.is_nan() { x } else { x + self.gap * (z - x) }
    }
}

/// For each row that has a value, the vote of it and its neighbours.
fn votes(cells: &[f64], nearest: &[Vec<usize>]) -> Vec<f64> {
    let decide = |(&own, nearest): (&f64, &Vec<usize>)| {
        let voters = [own].into_iter().chain(nearest.iter().map(|&index| cells[index]));
        vote(voters).filter(|_| !own.is_nan()).unwrap_or(f64::NAN)
    };
    cells.iter().zip(nearest).map(decide).collect()
}

/// Appends a column's numbers in these `rows`, or the codes of its levels.
fn add_coordinates(column: &Column, rows: &[usize], cells: &mut Vec<f64>) {
    match column.values() {
        Values::Numeric(numbers) | Values::Date(numbers) => {
            cells.extend(rows.iter().map(|&row| numbers[row]));
        }
        Values::Categorical(categories) => cells.extend(categories.take(rows).numbers()),
    }
}

/// The column followed by cells with these coordinates.
fn extended(column: &Column, added: impl ExactSizeIterator<Item = f64>) -> Column {
    match column.values() {
        Values::Numeric(numbers) | Values::Date(numbers) => {
            let mut all = Vec::with_capacity(numbers.len() + added.len());
            all.extend_from_slice(numbers);
            all.extend(added);
            column.with_numbers(all)
        }
        Values::Categorical(categories) => {
            let codes =
                categories.codes().chain(added.map(|x| (!x.is_nan()).then_some(x as usize)));
            let categories = Categories::new(categories.levels().to_vec(), codes);
            column.with_values(Values::Categorical(categories))
        }
    }
}
