//! Learners, steps and samplers by name.

mod erased;
mod part;

use std::collections::BTreeMap;
use std::sync::Arc;

use cp_data::{Learner, Sampler, Settings, Step, with_settings};
pub(crate) use erased::{
    AnyFittedStep, AnyLearner, AnyModel, AnySampler, AnyStep, Fitted, FittedModel, Stored,
};
pub use part::{Part, fields};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::error::Within;
use crate::risk_column::RiskColumn;
use crate::{Error, Result};

type Build<T> = fn(&Settings) -> cp_data::Result<Box<T>>;
type Load<T> = fn(&RawValue) -> serde_json::Result<Arc<T>>;

/// The learners, steps and samplers that study files and saved models may name.
///
/// The default holds the built-in ones. Add your own in the same way that they were added.
#[derive(Clone)]
pub struct Registry {
    learners: BTreeMap<&'static str, Build<dyn AnyLearner>>,
    models: BTreeMap<&'static str, Load<dyn AnyModel>>,
    steps: BTreeMap<&'static str, Build<dyn AnyStep>>,
    fitted_steps: BTreeMap<&'static str, Load<dyn AnyFittedStep>>,
    samplers: BTreeMap<&'static str, Build<dyn AnySampler>>,
}

impl Default for Registry {
    fn default() -> Self {
        let empty = Registry {
            learners: BTreeMap::new(),
            models: BTreeMap::from([(IMPORTED, load_model::<cp_boost::Ensemble> as Load<_>)]),
            steps: BTreeMap::new(),
            fitted_steps: BTreeMap::from([(RiskColumn::KIND, load_step::<RiskColumn> as Load<_>)]),
            samplers: BTreeMap::new(),
        };
        empty
            .with_learner::<cp_boost::Boost>()
            .with_learner::<cp_boost::Cart>()
            .with_learner::<cp_boost::Forest>()
            .with_learner::<cp_boost::Gbm>()
            .with_learner::<cp_boost::OrderedBoost>()
            .with_learner::<cp_models::ElasticNet>()
            .with_learner::<cp_models::Knn>()
            .with_learner::<cp_models::Logistic>()
            .with_learner::<cp_models::Mlp>()
            .with_learner::<cp_models::NaiveBayes>()
            .with_learner::<cp_models::PointsScore>()
            .with_learner::<cp_models::Ridge>()
            .with_learner::<cp_models::SplineLogistic>()
            .with_learner::<cp_models::Svm>()
            .with_learner::<cp_regression::Regression>()
            .with_step::<cp_data::DropColumns>()
            .with_step::<cp_data::UnseenLevels>()
            .with_step::<cp_impute::Impute>()
            .with_step::<cp_select::Selector>()
            .with_sampler::<cp_resample::Oversample>()
            .with_sampler::<cp_resample::Smote>()
            .with_sampler::<cp_resample::Undersample>()
    }
}

/// The kind under which a model trained elsewhere is saved.
pub(crate) const IMPORTED: &str = "imported";

impl Registry {
    /// Adds a learner, and the model that it fits, under [`Learner::NAME`].
    pub fn with_learner<L: Learner + Default>(mut self) -> Registry {
        self.learners
            .insert(L::NAME, |settings| Ok(Box::new(with_settings(&L::default(), settings)?)));
        self.models.insert(L::NAME, load_model::<L::Model>);
        self
    }

    /// Adds a step, and its fitted form, under [`Step::NAME`].
    pub fn with_step<S: Step>(mut self) -> Registry {
        self.steps.insert(S::NAME, |settings| Ok(Box::new(parse::<S>(settings)?)));
        self.fitted_steps.insert(S::NAME, load_step::<S::Fitted>);
        self
    }

    /// Adds a sampler under [`Sampler::NAME`].
    pub fn with_sampler<S: Sampler>(mut self) -> Registry {
        self.samplers.insert(S::NAME, |settings| Ok(Box::new(parse::<S>(settings)?)));
        self
    }

    pub(crate) fn learner(&self, name: &str, settings: &Settings) -> Result<Box<dyn AnyLearner>> {
        Ok(find(&self.learners, "learner", name)?(settings)?)
    }

    pub(crate) fn steps(&self, parts: &[Part]) -> Result<Vec<Box<dyn AnyStep>>> {
        let build = |Part { kind, settings }: &Part| {
            find(&self.steps, "step", kind)?(settings).within(kind)
        };
        parts.iter().map(build).collect()
    }

    /// Checks that these steps exist and have valid settings.
    #[doc(hidden)]
    pub fn check_steps(&self, parts: &[Part]) -> Result<()> {
        self.steps(parts).map(drop)
    }

    pub(crate) fn sampler(&self, Part { kind, settings }: &Part) -> Result<Box<dyn AnySampler>> {
        find(&self.samplers, "sampler", kind)?(settings).within(kind)
    }

    pub(crate) fn load_model(&self, stored: &Stored) -> Result<FittedModel> {
        load(&self.models, "learner", stored)
    }

    pub(crate) fn load_step(&self, stored: &Stored) -> Result<Fitted<dyn AnyFittedStep>> {
        load(&self.fitted_steps, "step", stored)
    }
}

fn find<T: Copy>(entries: &BTreeMap<&'static str, T>, what: &'static str, name: &str) -> Result<T> {
    entries.get(name).copied().ok_or_else(|| Error::unknown(what, name, entries.keys().copied()))
}

fn parse<T: DeserializeOwned>(settings: &Settings) -> cp_data::Result<T> {
    serde_json::from_value(settings.clone().into()).map_err(cp_data::Error::other)
}

fn load<T: ?Sized>(
    entries: &BTreeMap<&'static str, Load<T>>,
    what: &'static str,
    stored: &Stored,
) -> Result<Fitted<T>> {
    let loaded = find(entries, what, &stored.kind)?(&stored.state);
    let state = loaded.map_err(|error| Error::ModelFile(format!("{}: {error}", stored.kind)))?;
    Ok(Fitted { kind: stored.kind.as_str().into(), state })
}

fn load_model<M: AnyModel + DeserializeOwned>(
    state: &RawValue,
) -> serde_json::Result<Arc<dyn AnyModel>> {
    Ok(Arc::new(serde_json::from_str::<M>(state.get())?))
}

fn load_step<S>(state: &RawValue) -> serde_json::Result<Arc<dyn AnyFittedStep>>
where
    S: AnyFittedStep + DeserializeOwned,
{
    Ok(Arc::new(serde_json::from_str::<S>(state.get())?))
}
