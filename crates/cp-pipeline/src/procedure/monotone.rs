//! Making sure that the final model obeys the declared directions.

use cp_data::{Samples, Table};

use super::Procedure;
use crate::error::Within;
use crate::fitted::Preparation;
use crate::{Choice, Error, Monotone, Result};

impl Procedure {
    /// Refuses a model that cannot obey, if it could be the final one or a part of it.
    pub(super) fn check_monotone(&self) -> Result<()> {
        let declared = &self.pipeline.monotone;
        if let Some(name) = declared.raises.iter().find(|name| declared.lowers.contains(name)) {
            return Err(Error::BothDirections(name.clone()));
        }
        let eligible: Vec<usize> = match &self.pipeline.choice {
            Choice::Model(name) => {
                let position = self.position(name)?;
                let vote = position.checked_sub(self.methods.len());
                vote.map_or(vec![position], |vote| self.voters[vote].clone())
            }
            _ => (0..self.methods.len()).collect(),
        };
        let mut methods = eligible.into_iter().map(|position| &self.methods[position]);
        match methods.find(|method| method.monotone != *declared) {
            Some(method) => Err(Error::NotMonotone(method.name.clone())),
            None => Ok(()),
        }
    }
}

impl Monotone {
    /// Refuses a name that is none of the predictors'.
    pub(super) fn check_names(&self, predictors: &Table) -> Result<()> {
        match self.iter().find(|(name, _)| predictors.get(name).is_none()) {
            Some((name, _)) => {
                Err(Error::unknown("predictor", name, predictors.names())).within("monotone")
            }
            None => Ok(()),
        }
    }

    /// Gives the samples their directions. A predictor that a step dropped has no effect at all.
    pub(super) fn direct(
        &self,
        preparation: &Preparation,
        mut samples: Samples<'static>,
    ) -> Result<Samples<'static>> {
        if !self.is_empty()
            && let Some(step) = preparation.steps.iter().find(|step| !step.state.is_columnwise())
        {
            return Err(Error::MixingStep(step.kind.to_string()));
        }
        for (name, direction) in self.iter() {
            if let Some((column, direction)) = preparation.encoder.directed(name, direction)? {
                samples = samples.with_direction(column, direction)?;
            }
        }
        Ok(samples)
    }
}
