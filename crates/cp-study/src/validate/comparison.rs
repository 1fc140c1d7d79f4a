//! Two models on the same patients, folds and resamples.

use std::collections::BTreeMap;

use cp_data::Output;
use cp_dca::DecisionCurve;
use cp_metrics::{Metric, Replicates, Sampling};
use cp_pipeline::internal::{Scored, Scores};
use cp_resample::Strata;
use cp_stats::{Estimate, mean};
use serde::{Deserialize, Serialize};

use super::intervals::{Resampled, delong_p, interval, pool};
use super::scoring::Scoring;
use crate::Result;

/// What one model gains over another. Under cross-validation, each figure is a mean over repeats.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The number of rows that both were judged on.
    pub rows: usize,
    /// The number with the event.
    pub events: usize,
    /// The two models. Each difference is the first minus the second.
    pub models: [ComparedModel; 2],
    /// The paired difference in each metric that applies to both.
    pub differences: BTreeMap<Metric, Estimate>,
    /// The p-value of DeLong's paired test, for fitted models on one row for each patient.
    pub delong_p: Option<f64>,
    /// The net benefits, if both give risks.
    pub net_benefit: Vec<NetBenefitDifference>,
}

/// One side of a [`Comparison`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ComparedModel {
    /// Its name.
    pub name: String,
    /// Its metrics, with bootstrap intervals.
    pub metrics: BTreeMap<Metric, Estimate>,
    /// Its decision curve, if it gives risks; under cross-validation, from the first repeat.
    pub decision: Option<DecisionCurve>,
}

/// Two models' net benefit at one threshold.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NetBenefitDifference {
    /// Patients with at least this risk are treated.
    pub threshold: f64,
    /// The net benefit of the first model, and of the second.
    pub models: [Estimate; 2],
    /// The first minus the second.
    pub difference: Estimate,
}

impl Comparison {
    /// The metrics by which models that rank patients differently are compared.
    pub(crate) const METRICS: [Metric; 3] = [Metric::Auc, Metric::Brier, Metric::LogLoss];

    /// Compares the two models of `pair`.
    pub(crate) fn new(scoring: Scoring, pair: &Scored, metrics: &[Metric]) -> Result<Comparison> {
        let (rows, first) = (&pair.rows, &pair.rounds[0].models);
        let resampled = Resampled::new(scoring, pair, metrics)?;
        let noise = noise_of_difference(pair, scoring.sampling)?;
        let difference = |&metric: &Metric| {
            let [a, b] = [0, 1].map(|model| resampled.with_noise(model, metric, noise));
            Some((metric, a?.minus(&b?).interval()))
        };
        let model = |model: usize| {
            let Scores { output, values, .. } = &first[model];
            let curve = || scoring.curve(rows, values).curve(rows.outcome(), values).ok();
            let draws = resampled.of_model(model).into_iter();
            ComparedModel {
                name: pair.names[model].clone(),
                metrics: draws.map(|(metric, draws)| (metric, interval(metric, &draws))).collect(),
                decision: (*output == Output::Risk).then(curve).flatten(),
            }
        };
        let losses = metrics.iter().filter(|metric| Comparison::METRICS.contains(metric));
        Ok(Comparison {
            rows: rows.rows(),
            events: rows.events(),
            models: [0, 1].map(model),
            differences: losses.filter_map(difference).collect(),
            delong_p: delong_p(pair, [0, 1]),
            net_benefit: net_benefit(scoring, pair, noise).unwrap_or_default(),
        })
    }
}

/// `None` unless both models give risks, and some threshold may be shown.
fn net_benefit(scoring: Scoring, pair: &Scored, noise: f64) -> Option<Vec<NetBenefitDifference>> {
    let risks = |round: usize| [0, 1].map(|model| &pair.rounds[round].models[model].values[..]);
    pair.rounds[0].models.iter().all(|model| model.output == Output::Risk).then_some(())?;
    let dca = scoring.table(&pair.rows, &risks(0));
    let resamples = scoring.resamples(&pair.rows, pair.rounds.len()).ok()?;
    let draw = |(round, resamples)| {
        let [a, b] = risks(round).map(|risks| dca.replicates(resamples, risks).ok());
        Some([a?, b?])
    };
    let rounds: Vec<_> = resamples.iter().enumerate().map(draw).collect::<Option<_>>()?;
    let at = |(index, &threshold): (usize, &f64)| {
        let draws = |model: usize, noise: f64| {
            let rounds: Vec<&Replicates> =
                rounds.iter().map(|round| &round[model][index]).collect();
            let estimates: Vec<f64> = rounds.iter().filter_map(|round| round.estimate).collect();
            pool(&rounds, mean(&estimates), noise)
        };
        let models = [0, 1].map(|model| draws(model, 0.0).interval());
        let difference = draws(0, noise).minus(&draws(1, noise)).interval();
        NetBenefitDifference { threshold, models, difference }
    };
    Some(dca.thresholds.iter().enumerate().map(at).collect())
}

/// The share by which the variance of a cross-validated difference exceeds that of its resamples.
///
/// Resampling fixed predictions misses that each patient also trains the other folds' models. For
/// nested regressions the resamples' variance is in proportion to the chi-square distance between
/// the models' risks, and the missing part to the distance that fitting noise alone would give: one
/// for each coefficient. That is estimated by the jackknife, from how the difference moves between
/// folds. A learner's own randomness inflates the jackknife, so it is capped at the whole distance,
/// or at one coefficient's worth if that is more.
fn noise_of_difference(pair: &Scored, sampling: Sampling) -> Result<f64> {
    let [a, b] = [0, 1].map(|model| &pair.rounds[0].models[model]);
    let folds = a.probes.len();
    if folds < 2 {
        return Ok(0.0);
    }
    if a.output != Output::Risk || b.output != Output::Risk {
        return Ok(1.0);
    }
    let to_sample = sampling.to_sample(pair.rows.outcome())?;
    let of_row = |row: usize| {
        let risks = a.probes.iter().zip(&b.probes).map(|(a, b)| [a[row], b[row]].map(to_sample));
        let (gaps, middles): (Vec<f64>, Vec<f64>) =
            risks.map(|[a, b]| (a - b, a.midpoint(b))).unzip();
        let (risk, scatter) = (mean(&middles), cp_stats::sd(&gaps).powi(2));
        let variance = (risk * (1.0 - risk)).max(f64::EPSILON);
        ((mean(&gaps).powi(2) + scatter) / variance, (folds - 1) as f64 * scatter / variance)
    };
    let (whole, noise): (Vec<f64>, Vec<f64>) = (0..a.probes[0].len()).map(of_row).unzip();
    let patients = Strata::of(&pair.rows).patients() as f64;
    let [whole, noise] = [whole, noise].map(|rows| patients * mean(&rows));
    Ok(if whole > 0.0 { noise.min(whole.max(1.0)) / whole } else { 0.0 })
}
