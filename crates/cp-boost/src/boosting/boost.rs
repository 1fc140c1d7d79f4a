//! Second-order boosting, in the manner of LightGBM and XGBoost.

use std::sync::Arc;

use cp_core::{Error, Learner, Range, Result, Samples, Seed, Size, Space, logit};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::booster::{Booster, Common, Rounds, check_penalty};
use super::learner::booster_items;
use super::loss::{Curvature, Loss};
use super::rounds::{GradientRounds, Schedule};
use super::{BoostModel, EarlyStopping, MAX_LEAVES};
use crate::grower::{Grower, Growth, Shape};
use crate::histogram::Binned;
use crate::split::{Criterion, Monotone, Splitter};

/// Histogram gradient boosting on the log loss.
///
/// With `G` and `H` the sums of a node's gradients and hessians, and `T` the shrinking of `G`
/// towards zero by `l1`, a leaf adds `-learning_rate T(G) / (H + l2)` to the log-odds. A split's
/// gain is `T(G)² / (H + l2)` summed over its children, less the same for the node (Chen and
/// Guestrin 2016, without their factor of a half, as in both LightGBM and XGBoost).
///
/// Each split learns a side for missing values; where it saw none, they follow the heavier child.
/// A category of up to four levels splits one from the rest. A larger one is sorted by mean gradient
/// and cut, with LightGBM's default smoothing.
///
/// It obeys [declared directions](Samples::with_direction), by LightGBM's `basic` method.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Boost {
    /// The number of trees, or the most that tuning or early stopping may choose. Default 500.
    #[default(500)]
    pub trees: usize,
    /// What each tree is multiplied by. Default 0.04.
    #[default(0.04)]
    pub learning_rate: f64,
    /// Which leaf is split next. Default leaf-wise.
    #[default(Growth::LeafWise)]
    pub growth: Growth,
    /// The most leaves in a tree, under either growth; up to 4,096. Default 8.
    #[default(8)]
    pub max_leaves: usize,
    /// The most splits between the root and a leaf. Default no limit.
    pub max_depth: Option<usize>,
    /// The fewest rows in a leaf. As in LightGBM, a child's rows are estimated from its share of
    /// the parent's hessian, so a leaf of uncertain patients may hold fewer. Default 5.
    #[default(5)]
    pub min_leaf_rows: usize,
    /// The least sum of hessians, `weight × risk × (1 - risk)`, in a leaf. Default 0.001.
    #[default(1e-3)]
    pub min_leaf_weight: f64,
    /// The gain that a split must exceed. Default 0.
    pub min_gain: f64,
    /// The L1 penalty on leaf values. Default 0.
    pub l1: f64,
    /// The L2 penalty on leaf values. It shrinks small cohorts most. Default 20.
    #[default(20.0)]
    pub l2: f64,
    /// Each row's chance of being used for a tree. Default 1.
    #[default(1.0)]
    pub row_share: f64,
    /// The share of columns that each tree may use. Default 0.5.
    #[default(0.5)]
    pub column_share: f64,
    /// Whether each numeric column offers a node one random cut instead of its best (Geurts, Ernst
    /// and Wehenkel 2006). Risk curves come out smoother and less overfitted. Default true; turn it
    /// off to grow trees as LightGBM and XGBoost do.
    #[default(true)]
    pub random_cuts: bool,
    /// The most bins for a numeric column, from 2 to 255. Default 63.
    #[default(63)]
    pub max_bins: usize,
    /// What the weight of rows with the event is multiplied by. Any value but the default, 1,
    /// multiplies the predicted odds too, so that they are no longer calibrated.
    #[default(1.0)]
    pub event_weight: f64,
    /// The risk before the first tree. Default the weighted share of rows with the event.
    pub base_risk: Option<f64>,
    /// Whether and how to stop early. Default not.
    pub early_stopping: Option<EarlyStopping>,
}

impl Boost {
    /// Fits with early stopping on your own `loss`, in place of the log loss. It is given the
    /// stopping rows' outcomes and risks, and lower is better: negate an AUC.
    ///
    /// If `early_stopping` is not set, its defaults apply.
    pub fn fit_stopping_on(
        &self,
        samples: &Samples,
        seed: Seed,
        loss: impl Fn(&[bool], &[f64]) -> f64 + Sync,
    ) -> Result<BoostModel> {
        let stopping = self.early_stopping.unwrap_or_default();
        self.fit_stopping(stopping, samples, seed, |rows, risks| loss(rows.y(), risks))
    }
}

impl Learner for Boost {
    const NAME: &'static str = "boost";
    booster_items!();

    fn describe(&self) -> String {
        match self.growth {
            Growth::LeafWise => "gradient-boosted trees".into(),
            Growth::DepthWise => "gradient-boosted trees grown by depth".into(),
        }
    }

    fn space(&self, size: Size) -> Space {
        let rarer = size.events.min(size.rows.saturating_sub(size.events));
        // A leaf of under five rows would describe single patients.
        let leaf_rows = (size.rows / 30).clamp(6, 60);
        // Larger cohorts bear more fitting, which must fit within the default number of trees.
        let rate = (rarer as f64 / 30_000.0).clamp(0.05, 0.08);
        let fewest_columns = (2.0 / size.features as f64).clamp(0.15, 0.5);
        Space::from([
            ("learning_rate".into(), Range::log(rate, 2.0 * rate)),
            ("max_leaves".into(), Range::log_integer(3, (rarer.isqrt() / 2).clamp(8, 64))),
            ("min_leaf_rows".into(), Range::log_integer((leaf_rows / 4).max(5), leaf_rows)),
            ("l2".into(), Range::log(5.0, 40.0)),
            ("row_share".into(), Range::linear(0.6, 1.0)),
            ("column_share".into(), Range::log(fewest_columns, 0.7)),
        ])
    }
}

impl Booster for Boost {
    const MONOTONE: bool = true;

    fn common(&self) -> Common {
        let Boost { trees, learning_rate, max_bins, early_stopping, .. } = *self;
        Common { trees, learning_rate, max_bins, early_stopping }
    }

    fn check_own(&self) -> Result<()> {
        Error::check_range("max_leaves", self.max_leaves, 2..=MAX_LEAVES)?;
        Error::check_at_least("max_depth", self.max_depth.unwrap_or(1), 1)?;
        check_penalty("min_leaf_weight", self.min_leaf_weight)?;
        check_penalty("min_gain", self.min_gain)?;
        check_penalty("l1", self.l1)?;
        check_penalty("l2", self.l2)?;
        Error::check_share("row_share", self.row_share)?;
        Error::check_share("column_share", self.column_share)?;
        Error::check_fraction("base_risk", self.base_risk.unwrap_or(0.5))
    }

    fn start<'a>(
        &self,
        data: Arc<Binned>,
        samples: &'a Samples,
        seed: Seed,
    ) -> Result<Box<dyn Rounds + 'a>> {
        let Boost { l1, l2, min_gain, min_leaf_rows, min_leaf_weight, .. } = *self;
        let Boost { growth, max_leaves, learning_rate, row_share, column_share, .. } = *self;
        let (loss, curvature) = (Loss::new(samples, self.event_weight)?, Curvature::Newton);
        let units = loss.units(curvature);
        let criterion = Criterion { units, l1, l2, min_gain, min_leaf_rows, min_leaf_weight };
        let shape = Shape { growth, max_leaves, max_depth: self.max_depth.unwrap_or(usize::MAX) };
        let monotone = Monotone::new((0..data.bins.len()).map(|j| samples.direction(j)).collect());
        let grower =
            Grower::new(Splitter::new(&data, criterion, self.random_cuts), shape, monotone);
        let base = self.base_risk.map_or(loss.base(), logit);
        let schedule = Schedule { base, learning_rate, row_share, column_share, curvature };
        Ok(Box::new(GradientRounds::new((data, samples), loss, schedule, grower, seed)))
    }
}
