//! A score that is added up by hand.

use serde::{Deserialize, Serialize};

use super::Contribution;

/// Whole points for a few columns. The log-odds are `intercept + per_point × total`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Points {
    /// The log-odds at a total of 0.
    pub intercept: f64,
    /// What each point adds to the log-odds.
    pub per_point: f64,
    /// For each column, its points, if it has any.
    pub items: Vec<Option<Item>>,
}

/// The points of one column, whose values are cut into bands. Each code of a category is a band.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// The least value of each band but the first, rising.
    pub cuts: Vec<f64>,
    /// Each band's points, of which the least are 0.
    pub points: Vec<u32>,
    /// The band in which a missing value counts.
    pub missing: usize,
    /// The mean of its points over the training rows.
    pub mean: f64,
}

impl Item {
    /// The band of a value.
    pub fn band(&self, x: f64) -> usize {
        if x.is_nan() { self.missing } else { self.cuts.partition_point(|&cut| cut <= x) }
    }

    fn points_of(&self, x: f64) -> u32 {
        self.points.get(self.band(x)).copied().unwrap_or(0)
    }
}

impl Points {
    /// The total of one row.
    pub fn total<'a>(&self, row: impl IntoIterator<Item = &'a f64>) -> u32 {
        let points = |(item, &x): (&Option<Item>, _)| Some(item.as_ref()?.points_of(x));
        self.items.iter().zip(row).filter_map(points).fold(0, u32::saturating_add)
    }

    /// What each column adds to the log-odds.
    pub fn terms(&self) -> Vec<Box<dyn Contribution>> {
        let term = |item: &Option<Item>| Term { item: item.clone(), per_point: self.per_point };
        self.items.iter().map(|item| Box::new(term(item)) as _).collect()
    }
}

struct Term {
    item: Option<Item>,
    per_point: f64,
}

impl Contribution for Term {
    fn value(&self, x: f64) -> f64 {
        self.item.as_ref().map_or(0.0, |item| self.per_point * f64::from(item.points_of(x)))
    }

    fn mean(&self) -> f64 {
        self.item.as_ref().map_or(0.0, |item| self.per_point * item.mean)
    }
}
