//! What recalibrating a model to new patients gains.

use cp_core::internal::pick;
use cp_metrics::{Metric, Recalibrated};
use cp_pipeline::internal::Scored;
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::curves::Calibration;
use super::scoring::Scoring;
use super::updating::cross_validate_update;
use crate::{Result, Update};

/// Recalibration keeps the order of the patients, so the AUC is not among them.
const METRICS: [Metric; 5] = [
    Metric::Brier,
    Metric::LogLoss,
    Metric::CalibrationIntercept,
    Metric::CalibrationSlope,
    Metric::ObservedExpected,
];

/// A model's recalibration: the new log-odds are `intercept + slope x` the old.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recalibration {
    /// What was estimated.
    pub update: Update,
    /// The intercept, from all rows.
    pub intercept: f64,
    /// The slope, from all rows.
    pub slope: f64,
    /// After against before. Each risk after comes from a recalibration that did not see its
    /// patient. It is absent if some fold has too few patients for that.
    pub comparison: Option<Comparison>,
    /// The calibration of those risks after, in the first repeat.
    pub calibration: Option<Calibration>,
}

impl Recalibration {
    pub(crate) fn new(scoring: Scoring, scored: &Scored, update: Update) -> Result<Recalibration> {
        let (outcome, sampling) = (scored.rows.outcome(), scoring.sampling);
        let risks = &scored.rounds[0].models[scored.headline].values;
        let [intercept, slope] = update.fit(sampling, outcome, risks)?;
        let refit = |rows: &[usize], risks: &[f64]| {
            let [intercept, slope] =
                update.fit(sampling, &pick(outcome, rows), &pick(risks, rows))?;
            Ok([Recalibrated::Line { intercept, slope }.apply(risks)?, risks.to_vec()])
        };
        let names = ["After", "Before"].map(|when| format!("{when} recalibration"));
        let pair = cross_validate_update(scoring, scored, names, &refit).ok();
        let compare = |pair| Comparison::new(scoring, pair, &METRICS);
        let after = |pair: &Scored| {
            Calibration::new(&pair.rows, &pair.rounds[0].models[0].values, sampling)
        };
        Ok(Recalibration {
            update,
            intercept,
            slope,
            comparison: pair.as_ref().map(compare).transpose()?,
            calibration: pair.as_ref().map(after),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Protocol;
    use crate::validate::updating::reference;

    #[test]
    fn updates_and_their_cross_validation_equal_glm() {
        for (name, update) in [("intercept", Update::Intercept), ("slope", Update::Slope)] {
            let (protocol, expected) = (Protocol::default(), testkit::case("decisions", name));
            let found = Recalibration::new(Scoring::new(&protocol), &reference::scored(), update);
            let Recalibration { intercept, slope, comparison, .. } = found.unwrap();
            let line = testkit::numbers(&expected["expected"]["coefficients"]);
            testkit::assert_all_close(name, &[intercept, slope][..line.len()], &line, 1e-8);
            reference::assert_gains(&comparison.unwrap(), &expected["expected"]);
        }
    }
}
