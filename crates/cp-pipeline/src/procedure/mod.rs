//! The whole modelling procedure: prepare, tune, combine, choose, refit.
//!
//! It sees only [`Training`] rows, so whatever validates it by calling [`Procedure::fit`] on part
//! of a cohort is honest about every one of those decisions.

mod choose;
mod describe;
mod inner;
mod method;
mod monotone;
mod printed;
mod summary;
mod tune;
mod vote;

use cp_data::{Monitor, Output, Seed, Training};
use cp_metrics::{Metric, Recalibrated, Sampling, Threshold};
pub use describe::ModelMethod;
use inner::Inner;
use method::Method;
use rayon::prelude::*;
pub use summary::{CandidateSummary, Development, FoldMean};
use tune::Tuned;
pub use tune::{PathScore, Trial};

use crate::error::Within;
use crate::fitted::{Combination, Predictor, Stepped};
use crate::registry::AnyStep;
use crate::{Choice, Error, Pipeline, Result};

/// A [`Pipeline`] with its learners, steps and samplers looked up.
pub struct Procedure {
    pub(crate) pipeline: Pipeline,
    steps: Vec<Box<dyn AnyStep>>,
    methods: Vec<Method>,
    /// For each vote, its members' positions among the methods.
    voters: Vec<Vec<usize>>,
}

/// A tuned model or a vote, before it is refitted.
struct TunedCandidate {
    output: Output,
    members: Vec<usize>,
    combination: Combination,
    /// Predictions for the inner assessment rows.
    out_of_fold: Vec<f64>,
    threshold: f64,
}

impl TunedCandidate {
    fn single(position: usize, output: Output, out_of_fold: Vec<f64>, threshold: f64) -> Self {
        let (members, combination) = (vec![position], Combination::Single);
        TunedCandidate { output, members, combination, out_of_fold, threshold }
    }
}

/// What the inner cross-validation decides.
struct Comparison {
    chosen: usize,
    candidates: Vec<TunedCandidate>,
    tuned: Vec<Tuned>,
    inner: Inner,
}

/// Which candidates to refit on all training rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Refit {
    /// Every one, to be compared and described.
    All,
    /// Only the one that is chosen.
    Chosen,
    /// The same, when its threshold will not be used and so need not be found.
    Predictions,
}

/// The outcome of the procedure on some training rows.
pub struct Fit {
    /// The position of the final model among the candidates.
    pub chosen: usize,
    predictors: Vec<Option<Predictor>>,
    candidates: Vec<TunedCandidate>,
    tuned: Vec<Tuned>,
    inner: Inner,
}

impl Fit {
    /// A refitted candidate and its threshold.
    pub fn candidate(&self, position: usize) -> Result<(&Predictor, f64)> {
        let predictor = self.predictors[position].as_ref();
        let predictor =
            predictor.ok_or_else(|| Error::Protocol("that candidate was not refitted".into()))?;
        Ok((predictor, self.candidates[position].threshold))
    }
}

impl Procedure {
    /// Looks up and checks all that a pipeline names.
    pub fn new(pipeline: Pipeline) -> Result<Self> {
        Error::require(!pipeline.models.is_empty(), "a pipeline needs a model")?;
        pipeline.threshold.check()?;
        pipeline.sampling.check()?;
        let method = |candidate| Method::new(candidate, &pipeline);
        let methods = pipeline.models.iter().map(method).collect::<Result<Vec<_>>>()?;
        let is_distorted = !pipeline.correct_risks && methods.iter().any(|m| m.sampler.is_some());
        Error::require(
            !is_distorted || pipeline.sampling == Sampling::Cohort,
            "a stated `prevalence` cannot hold in risks that a sampler distorts; set `correct_risks = true`",
        )?;
        let voters =
            pipeline.votes.iter().map(|vote| vote::members(vote, &methods).within(&vote.name));
        let voters = voters.collect::<Result<_>>()?;
        let procedure = Procedure {
            steps: pipeline.registry.steps(&pipeline.steps)?,
            pipeline,
            methods,
            voters,
        };
        let names = procedure.names();
        for (position, name) in names.iter().enumerate() {
            let message = format_args!("two models are called `{name}`; give each its own `name`");
            Error::require(!names[..position].contains(name), message)?;
        }
        if let Choice::Model(name) = &procedure.pipeline.choice {
            procedure.position(name)?;
        }
        procedure.check_monotone()?;
        Ok(procedure)
    }

    /// Lets another thread stop its tuning and its fits.
    pub fn with_monitor(mut self, monitor: &Monitor) -> Self {
        self.methods.iter_mut().for_each(|method| method.monitor = monitor.clone());
        self
    }

    /// The same procedure, for training rows that were drawn in another way.
    pub fn with_sampling(mut self, sampling: Sampling) -> Self {
        self.pipeline.sampling = sampling;
        self
    }

    /// The names of the candidates: the models, then the votes.
    pub fn names(&self) -> Vec<&str> {
        let votes = self.pipeline.votes.iter().map(|vote| vote.name.as_str());
        self.methods.iter().map(|method| method.name.as_str()).chain(votes).collect()
    }

    /// The position of the candidate with this name.
    pub fn position(&self, name: &str) -> Result<usize> {
        let names = self.names();
        let position = names.iter().position(|&known| known == name);
        position.ok_or_else(|| Error::unknown("model", name, names))
    }

    /// Fits the steps that all models share.
    pub fn prepare(&self, training: Training, seed: Seed) -> Result<Stepped> {
        Stepped::new(training).then(&self.steps, seed)
    }

    /// Runs the whole procedure on these rows.
    pub fn fit(&self, training: &Training, refit: Refit, seed: Seed) -> Result<Fit> {
        self.pipeline.monotone.check_names(training.predictors())?;
        let Comparison { chosen, candidates, tuned, inner } =
            match self.without_choices(training, refit) {
                Some(settled) => settled,
                None => self.compare(training, seed)?,
            };
        let shared = self.prepare(training.clone(), seed)?;
        let fit = |(position, (method, tuned)): (usize, (&Method, &Tuned))| {
            let wanted = refit == Refit::All || candidates[chosen].members.contains(&position);
            let fit = || method.fit(&shared, tuned, seed.child(&method.name, 1));
            wanted.then(fit).transpose().within(&method.name)
        };
        let pipelines =
            self.methods.par_iter().zip(&tuned).enumerate().map(fit).collect::<Result<Vec<_>>>()?;
        let assemble = |candidate: &TunedCandidate| {
            let fitted = |&member: &usize| pipelines[member].clone();
            let members = candidate.members.iter().map(fitted).collect::<Option<_>>()?;
            Some(Predictor { members, combination: candidate.combination.clone(), update: None })
        };
        let predictors = candidates.iter().map(assemble).collect();
        self.shift_to_population(Fit { chosen, predictors, candidates, tuned, inner }, training)
    }

    /// Adds to each model's log-odds the constant that undoes case-control sampling. The same rows
    /// stay positive.
    fn shift_to_population(&self, mut fit: Fit, training: &Training) -> Result<Fit> {
        if self.pipeline.sampling == Sampling::Cohort {
            return Ok(fit);
        }
        let intercept = -self.pipeline.sampling.weight(training.outcome())?.ln();
        let shift = Recalibrated::Line { intercept, slope: 1.0 };
        for (predictor, candidate) in fit.predictors.iter_mut().zip(&mut fit.candidates) {
            if let Some(predictor) = predictor.as_mut().filter(|_| candidate.output == Output::Risk)
            {
                predictor.update = Some(shift.clone());
                candidate.threshold = match self.pipeline.threshold {
                    Threshold::Fixed(risk) => risk,
                    _ => shift.apply(&[candidate.threshold])?[0],
                };
            }
        }
        Ok(fit)
    }

    /// Tunes each model on the inner folds, forms the votes, and chooses among them all.
    fn compare(&self, training: &Training, seed: Seed) -> Result<Comparison> {
        let (inner, folds) = Inner::new(self, training, None, seed.child("inner", 0))?;
        let tune = |method: &Method| {
            let seed = seed.child(&method.name, 0);
            let Some(count) = method.search_folds else {
                return method.tune(&inner, &folds, None, seed);
            };
            let (own, own_folds) = Inner::new(self, training, Some(count), seed.child("own", 0))?;
            let Tuned { settings, trials, .. } = method.tune(&own, &own_folds, None, seed)?;
            let mut tuned = method.tune(&inner, &folds, Some(settings), seed)?;
            tuned.trials = trials;
            Ok(tuned)
        };
        let tune = |method: &Method| tune(method).within(&method.name);
        let mut tuned = self.methods.par_iter().map(tune).collect::<Result<Vec<Tuned>>>()?;

        let mut candidates = Vec::new();
        for (position, (method, tuned)) in self.methods.iter().zip(&mut tuned).enumerate() {
            let (output, out_of_fold) =
                (method.learner.output(), std::mem::take(&mut tuned.out_of_fold));
            let threshold = inner.threshold(output, &out_of_fold);
            candidates.push(TunedCandidate::single(position, output, out_of_fold, threshold));
        }
        for (vote, members) in self.pipeline.votes.iter().zip(&self.voters) {
            candidates.push(vote::candidate(vote, members, &candidates, &inner));
        }
        Ok(Comparison { chosen: self.choose(&candidates, &inner)?, candidates, tuned, inner })
    }

    /// The result of [`compare`](Procedure::compare), where it needs no inner folds: for one model
    /// with nothing to tune, no threshold to find and no risks to correct.
    fn without_choices(&self, training: &Training, refit: Refit) -> Option<Comparison> {
        let ([method], (Refit::Chosen, Threshold::Fixed(_)) | (Refit::Predictions, _)) =
            (&self.methods[..], (refit, self.pipeline.threshold))
        else {
            return None;
        };
        let (inner, output) =
            (Inner::without_folds(&self.pipeline, training).ok()?, method.learner.output());
        let candidate = TunedCandidate::single(0, output, Vec::new(), inner.threshold(output, &[]));
        let (candidates, tuned) = (vec![candidate], vec![Tuned::default()]);
        method.is_settled().then_some(Comparison { chosen: 0, candidates, tuned, inner })
    }
}

/// Whether a metric means anything for this kind of prediction.
pub fn applies(metric: Metric, output: Output) -> bool {
    match output {
        Output::Risk => true,
        Output::Score | Output::Class => !metric.needs_risks(),
    }
}
