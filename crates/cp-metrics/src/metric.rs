//! Measures chosen by name.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::calibration::{clipped_log_loss, scaled_brier};
use crate::ranking::Ranking;
use crate::threshold::WeightedConfusion;
use crate::{Confusion, Error, Result, check_risks};

/// A measure of predictions that is one number. Study files name it in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// See [`auc`](crate::auc).
    Auc,
    /// See [`average_precision`](crate::average_precision).
    AveragePrecision,
    /// See [`brier`](crate::brier).
    Brier,
    /// `1 - Brier / (prevalence (1 - prevalence))`: scikit-learn's `d2_brier_score`.
    ScaledBrier,
    /// [`log_loss`](crate::log_loss) of [clipped risks](crate::clipped_risks), so always finite:
    /// scikit-learn's `log_loss`.
    LogLoss,
    /// With the slope fixed at 1; see [`calibration_intercept`](crate::calibration_intercept).
    CalibrationIntercept,
    /// See [`calibration_line`](crate::calibration_line).
    CalibrationSlope,
    /// See [`observed_expected`](crate::observed_expected).
    ObservedExpected,
    /// The [expected calibration error](crate::GroupedCalibration::ece) in ten bins of equal
    /// width. Chance adds to it, in resamples twice over, so its interval errs high.
    Ece,
    /// The same error between the confidence `max(risk, 1 - risk)` and the accuracy of calls at
    /// 0.5, in bins of confidence 0.1 wide (Guo and others, 2017).
    ConfidenceEce,
    /// Right calls among all rows.
    Accuracy,
    /// Positive calls among events. Also read as `recall`.
    #[serde(alias = "recall")]
    Sensitivity,
    /// Negative calls among non-events.
    Specificity,
    /// Events among positive calls. Also read as `precision`.
    #[serde(alias = "precision")]
    Ppv,
    /// Non-events among negative calls.
    Npv,
    /// `2 TP / (2 TP + FP + FN)`.
    F1,
    /// The mean of PPV and NPV.
    MacroPrecision,
    /// The mean of sensitivity and specificity. Also read as `balanced_accuracy`.
    #[serde(alias = "balanced_accuracy")]
    MacroRecall,
    /// The mean of the two classes' F1.
    MacroF1,
    /// Matthews's coefficient: the correlation of calls with outcomes.
    Mcc,
    /// Cohen's kappa: `(accuracy - chance) / (1 - chance)`.
    Kappa,
}

use Metric::*;

struct Facts {
    label: &'static str,
    input: Input,
    ideal: f64,
    range: RangeInclusive<f64>,
}

/// What a metric is computed from.
#[derive(PartialEq)]
enum Input {
    Ranks,
    Risks,
    Calls,
}

impl Metric {
    /// Every metric: those of ranking, then of risks, then of calls.
    #[rustfmt::skip]
    pub const ALL: [Metric; 21] = [
        Auc, AveragePrecision,
        Brier, ScaledBrier, LogLoss, CalibrationIntercept, CalibrationSlope, ObservedExpected, Ece,
        ConfidenceEce,
        Accuracy, Sensitivity, Specificity, Ppv, Npv, F1, MacroPrecision, MacroRecall, MacroF1,
        Mcc, Kappa,
    ];

    /// All that is known of each metric, but for how to compute it.
    #[rustfmt::skip]
    fn facts(self) -> Facts {
        const INF: f64 = f64::INFINITY;
        let (label, input, ideal, range) = match self {
            Auc => ("AUC", Input::Ranks, 1.0, 0.0..=1.0),
            AveragePrecision => ("Average precision", Input::Ranks, 1.0, 0.0..=1.0),
            Brier => ("Brier score", Input::Risks, 0.0, 0.0..=1.0),
            ScaledBrier => ("Scaled Brier score", Input::Risks, 1.0, -INF..=1.0),
            LogLoss => ("Log loss", Input::Risks, 0.0, 0.0..=INF),
            CalibrationIntercept => ("Calibration intercept", Input::Risks, 0.0, -INF..=INF),
            CalibrationSlope => ("Calibration slope", Input::Risks, 1.0, -INF..=INF),
            ObservedExpected => ("Observed/expected", Input::Risks, 1.0, 0.0..=INF),
            Ece => ("ECE", Input::Risks, 0.0, 0.0..=1.0),
            ConfidenceEce => ("ECE (confidence)", Input::Risks, 0.0, 0.0..=1.0),
            Accuracy => ("Accuracy", Input::Calls, 1.0, 0.0..=1.0),
            Sensitivity => ("Sensitivity", Input::Calls, 1.0, 0.0..=1.0),
            Specificity => ("Specificity", Input::Calls, 1.0, 0.0..=1.0),
            Ppv => ("PPV", Input::Calls, 1.0, 0.0..=1.0),
            Npv => ("NPV", Input::Calls, 1.0, 0.0..=1.0),
            F1 => ("F1", Input::Calls, 1.0, 0.0..=1.0),
            MacroPrecision => ("Precision (macro)", Input::Calls, 1.0, 0.0..=1.0),
            MacroRecall => ("Recall (macro)", Input::Calls, 1.0, 0.0..=1.0),
            MacroF1 => ("F1 (macro)", Input::Calls, 1.0, 0.0..=1.0),
            Mcc => ("Matthews correlation", Input::Calls, 1.0, -1.0..=1.0),
            Kappa => ("Cohen's kappa", Input::Calls, 1.0, -1.0..=1.0),
        };
        Facts { label, input, ideal, range }
    }

    /// Its name in a report.
    pub fn label(self) -> &'static str {
        self.facts().label
    }

    /// A value turned so that lower is better: its distance from the ideal of 0 or 1.
    pub fn loss(self, value: f64) -> f64 {
        (self.facts().ideal - value).abs()
    }

    /// The values that it can take.
    pub fn range(self) -> RangeInclusive<f64> {
        self.facts().range
    }

    /// Whether the scores must be risks from 0 to 1.
    pub fn needs_risks(self) -> bool {
        self.facts().input == Input::Risks
    }

    /// Whether it judges calls made at a threshold.
    pub fn needs_threshold(self) -> bool {
        self.facts().input == Input::Calls
    }

    /// Its value, which is finite. Metrics that need no `threshold` ignore it.
    pub fn evaluate(self, outcome: &[bool], scores: &[f64], threshold: Option<f64>) -> Result<f64> {
        let ranked_risks =
            || check_risks(outcome, scores).and_then(|()| Ranking::new(outcome, scores));
        let value = match self {
            Auc => Some(crate::auc(outcome, scores)?),
            AveragePrecision => Some(crate::average_precision(outcome, scores)?),
            Brier => Some(crate::brier(outcome, scores)?),
            ScaledBrier => {
                let brier = crate::brier(outcome, scores)?;
                let (events, _) = crate::count_classes(outcome)?;
                Some(scaled_brier(brier, events as f64 / outcome.len() as f64))
            }
            LogLoss => Some(clipped_log_loss(outcome, scores)?),
            CalibrationIntercept => crate::calibration_intercept(outcome, scores)?.estimate,
            CalibrationSlope => crate::calibration_line(outcome, scores)?.slope.estimate,
            ObservedExpected => crate::observed_expected(outcome, scores)?.estimate,
            Ece => Some(ranked_risks()?.tally().ece()),
            ConfidenceEce => Some(ranked_risks()?.tally().confidence_ece()),
            Accuracy | Sensitivity | Specificity | Ppv | Npv | F1 | MacroPrecision
            | MacroRecall | MacroF1 | Mcc | Kappa => {
                let threshold = threshold.ok_or(Error::NoThreshold(self.label()))?;
                self.of(Confusion::at(outcome, scores, threshold)?)
            }
        };
        value.ok_or(Error::UndefinedRatio(self.label()))
    }

    /// Its value for a table of calls; `None` if that is 0/0 or it does not judge calls.
    pub fn of(self, table: Confusion) -> Option<f64> {
        self.of_weighted(table.weighted(1.0))
    }

    pub(crate) fn of_weighted(self, table: WeightedConfusion) -> Option<f64> {
        let value = match self {
            Accuracy => table.accuracy(),
            Sensitivity => table.sensitivity(),
            Specificity => table.swapped().sensitivity(),
            Ppv => table.ppv(),
            Npv => table.swapped().ppv(),
            F1 => table.f1(),
            MacroPrecision => table.macro_average(WeightedConfusion::ppv),
            MacroRecall => table.macro_average(WeightedConfusion::sensitivity),
            MacroF1 => table.macro_average(WeightedConfusion::f1),
            Mcc => table.mcc(),
            Kappa => table.kappa(),
            Auc | AveragePrecision | Brier | ScaledBrier | LogLoss | CalibrationIntercept
            | CalibrationSlope | ObservedExpected | Ece | ConfidenceEce => return None,
        };
        value.is_finite().then_some(value)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.label())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_lists_every_metric() {
        // Only serde knows the variants, and it names them when it meets another.
        let message = serde_json::from_str::<Metric>("\"?\"").unwrap_err().to_string();
        let parse = |name: &str| serde_json::from_value(name.into()).unwrap();
        let mut named: Vec<Metric> = message.split('`').skip(3).step_by(2).map(parse).collect();
        named.dedup();
        assert_eq!(named, Metric::ALL);
    }
}
