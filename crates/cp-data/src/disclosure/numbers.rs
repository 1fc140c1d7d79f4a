//! Numbers that too few patients share.

use super::round::{Step, roundest};
use super::{PatientCount, is_enough};
use crate::text::is_flag;
use crate::{Column, sort_key};

/// A value that is not missing.
#[derive(Clone, Copy)]
struct Cell {
    value: f64,
    row: u32,
    patient: u32,
}

/// Cells in ascending order, cut into groups of enough patients. Equal values stay together, and
/// no group has two values that enough patients share.
struct Grouped {
    cells: Vec<Cell>,
    ends: Vec<usize>,
}

impl Grouped {
    fn new(values: &[f64], patients: &[u32]) -> Grouped {
        let cell = |((&value, &patient), row)| Cell { value, row, patient };
        let cells = values.iter().zip(patients).zip(0..).map(cell);
        let mut cells: Vec<Cell> = cells.filter(|c| c.value.is_finite()).collect();
        cells.sort_unstable_by_key(|cell| sort_key(cell.value));

        let (mut ends, mut open, mut at) = (Vec::<usize>::new(), PatientCount::default(), 0);
        for run in runs(&cells) {
            // Cells left over between a group and a shared value join the nearer.
            if let Some(end) = ends.last_mut().filter(|end| **end < at && is_common(run))
                && cells[*end].value - cells[*end - 1].value < run[0].value - cells[at - 1].value
            {
                *end = at;
            }
            at += run.len();
            if run.iter().any(|cell| open.add(cell.patient)) {
                ends.push(at);
                open = PatientCount::default();
            }
        }
        if let Some(end) = ends.last_mut() {
            *end = cells.len();
        }
        Grouped { cells, ends }
    }

    fn iter(&self) -> impl Iterator<Item = &[Cell]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.cells[start..end])
    }
}

fn runs(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.value == b.value)
}

fn is_common(run: &[Cell]) -> bool {
    is_enough(run.iter().map(|cell| cell.patient))
}

/// Whether enough patients have a value that passes `test`.
fn enough_have(values: &[f64], patients: &[u32], test: impl Fn(f64) -> bool) -> bool {
    is_enough(values.iter().zip(patients).filter(|(x, _)| test(**x)).map(|(_, &patient)| patient))
}

/// Whether enough patients have this very value.
pub fn is_shared(value: f64, values: &[f64], patients: &[u32]) -> bool {
    enough_have(values, patients, |x| x == value)
}

/// The rows that have a value, in ascending groups of enough patients. Equal values stay together.
pub fn groups(values: &[f64], patients: &[u32]) -> Vec<Vec<usize>> {
    let rows = |group: &[Cell]| group.iter().map(|cell| cell.row as usize).collect();
    Grouped::new(values, patients).iter().map(rows).collect()
}

/// Each value as one that enough patients then share: the value that enough of its
/// [group](groups) already have, or else a round number near the group's median. Order is kept.
/// If the patients are too few for any group, every value is missing.
pub fn coarsened(values: &[f64], patients: &[u32]) -> Vec<f64> {
    let blank = |&x: &f64| if x.is_finite() { f64::NAN } else { x };
    let mut coarse: Vec<f64> = values.iter().map(blank).collect();
    for group in Grouped::new(values, patients).iter() {
        let value = shared_value(group);
        group.iter().for_each(|cell| coarse[cell.row as usize] = value);
    }
    coarse
}

fn shared_value(group: &[Cell]) -> f64 {
    let span = [group[0].value, group[group.len() - 1].value];
    match runs(group).find(|run| is_common(run)) {
        Some(run) => run[0].value,
        None => roundest(group[group.len() / 2].value, span),
    }
}

/// Those of the rising `cuts` that set no few patients apart: below the first, between one and the
/// next, and from the last on, there are enough patients or none.
pub fn safe_cuts(cuts: &[f64], values: &[f64], patients: &[u32]) -> Vec<f64> {
    let cells = Grouped::new(values, patients).cells;
    let is_safe = |cells: &[Cell]| cells.is_empty() || is_common(cells);
    let mut rest = &cells[..];
    let keep = |cut: &f64| {
        let (below, above) = rest.split_at(rest.partition_point(|cell| cell.value < *cut));
        let keep = is_safe(below) && is_safe(above);
        rest = if keep { above } else { rest };
        keep
    };
    cuts.iter().copied().filter(keep).collect()
}

/// Each value as the highest of some round and [safe](safe_cuts) thresholds that it reaches.
pub fn floored(values: &[f64], patients: &[u32]) -> Vec<f64> {
    let round: Vec<f64> = Grouped::new(values, patients).iter().map(shared_value).collect();
    let cuts = safe_cuts(&round, values, patients);
    let lowest = range(values, patients).map_or(f64::NAN, |[low, _]| low);
    let floor = |&x: &f64| match cuts.partition_point(|&cut| cut <= x) {
        _ if x.is_nan() => x,
        0 => lowest,
        reached => cuts[reached - 1],
    };
    values.iter().map(floor).collect()
}

/// A threshold that may be shown: `exact`, unless it is a rare one of the `values`. Then it is a
/// round number between that and the next below, or the [`rounded`] one if they are too close.
pub fn threshold(exact: f64, values: &[f64], patients: &[u32]) -> f64 {
    if !values.contains(&exact) || is_shared(exact, values, patients) {
        return exact;
    }
    let below = values.iter().copied().filter(|&x| x < exact).reduce(f64::max);
    let below = below.or(range(values, patients).map(|[low, _]| low)).unwrap_or(exact);
    let middle = below.midpoint(exact);
    let between = [below.next_up().min(middle), exact.next_down().max(middle)];
    rounded(roundest(middle, between), values, patients)
}

/// Limits that hold all the values, unless all are missing. An extreme that too few patients share
/// moves outwards to a round number, by up to a fifth of the range, but never across zero.
pub fn range(values: &[f64], patients: &[u32]) -> Option<[f64; 2]> {
    let present = || values.iter().filter(|x| x.is_finite()).map(|x| x + 0.0);
    let (least, greatest) = (present().reduce(f64::min)?, present().reduce(f64::max)?);
    let width = if least < greatest { greatest - least } else { least.abs() };
    let finest = if present().all(|x| x.fract() == 0.0) { 1.0 } else { 0.0 };
    let step = Step::within((width / 5.0).max(finest));
    let outwards = |end: f64, sign: f64| match end {
        0.0 => end,
        _ if is_shared(end, values, patients) => end,
        _ => 0.0 + sign * step.below(sign * end),
    };
    Some([outwards(least, 1.0), outwards(greatest, -1.0)])
}

/// A `statistic` of the values, such as their median, by their [`rounding`].
pub fn rounded(statistic: f64, values: &[f64], patients: &[u32]) -> f64 {
    // One statistic needs no sorting, which every fold and refit would repeat.
    if is_shared(statistic, values, patients) {
        statistic
    } else {
        as_printed(statistic, spread(values))
    }
}

/// Rounds statistics of the values as a paper prints them: to between a 20th and a 200th of their
/// interquartile range, or to a tenth of that where it would lose a whole digit. A value that
/// enough patients have stays as it is.
pub fn rounding(values: &[f64], patients: &[u32]) -> impl Fn(f64) -> f64 + use<> {
    let (cells, spread) = (Grouped::new(values, patients).cells, spread(values));
    move |x| {
        let equal = &cells[cells.partition_point(|cell| cell.value < x)..];
        match is_enough(equal.iter().take_while(|cell| cell.value == x).map(|cell| cell.patient)) {
            true => x,
            false => as_printed(x, spread),
        }
    }
}

/// The interquartile range, without interpolation.
fn spread(values: &[f64]) -> f64 {
    let mut known: Vec<f64> = values.iter().copied().filter(|x| x.is_finite()).collect();
    let Some(last) = known.len().checked_sub(1) else { return 0.0 };
    let mut at = |rank: usize| *known.select_nth_unstable_by(rank, f64::total_cmp).1;
    at(last - last / 4) - at(last / 4)
}

fn as_printed(x: f64, spread: f64) -> f64 {
    let size = if spread > 0.0 { spread } else { x.abs() } / 20.0;
    Step::power_within(if size >= 10.0 { size / 10.0 } else { size }).nearest(x)
}

/// Whether even the mean of a column of numbers would give a rare value away: too few patients
/// have any value, or have one of its only two. A flag, such as 0 and 1, has no value to hide.
pub fn is_too_sparse(column: &Column, patients: &[u32]) -> bool {
    let Ok(values) = column.numbers() else { return false };
    match column.few_values(2) {
        Some(few) if is_flag(&few) => false,
        Some(few) => few.iter().any(|&value| !is_shared(value, values, patients)),
        None => !enough_have(values, patients, |x| !x.is_nan()),
    }
}
