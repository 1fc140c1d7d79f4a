//! One fit that scores every number of trees.

use std::sync::Arc;

use cp_core::{Path, PathPoint, Prepared, Refit, Result, Samples, Seed, Settings};
use ndarray::ArrayView2;

use super::booster::{Booster, HeldOut};
use crate::binning::Columns;
use crate::histogram::Binned;

/// A fold, binned once for all trials.
pub(super) struct Fold<'a> {
    rows: Refit<'a>,
    max_bins: usize,
    binned: (Arc<Binned>, Arc<Columns>),
}

impl<'a> Fold<'a> {
    pub fn prepare<S: Booster>(
        booster: &S,
        analysis: &'a Samples<'a>,
        assessment: ArrayView2<'a, f64>,
    ) -> Result<Box<dyn Prepared<S> + 'a>> {
        let rows = Refit { analysis, assessment };
        let (binned, max_bins) = (bin(booster, &rows)?, booster.common().max_bins);
        Ok(Box::new(Fold { binned, max_bins, rows }))
    }
}

fn bin(booster: &impl Booster, rows: &Refit) -> Result<(Arc<Binned>, Arc<Columns>)> {
    let data = booster.bin(rows.analysis)?;
    let columns = HeldOut::bin(rows.assessment, &data.bins)?;
    Ok((data, columns))
}

impl<S: Booster> Prepared<S> for Fold<'_> {
    fn path(&self, trial: &S, seed: Seed) -> Result<Path<'_>> {
        trial.check()?;
        if trial.capabilities().stopping_share.is_some() {
            // The fit chooses its own number of trees.
            return self.rows.path(trial, seed);
        }
        let (data, columns) = match trial.common().max_bins == self.max_bins {
            true => self.binned.clone(),
            false => bin(trial, &self.rows)?,
        };
        let mut rounds = trial.start(data, self.rows.analysis, seed)?;
        let (mut held_out, mut grown) = (HeldOut::new(columns, rounds.base()), 0);
        Ok(Box::new(checkpoints(trial.common().trees).map(move |trees| {
            for _ in grown..trees {
                self.rows.analysis.monitor().step()?;
                held_out.add(rounds.advance());
            }
            grown = trees;
            let settings = Settings::from_iter([("trees".into(), trees.into())]);
            Ok(PathPoint { settings, predictions: held_out.risks() })
        })))
    }
}

/// Numbers of trees that are five apart at first and then a fifth apart, ending with `trees`.
fn checkpoints(trees: usize) -> impl Iterator<Item = usize> {
    let next = move |&last: &usize| (last < trees).then(|| trees.min(last + (last / 5).max(5)));
    std::iter::successors(Some(0), next).skip(1)
}
