//! A matrix whose columns are grouped into variables.

use std::ops::Range;

use cp_boost::Forest;
use cp_data::{Capabilities, Encoder, Result, Samples, Seed, Training};
use ndarray::{Array2, Axis};

/// Encoded rows, and which of their columns belong together.
pub(crate) struct Design {
    pub samples: Samples<'static>,
    /// The columns of each variable.
    pub groups: Vec<Range<usize>>,
}

impl Design {
    pub fn new(training: &Training, capabilities: Capabilities) -> Result<Design> {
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
