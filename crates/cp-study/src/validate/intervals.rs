//! Estimates and intervals from one or more rounds of predictions.

use std::collections::{BTreeMap, HashSet};

use cp_core::internal::pick;
use cp_data::Holdout;
use cp_metrics::{
    Metric, Predictions, Replicates, Resamples, Sampling, auc, delong_paired, wilson,
};
use cp_pipeline::internal::{Round, Scored, applies};
use cp_resample::Strata;
use cp_stats::{Estimate, mean};

use super::scoring::Scoring;
use crate::Result;

/// Under this many patients on either side, a proportion is too skewed for the bootstrap.
const SPARSE: f64 = 5.0;

/// Each metric of one model, on the rows as they are and on each resample of the patients.
pub(super) type Draws = BTreeMap<Metric, Replicates>;

/// Each model's draws. All models see the same resamples, so their differences are paired.
pub(super) struct Resampled<'a> {
    scored: &'a Scored,
    /// For each repeat, and each model.
    rounds: Vec<Vec<Draws>>,
}

impl<'a> Resampled<'a> {
    /// Draws those of the `metrics` that apply to each model.
    pub fn new(scoring: Scoring, scored: &'a Scored, metrics: &[Metric]) -> Result<Self> {
        let resamples = scoring.resamples(&scored.rows, scored.rounds.len())?;
        let draw = |(round, resamples)| draw_round(round, resamples, metrics);
        let rounds = scored.rounds.iter().zip(&resamples).map(draw).collect::<Result<_>>()?;
        Ok(Resampled { scored, rounds })
    }

    /// One model's draws, over all repeats.
    ///
    /// Resampling fixed predictions misses that each patient also trains the other folds' models. If
    /// those are pure noise, every pair of patients then counts twice, which doubles the variance of
    /// the AUC; so its resamples are spread by the models' share of noise.
    pub fn of_model(&self, model: usize) -> Draws {
        let noise = self.scored.rounds[0].models[model].noise;
        let draw = |&metric: &Metric| {
            let noise = if metric == Metric::Auc { noise } else { 0.0 };
            Some((metric, self.with_noise(model, metric, noise)?))
        };
        self.rounds[0][model].keys().filter_map(draw).collect()
    }

    /// One metric's draws, with their variance raised by the share `noise`.
    pub fn with_noise(&self, model: usize, metric: Metric, noise: f64) -> Option<Replicates> {
        let rounds = self.rounds.iter().map(|round| round[model].get(&metric));
        let rounds: Vec<&Replicates> = rounds.collect::<Option<_>>()?;
        let estimate = |(round, draws): (&Round, &&Replicates)| match metric {
            Metric::Auc => auc_within_folds(self.scored, round, model),
            _ => draws.estimate.unwrap_or(f64::NAN),
        };
        let estimates: Vec<f64> = self.scored.rounds.iter().zip(&rounds).map(estimate).collect();
        Some(pool(&rounds, mean(&estimates), noise))
    }
}

/// The draws of all repeats of a cross-validation, around one `centre`.
///
/// Each resample keeps its distance from its own repeat's value, so the interval has the width of
/// one repeat's: repeating uses no new patients, and must not narrow it.
pub(super) fn pool(rounds: &[&Replicates], centre: f64, noise: f64) -> Replicates {
    let (estimate, widening) = (centre.is_finite().then_some(centre), (1.0 + noise).sqrt());
    let moved = |value: Option<f64>, own: Option<f64>| Some(estimate? + widening * (value? - own?));
    let values =
        rounds.iter().flat_map(|round| round.values.iter().map(|&v| moved(v, round.estimate)));
    Replicates { estimate, values: values.collect() }
}

fn draw_round(round: &Round, resamples: &Resamples, metrics: &[Metric]) -> Result<Vec<Draws>> {
    let lists = |output| -> (Vec<Metric>, Vec<Metric>) {
        metrics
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
    let mut replicates = resamples.metrics(&sets.collect::<Vec<_>>())?.into_iter().flatten();
    let gather = |(_, _, (a, b)): &(_, _, (Vec<Metric>, Vec<Metric>))| {
        a.iter().chain(b).copied().zip(&mut replicates).collect()
    };
    Ok(models.iter().map(gather).collect())
}

/// Whether DeLong's variance holds: for fitted models, on one row for each patient.
pub(super) fn suits_delong(scored: &Scored) -> bool {
    !scored.is_cross_validated() && Strata::of(&scored.rows).patients() == scored.rows.rows()
}

/// The p-value of DeLong's paired test between two models, where it holds.
pub(super) fn delong_p(scored: &Scored, models: [usize; 2]) -> Option<f64> {
    let [first, second] = models.map(|model| &scored.rounds[0].models[model].values);
    let test = suits_delong(scored).then(|| delong_paired(scored.rows.outcome(), first, second))?;
    Some(test.ok()?.p_value)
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
    sampling: Sampling,
) -> Option<Estimate> {
    // Only the sample's own share has a binomial count behind it. Case-control sampling multiplied
    // the odds of a predictive value by this much.
    let factor = match (metric, sampling.weight(rows.outcome()).ok()?) {
        (Metric::Ppv, weight) => weight,
        (Metric::Npv, weight) => 1.0 / weight,
        (Metric::Accuracy, weight) if weight != 1.0 => return None,
        _ => 1.0,
    };
    let scale = Sampling::Weighted { weight: factor };
    let (share, restore) = (scale.to_sample(&[]).ok()?(share), scale.to_population(&[]).ok()?);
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
    (patients > 0.0 && share.min(1.0 - share) * patients < SPARSE)
        .then(|| wilson(share, patients).map(restore))
}
