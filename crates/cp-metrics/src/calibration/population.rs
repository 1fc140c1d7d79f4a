//! Calibration plots for the population behind a case-control sample.
//!
//! The risks are put on the sample's scale, where shares of events have their usual intervals, and
//! both axes of that plot are then taken back to the population's. Right risks stay on the diagonal.

use cp_core::internal::ascending;
use cp_stats::Smoother;

use super::smooth::smooth_with_curve;
use super::{Bins, GroupedCalibration, SmoothCalibration, grouped_calibration};
use crate::{Result, Sampling, check_risks};

impl Sampling {
    /// The [`grouped_calibration`] of the population's `risks`, in so many `groups` of about equal
    /// count, with intervals widened by a [`design_effect`](crate::design_effect).
    pub fn grouped_calibration(
        self,
        outcome: &[bool],
        risks: &[f64],
        groups: usize,
        design_effect: f64,
    ) -> Result<GroupedCalibration> {
        let in_sample = self.risks_in_sample(outcome, risks)?;
        let mut found =
            grouped_calibration(outcome, &in_sample, &Bins::Count(groups))?.widen(design_effect);
        if self == Sampling::Cohort {
            return Ok(found);
        }
        let (weight, to_population) = (self.weight(outcome)?, self.to_population(outcome)?);
        let (mut sum, mut total, mut greatest) = (0.0, 0.0, 0.0);
        for group in &mut found.groups {
            group.risk = to_population(group.risk);
            group.observed = group.observed.map(to_population);
            let size = group.events as f64 + weight * (group.rows - group.events) as f64;
            let gap = (group.events as f64 / size - group.risk).abs();
            (sum, total, greatest) = (sum + size * gap, total + size, gap.max(greatest));
        }
        Ok(GroupedCalibration { ece: sum / total, mce: greatest, ..found })
    }

    /// The [`smooth_calibration`](crate::smooth_calibration) of the population's `risks`, with its
    /// band widened by a [`design_effect`](crate::design_effect). Distances are weighted.
    pub fn smooth_calibration(
        self,
        outcome: &[bool],
        risks: &[f64],
        smoother: Smoother,
        design_effect: f64,
    ) -> Result<SmoothCalibration> {
        let in_sample = self.risks_in_sample(outcome, risks)?;
        let (found, curve) = smooth_with_curve(outcome, &in_sample, smoother)?;
        let mut found = found.widen(design_effect);
        let Some(weights) = self.weights(outcome)? else { return Ok(found) };
        let to_population = self.to_population(outcome)?;
        for point in &mut found.points {
            point.risk = to_population(point.risk);
            point.observed = point.observed.map(to_population);
        }
        let gap =
            |(&risk, &at): (&f64, &f64)| (to_population(curve.at(at).clamp(0.0, 1.0)) - risk).abs();
        let gaps: Vec<f64> = risks.iter().zip(&in_sample).map(gap).collect();
        let (order, total) = (ascending(&gaps), weights.iter().sum::<f64>());
        let emax = gaps.iter().copied().fold(0.0, f64::max);
        let quantile = |share: f64| {
            let mut below = 0.0;
            let reaches = |&&row: &&usize| {
                below += weights[row];
                below >= share * total
            };
            order.iter().find(reaches).map_or(emax, |&row| gaps[row])
        };
        let ici = gaps.iter().zip(&weights).map(|(gap, weight)| gap * weight).sum::<f64>() / total;
        Ok(SmoothCalibration { ici, e50: quantile(0.5), e90: quantile(0.9), emax, ..found })
    }

    /// The population's `risks` [on the scale of these rows](Sampling::to_sample), as the tests of
    /// calibration need them.
    pub fn risks_in_sample(self, outcome: &[bool], risks: &[f64]) -> Result<Vec<f64>> {
        check_risks(outcome, risks)?;
        Ok(risks.iter().copied().map(self.to_sample(outcome)?).collect())
    }
}
