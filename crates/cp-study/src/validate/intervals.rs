//! Estimates and intervals from one or more rounds of predictions.

use std::collections::{BTreeMap, HashSet};

use cp_core::internal::pick;
use cp_data::Holdout;
use cp_metrics::{Bootstrap, Metric, Predictions, Replicates, auc, wilson};
use cp_stats::{Estimate, mean};

use crate::Result;
use cp_pipeline::internal::{Round, Scored, applies};

/// Under this many patients on either side, a proportion is too skewed for the bootstrap.
const SPARSE: f64 = 5.0;

/// Each metric of one model, on the rows as they are and on each resample of the patients.
pub(super) type Draws = BTreeMap<Metric, Replicates>;

/// Each model's draws. All models see the same resamples, so their differences are paired.
///
/// Repeats of a cross-validation share the resamples out between them. The estimate is their
/// mean, and each resample keeps its distance from its own repeat's value, so the interval has
/// the width of one repeat's: repeating uses no new patients, and must not narrow it.
///
/// Resampling fixed predictions misses that each patient also trains the other folds' models. If
/// those are pure noise, every pair of patients then counts twice, which doubles the variance of
/// the AUC; so its resamples are spread by the models' share of noise.
pub(super) fn draws(scored: &Scored, bootstrap: Bootstrap) -> Result<Vec<Draws>> {
    let resamples = bootstrap.resamples.div_ceil(scored.rounds.len());
    let draw = |(index, round): (usize, &Round)| {
        draw_round(
            scored,
            round,
            Bootstrap { resamples, seed: bootstrap.seed.child("repeat", index), ..bootstrap },
        )
    };
    let rounds = scored.rounds.iter().enumerate().map(draw).collect::<Result<Vec<_>>>()?;

    let combine = |model: usize, metric: Metric| {
        let of_round = |round: usize| &rounds[round][model][&metric];
        let estimate = |round: usize| match metric {
            Metric::Auc => auc_within_folds(scored, &scored.rounds[round], model),
            _ => of_round(round).estimate.unwrap_or(f64::NAN),
        };
        let centre = mean(&(0..rounds.len()).map(estimate).collect::<Vec<_>>());
        let noise = if metric == Metric::Auc { scored.rounds[0].models[model].noise } else { 0.0 };
        let widening = (1.0 + noise).sqrt();
        let moved = |round: usize| {
            let own = of_round(round).estimate.filter(|_| centre.is_finite());
            of_round(round)
                .values
                .iter()
                .map(move |value| Some(centre + widening * ((*value)? - own?)))
        };
        Replicates {
            estimate: centre.is_finite().then_some(centre),
            values: (0..rounds.len()).flat_map(moved).collect(),
        }
    };
    let model = |model: usize| {
        rounds[0][model].keys().map(|&metric| (metric, combine(model, metric))).collect()
    };
    Ok((0..scored.names.len()).map(model).collect())
}

fn draw_round(scored: &Scored, round: &Round, bootstrap: Bootstrap) -> Result<Vec<Draws>> {
    let lists = |output| -> (Vec<Metric>, Vec<Metric>) {
        Metric::ALL
            .iter()
            .filter(|&&metric| applies(metric, output))
            .partition(|metric| !metric.needs_threshold())
    };
    let models: Vec<_> =
        round.models.iter().map(|scores| (scores, scores.calls(), lists(scores.output))).collect();
    let sets = models.iter().flat_map(|(scores, calls, (of_scores, of_calls))| {
        [
            Predictions { scores: &scores.values, threshold: None, metrics: of_scores },
            Predictions { scores: calls, threshold: Some(0.5), metrics: of_calls },
        ]
    });
    let resamples = bootstrap.of(scored.rows.outcome(), Some(scored.rows.patients()))?;
    let mut replicates = resamples.metrics(&sets.collect::<Vec<_>>())?.into_iter().flatten();
    let gather = |(_, _, (a, b)): &(_, _, (Vec<Metric>, Vec<Metric>))| {
        a.iter().chain(b).copied().zip(&mut replicates).collect()
    };
    Ok(models.iter().map(gather).collect())
}

/// The mean of the folds' AUCs. Pooling the folds would rank one model's predictions against
/// another's, which biases weak models downward.
fn auc_within_folds(scored: &Scored, round: &Round, model: usize) -> f64 {
    let of_fold = |rows: Vec<usize>| {
        auc(&pick(scored.rows.outcome(), &rows), &pick(&round.models[model].values, &rows))
            .unwrap_or(f64::NAN)
    };
    mean(&round.rows_by_fold().map(of_fold).collect::<Vec<_>>())
}

/// The percentile interval, within the values that the metric can take. Resampling biases some
/// metrics, so it is stretched to its estimate if need be.
pub(super) fn interval(metric: Metric, replicates: &Replicates) -> Estimate {
    let (low, high) = metric.range().into_inner();
    let Estimate { estimate, lower, upper } = replicates.interval().map(|x| x.clamp(low, high));
    let reach = |limit: Option<f64>, pick: fn(f64, f64) -> f64| Some(pick(limit?, estimate?));
    Estimate { estimate, lower: reach(lower, f64::min), upper: reach(upper, f64::max) }
}

/// Wilson's interval for a proportion of calls with few patients on one side. Resamples cannot
/// hold an error that was never seen, so they would put 12 of 12 between 1 and 1.
pub(super) fn sparse_proportion(
    metric: Metric,
    share: f64,
    rows: &Holdout,
    calls: &[f64],
) -> Option<Estimate> {
    let is_counted = match metric {
        Metric::Sensitivity => |event: bool, _: bool| event,
        Metric::Specificity => |event: bool, _: bool| !event,
        Metric::Ppv => |_: bool, positive: bool| positive,
        Metric::Npv => |_: bool, positive: bool| !positive,
        Metric::Accuracy => |_: bool, _: bool| true,
        _ => return None,
    };
    let counted = (0..calls.len()).filter(|&i| is_counted(rows.outcome()[i], calls[i] == 1.0));
    let patients = counted.map(|i| rows.patients()[i]).collect::<HashSet<_>>().len() as f64;
    (patients > 0.0 && share.min(1.0 - share) * patients < SPARSE).then(|| wilson(share, patients))
}
