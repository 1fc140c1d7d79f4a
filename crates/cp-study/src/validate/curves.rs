//! What the figures of one model's performance are drawn from.

use cp_core::internal::{ascending, spread};
use cp_data::disclosure::{self, FEWEST_PATIENTS};
use cp_data::{Holdout, Output};
use cp_dca::DecisionCurve;
use cp_metrics::{
    Bins, CalibrationLine, CalibrationPoint, CalibrationTest, GroupedCalibration,
    PrecisionRecallCurve, Resamples, RocCurve, Sampling, SmoothCalibration,
};
use cp_stats::{Estimate, Smoother};
use serde::{Deserialize, Serialize};

use super::Scores;
use super::scoring::Scoring;

/// The most points kept of a curve.
const POINTS: usize = 250;
/// The number of equal bins in the distribution of risks.
const BINS: usize = 50;

/// One model's curves; under cross-validation, from the first repeat's folds pooled.
///
/// Every step of a curve holds at least five patients, so that it shows no one's risk and outcome.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Curves {
    /// The ROC curve.
    pub roc: Option<RocCurve>,
    /// The precision-recall curve.
    pub precision_recall: Option<PrecisionRecallCurve>,
    /// Its calibration, if it gives risks.
    pub calibration: Option<Calibration>,
    /// Its net benefit, if it gives risks; with bands for the headline.
    pub decision: Option<DecisionCurve>,
}

/// How well risks match outcomes. A part is absent where it is not estimable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    /// By tenths of risk, or in fewer groups where the patients are few.
    pub grouped: Option<GroupedCalibration>,
    /// By lowess, with ICI, and E50, E90 and Emax to three decimals. It takes five patients with
    /// the event and five without.
    pub smooth: Option<SmoothCalibration>,
    /// The slope, and the intercept fitted jointly with it.
    pub line: Option<CalibrationLine>,
    /// Hosmer and Lemeshow's test.
    pub hosmer_lemeshow: Option<CalibrationTest>,
    /// Spiegelhalter's test.
    pub spiegelhalter: Option<CalibrationTest>,
    /// How many risks of 0 or 1 were clipped before taking logarithms.
    pub clipped: usize,
    /// The rows in each of 50 equal bins from risk 0 to 1, by their coarsened risk.
    pub distribution: Vec<RiskBin>,
}

/// The rows in one bin of risk.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RiskBin {
    /// Those with the event.
    pub events: usize,
    /// Those without.
    pub non_events: usize,
}

impl Curves {
    pub(super) fn new(
        scoring: Scoring,
        rows: &Holdout,
        scores: &Scores,
        bands: Option<&Resamples>,
    ) -> Curves {
        let (outcome, patients) = (rows.outcome(), rows.patients());
        let (values, risks) = (&scores.values, scores.output == Output::Risk);
        let decision = || {
            let dca = scoring.curve(rows, values);
            match bands {
                Some(resamples) => dca.curve_with_bands(resamples, values).ok(),
                None => dca.curve(outcome, values).ok(),
            }
        };
        let steps = disclosure::floored(values, patients);
        Curves {
            roc: cp_metrics::roc_curve(outcome, &steps).ok().map(|curve| curve.thin(POINTS)),
            precision_recall: cp_metrics::precision_recall_curve(outcome, &steps)
                .and_then(|curve| curve.in_population(scoring.sampling, outcome))
                .ok()
                .map(|curve| curve.thin(POINTS)),
            calibration: risks.then(|| Calibration::new(rows, values, scoring.sampling)),
            decision: risks.then(decision).flatten(),
        }
    }
}

impl Calibration {
    /// The calibration of these risks. Bands widen where patients have several rows.
    pub(super) fn new(rows: &Holdout, risks: &[f64], sampling: Sampling) -> Calibration {
        let (outcome, patients) = (rows.outcome(), rows.patients());
        // The tests ask whether the sample has the events that the population's risks imply.
        let in_sample = &sampling.risks_in_sample(outcome, risks).unwrap_or_default();
        let effect = cp_metrics::design_effect(outcome, in_sample, patients).unwrap_or(1.0);
        let coarse = disclosure::coarsened(risks, patients);
        let mut distribution = vec![RiskBin::default(); BINS];
        for (&event, &risk) in outcome.iter().zip(&coarse).filter(|(_, risk)| !risk.is_nan()) {
            let bin = &mut distribution[((risk * BINS as f64) as usize).min(BINS - 1)];
            *(if event { &mut bin.events } else { &mut bin.non_events }) += 1;
        }
        // A curve through fewer events would rise at their very risks.
        let has_enough = |class: bool| {
            let rows = outcome.iter().zip(patients).filter(|(event, _)| **event == class);
            disclosure::is_enough(rows.map(|(_, &patient)| patient))
        };
        let tenths = cp_metrics::grouped_calibration(outcome, in_sample, &Bins::default()).ok();
        Calibration {
            hosmer_lemeshow: tenths.and_then(|groups| groups.hosmer_lemeshow(false).ok()),
            grouped: grouped(risks, patients, |count| {
                sampling.grouped_calibration(outcome, risks, count, effect).ok()
            }),
            smooth: sampling
                .smooth_calibration(outcome, risks, Smoother::LOWESS, effect)
                .ok()
                .filter(|_| has_enough(true) && has_enough(false))
                .map(|curve| at_risks(curve, &coarse)),
            line: sampling.calibration_line(outcome, risks).ok(),
            spiegelhalter: cp_metrics::spiegelhalter(outcome, in_sample).ok(),
            clipped: cp_metrics::clipped_risks(risks),
            distribution,
        }
    }
}

/// The most bins of equal count, up to ten, of which each has enough patients.
fn grouped(
    risks: &[f64],
    patients: &[u32],
    bin: impl Fn(usize) -> Option<GroupedCalibration>,
) -> Option<GroupedCalibration> {
    let order = ascending(risks);
    let has_enough = |found: &GroupedCalibration| {
        let mut rest = &order[..];
        found.groups.iter().all(|group| {
            let rows = rest.split_off(..group.rows).unwrap_or_default();
            disclosure::is_enough(rows.iter().map(|&row| patients[row]))
        })
    };
    (1..=10.min(risks.len() / FEWEST_PATIENTS)).rev().filter_map(bin).find(has_enough)
}

/// The curve at the `coarse` risks, since its own points lie at single patients'.
fn at_risks(curve: SmoothCalibration, coarse: &[f64]) -> SmoothCalibration {
    let mut risks = cp_stats::sorted(coarse);
    risks.dedup();
    // The curve keeps its far end, however many risks are left out.
    let last = risks.pop();
    let risks = spread(risks.len(), POINTS - 1).into_iter().map(|at| risks[at]).chain(last);
    let point = |risk: f64| {
        let next = curve.points.partition_point(|point| point.risk < risk);
        let (a, b) = (curve.points.get(next.saturating_sub(1))?, curve.points.get(next)?);
        let share = if a.risk < b.risk { (risk - a.risk) / (b.risk - a.risk) } else { 0.0 };
        let between = |a: f64, b: f64| a + share * (b - a);
        let part =
            |of: fn(Estimate) -> Option<f64>| Some(between(of(a.observed)?, of(b.observed)?));
        Some(CalibrationPoint {
            risk,
            observed: Estimate {
                estimate: part(|observed| observed.estimate),
                lower: part(|observed| observed.lower),
                upper: part(|observed| observed.upper),
            },
            effective_rows: between(a.effective_rows, b.effective_rows),
        })
    };
    // Where the curve is at 0, a distance from it is a patient's risk.
    let [e50, e90, emax] = [curve.e50, curve.e90, curve.emax].map(|e| (e * 1e3).round() / 1e3);
    SmoothCalibration { points: risks.filter_map(point).collect(), e50, e90, emax, ..curve }
}
