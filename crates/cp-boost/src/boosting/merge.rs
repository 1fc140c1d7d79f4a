//! Rows with the same bins and outcome, as one row and a count.

use crate::histogram::Binned;

/// The distinct rows of a training set.
pub(super) struct Merged {
    pub data: Binned,
    pub y: Vec<bool>,
    /// How many rows each stands for.
    pub copies: Vec<u32>,
}

impl Merged {
    /// Merges the rows if there can be at most half as many distinct ones, as with the few yes/no
    /// findings of a clinical score.
    pub fn new(data: &Binned, y: &[bool]) -> Option<Merged> {
        let varying = data.layout.places.iter().enumerate().filter(|(_, place)| place.codes() > 0);
        let digits = varying.map(|(feature, place)| {
            let first = usize::from(!place.missing);
            (data.columns.of(feature), first, place.codes() - first)
        });
        let patterns = digits.clone().try_fold(2, |patterns: usize, (.., radix)| {
            Some(patterns * radix).filter(|&patterns| patterns <= y.len() / 2)
        })?;
        let digits: Vec<_> = digits.collect();
        // For each pattern: a row that has it, and how many do.
        let mut found = vec![(0, 0); patterns];
        for (row, &event) in y.iter().enumerate() {
            let pattern =
                digits.iter().fold(usize::from(event), |pattern, (bins, first, radix)| {
                    pattern * radix + usize::from(bins[row]) - first
                });
            found[pattern] = (row, found[pattern].1 + 1);
        }
        let (rows, copies): (Vec<_>, _) = found.into_iter().filter(|found| found.1 > 0).unzip();
        let data = Binned::from_columns(data.bins.clone(), data.columns.take(&rows));
        Some(Merged { data, y: rows.iter().map(|&row| y[row]).collect(), copies })
    }
}
