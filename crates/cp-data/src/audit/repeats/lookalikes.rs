//! Rows that are close without being equal, as one patient's visits are.

use foldhash::HashSet;

use super::comparable::FAR;
use super::contrast::Contrast;
use super::{Pair, Rows};
use crate::{Seed, spread, vectorised};

/// How many neighbours beyond a gap are its controls.
const CONTROLS: usize = 8;
/// The most pairs of successive rows that are compared.
const MOST_PAIRS: usize = 2000;

/// Two rows that stand for many which seem to be one patient's, though nothing says so.
pub fn find(rows: &Rows) -> Option<Pair> {
    nearest(rows).or_else(|| successive(rows))
}

/// Where the outcome follows the predictors, a row's nearest neighbour shares it hardly more often
/// than the next few do. A row of the same patient does, and it usually lies before a gap.
fn nearest(rows: &Rows) -> Option<Pair> {
    let matches = rows.best_matches(|column, probe, costs| {
        let value = column.cells[probe];
        vectorised!(|| {
            for (cost, &cell) in costs.iter_mut().zip(&column.cells) {
                // A blank gives NaN, and so is far.
                let gap = (cell - value).abs();
                *cost += if gap < FAR { gap } else { FAR };
            }
        })
    });
    // Where rows are already grouped by patient, more repeats are unlikely and take more proof.
    let patients: HashSet<&u32> = rows.patients.iter().collect();
    let z = if 10 * patients.len() < 9 * rows.count() { 4.5 } else { 3.5 };
    let test = |least_gap: f32, share: f64| {
        let (mut pairs, mut controls) = (Vec::new(), Vec::new());
        for (probe, found) in &matches {
            let gap = |at: &usize| (found[*at].0 + 1e-6) / (found[at - 1].0 + 1e-6);
            let places = (1..found.len().saturating_sub(CONTROLS)).rev();
            let widest = places.max_by(|a, b| gap(a).total_cmp(&gap(b)));
            if let Some(at) = widest.filter(|at| gap(at) >= least_gap) {
                pairs.push((*probe, found[0].1));
                controls.extend(found[at..at + CONTROLS].iter().map(|other| (*probe, other.1)));
            }
        }
        let shared = Contrast::of(&rows.outcome, &pairs, &controls).reaches(share, z);
        example(rows, &pairs).filter(|_| shared)
    };
    test(2.0, 0.5).or_else(|| test(1.0, 0.2))
}

/// A file often lists a patient's rows together, and then most measurements change little from one
/// row to the next, even among rows with the same outcome.
fn successive(rows: &Rows) -> Option<Pair> {
    let starts = spread(rows.count().saturating_sub(1), MOST_PAIRS);
    let pairs = starts.into_iter().map(|row| (row, row + 1));
    let pairs: Vec<Pair> = pairs.filter(|pair| rows.are_strangers(pair)).collect();
    let anywhere = |&(row, _): &Pair| (row, Seed(0).hash(row as u64) as usize % rows.count());
    let mut controls: Vec<Pair> = pairs.iter().map(anywhere).collect();
    let shared = Contrast::of(&rows.outcome, &pairs, &controls).reaches(0.2, 3.0);

    controls.retain(|&pair| rows.outcome.agree(pair) == Some(true));
    let fine = || rows.predictors.iter().filter(|column| column.is_fine());
    let steady = fine().filter(|column| Contrast::of(column, &pairs, &controls).reaches(0.1, 2.0));
    // A file that is sorted by one measurement is also sorted by whatever is computed from it.
    let steady = steady.count();
    example(rows, &pairs).filter(|_| shared && steady >= 3 && 3 * steady >= 2 * fine().count())
}

/// The closest of the pairs that share their outcome.
fn example(rows: &Rows, pairs: &[Pair]) -> Option<Pair> {
    let distance = |pair: Pair| -> f64 {
        rows.predictors.iter().map(|column| column.distance(pair).unwrap_or(FAR.into())).sum()
    };
    let shared = pairs.iter().filter(|&&pair| rows.outcome.agree(pair) == Some(true));
    let closest = shared.map(|&pair| (distance(pair), pair)).min_by(|a, b| a.0.total_cmp(&b.0));
    closest.map(|(_, pair)| pair)
}
