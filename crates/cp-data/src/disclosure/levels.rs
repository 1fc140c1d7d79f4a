//! Levels that too few patients have.

use std::collections::HashMap;

use super::PatientCount;
use crate::Categories;
use crate::text::is_yes_no;

/// The one name of all levels that are too rare to be named.
pub const OTHER: &str = "(other)";

/// The levels that may be named, if there is any that may not. No and Yes have no name to hide.
pub fn kept_levels(cells: &Categories, patients: &[u32]) -> Option<Vec<String>> {
    let mut counts = vec![PatientCount::default(); cells.levels().len()];
    for (code, &patient) in cells.codes().zip(patients) {
        if let Some(code) = code {
            counts[code].add(patient);
        }
    }
    let seen = || cells.levels().iter().zip(&counts).filter(|(_, patients)| patients.count > 0);
    if seen().all(|(_, patients)| patients.is_enough()) || is_yes_no(seen().map(|level| level.0)) {
        return None;
    }
    let kept = seen().filter(|(level, patients)| patients.is_enough() && *level != OTHER);
    Some(kept.map(|(level, _)| level.clone()).collect())
}

/// The cells with every label that is not `kept` as [`OTHER`], which is the last level.
pub fn pool(cells: &Categories, kept: &[String]) -> Categories {
    let places: HashMap<&String, usize> = kept.iter().zip(0..).collect();
    let place = |level| places.get(level).copied().unwrap_or(kept.len());
    let codes: Vec<usize> = cells.levels().iter().map(place).collect();
    let levels = kept.iter().cloned().chain([OTHER.into()]).collect();
    Categories::new(levels, cells.codes().map(|code| Some(codes[code?])))
}

/// The cells with only levels that occur and may be named, and [`OTHER`] for the rest.
pub fn pooled(cells: &Categories, patients: &[u32]) -> Categories {
    match kept_levels(cells, patients) {
        Some(kept) => pool(cells, &kept),
        None => cells.without_unused_levels(),
    }
}
