//! Friedman's gradient boosting machine.

use std::sync::Arc;

use cp_core::{Error, Learner, Range, Result, Samples, Seed, Size, Space};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::MAX_LEAVES;
use super::booster::{Booster, Common, Rounds};
use super::learner::booster_items;
use super::loss::{Curvature, Loss};
use super::rounds::{GradientRounds, Schedule};
use crate::grower::{Grower, Growth, Shape};
use crate::histogram::Binned;
use crate::split::{Criterion, Splitter};

/// Stochastic gradient boosting (Friedman 2001, 2002), as R's `gbm` does it for `"bernoulli"`.
///
/// Each tree is a best-first least-squares fit to the residuals `y - risk` of a random bag of rows.
/// A leaf then adds `learning_rate Σ(y - risk) / Σ risk (1 - risk)` to the log-odds.
///
/// The defaults are `gbm`'s. It differs in that cuts lie between bins, the bag's size varies
/// binomially, missing values join one side instead of forming a third, and categories are smoothed
/// as in [`Boost`](crate::Boost).
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Gbm {
    /// The number of trees, or the most that tuning may choose. Default 100.
    #[default(100)]
    pub trees: usize,
    /// What each tree is multiplied by. Default 0.1.
    #[default(0.1)]
    pub learning_rate: f64,
    /// The number of splits in a tree. Default 1.
    #[default(1)]
    pub splits: usize,
    /// The fewest bagged rows in a leaf; with weights, rows of the node's mean weight. Default 10.
    #[default(10)]
    pub min_leaf_rows: usize,
    /// Each row's chance of being in a tree's bag. Default 0.5.
    #[default(0.5)]
    pub row_share: f64,
    /// The most bins for a numeric column, from 2 to 255. Default 255.
    #[default(255)]
    pub max_bins: usize,
}

impl Learner for Gbm {
    const NAME: &'static str = "gbm";
    booster_items!();

    fn describe(&self) -> String {
        "Friedman's gradient boosting machine".into()
    }

    fn space(&self, size: Size) -> Space {
        let leaf_rows = (size.rows / 12).clamp(2, 50);
        Space::from([
            ("learning_rate".into(), Range::log(0.02, 0.15)),
            ("splits".into(), Range::integer(1, (size.rows.isqrt() / 6).clamp(2, 8))),
            ("min_leaf_rows".into(), Range::log_integer((leaf_rows / 4).max(1), leaf_rows)),
        ])
    }
}

impl Booster for Gbm {
    fn common(&self) -> Common {
        let Gbm { trees, learning_rate, max_bins, .. } = *self;
        Common { trees, learning_rate, max_bins, early_stopping: None }
    }

    fn check_own(&self) -> Result<()> {
        Error::check_range("splits", self.splits, 1..=MAX_LEAVES - 1)?;
        Error::check_share("row_share", self.row_share)
    }

    fn start<'a>(
        &self,
        data: Arc<Binned>,
        samples: &'a Samples,
        seed: Seed,
    ) -> Result<Box<dyn Rounds + 'a>> {
        let Gbm { learning_rate, splits, min_leaf_rows, row_share, .. } = *self;
        let (loss, curvature) = (Loss::new(samples, 1.0)?, Curvature::Flat);
        let criterion =
            Criterion { min_leaf_rows, ..Criterion::unpenalised(loss.units(curvature)) };
        let shape = Shape { growth: Growth::LeafWise, max_leaves: splits + 1, max_depth: splits };
        let grower = Grower::new(Splitter::new(&data, criterion, false), shape, None);
        let base = loss.base();
        let schedule = Schedule { base, learning_rate, row_share, column_share: 1.0, curvature };
        Ok(Box::new(GradientRounds::new((data, samples), loss, schedule, grower, seed)))
    }
}
