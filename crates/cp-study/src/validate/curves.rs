//! What the figures of one model's performance are drawn from.

use cp_data::{Holdout, Output};
use cp_dca::{Dca, DecisionCurve};
use cp_metrics::{
    Bins, CalibrationLine, CalibrationTest, GroupedCalibration, PrecisionRecallCurve, Resamples,
    RocCurve, SmoothCalibration,
};
use cp_stats::Smoother;
use serde::{Deserialize, Serialize};

use super::Scores;

/// The most points kept of a curve.
const POINTS: usize = 250;
/// The number of equal bins in the distribution of risks.
const BINS: usize = 50;

/// One model's curves; under cross-validation, from the first repeat's folds pooled.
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
    /// By tenths of risk.
    pub grouped: Option<GroupedCalibration>,
    /// By lowess, with ICI, E50 and E90.
    pub smooth: Option<SmoothCalibration>,
    /// The slope, and the intercept fitted jointly with it.
    pub line: Option<CalibrationLine>,
    /// Hosmer and Lemeshow's test.
    pub hosmer_lemeshow: Option<CalibrationTest>,
    /// Spiegelhalter's test.
    pub spiegelhalter: Option<CalibrationTest>,
    /// How many risks of 0 or 1 were clipped before taking logarithms.
    pub clipped: usize,
    /// The rows in each of 50 equal bins from risk 0 to 1.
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
    pub(super) fn new(rows: &Holdout, scores: &Scores, bands: Option<&Resamples>) -> Curves {
        let outcome = rows.outcome();
        let (values, risks) = (&scores.values, scores.output == Output::Risk);
        let decision = || match bands {
            Some(resamples) => Dca::default().curve_with_bands(resamples, values).ok(),
            None => Dca::default().curve(outcome, values).ok(),
        };
        Curves {
            roc: cp_metrics::roc_curve(outcome, values).ok().map(|curve| curve.thin(POINTS)),
            precision_recall: cp_metrics::precision_recall_curve(outcome, values)
                .ok()
                .map(|curve| curve.thin(POINTS)),
            calibration: risks.then(|| Calibration::new(outcome, values, rows.patients())),
            decision: risks.then(decision).flatten(),
        }
    }
}

impl Calibration {
    /// The calibration of these risks. Bands widen where `patients` have several rows.
    fn new(outcome: &[bool], risks: &[f64], patients: &[u32]) -> Calibration {
        let effect = cp_metrics::design_effect(outcome, risks, patients).unwrap_or(1.0);
        let mut distribution = vec![RiskBin::default(); BINS];
        for (&event, &risk) in outcome.iter().zip(risks) {
            let bin = &mut distribution[((risk * BINS as f64) as usize).min(BINS - 1)];
            *(if event { &mut bin.events } else { &mut bin.non_events }) += 1;
        }
        let grouped = cp_metrics::grouped_calibration(outcome, risks, &Bins::default()).ok();
        Calibration {
            hosmer_lemeshow: grouped.as_ref().and_then(|groups| groups.hosmer_lemeshow(false).ok()),
            grouped: grouped.map(|groups| groups.widen(effect)),
            smooth: cp_metrics::smooth_calibration(outcome, risks, Smoother::LOWESS)
                .ok()
                .map(|curve| curve.widen(effect)),
            line: cp_metrics::calibration_line(outcome, risks).ok(),
            spiegelhalter: cp_metrics::spiegelhalter(outcome, risks).ok(),
            clipped: cp_metrics::clipped_risks(risks),
            distribution,
        }
    }
}
