//! Steps, a sampler and learners as one value.

mod candidate;
mod monotone;
mod tuning;
mod vote;

pub use candidate::Candidate;
use cp_data::{Direction, Learner, Sampler, Step};
use cp_metrics::{Sampling, Threshold};
pub use monotone::Monotone;
pub use tuning::{Choice, Tuning};
pub use vote::{Vote, VoteKind};

use crate::{Part, Registry};

/// Preparation and a learner, which are fitted together so that nothing leaks between them.
///
/// Whatever the learner needs is added after the steps: imputation unless it takes missing values,
/// the encoding of categories, and scaling. With several models, each is tuned and one is chosen by
/// a cross-validation inside the training rows.
#[derive(Clone)]
pub struct Pipeline {
    /// Preparation for all models, in order.
    pub steps: Vec<Part>,
    /// Resampling of the training rows, after the steps.
    pub sampler: Option<Part>,
    /// The candidate models, simplest first.
    pub models: Vec<Candidate>,
    /// Further candidates that combine those models.
    pub votes: Vec<Vote>,
    /// The predictors that must raise or lower the risk.
    pub monotone: Monotone,
    /// The inner cross-validation that tunes and compares them.
    pub tuning: Tuning,
    /// How the final model is chosen among them.
    pub choice: Choice,
    /// How each model's threshold is chosen; by default it is a risk of 0.5.
    pub threshold: Threshold,
    /// Whether risks distorted by a sampler are shifted back to the real prevalence.
    pub correct_risks: bool,
    /// How the training rows were drawn. Models are fitted and tuned on them as they are, and the
    /// risks are then shifted to their population's prevalence.
    pub sampling: Sampling,
    /// Where the parts are looked up. Those given as values are added to it, so it loads the model
    /// again.
    pub registry: Registry,
}

impl Pipeline {
    /// The learner with exactly these settings.
    pub fn new<L: Learner + Default>(learner: L) -> Pipeline {
        Pipeline::empty().or(learner)
    }

    /// The learner, tuned over its own ranges. Fields that differ from its default stay as they are.
    pub fn tuned<L: Learner + Default>(learner: L) -> Pipeline {
        Pipeline::empty().with_candidate::<L>(Candidate::of("", &learner))
    }

    /// Adds another learner, or other settings, to choose from.
    pub fn or<L: Learner + Default>(self, learner: L) -> Pipeline {
        self.with_candidate::<L>(Candidate::of("", &learner).untuned())
    }

    /// Adds a step after those so far.
    pub fn with_step<S: Step>(mut self, step: S) -> Pipeline {
        self.steps.push(Part::step(step));
        Pipeline { registry: self.registry.with_step::<S>(), ..self }
    }

    /// Declares that a predictor raises or lowers the risk; see [`Monotone`].
    pub fn with_direction(mut self, predictor: &str, direction: Direction) -> Pipeline {
        match direction {
            Direction::Raises => self.monotone.raises.push(predictor.into()),
            Direction::Lowers => self.monotone.lowers.push(predictor.into()),
        }
        self
    }

    /// Resamples the rows that each model is fitted on.
    pub fn with_sampler<S: Sampler>(self, sampler: S) -> Pipeline {
        let registry = self.registry.with_sampler::<S>();
        Pipeline { sampler: Some(Part::sampler(sampler)), registry, ..self }
    }

    fn empty() -> Pipeline {
        Pipeline {
            steps: Vec::new(),
            sampler: None,
            models: Vec::new(),
            votes: Vec::new(),
            monotone: Monotone::default(),
            tuning: Tuning { folds: Some(5), ..Tuning::default() },
            choice: Choice::Best,
            threshold: Threshold::Fixed(0.5),
            correct_risks: true,
            sampling: Sampling::Cohort,
            registry: Registry::default(),
        }
    }

    fn with_candidate<L: Learner + Default>(mut self, candidate: Candidate) -> Pipeline {
        let name = format!("{} {}", L::NAME, self.models.len() + 1);
        self.models.push(Candidate { name, ..candidate });
        Pipeline { registry: self.registry.with_learner::<L>(), ..self }
    }
}
