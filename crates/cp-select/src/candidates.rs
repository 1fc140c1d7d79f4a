//! The variables still on offer, and their matrices.

use std::ops::Range;

use cp_boost::Forest;
use cp_data::{
    Capabilities, Column, Encoder, FittedStep, Learner, Result, Samples, Seed, Step, Training,
};
use cp_impute::Impute;
use cp_resample::{Fold, Strata};
use ndarray::{Array2, Axis};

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

/// A matrix whose columns are grouped into variables.
pub(crate) struct Design {
    pub samples: Samples<'static>,
    /// The columns of each variable.
    pub groups: Vec<Range<usize>>,
}

impl Design {
    fn new(training: &Training, capabilities: Capabilities) -> Result<Design> {
        let samples = Encoder::fit(training, capabilities).samples(training)?;
        let groups = samples.features().chunk_by(|a, b| a.variable == b.variable);
        Ok(Design { groups: ranges(groups.map(<[_]>::len)), samples })
    }

    /// The given variables, in that order.
    pub fn only(&self, variables: &[usize]) -> Result<Design> {
        let groups = || variables.iter().map(|&variable| self.groups[variable].clone());
        let columns: Vec<usize> = groups().flatten().collect();
        let samples = self.with_matrix(self.samples.x().select(Axis(1), &columns), &columns)?;
        Ok(Design { samples, groups: ranges(groups().map(|group| group.len())) })
    }

    /// The same patients and outcomes with a matrix whose columns are like the given ones.
    pub fn with_matrix(&self, x: Array2<f64>, like: &[usize]) -> Result<Samples<'static>> {
        let features = like.iter().map(|&j| self.samples.features()[j].clone()).collect();
        Samples::new(x, self.samples.y().to_vec())?
            .with_features(features)?
            .with_patients(self.samples.patients().unwrap_or_default().to_vec())
    }

    pub fn take(&self, rows: &[usize]) -> Result<Design> {
        Ok(Design { samples: self.samples.take(rows)?, groups: self.groups.clone() })
    }

    /// A variable's columns without its first level, which an unpenalised model takes as reference.
    pub fn contrasts(&self, variable: usize) -> Vec<usize> {
        let features = self.samples.features();
        let mut columns: Vec<usize> = self.groups[variable].clone().collect();
        let prefix = format!("{} = ", features[columns[0]].variable);
        let levels: Vec<usize> =
            columns.iter().copied().filter(|&j| features[j].name.starts_with(&prefix)).collect();
        // The encoder has already left out the first of two levels.
        if levels.len() > 2 {
            columns.retain(|&j| j != levels[0]);
        }
        columns
    }

    /// Each variable's total of a value per column.
    pub fn totals(&self, values: &[f64]) -> Vec<f64> {
        self.groups.iter().map(|group| values[group.clone()].iter().sum()).collect()
    }

    /// Each variable's permutation importance in a forest.
    pub fn forest_importance(&self, forest: &Forest, seed: Seed) -> Result<Vec<f64>> {
        let columns = forest.permutation_importance(&self.samples, seed)?;
        Ok(self.totals(&columns.iter().map(|column| column.mean).collect::<Vec<_>>()))
    }
}

/// Consecutive ranges of these lengths.
fn ranges(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
}
