//! The open traits of `cp-data` without their types, so that one study can hold any mix of them.

use std::sync::Arc;

use cp_data::{
    Capabilities, FittedStep, Learner, Model, Output, Path, PathPoint, Prepared, Refit, Result,
    Sampler, Samples, Seed, Settings, Size, Space, Step, Training, with_settings,
};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

/// A fitted model or step, with the name under which the registry can load it.
pub(crate) struct Fitted<T: ?Sized> {
    pub kind: Arc<str>,
    pub state: Arc<T>,
}

pub(crate) type FittedModel = Fitted<dyn AnyModel>;

impl<T: ?Sized> Clone for Fitted<T> {
    fn clone(&self) -> Self {
        Fitted { kind: self.kind.clone(), state: self.state.clone() }
    }
}

impl<T: ?Sized + Save> Fitted<T> {
    pub fn store(&self) -> Result<Stored> {
        let state = self.state.save().map_err(cp_data::Error::other)?;
        Ok(Stored { kind: self.kind.to_string(), state })
    }
}

/// A [`Fitted`] as a file holds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored {
    pub kind: String,
    pub state: Box<RawValue>,
}

pub(crate) trait Save: Send + Sync + 'static {
    fn save(&self) -> serde_json::Result<Box<RawValue>>;
}

impl<T: Serialize + Send + Sync + 'static> Save for T {
    fn save(&self) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(self)
    }
}

/// A learner. Its methods take the `settings` of a trial, which override its own.
pub(crate) trait AnyLearner: Send + Sync {
    fn describe(&self) -> String;
    fn capabilities(&self) -> Capabilities;
    fn variables(&self) -> Option<Vec<String>>;
    fn covariance(&self, settings: &Settings, samples: &Samples) -> Result<Option<Array2<f64>>>;
    fn keeps_values(&self) -> bool;
    fn output(&self) -> Output;
    fn path_field(&self) -> Option<&'static str>;
    fn space(&self, size: Size) -> Space;
    fn check(&self, settings: &Settings) -> Result<()>;
    fn fit(&self, settings: &Settings, samples: &Samples, seed: Seed) -> Result<FittedModel>;
    /// Unless it is to `walk` the learner's path, each trial has only its own point.
    fn prepare<'a>(
        &'a self,
        analysis: &'a Samples,
        assessment: ArrayView2<'a, f64>,
        walk: bool,
    ) -> Result<Box<dyn Trials + 'a>>;
}

/// One fold, ready for a learner's trials.
pub(crate) trait Trials: Send + Sync {
    fn path(&self, settings: &Settings, seed: Seed) -> Result<Path<'_>>;
}

impl<L: Learner> AnyLearner for L {
    fn describe(&self) -> String {
        Learner::describe(self)
    }

    fn capabilities(&self) -> Capabilities {
        Learner::capabilities(self)
    }

    fn variables(&self) -> Option<Vec<String>> {
        Learner::variables(self)
    }

    fn covariance(&self, settings: &Settings, samples: &Samples) -> Result<Option<Array2<f64>>> {
        Learner::covariance(&with_settings(self, settings)?, samples)
    }

    fn keeps_values(&self) -> bool {
        L::KEEPS_VALUES
    }

    fn output(&self) -> Output {
        L::OUTPUT
    }

    fn path_field(&self) -> Option<&'static str> {
        L::PATH
    }

    fn space(&self, size: Size) -> Space {
        Learner::space(self, size)
    }

    fn check(&self, settings: &Settings) -> Result<()> {
        with_settings(self, settings).map(drop)
    }

    fn fit(&self, settings: &Settings, samples: &Samples, seed: Seed) -> Result<FittedModel> {
        let model = Learner::fit(&with_settings(self, settings)?, samples, seed)?;
        Ok(Fitted { kind: L::NAME.into(), state: Arc::new(model) })
    }

    fn prepare<'a>(
        &'a self,
        analysis: &'a Samples,
        assessment: ArrayView2<'a, f64>,
        walk: bool,
    ) -> Result<Box<dyn Trials + 'a>> {
        let prepared = match walk || L::PATH.is_none() || L::PATH_ENDS_AT_TRIAL {
            true => Learner::prepare(self, analysis, assessment)?,
            false => Box::new(Refit { analysis, assessment }),
        };
        Ok(Box::new(Fold { learner: self, prepared, walk }))
    }
}

struct Fold<'a, L> {
    learner: &'a L,
    prepared: Box<dyn Prepared<L> + 'a>,
    walk: bool,
}

impl<L: Learner> Trials for Fold<'_, L> {
    fn path(&self, settings: &Settings, seed: Seed) -> Result<Path<'_>> {
        let trial = with_settings(self.learner, settings)?;
        let path = self.prepared.path(&trial, seed)?;
        let own = |point: Result<_>| Ok(PathPoint { settings: Settings::new(), ..point? });
        Ok(if self.walk { path } else { Box::new(path.last().map(own).into_iter()) })
    }
}

pub(crate) trait AnyModel: Model + Save {}

impl<M: Model + Serialize> AnyModel for M {}

pub(crate) trait AnyStep: Send + Sync {
    fn describe(&self) -> String;
    fn fit(&self, training: &Training, seed: Seed) -> Result<Fitted<dyn AnyFittedStep>>;
}

impl<S: Step> AnyStep for S {
    fn describe(&self) -> String {
        Step::describe(self)
    }

    fn fit(&self, training: &Training, seed: Seed) -> Result<Fitted<dyn AnyFittedStep>> {
        let fitted = Step::fit(self, training, seed)?.publishable(training)?;
        Ok(Fitted { kind: S::NAME.into(), state: Arc::new(fitted) })
    }
}

pub(crate) trait AnyFittedStep: FittedStep + Save {}

impl<S: FittedStep + Serialize> AnyFittedStep for S {}

pub(crate) trait AnySampler: Send + Sync {
    fn describe(&self) -> String;
    fn sample(&self, training: &Training, seed: Seed) -> Result<Training>;
}

impl<S: Sampler> AnySampler for S {
    fn describe(&self) -> String {
        Sampler::describe(self)
    }

    fn sample(&self, training: &Training, seed: Seed) -> Result<Training> {
        Sampler::sample(self, training, seed)
    }
}
