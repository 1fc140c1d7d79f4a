//! The whole procedure, run again on bootstrap resamples of the patients.

use std::collections::BTreeMap;

use cp_core::internal::{pick, spread};
use cp_data::{Output, Training, disclosure};
use cp_metrics::{Metric, Sampling};
use cp_resample::Strata;
use cp_stats::{Estimate, mean, quantiles, sd};
use serde::{Deserialize, Serialize};

use super::{Decision, Stability};
use crate::{Primary, Protocol, Result, SetKind};
use cp_pipeline::internal::{Fit, Procedure, Refit, Stage, Within, applies};

const CORRECTED: [Metric; 5] = [
    Metric::Auc,
    Metric::Brier,
    Metric::LogLoss,
    Metric::CalibrationIntercept,
    Metric::CalibrationSlope,
];
/// The most groups of patients whose range of risks is kept for the figures.
const MOST_GROUPS: usize = 1000;

/// What bootstrap refits of the whole procedure show.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refits {
    /// Harrell's optimism correction, as in `rms::validate`.
    pub optimism: BTreeMap<Metric, Optimism>,
    /// How much each patient's prediction moves.
    pub instability: Instability,
    /// How often each model and predictor is chosen.
    pub stability: Stability,
}

/// One metric, corrected for optimism.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Optimism {
    /// The final model on its own training rows.
    pub apparent: f64,
    /// The mean, over refits, of the metric on the resample minus that on the original rows.
    pub optimism: f64,
    /// The Monte Carlo standard error of that mean.
    pub standard_error: f64,
    /// The apparent value minus the optimism.
    pub corrected: f64,
}

/// Instability of predictions, after Riley and Collins (Biometrical Journal, 2023).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instability {
    /// The mean absolute difference between a refit's prediction and the final model's.
    pub mean_difference: f64,
    /// The mean share of refits that put a patient on the other side of the final threshold.
    pub reclassified: f64,
    /// The means of up to 1,000 groups of five or more patients, in order of their prediction.
    pub patients: Vec<PatientRange>,
}

/// A patient's predictions across refits, or the mean of several patients'.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PatientRange {
    /// The final model's prediction.
    pub prediction: f64,
    /// The 2.5th percentile of the refits', or the lowest of fewer than 40.
    pub lower: f64,
    /// The 97.5th, or the highest.
    pub upper: f64,
    /// Their mean absolute difference from the final model's.
    pub mean_difference: f64,
    /// The share of them on the other side of the threshold.
    pub reclassified: f64,
}

pub(crate) fn refit(
    procedure: &Procedure,
    protocol: &Protocol,
    training: &Training,
    last: &Fit,
    stage: Stage,
) -> Result<Refits> {
    let (outcome, (predictor, threshold)) = (training.outcome(), last.candidate(last.chosen)?);
    let strata = Strata::of(training);
    let measure = |outcome: &[bool], predictions: &[f64], output| {
        measure(Sampling::new(protocol.prevalence), outcome, predictions, output)
    };
    let run = |index: usize| {
        let seed = protocol.seed.child("refit", index);
        let rows = strata.bootstrap(protocol.validation.stratified, seed).analysis;
        let fit = procedure.fit(&training.take(&rows)?, Refit::Predictions, seed)?;
        let predictions = fit.candidate(fit.chosen)?.0.predict(training.predictors())?;
        let on_resample =
            measure(&pick(outcome, &rows), &pick(&predictions, &rows), predictor.output());
        let on_original = measure(outcome, &predictions, predictor.output());
        let optimism: [f64; 5] = std::array::from_fn(|m| on_resample[m] - on_original[m]);
        Result::Ok((optimism, (predictions, Decision::of(&fit)?)))
    };
    let count = protocol.validation.refits;
    let results = stage.run(count, training, |index| {
        run(index).within(format_args!("bootstrap refit {}", index + 1))
    })?;
    let (optimisms, (refitted, decisions)): (Vec<_>, (Vec<_>, Vec<_>)) =
        results.into_iter().unzip();

    let original = predictor.predict(training.predictors())?;
    let correct = |(m, apparent): (usize, f64)| {
        let values = optimisms.iter().map(|optimism| optimism[m]);
        let values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
        let (optimism, standard_error) =
            (mean(&values), sd(&values) / (values.len() as f64).sqrt());
        let corrected =
            Optimism { apparent, optimism, standard_error, corrected: apparent - optimism };
        (apparent + standard_error).is_finite().then_some((CORRECTED[m], corrected))
    };
    Ok(Refits {
        optimism: measure(outcome, &original, predictor.output())
            .into_iter()
            .enumerate()
            .filter_map(correct)
            .collect(),
        instability: Instability::new(&original, &refitted, threshold, training.patients()),
        stability: Stability::new("bootstrap refits", &decisions, &procedure.names()),
    })
}

impl Refits {
    /// The apparent estimates, each moved with its interval by its optimism: the location-shifted
    /// bootstrap of Noma and colleagues (Statistics in Medicine, 2021).
    pub(crate) fn corrected(&self, apparent: Primary) -> Primary {
        let shifted = |metric: Metric, estimate: Estimate| {
            let Some(found) = self.optimism.get(&metric) else { return Estimate::default() };
            estimate.map(|x| x - found.optimism)
        };
        Primary {
            auc: shifted(Metric::Auc, apparent.auc),
            brier: shifted(Metric::Brier, apparent.brier),
            log_loss: shifted(Metric::LogLoss, apparent.log_loss),
            calibration_intercept: shifted(
                Metric::CalibrationIntercept,
                apparent.calibration_intercept,
            ),
            calibration_slope: shifted(Metric::CalibrationSlope, apparent.calibration_slope),
            set: "Bootstrap-corrected".into(),
            kind: SetKind::Bootstrap,
            ..apparent
        }
    }
}

fn measure(sampling: Sampling, outcome: &[bool], predictions: &[f64], output: Output) -> [f64; 5] {
    let value = |metric: Metric| {
        applies(metric, output)
            .then(|| sampling.evaluate(metric, outcome, predictions, None).ok())?
    };
    CORRECTED.map(|metric| value(metric).unwrap_or(f64::NAN))
}

impl Instability {
    /// The fewest refits whose 2.5th and 97.5th percentiles can be estimated.
    pub const PERCENTILES_FROM: usize = 40;

    fn new(
        original: &[f64],
        refitted: &[Vec<f64>],
        threshold: f64,
        patients: &[u32],
    ) -> Instability {
        let tail = if refitted.len() < Instability::PERCENTILES_FROM { 0.0 } else { 0.025 };
        let range = |(row, &prediction): (usize, &f64)| {
            let others: Vec<f64> = refitted.iter().map(|predictions| predictions[row]).collect();
            let over = |value: &dyn Fn(f64) -> f64| {
                others.iter().map(|&other| value(other)).sum::<f64>() / others.len() as f64
            };
            let limits = quantiles(&others, &[tail, 1.0 - tail]);
            PatientRange {
                prediction,
                lower: limits[0],
                upper: limits[1],
                mean_difference: over(&|other| (other - prediction).abs()),
                reclassified: over(&|other| {
                    f64::from((other >= threshold) != (prediction >= threshold))
                }),
            }
        };
        let all: Vec<PatientRange> = original.iter().enumerate().map(range).collect();
        let (overall, groups) = (PatientRange::mean(&all), disclosure::groups(original, patients));
        let of_group = |group: usize| PatientRange::mean(&pick(&all, &groups[group]));
        Instability {
            mean_difference: overall.mean_difference,
            reclassified: overall.reclassified,
            patients: spread(groups.len(), MOST_GROUPS).into_iter().map(of_group).collect(),
        }
    }
}

impl PatientRange {
    fn mean(all: &[PatientRange]) -> PatientRange {
        let of = |value: fn(&PatientRange) -> f64| mean(&all.iter().map(value).collect::<Vec<_>>());
        PatientRange {
            prediction: of(|patient| patient.prediction),
            lower: of(|patient| patient.lower),
            upper: of(|patient| patient.upper),
            mean_difference: of(|patient| patient.mean_difference),
            reclassified: of(|patient| patient.reclassified),
        }
    }
}
