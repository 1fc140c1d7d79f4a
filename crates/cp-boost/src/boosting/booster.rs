//! What every style of boosting shares: the fit, and scoring other rows along it.

use std::sync::Arc;

use cp_core::{Error, Learner, Result, Samples, Seed, sigmoid};
use ndarray::ArrayView2;

use super::{BoostModel, EarlyStopping};
use crate::binning::{Bins, Columns, is_large};
use crate::grower::BinnedTree;
use crate::histogram::Binned;

/// The most trees in a model.
const MAX_TREES: usize = 1_000_000;

/// A fit in progress, which yields one tree at a time.
pub(super) trait Rounds: Send {
    /// The log-odds before the first tree.
    fn base(&self) -> f64;

    /// Grows the next tree.
    fn advance(&mut self) -> &BinnedTree;
}

/// The settings that every style has.
pub(super) struct Common {
    pub trees: usize,
    pub learning_rate: f64,
    pub max_bins: usize,
    pub early_stopping: Option<EarlyStopping>,
}

/// A style of boosting.
pub(super) trait Booster: Learner<Model = BoostModel> {
    /// Whether it obeys declared directions.
    const MONOTONE: bool = false;

    fn common(&self) -> Common;

    /// Checks the settings that are not [`Common`].
    fn check_own(&self) -> Result<()>;

    /// Starts a fit on `samples`, of which `data` is the binned form.
    fn start<'a>(
        &self,
        data: Arc<Binned>,
        samples: &'a Samples,
        seed: Seed,
    ) -> Result<Box<dyn Rounds + 'a>>;

    fn check(&self) -> Result<()> {
        let Common { trees, learning_rate, early_stopping, .. } = self.common();
        Error::check_range("trees", trees, 1..=MAX_TREES)?;
        Error::check_share("learning_rate", learning_rate)?;
        self.check_own()?;
        early_stopping.map_or(Ok(()), |stopping| stopping.check())
    }

    /// Checks the settings and the samples, and bins them.
    fn bin(&self, samples: &Samples) -> Result<Arc<Binned>> {
        self.check()?;
        samples.check(self.capabilities())?;
        Ok(Arc::new(Binned::new(samples, self.common().max_bins)?))
    }

    /// Fits every tree.
    fn fit_all(&self, samples: &Samples, seed: Seed) -> Result<BoostModel> {
        in_pool(samples, || {
            let data = self.bin(samples)?;
            let mut rounds = self.start(data.clone(), samples, seed)?;
            let grow = |_| samples.monitor().step().map(|()| rounds.advance().to_tree(&data.bins));
            let trees = (0..self.common().trees).map(grow).collect::<Result<_>>()?;
            BoostModel::new(trees, rounds.base(), data.bins.len())
        })
    }

    /// Fits until `loss`, given the stopping rows and their risks, stops falling.
    fn fit_stopping(
        &self,
        rule: EarlyStopping,
        samples: &Samples,
        seed: Seed,
        loss: impl Fn(&Samples, &[f64]) -> f64 + Sync,
    ) -> Result<BoostModel> {
        self.check()?;
        let Some(stopping) = samples.stopping() else {
            samples.check(self.capabilities())?;
            let (fitting, stopping) =
                cp_resample::stopping_split(samples, rule.share, seed.child("stopping", 0))?;
            return self.fit_stopping(rule, &fitting.with_stopping(stopping)?, seed, loss);
        };
        Error::check_at_least("the number of stopping rows", stopping.y().len(), 1)?;
        in_pool(samples, || {
            let data = self.bin(samples)?;
            let mut rounds = self.start(data.clone(), samples, seed)?;
            let mut held_out = HeldOut::new(HeldOut::bin(stopping.x(), &data.bins)?, rounds.base());
            let (mut trees, mut kept, mut least) = (Vec::new(), 0, f64::INFINITY);
            while trees.len() < self.common().trees && trees.len() - kept < rule.patience {
                samples.monitor().step()?;
                let tree = rounds.advance();
                held_out.add(tree);
                trees.push(tree.to_tree(&data.bins));
                let loss = loss(stopping, &held_out.risks());
                Error::check_setting("the stopping score", loss, loss.is_finite(), "finite")?;
                if loss < least {
                    (kept, least) = (trees.len(), loss);
                }
            }
            trees.truncate(kept);
            BoostModel::new(trees, rounds.base(), data.bins.len())
        })
    }
}

/// Moves a large fit into rayon's pool, where forking is much cheaper than from outside.
fn in_pool<T: Send>(samples: &Samples, fit: impl FnOnce() -> T + Send) -> T {
    if is_large(samples.y().len()) { rayon::scope(|_| fit()) } else { fit() }
}

pub(super) fn check_penalty(name: &str, penalty: f64) -> Result<()> {
    Error::check_setting(name, penalty, (0.0..=1e100).contains(&penalty), "finite and not negative")
}

/// Rows that are scored as trees are added, but not fitted on.
pub(super) struct HeldOut {
    columns: Arc<Columns>,
    leaves: Vec<u16>,
    scores: Vec<f64>,
}

impl HeldOut {
    /// Bins rows for any number of fits to share.
    pub fn bin(x: ArrayView2<f64>, bins: &[Bins]) -> Result<Arc<Columns>> {
        cp_core::check_width(x, bins.len())?;
        Ok(Arc::new(Columns::new(x, bins)))
    }

    pub fn new(columns: Arc<Columns>, base: f64) -> HeldOut {
        HeldOut { scores: vec![base; columns.rows()], columns, leaves: Vec::new() }
    }

    pub fn add(&mut self, tree: &BinnedTree) {
        tree.route(&self.columns, 0, &mut self.scores, &mut self.leaves);
    }

    pub fn risks(&self) -> Vec<f64> {
        self.scores.iter().copied().map(sigmoid).collect()
    }
}
