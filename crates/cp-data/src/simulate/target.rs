//! Rearranging a drawn column until it has the figures that a paper prints for parts of a cohort.
//!
//! A paper often tabulates one variable in several ways: by each of three outcomes, or by episode
//! and by patient. Each printed figure is a bound on a sum over rows. Values are exchanged between
//! rows at random, and an exchange is kept if it brings the sums nearer to their bounds. Few rows
//! change, so the column keeps most of its correlations.

use std::ops::{Range, RangeInclusive};

use rand::Rng;

use crate::{Column, Error, Formula, Result, Seed, Table};

/// How near a mean and a standard deviation must come, as a share of the standard deviation.
const CLOSE: f64 = 0.005;
/// After this many refused moves for each unit, one is made anyway, to leave a local minimum.
const PATIENCE: usize = 20;
/// After this many moves for each unit, the figures are taken to contradict each other.
const MOST_MOVES: usize = 3000;

/// A figure of one variable, among the rows that meet a condition on earlier columns.
#[derive(Clone, Debug)]
pub(super) struct Target {
    pub among: String,
    pub figure: Figure,
}

#[derive(Clone, Debug)]
pub(super) enum Figure {
    /// How many rows meet a condition on the variable.
    Count(String, usize),
    /// Mean and standard deviation.
    Mean([f64; 2]),
    /// Median, lower and upper quartile.
    Quartiles([f64; 3]),
}

/// A sum over the units (rows or patients) of `rows[unit] * terms[the value that it holds]`.
struct Sum {
    rows: Vec<f64>,
    terms: Vec<f64>,
    bounds: RangeInclusive<f64>,
    /// The excess over the bounds that is as bad as a count that is off by one.
    scale: f64,
}

impl Sum {
    fn loss(&self, total: f64) -> f64 {
        let excess = (self.bounds.start() - total).max(total - self.bounds.end()).max(0.0);
        (excess / self.scale).powi(2)
    }
}

/// The column with its values moved between the `units` so that every target is met.
pub(super) fn rearranged(
    column: Column,
    targets: &[Target],
    units: &[Range<usize>],
    earlier: &Table,
    seed: Seed,
) -> Result<Column> {
    if targets.is_empty() {
        return Ok(column);
    }
    let values = column.take(&Vec::from_iter(units.iter().map(|unit| unit.start)));
    let sums = targets.iter().map(|target| target.sums(&values, units, earlier));
    let sums: Vec<Sum> = sums.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    // Exchanges alone cannot move the mean or the quartiles of the whole column.
    let may_copy = targets.iter().any(|target| !matches!(target.figure, Figure::Count(..)));
    let held = search(&sums, units.len(), may_copy, seed);
    let expected = "given counts and summaries that agree with each other and with its totals";
    Error::check_setting(column.name(), "not valid", held.is_some(), expected)?;
    let rows = units.iter().zip(held.unwrap_or_default());
    Ok(values
        .take(&Vec::from_iter(rows.flat_map(|(unit, value)| unit.clone().map(move |_| value)))))
}

impl Target {
    /// The bounded sums that express it. `values` has a row for each unit.
    fn sums(&self, values: &Column, units: &[Range<usize>], earlier: &Table) -> Result<Vec<Sum>> {
        let valid = match self.figure {
            Figure::Count(..) => true,
            Figure::Mean([mean, sd]) => mean.is_finite() && sd.is_finite() && sd > 0.0,
            Figure::Quartiles(quartiles) => quartiles.iter().all(|q| q.is_finite()),
        };
        let expected = "given finite summaries, and a standard deviation above 0";
        Error::check_setting(values.name(), "not valid", valid, expected)?;
        let among = holds(&self.among, earlier)?;
        let rows: Vec<f64> = units.iter().map(|unit| among[unit.clone()].iter().sum()).collect();
        let n: f64 = rows.iter().sum();
        let sum = |terms, bounds, scale| Sum { rows: rows.clone(), terms, bounds, scale };
        let each = |term: &dyn Fn(f64) -> f64| -> Result<Vec<f64>> {
            Ok(values.numbers()?.iter().map(|&x| term(x)).collect())
        };
        Ok(match self.figure {
            Figure::Count(ref condition, count) => {
                let terms = holds(condition, &Table::new(vec![values.clone()])?)?;
                vec![sum(terms, count as f64..=count as f64, 1.0)]
            }
            Figure::Mean([mean, sd]) => {
                let slack = n * CLOSE * sd;
                let squares = |factor: f64| (n - 1.0) * (factor * sd).powi(2);
                let spread = squares(1.0 - CLOSE)..=squares(1.0 + CLOSE);
                vec![
                    sum(each(&|x| x - mean)?, -slack..=slack, sd),
                    sum(each(&|x| (x - mean).powi(2))?, spread, sd * sd),
                ]
            }
            Figure::Quartiles(quartiles) => {
                let mut sums = Vec::new();
                // A quantile is `q` if the sorted values on both sides of its position are.
                for (q, share) in quartiles.into_iter().zip([0.5, 0.25, 0.75]) {
                    let position = share * (n - 1.0);
                    sums.push(sum(each(&|x| f64::from(x < q))?, 0.0..=position.floor(), 1.0));
                    sums.push(sum(each(&|x| f64::from(x <= q))?, position.ceil() + 1.0..=n, 1.0));
                }
                sums
            }
        })
    }
}

/// 1 in each row that meets the condition, and otherwise 0.
fn holds(condition: &str, table: &Table) -> Result<Vec<f64>> {
    let values = condition.parse::<Formula>()?.evaluate(condition, table, &mut Vec::new())?;
    Ok(Column::new(condition, values).numbers()?.iter().map(|&x| f64::from(x == 1.0)).collect())
}

/// Which unit's value each unit takes, if a way is found to put all sums within their bounds.
fn search(sums: &[Sum], units: usize, may_copy: bool, seed: Seed) -> Option<Vec<usize>> {
    let loss = |totals: &[f64]| sums.iter().zip(totals).map(|(sum, &x)| sum.loss(x)).sum::<f64>();
    let total = |sum: &Sum| sum.rows.iter().zip(&sum.terms).map(|(rows, term)| rows * term).sum();
    let (mut totals, mut moved): (Vec<f64>, _) = (sums.iter().map(total).collect(), Vec::new());
    let (mut held, mut rng, mut refused) = (Vec::from_iter(0..units), seed.rng(), 0);
    for _ in 0..MOST_MOVES * units {
        let before = loss(&totals);
        if before == 0.0 {
            return Some(held);
        }
        // Unit `a` takes the value of `b`, which takes that of `a` unless this is a copy.
        let [a, b] = [(); 2].map(|()| rng.random_range(0..units));
        let exchange = !(may_copy && rng.random());
        moved.clear();
        moved.extend(sums.iter().zip(&totals).map(|(sum, total)| {
            let rows = sum.rows[a] - if exchange { sum.rows[b] } else { 0.0 };
            total + rows * (sum.terms[held[b]] - sum.terms[held[a]])
        }));
        if loss(&moved) < before || (refused > PATIENCE * units && moved != totals) {
            match exchange {
                true => held.swap(a, b),
                false => held[a] = held[b],
            }
            std::mem::swap(&mut totals, &mut moved);
            refused = 0;
        } else {
            refused += 1;
        }
    }
    None
}
