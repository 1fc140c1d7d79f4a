//! From predictions to evaluations.

use std::collections::BTreeMap;

use cp_core::internal::pick;
use cp_data::{Column, Output, Values, disclosure};
use cp_dca::DecisionPoint;
use cp_metrics::{Confusion, Metric, Replicates, Threshold, delong};
use cp_resample::Strata;
use rayon::prelude::*;

use super::intervals::{Resampled, delong_p, interval, sparse_proportion, suits_delong};
use super::{
    AddedValue, Comparison, Curves, Difference, Evaluation, Existing, Performance, Scored, Scores,
    Scoring, Subset,
};
use crate::{Error, Protocol, Result, SetKind, Validation};

/// The most levels that a column of subgroups or centres may have.
const MOST_GROUPS: usize = 200;

/// Turns predictions into evaluations.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    scoring: Scoring<'a>,
    curves: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(protocol: &'a Protocol) -> Self {
        Evaluator { scoring: Scoring::new(protocol), curves: true }
    }

    /// Leaves out the curves, the table of net benefit and the markers.
    pub fn without_curves(&self) -> Self {
        Evaluator { curves: false, ..*self }
    }

    pub fn evaluate(&self, name: &str, kind: SetKind, scored: &Scored) -> Result<Evaluation> {
        let scoring = self.scoring.of_set(name);
        let this = Evaluator { scoring, ..*self };
        let Validation { subgroups, scores, apparent, .. } = &scoring.protocol.validation;
        // An external cohort need not have every column.
        let column = |name: &String| scored.rows.column(name).ok();
        let subgroup = |column: &Column| Ok((column.name().into(), this.by_level(scored, column)?));
        let against = |score: &Column| this.against(scored, score).transpose();
        // A study has better rows to judge a marker on than those that it trained on.
        let has_better = *apparent && !scoring.protocol.is_bootstrap_only();
        let adds_markers = self.curves && !(has_better && kind == SetKind::Apparent);
        let markers = adds_markers.then(|| AddedValue::of_each(scoring, scored)).transpose()?;
        Ok(Evaluation {
            name: name.into(),
            kind,
            all: this.subset(name, scored)?,
            subgroups: subgroups.iter().filter_map(column).map(subgroup).collect::<Result<_>>()?,
            scores: scores.iter().filter_map(column).filter_map(against).collect::<Result<_>>()?,
            prevalence: scoring.prevalence(&scored.rows),
            net_benefit: this.net_benefit(scored).unwrap_or_default(),
            markers: markers.unwrap_or_default(),
        })
    }

    /// The headline's decision curve at a few thresholds, from the resamples behind its band.
    fn net_benefit(&self, scored: &Scored) -> Option<Vec<DecisionPoint>> {
        let (rows, model) = (&scored.rows, &scored.rounds[0].models[scored.headline]);
        (self.curves && model.output == Output::Risk).then_some(())?;
        let resamples = self.scoring.bootstrap().of(rows.outcome(), Some(rows.patients())).ok()?;
        let dca = self.scoring.table(rows, &[&model.values]);
        Some(dca.curve_with_bands(&resamples, &model.values).ok()?.points)
    }

    /// The headline's performance at each level of a column.
    pub fn by_level(&self, scored: &Scored, column: &Column) -> Result<Vec<Subset>> {
        let sampling = self.scoring.sampling.of_subgroups(scored.rows.outcome())?;
        let this = Evaluator { scoring: Scoring { sampling, ..self.scoring }, ..*self };
        let patients = scored.rows.patients();
        let pooled = disclosure::pooled(&column.to_categories(), patients);
        levels(&column.with_values(Values::Categorical(pooled)))?
            .into_iter()
            .filter(|(_, rows)| disclosure::is_enough(pick(patients, rows)))
            .map(|(level, rows)| this.part(&level, &scored.subset(&rows)?, scored))
            .collect()
    }

    /// Predictions from elsewhere, whose threshold has to be chosen on these very rows.
    pub fn existing(&self, outcome: &[bool], output: Output, values: Vec<f64>) -> Scores {
        let rule = if output == Output::Risk {
            self.scoring.protocol.threshold
        } else {
            Threshold::Youden
        };
        let threshold = rule
            .choose_for(self.scoring.sampling, outcome, &values)
            .map_or(values[0], |cutoff| cutoff.threshold);
        Scores::new(output, values, threshold)
    }

    /// The headline beside an existing score, on the rows that have it.
    fn against(&self, scored: &Scored, score: &Column) -> Result<Option<Subset>> {
        let Existing { rows, output, values, .. } = Existing::read(score);
        if !disclosure::is_enough(pick(scored.rows.patients(), &rows)) {
            return Ok(None);
        }
        let mut pair = scored.subset(&rows)?;
        let existing = self.existing(pair.rows.outcome(), output, values);
        pair.names.push(score.name().into());
        pair.rounds.iter_mut().for_each(|round| round.models.push(existing.clone()));
        self.part(score.name(), &pair, scored).map(Some)
    }

    /// Some rows of `whole`. They keep its threshold, which may be the score of a row they lack.
    fn part(&self, name: &str, part: &Scored, whole: &Scored) -> Result<Subset> {
        let mut subset = self.subset(name, part)?;
        subset.models[subset.headline].threshold = whole.threshold(whole.headline);
        Ok(subset)
    }

    fn subset(&self, name: &str, scored: &Scored) -> Result<Subset> {
        let (outcome, first) = (scored.rows.outcome(), &scored.rounds[0]);
        let (scoring, independent) = (self.scoring, suits_delong(scored));
        let resampled = Resampled::new(scoring, scored, &Metric::ALL)?;
        let draws: Vec<_> = (0..scored.names.len()).map(|m| resampled.of_model(m)).collect();
        let resamples = scoring.bootstrap().of(outcome, Some(scored.rows.patients()))?;

        let performance = |(position, scores): (usize, &Scores)| {
            let calls = scores.calls();
            let estimate = |(&metric, draws): (&Metric, &Replicates)| {
                let sparse = |share| {
                    sparse_proportion(metric, share, &scored.rows, &calls, scoring.sampling)
                };
                (metric, draws.estimate.and_then(sparse).unwrap_or_else(|| interval(metric, draws)))
            };
            let mut metrics: BTreeMap<_, _> = draws[position].iter().map(estimate).collect();
            let by_delong = independent.then(|| delong(outcome, &scores.values).ok()).flatten();
            let bands = (position == scored.headline).then_some(&resamples);
            Performance {
                name: scored.names[position].clone(),
                output: scores.output,
                bootstrap_auc: by_delong
                    .and_then(|auc| metrics.insert(Metric::Auc, auc.interval())),
                metrics,
                threshold: scored.threshold(position),
                confusion: Confusion::at(outcome, &calls, 0.5).ok(),
                curves: if self.curves {
                    Curves::new(scoring, &scored.rows, scores, bands)
                } else {
                    Curves::default()
                },
            }
        };
        let difference = |other: usize| {
            let minus = |metric| {
                Some((
                    metric,
                    draws[scored.headline]
                        .get(&metric)?
                        .minus(draws[other].get(&metric)?)
                        .interval(),
                ))
            };
            Difference {
                from: scored.names[other].clone(),
                metrics: Comparison::METRICS.into_iter().filter_map(minus).collect(),
                delong_p: delong_p(scored, [scored.headline, other]),
            }
        };
        Ok(Subset {
            name: name.into(),
            rows: outcome.len(),
            events: scored.rows.events(),
            patients: Strata::of(&scored.rows).patients(),
            models: first.models.par_iter().enumerate().map(performance).collect(),
            headline: scored.headline,
            differences: (0..scored.names.len())
                .filter(|&other| other != scored.headline)
                .map(difference)
                .collect(),
        })
    }
}

/// The rows at each level of a column that has any, those with no value last.
pub(crate) fn levels(column: &Column) -> Result<Vec<(String, Vec<usize>)>> {
    let categories = column.to_categories();
    let mut levels: Vec<_> =
        categories.levels().iter().map(|level| (level.clone(), Vec::new())).collect();
    levels.push(("(missing)".into(), Vec::new()));
    let last = levels.len() - 1;
    categories.codes().enumerate().for_each(|(row, code)| levels[code.unwrap_or(last)].1.push(row));
    levels.retain(|(_, rows)| !rows.is_empty());
    let (name, count) = (column.name(), levels.len());
    let message = format_args!(
        "`{name}` has {count} values, too many for groups; derive bands of it, or merge its levels"
    );
    Error::require(count <= MOST_GROUPS, message)?;
    Ok(levels)
}
