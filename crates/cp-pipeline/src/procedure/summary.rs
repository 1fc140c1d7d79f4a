//! What the procedure decided on the development rows.

use std::collections::BTreeMap;

use cp_data::{Output, Settings};
use cp_metrics::Metric;
use cp_select::Evidence;
use serde::{Deserialize, Serialize};

use super::choose::rank_points;
use super::{Fit, Procedure, Trial};
use crate::fitted::{Member, selections};
use crate::{Choice, Result};

/// How the final model was developed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Development {
    /// The models, then the votes.
    pub candidates: Vec<CandidateSummary>,
    /// The position of the final model among them.
    pub chosen: usize,
    /// The predictors that it uses.
    pub predictors: Vec<String>,
    /// The evidence of each selection method behind it.
    pub selection: Vec<Evidence>,
    /// Whether a selection kept nothing, so that the strongest single predictor stands in.
    pub fell_back: bool,
}

/// One candidate, tuned on all development rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CandidateSummary {
    /// Its name.
    pub name: String,
    /// What it predicts.
    pub output: Output,
    /// Its fixed and tuned fields.
    pub settings: Settings,
    /// A vote's members and their weights.
    pub members: Vec<(String, f64)>,
    /// The threshold at and above which it calls a row positive.
    pub threshold: f64,
    /// The metric that it was tuned on.
    pub metric: Metric,
    /// The field that each trial's path walks.
    pub path_field: Option<String>,
    /// Every trial, in order.
    pub trials: Vec<Trial>,
    /// Its metrics on the inner folds. It was tuned on these, so they are optimistic.
    pub inner: BTreeMap<Metric, FoldMean>,
    /// Under a rank-sum choice, its points on each metric.
    pub rank_points: Vec<(Metric, f64)>,
    /// Each variable's share of the learner's own importance measure, largest first.
    pub importance: Vec<(String, f64)>,
    /// Why the learner could not be applied as it stands, if so.
    pub caveat: Option<String>,
}

/// A metric over folds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FoldMean {
    /// The mean.
    pub mean: f64,
    /// The standard deviation between folds.
    pub sd: f64,
}

impl Procedure {
    /// Describes a fit of all candidates.
    pub fn summarise(&self, fit: &Fit) -> Result<Development> {
        let names = self.names();
        let ranked: &[Metric] = match &self.pipeline.choice {
            Choice::RankSum(metrics) => metrics,
            _ => &[],
        };
        let points = rank_points(ranked, &fit.candidates, &fit.inner);
        let mut summaries = Vec::new();
        for (position, candidate) in fit.candidates.iter().enumerate() {
            let over_folds = |metric| {
                let values = fit.inner.values(metric, candidate.output, &candidate.out_of_fold);
                let (mean, sd) = (cp_stats::mean(&values), cp_stats::sd(&values));
                sd.is_finite().then_some((metric, FoldMean { mean, sd }))
            };
            let mut summary = CandidateSummary {
                name: names[position].into(),
                output: candidate.output,
                settings: Settings::new(),
                members: Vec::new(),
                threshold: candidate.threshold,
                metric: fit.inner.metric,
                path_field: None,
                trials: Vec::new(),
                inner: Metric::ALL.into_iter().filter_map(over_folds).collect(),
                rank_points: ranked.iter().copied().zip(points[position].iter().copied()).collect(),
                importance: Vec::new(),
                caveat: None,
            };
            if let Some((method, tuned)) = self.methods.get(position).zip(fit.tuned.get(position)) {
                let pipeline = &fit.candidate(position)?.0.members[0];
                summary.settings =
                    method.fixed().clone().into_iter().chain(tuned.settings.clone()).collect();
                summary.metric = method.metric;
                summary.path_field = method.path_field().map(Into::into);
                summary.trials = tuned.trials.clone();
                summary.importance = importance(pipeline);
                summary.caveat = pipeline.model.state.caveat().map(Into::into);
            } else {
                let members = candidate.members.iter().map(|&member| names[member].to_string());
                summary.members =
                    members.zip(candidate.combination.weights().iter().copied()).collect();
            }
            summaries.push(summary);
        }
        let predictor = fit.candidate(fit.chosen)?.0;
        let steps = &predictor.members[0].preparation.steps;
        let evidence = steps.iter().flat_map(|step| step.state.evidence_as_json()).collect();
        Ok(Development {
            candidates: summaries,
            chosen: fit.chosen,
            fell_back: selections(steps).any(|selected| selected.fell_back),
            predictors: predictor.inputs().into_iter().map(Into::into).collect(),
            selection: serde_json::from_value(evidence).map_err(cp_data::Error::other)?,
        })
    }
}

fn importance(pipeline: &Member) -> Vec<(String, f64)> {
    let values = pipeline.model.state.importance().unwrap_or_default();
    let total: f64 = values.iter().map(|value| value.abs()).sum();
    let mut shares = BTreeMap::new();
    for (feature, value) in
        pipeline.preparation.encoder.features().into_iter().zip(values).filter(|_| total > 0.0)
    {
        *shares.entry(feature.variable).or_insert(0.0) += value.abs() / total;
    }
    let mut shares: Vec<(String, f64)> = shares.into_iter().collect();
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    shares
}
