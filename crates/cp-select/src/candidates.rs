//! The variables still on offer.

use cp_boost::Forest;
use cp_data::{Capabilities, Column, FittedStep, Learner, Result, Seed, Step, Training};
use cp_impute::Impute;
use cp_resample::{Fold, Strata};

use crate::design::Design;

/// Training rows with their columns in order of name, so that the table's own order cannot matter.
#[derive(Clone)]
pub(crate) struct Candidates {
    pub training: Training,
    /// Sorted. Methods refer to a variable by its index here.
    pub variables: Vec<String>,
}

impl Candidates {
    /// The columns of `training` that are `wanted`.
    pub fn new(training: &Training, wanted: impl Fn(&Column) -> bool) -> Result<Candidates> {
        let table = training.predictors();
        let mut columns: Vec<Column> =
            table.columns().iter().filter(|c| wanted(c)).cloned().collect();
        columns.sort_by(|a, b| (a.variable(), a.name()).cmp(&(b.variable(), b.name())));
        let mut variables: Vec<String> = columns.iter().map(|c| c.variable().into()).collect();
        variables.dedup();
        let training = training.clone().with_predictors(table.with_columns(columns)?)?;
        Ok(Candidates { training, variables })
    }

    pub fn names(&self, variables: &[usize]) -> Vec<String> {
        variables.iter().map(|&variable| self.variables[variable].clone()).collect()
    }

    /// Stratified folds of whole patients; fewer than `count` if an outcome is too rare.
    pub fn folds(&self, count: usize, seed: Seed) -> Result<Vec<Fold>> {
        let strata = Strata::of(&self.training);
        Ok(strata.folds(strata.feasible_folds(count), seed)?)
    }

    /// A column for each level, with missing values left in.
    pub fn with_indicators(&self) -> Result<Design> {
        Design::new(&self.training, Capabilities::default())
    }

    /// A column for each level, with missing values filled in.
    pub fn for_regression(&self) -> Result<Design> {
        let table = self.training.predictors();
        let filled = Impute::default().fit(&self.training, Seed(0))?.apply(table)?;
        Design::new(&self.training.clone().with_predictors(filled)?, Capabilities::default())
    }

    /// Level codes, with missing values left in.
    pub fn for_trees(&self) -> Result<Design> {
        Design::new(&self.training, Forest::default().capabilities())
    }
}
