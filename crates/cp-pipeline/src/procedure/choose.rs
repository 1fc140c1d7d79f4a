//! Choosing the final model.

use cp_data::Output;
use cp_metrics::Metric;
use cp_stats::{mean, midranks, sd};

use super::inner::{Inner, loss};
use super::{Procedure, TunedCandidate, applies};
use crate::{Choice, Result};

/// Two candidates tie when they differ by less than this many standard errors, paired by fold.
const TIE: f64 = 0.25;

impl Procedure {
    pub(super) fn choose(&self, candidates: &[TunedCandidate], inner: &Inner) -> Result<usize> {
        // One kind of output is eligible, so that every fold of a validation gives the same.
        let output = [Output::Risk, Output::Score]
            .into_iter()
            .find(|&o| candidates.iter().any(|c| c.output == o));
        let output = output.unwrap_or(Output::Class);
        let eligible =
            || (0..candidates.len()).filter(|&position| candidates[position].output == output);
        let first_best = |badness: &dyn Fn(usize) -> f64| {
            eligible().min_by(|&a, &b| badness(a).total_cmp(&badness(b)))
        };

        let chosen = match &self.pipeline.choice {
            Choice::Model(name) => Some(self.position(name)?),
            Choice::RankSum(metrics) => {
                let points = rank_points(metrics, candidates, inner);
                first_best(&|position| -points[position].iter().sum::<f64>())
            }
            Choice::Best => {
                let metric = if applies(inner.metric, output) { inner.metric } else { Metric::Auc };
                let by_fold = |c: &TunedCandidate| inner.values(metric, c.output, &c.out_of_fold);
                let values: Vec<_> = candidates.iter().map(by_fold).collect();
                let badness = |position: usize| loss(metric, mean(&values[position]));
                first_best(&badness).map(|best| {
                    let ties = |&position: &usize| {
                        let pairs = values[position].iter().zip(&values[best]);
                        let gaps: Vec<f64> = pairs.map(|(a, b)| a - b).collect();
                        badness(position) - badness(best)
                            <= TIE * sd(&gaps) / (gaps.len() as f64).sqrt()
                    };
                    eligible().find(ties).unwrap_or(best)
                })
            }
        };
        Ok(chosen.unwrap_or(0))
    }
}

/// Each candidate's points on each metric: 1 for the worst, and ties share.
pub(super) fn rank_points(
    metrics: &[Metric],
    candidates: &[TunedCandidate],
    inner: &Inner,
) -> Vec<Vec<f64>> {
    let ranks = |&metric: &Metric| {
        let goodness =
            |c: &TunedCandidate| -loss(metric, inner.mean(metric, c.output, &c.out_of_fold));
        midranks(&candidates.iter().map(goodness).collect::<Vec<_>>())
    };
    let ranks: Vec<Vec<f64>> = metrics.iter().map(ranks).collect();
    (0..candidates.len())
        .map(|position| ranks.iter().map(|ranks| ranks[position]).collect())
        .collect()
}
