//! A fitted points score.

use cp_core::internal::kernels::dot;
use cp_core::{Item, Model, Points, Result, Structure, check_width, sigmoid};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};

use super::conditions::{Binned, Column};
use super::rounding::Rounded;
use crate::Error;

/// A fitted [`PointsScore`](crate::PointsScore). Each column's points start from 0, so that a total
/// is never negative.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Points")]
pub struct PointsModel(Points);

impl PointsModel {
    pub(super) fn new(data: &Binned, score: &Rounded) -> Result<PointsModel> {
        let (mut intercept, per_point, mut items) = (score.intercept, score.per_point, Vec::new());
        for (j, column) in data.columns.iter().enumerate() {
            let of_bin = |bin: usize| -> i32 {
                let own = score.points.iter().filter(|(condition, _)| condition.column == j);
                let met = own.filter(|(condition, _)| column.holds(condition.bin, bin as u8));
                met.map(|(_, points)| points).sum()
            };
            let points: Vec<i32> = (0..=column.cuts.len()).map(of_bin).collect();
            let least = points.iter().copied().min().unwrap_or(0);
            intercept += per_point * f64::from(least);
            let points: Vec<u32> = points.iter().map(|points| points.abs_diff(least)).collect();
            items.push(points.iter().any(|&points| points > 0).then(|| item(data, column, points)));
        }
        Ok(Points { intercept, per_point, items }.try_into()?)
    }

    /// Each column's bands and their points, and the curve from the total to the risk.
    pub fn points(&self) -> &Points {
        &self.0
    }

    /// Each row's total.
    pub fn totals(&self, x: ArrayView2<f64>) -> Result<Vec<u32>> {
        check_width(x, self.0.items.len())?;
        Ok(x.rows().into_iter().map(|row| self.0.total(row)).collect())
    }
}

/// The item with these points in each bin. Neighbouring numbers with equal points are one band.
fn item(data: &Binned, column: &Column, of_bin: Vec<u32>) -> Item {
    let weights = column.sums(data.weights.iter().copied());
    let points: Vec<f64> = of_bin.iter().copied().map(f64::from).collect();
    let mean = dot(&weights, &points) / weights.iter().sum::<f64>();
    let starts_band = |&bin: &usize| column.is_category || of_bin[bin] != of_bin[bin - 1];
    let starts: Vec<usize> = (1..of_bin.len()).filter(starts_band).collect();
    Item {
        cuts: starts.iter().map(|bin| column.cuts[bin - 1]).collect(),
        points: [0].iter().chain(&starts).map(|&bin| of_bin[bin]).collect(),
        missing: starts.partition_point(|&bin| bin <= column.typical.into()),
        mean,
    }
}

impl TryFrom<Points> for PointsModel {
    type Error = Error;

    fn try_from(score: Points) -> std::result::Result<PointsModel, Error> {
        // No fit gives more: the most points for each of the most conditions.
        const MOST_POINTS: u32 = 1600;
        let is_sound = |Item { cuts, points, missing, .. }: &Item| {
            points.len() == cuts.len() + 1
                && *missing < points.len()
                && cuts.is_sorted()
                && points.iter().all(|&points| points <= MOST_POINTS)
        };
        match score.items.iter().flatten().all(is_sound) {
            true => Ok(PointsModel(score)),
            false => Err(Error::Damaged("the bands of a score are inconsistent")),
        }
    }
}

impl Model for PointsModel {
    fn predict(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        let risk = |total: u32| sigmoid(self.0.intercept + self.0.per_point * f64::from(total));
        Ok(self.totals(x)?.into_iter().map(risk).collect())
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Points(&self.0)
    }
}
