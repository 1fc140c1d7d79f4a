//! One candidate model, ready to be fitted.

use cp_data::{Encoder, Monitor, Range, Samples, Seed, Settings, Size, Space, Training};
use cp_impute::Impute;
use cp_metrics::Metric;
use cp_resample::Strata;
use cp_tune::{Search, Tuner};

use super::applies;
use crate::error::Within;
use crate::fitted::{Preparation, Stepped, coarsened};
use crate::registry::{AnyLearner, AnySampler, AnyStep};
use crate::{Candidate, Monotone, Pipeline, Result};

/// A [`Candidate`] with its parts looked up and the study's settings filled in.
pub(crate) struct Method {
    pub name: String,
    pub learner: Box<dyn AnyLearner>,
    pub steps: Vec<Box<dyn AnyStep>>,
    pub sampler: Option<Box<dyn AnySampler>>,
    pub search: Search,
    pub search_folds: Option<usize>,
    pub metric: Metric,
    pub correct_risks: bool,
    pub monitor: Monitor,
    /// The declared directions, or none if it cannot obey them.
    pub monotone: Monotone,
    candidate: Candidate,
}

impl Method {
    pub(super) fn new(candidate: &Candidate, pipeline: &Pipeline) -> Result<Self> {
        let registry = &pipeline.registry;
        let place = if candidate.name.is_empty() { &candidate.learner } else { &candidate.name };
        let look_up = || {
            let learner = registry.learner(&candidate.learner, &candidate.settings)?;
            let mut steps = registry.steps(&candidate.steps)?;
            if !learner.capabilities().missing {
                // Even after complete training rows, a new patient may lack a value.
                let indicators = learner.variables().is_none();
                steps.push(Box::new(Impute { indicators, ..Impute::default() }));
            }
            let sampler = candidate.sampler.as_ref().or(pipeline.sampler.as_ref());
            let metric = candidate.metric.unwrap_or(pipeline.tuning.metric);
            let named = Some(candidate.name.clone()).filter(|name| !name.is_empty());
            let method = Method {
                name: named.unwrap_or_else(|| capitalised(&learner.describe())),
                sampler: sampler.map(|part| registry.sampler(part)).transpose()?,
                search: candidate.search.or(pipeline.tuning.search).unwrap_or_default(),
                search_folds: candidate.search_folds,
                metric: if applies(metric, learner.output()) { metric } else { Metric::Auc },
                correct_risks: pipeline.correct_risks,
                monitor: Monitor::default(),
                monotone: match learner.capabilities().monotone {
                    true => pipeline.monotone.clone(),
                    false => Monotone::default(),
                },
                learner,
                steps,
                candidate: candidate.clone(),
            };
            method.check_space().map(|()| method)
        };
        look_up().within(place)
    }

    /// Finds a mistyped range now, not minutes into the study.
    fn check_space(&self) -> Result<()> {
        if let Some(folds) = self.search_folds {
            cp_data::Error::check_range("search_folds", folds, 2..=10_000)?;
        }
        let Some(space) = &self.candidate.space else {
            return Ok(Tuner::new(&self.search, &Space::new(), Seed(0)).map(drop)?);
        };
        let trials = Tuner::new(&self.search, space, Seed(0))?.ask();
        trials.iter().try_for_each(|trial| Ok(self.learner.check(trial)?))
    }

    /// The ranges to search on training rows of this size.
    pub fn space(&self, size: Size) -> Space {
        self.candidate.space.clone().unwrap_or_else(|| {
            let free = |(field, _): &(String, Range)| !self.candidate.settings.contains_key(field);
            self.learner.space(size).into_iter().filter(free).collect()
        })
    }

    /// The field whose values each fit tries along the way, if any.
    pub fn path_field(&self) -> Option<&'static str> {
        let Candidate { settings, space, path, .. } = &self.candidate;
        let pinned = |field: &str| {
            settings.contains_key(field) || space.as_ref().is_some_and(|s| s.contains_key(field))
        };
        self.learner.path_field().filter(|field| path.unwrap_or(!pinned(field)))
    }

    /// Whether it has nothing to tune and no risks to correct.
    pub fn is_settled(&self) -> bool {
        self.candidate.space.as_ref().is_some_and(Space::is_empty)
            && self.path_field().is_none()
            && !(self.correct_risks && self.sampler.is_some())
    }

    /// The fields that the pipeline fixes.
    pub fn fixed(&self) -> &Settings {
        &self.candidate.settings
    }

    /// Takes rows from the shared steps to what the learner is fitted on.
    pub(super) fn prepare(
        &self,
        shared: &Stepped,
        seed: Seed,
    ) -> Result<(Preparation, Samples<'static>)> {
        let mut stepped = shared.clone().then(&self.steps, seed)?;
        let mut capabilities = self.learner.capabilities();
        capabilities.categories &= !self.candidate.one_hot;
        let encoder = match self.learner.variables() {
            Some(names) => Encoder::labelled(stepped.keep(&names)?),
            None => Encoder::fit(&stepped.training, capabilities),
        };
        let preparation = stepped.encode(encoder);
        let sample = |rows: &Training| match &self.sampler {
            Some(sampler) => {
                preparation.encoder.samples(&sampler.sample(rows, seed.child("sampler", 0))?)
            }
            None => preparation.encoder.samples(rows),
        };
        let rows = &match self.learner.keeps_values() {
            true => coarsened(&stepped.training)?,
            false => stepped.training,
        };
        let samples = match capabilities.stopping_share {
            // Stopping rows go before sampling, so that no copy or blend of them is fitted on.
            Some(share) if self.sampler.is_some() => {
                let fold = Strata::of(rows).split(share, seed.child("stopping", 0))?;
                let stopping = preparation.encoder.samples(&rows.take(&fold.assessment)?)?;
                sample(&rows.take(&fold.analysis)?)?.with_stopping(stopping)?
            }
            _ => sample(rows)?,
        };
        let samples = self.monotone.direct(&preparation, samples)?;
        Ok((preparation, samples.with_monitor(self.monitor.clone())))
    }
}

fn capitalised(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
