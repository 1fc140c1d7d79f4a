//! From a table of predictors to a model's matrix.

use std::collections::HashSet;

use cp_data::{Column, Encoder, Seed, Selected, Table, Training};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::masks::Masks;
use super::selections;
use crate::registry::{AnyFittedStep, AnyStep, Fitted};
use crate::{Part, Registry, Result};

/// Training rows after some steps, and those steps as fitted.
#[derive(Clone)]
pub struct Stepped {
    /// The rows.
    pub training: Training,
    pub(crate) steps: Vec<Fitted<dyn AnyFittedStep>>,
    /// The predictors before any step.
    original: Table,
    /// Learned and applied before the first step.
    masks: Option<Masks>,
}

impl Stepped {
    pub(crate) fn new(training: Training) -> Stepped {
        let original = training.predictors().clone();
        Stepped { original, training, steps: Vec::new(), masks: None }
    }

    /// Fits and applies steps outside any pipeline, and gives a sentence for each.
    pub fn by(
        parts: &[Part],
        registry: &Registry,
        training: Training,
        seed: Seed,
    ) -> Result<(Training, Vec<String>)> {
        let steps = registry.steps(parts)?;
        let rows = Stepped::new(training).then(&steps, seed)?.training;
        Ok((rows, steps.iter().map(|step| step.describe()).collect()))
    }

    /// Fits and applies further steps, in order.
    pub(crate) fn then(mut self, steps: &[Box<dyn AnyStep>], seed: Seed) -> Result<Stepped> {
        if self.masks.is_none() {
            let masks = self.masks.insert(Masks::new(&self.training));
            self.training = self.training.with_predictors(masks.apply(self.original.clone())?)?;
        }
        for step in steps {
            let fitted = step.fit(&self.training, seed.child("step", self.steps.len()))?;
            let table = fitted.state.apply(self.training.predictors())?;
            self.training = self.training.with_predictors(table)?;
            self.steps.push(fitted);
        }
        Ok(self)
    }

    /// The original predictors that the steps have kept, or all if a step made a new variable.
    pub(crate) fn kept(&self) -> Vec<String> {
        let left: HashSet<&str> =
            self.training.predictors().columns().iter().map(Column::variable).collect();
        let mixed = left.iter().any(|name| self.original.get(name).is_none());
        self.original.names().filter(|name| mixed || left.contains(name)).map(Into::into).collect()
    }

    /// The last choice of predictors, if a step made one.
    pub fn selection(&self) -> Option<&Selected> {
        selections(&self.steps).last()
    }

    /// Drops all predictors but these, and gives what is left.
    pub(crate) fn keep(&mut self, names: &[String]) -> Result<&Table> {
        let kept = self.training.predictors().select(names)?;
        self.training = self.training.clone().with_predictors(kept)?;
        Ok(self.training.predictors())
    }

    /// Ends the steps with the encoding that a learner needs.
    pub(crate) fn encode(&self, encoder: Encoder) -> Preparation {
        let inputs = self.kept();
        let kept: HashSet<&str> = inputs.iter().map(String::as_str).collect();
        let unused = self.original.columns().iter().filter(|column| !kept.contains(column.name()));
        Preparation {
            unused: unused
                .map(|c| Unused { name: c.name().into(), categorical: c.categories().is_ok() })
                .collect(),
            inputs,
            masks: self.masks.clone().unwrap_or_default(),
            steps: self.steps.clone(),
            encoder,
        }
    }
}

/// Fitted steps and an encoder.
///
/// Predictors that the steps drop are blank whenever it is applied, in validation as in use. So
/// a calculator need not ask for them, and an imputer cannot lean on them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Preparation<S = Fitted<dyn AnyFittedStep>> {
    pub inputs: Vec<String>,
    unused: Vec<Unused>,
    #[serde(default)]
    masks: Masks,
    pub steps: Vec<S>,
    pub encoder: Encoder,
}

#[derive(Clone, Serialize, Deserialize)]
struct Unused {
    name: String,
    categorical: bool,
}

impl Preparation {
    /// Encoding alone.
    pub fn encoding(inputs: Vec<String>, encoder: Encoder) -> Preparation {
        let (unused, masks, steps) = Default::default();
        Preparation { inputs, unused, masks, steps, encoder }
    }

    pub fn apply(&self, table: &Table) -> Result<Array2<f64>> {
        Ok(self.encoder.apply(&self.stepped(table)?)?)
    }

    /// The rows after all steps, as the encoder takes them.
    pub fn stepped(&self, table: &Table) -> Result<Table> {
        let blank = |Unused { name, categorical }: &Unused| match categorical {
            true => Column::categorical(name, vec![None::<&str>; table.rows()]),
            false => Column::numeric(name, vec![f64::NAN; table.rows()]),
        };
        let mut columns = table.select(&self.inputs)?.columns().to_vec();
        columns.extend(self.unused.iter().map(blank));
        let table = self.masks.apply(table.with_columns(columns)?)?;
        Ok(self.steps.iter().try_fold(table, |table, step| step.state.apply(&table))?)
    }
}

impl<S> Preparation<S> {
    pub(super) fn map_steps<T>(self, convert: impl Fn(&S) -> Result<T>) -> Result<Preparation<T>> {
        let Preparation { inputs, unused, masks, steps, encoder } = self;
        let steps = steps.iter().map(convert).collect::<Result<_>>()?;
        Ok(Preparation { inputs, unused, masks, steps, encoder })
    }
}
