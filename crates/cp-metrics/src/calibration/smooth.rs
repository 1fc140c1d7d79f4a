//! The smooth calibration curve.

use std::collections::BTreeMap;

use cp_stats::{Estimate, Polyline, Smoother, mean, quantiles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::input::as_numbers;
use crate::threshold::wilson;
use crate::{Result, check_risks};

/// The smoothed share of events against risk, and its distance from the risk over the rows
/// (Austin and Steyerberg, 2019).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SmoothCalibration {
    /// In increasing order of risk; at most 201 with the usual smoothers, however many rows.
    pub points: Vec<CalibrationPoint>,
    /// The integrated calibration index, the mean distance: `Eavg` in `rms::val.prob`.
    pub ici: f64,
    /// The median distance.
    pub e50: f64,
    /// The 90th percentile of the distance.
    pub e90: f64,
    /// The greatest distance.
    pub emax: f64,
}

/// One point of a [`SmoothCalibration`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CalibrationPoint {
    /// The predicted risk.
    pub risk: f64,
    /// The smoothed share of events, kept within 0 and 1, and its pointwise band.
    pub observed: Estimate,
    /// The number of independent rows whose plain share would be as precise.
    pub effective_rows: f64,
}

impl CalibrationPoint {
    fn new(risk: f64, share: f64, effective_rows: f64) -> Self {
        CalibrationPoint { risk, observed: wilson(share, effective_rows), effective_rows }
    }
}

impl SmoothCalibration {
    /// Widens the band for rows that are not independent, by their [`design_effect`].
    pub fn widen(mut self, design_effect: f64) -> Self {
        for point in &mut self.points {
            let share = point.observed.estimate.unwrap_or(f64::NAN);
            *point = CalibrationPoint::new(point.risk, share, point.effective_rows / design_effect);
        }
        self
    }
}

/// The factor, at least 1, by which patients' repeated rows inflate the variance of a share of
/// events at a given risk (Kish, 1965).
///
/// It is the cluster-robust variance of the mean residual from the lowess calibration curve over
/// the variance if rows were independent. One factor serves the whole curve, which errs wide where
/// a patient's rows have very different risks.
pub fn design_effect(outcome: &[bool], risks: &[f64], patients: &[u32]) -> Result<f64> {
    check_risks(outcome, risks)?;
    cp_core::Error::check_length("patient numbers", outcome.len(), patients.len())?;
    let curve = Smoother::LOWESS.fit(risks, &as_numbers(outcome))?.curve();
    let (mut by_patient, mut by_row) = (BTreeMap::new(), 0.0);
    for ((&event, &risk), patient) in outcome.iter().zip(risks).zip(patients) {
        let residual = f64::from(event) - curve.at(risk);
        *by_patient.entry(patient).or_insert(0.0) += residual;
        by_row += residual * residual;
    }
    // `max` also turns the 0/0 of a perfect fit into 1.
    Ok((by_patient.values().map(|sum| sum * sum).sum::<f64>() / by_row).max(1.0))
}

/// Smooths the outcome against the risk. [`Smoother::LOWESS`] gives the curve of `rms::val.prob`.
///
/// The distances use the smooth as it is, though it can stray outside 0 to 1. The band is
/// Wilson's interval on the [effective number](cp_stats::LocalFit::effective_points) of rows at
/// each risk; [widen](SmoothCalibration::widen) it if patients have several rows.
pub fn smooth_calibration(
    outcome: &[bool],
    risks: &[f64],
    smoother: Smoother,
) -> Result<SmoothCalibration> {
    Ok(smooth_with_curve(outcome, risks, smoother)?.0)
}

pub(super) fn smooth_with_curve(
    outcome: &[bool],
    risks: &[f64],
    smoother: Smoother,
) -> Result<(SmoothCalibration, Polyline)> {
    check_risks(outcome, risks)?;
    let regression = smoother.fit(risks, &as_numbers(outcome))?;
    let curve = regression.curve();
    let point = |&(risk, share): &(f64, f64)| {
        let rows = regression.at(risk)?.effective_points;
        Some(CalibrationPoint::new(risk, share.clamp(0.0, 1.0), rows))
    };
    let points = curve.knots().par_iter().filter_map(point).collect();
    let gaps: Vec<f64> = risks.iter().map(|&risk| (curve.at(risk) - risk).abs()).collect();
    let sizes = quantiles(&gaps, &[0.5, 0.9, 1.0]);
    let (e50, e90, emax) = (sizes[0], sizes[1], sizes[2]);
    Ok((SmoothCalibration { points, ici: mean(&gaps), e50, e90, emax }, curve))
}
