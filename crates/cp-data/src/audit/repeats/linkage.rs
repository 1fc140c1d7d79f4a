//! Record linkage: rows that agree on a key, such as age, sex, height and weight, are one patient's.
//!
//! Agreement on a value that a share `f` of rows have weighs `ln(1 / f)`, after Fellegi and Sunter
//! (JASA 1969;64:1183). A row has a match by chance once the weight is below `ln(rows)`.

use foldhash::HashMap;
use rayon::prelude::*;

use super::contrast::Contrast;
use super::{Comparable, Pair, Rows};
use crate::{Seed, Table, descending, vectorised};

/// The most orders in which the rows are sorted, to bring each next to its matches.
const MOST_ORDERS: usize = 6;
/// How many of the following rows each is compared with.
const WINDOW: usize = 4;

/// The predictors on which some rows agree beyond chance, if there are any.
pub fn find_key(rows: &Rows) -> Option<Vec<String>> {
    shared_by_matches(rows).or_else(|| copied(rows)).map(names)
}

/// The predictors that are constant within the known patients, if they tell patients apart. They
/// can match a row whose identifier is blank.
pub fn key_of_known(rows: &Rows) -> Option<Vec<String>> {
    let pairs = with_earlier(rows.patients.iter().map(|&patient| patient.into()));
    let key = agreeing(rows, &pairs);
    let weight: f64 = key.iter().map(|column| -column.chance_of_tie.ln()).sum();
    (pairs.len() >= 10 && weight >= (rows.count() as f64).ln() + 5.0).then(|| names(key))
}

fn names(key: Vec<&Comparable>) -> Vec<String> {
    key.into_iter().map(|column| column.name.clone()).collect()
}

/// Each row whose label has come before, with the first row that has it.
fn with_earlier(labels: impl Iterator<Item = u64>) -> Vec<Pair> {
    let mut firsts: HashMap<u64, usize> = HashMap::default();
    let pairs = labels.enumerate().map(|(row, label)| (*firsts.entry(label).or_insert(row), row));
    pairs.filter(|(first, row)| first != row).collect()
}

/// The predictors on which nearly all the pairs agree.
fn agreeing<'a>(rows: &'a Rows, pairs: &[Pair]) -> Vec<&'a Comparable> {
    rows.predictors.iter().filter(|column| agreement(column, pairs) >= 0.9).collect()
}

/// Pairs of rows that agree on the whole `key`, or on enough of it where there are blanks. This is
/// the sorted neighbourhood method of Hernández and Stolfo (SIGMOD 1995).
pub fn links(key: &Table) -> Vec<Pair> {
    let mut columns: Vec<Comparable> = key.columns().par_iter().map(Comparable::of).collect();
    columns.sort_by(|a, b| a.chance_of_tie.total_cmp(&b.chance_of_tie));
    let enough = (key.rows() as f64).ln() + 3.0;
    let is_link = |&pair: &Pair| {
        let agreement = || columns.iter().map(|column| column.agree(pair));
        agreement().all(|agree| agree != Some(false))
            && (agreement().all(|agree| agree.is_some()) || weight(&columns, pair) >= enough)
    };
    let in_order = |first: usize| {
        let mut order: Vec<usize> = (0..key.rows()).collect();
        order.sort_unstable_by(|&a, &b| {
            let rotated = columns[first..].iter().chain(&columns[..first]);
            let mut orders = rotated.map(|column| column.cells[a].total_cmp(&column.cells[b]));
            orders.find(|order| order.is_ne()).unwrap_or(a.cmp(&b))
        });
        let near = |at: usize| order[at + 1..].iter().take(WINDOW).map(move |&b| (at, b));
        let pairs = (0..order.len()).flat_map(near).map(|(at, b)| (order[at], b));
        pairs.filter(is_link).collect::<Vec<_>>()
    };
    let has_blanks = key.columns().iter().any(|column| column.missing_count() > 0);
    let orders = columns.len().min(if has_blanks { MOST_ORDERS } else { 1 });
    (0..orders).into_par_iter().flat_map(in_order).collect()
}

fn weight(columns: &[Comparable], pair: Pair) -> f64 {
    let agreeing = columns.iter().filter(|column| column.agree(pair) == Some(true));
    agreeing.map(|column| -f64::from(column.shares[pair.0]).ln()).sum()
}

/// The key on which the probes' best matches agree most beyond chance, if those rows share their
/// outcome too. That rules out columns that only agree because one is computed from the others.
fn shared_by_matches(rows: &Rows) -> Option<Vec<&Comparable>> {
    let matches = rows.best_matches(|column, probe, costs| {
        // Only some columns are constant within a patient, so a common value counts for little.
        let (value, gain) = (column.cells[probe], (0.75 + 0.25 / column.shares[probe]).ln());
        vectorised!(|| {
            for (cost, &cell) in costs.iter_mut().zip(&column.cells) {
                *cost -= if cell == value { gain } else { 0.0 };
            }
        })
    });
    let best: Vec<Pair> = matches.iter().map(|(probe, found)| (*probe, found[0].1)).collect();
    let pairs = most_surprising(rows, best)?;
    let key = agreeing(rows, &pairs);

    let differs = |&pair: &Pair| key.iter().any(|column| column.agree(pair) == Some(false));
    let linked = matches.iter().filter(|(probe, _)| pairs.iter().any(|pair| pair.0 == *probe));
    let controls = linked.flat_map(|(probe, found)| {
        found.iter().map(move |other| (*probe, other.1)).filter(differs).take(8)
    });
    let controls: Vec<Pair> = controls.collect();
    // Two probes may be each other's match.
    let mut pairs: Vec<Pair> = pairs.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
    pairs.sort_unstable();
    pairs.dedup();
    let outcome = Contrast::of(&rows.outcome, &pairs, &controls);
    // A miss in a coarse column is a long step, across which a real signal changes the outcome too.
    let least = if key.iter().any(|column| column.is_fine()) { 0.3 } else { 0.7 };
    (outcome.reaches(least, 3.5) || outcome.reaches(0.9, 2.8)).then_some(key)
}

/// Demands agreement on one column after another, and gives the pairs that are left where their
/// number is furthest above chance.
fn most_surprising(rows: &Rows, mut pairs: Vec<Pair>) -> Option<Vec<Pair>> {
    let excess = |column: &Comparable| {
        ((agreement(column, &pairs) - column.chance_of_tie) / (1.0 - column.chance_of_tie)).max(0.0)
    };
    let order = descending(&rows.predictors.iter().map(excess).collect::<Vec<_>>());
    let mut expected = (pairs.len() * rows.count()) as f64;
    let (mut best, mut greatest) = (None, 0.0);
    for column in order.into_iter().map(|j| &rows.predictors[j]) {
        pairs.retain(|&pair| column.agree(pair) == Some(true));
        expected *= column.chance_of_tie;
        let found = pairs.len() as f64;
        // The log likelihood ratio of a Poisson count.
        let surprise = found * (found / expected).ln() - (found - expected);
        if found >= 5.0 && found >= 3.0 * expected && surprise > greatest {
            (best, greatest) = (Some(pairs.clone()), surprise);
        }
    }
    best
}

/// The share that agree, of the pairs with both values; NaN if there are none.
fn agreement(column: &Comparable, pairs: &[Pair]) -> f64 {
    let compared = || pairs.iter().filter_map(|&pair| column.agree(pair));
    compared().filter(|&agree| agree).count() as f64 / compared().count() as f64
}

/// Every predictor, if some rows are copies that chance cannot explain.
fn copied(rows: &Rows) -> Option<Vec<&Comparable>> {
    let mut hashes = vec![0; rows.count()];
    for column in &rows.predictors {
        let cells = hashes.iter_mut().zip(&column.cells);
        cells.for_each(|(hash, cell)| *hash = Seed(*hash).hash(cell.to_bits().into()));
    }
    let weights = |pair: &Pair| weight(&rows.predictors, *pair);
    // At this weight, not one pair in the table would agree by chance, were predictors unrelated.
    let chance = 2.0 * (rows.count() as f64).ln();
    let mut copies = with_earlier(hashes.into_iter());
    copies.retain(|pair| rows.are_strangers(pair) && weights(pair) >= chance);
    // They are related, so a few copies have to agree on far more.
    let enough = if copies.len() >= 8 { chance + 7.0 } else { 2.0 * chance + 20.0 };
    let is_sure = copies.iter().any(|pair| weights(pair) >= enough);
    (is_sure && agreement(&rows.outcome, &copies) >= 0.9).then(|| rows.predictors.iter().collect())
}
