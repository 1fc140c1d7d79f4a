//! Symmetric trees with ordered boosting, in the manner of CatBoost.

mod order;
mod rounds;
mod statistics;

use std::sync::Arc;

use cp_core::{Error, Learner, Range, Result, Samples, Seed, Size, Space};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::booster::{Booster, Common, Rounds, check_penalty};
use super::learner::booster_items;
use crate::histogram::Binned;
use rounds::OrderedRounds;

/// Symmetric trees with ordered boosting and ordered target statistics (Prokhorenkova and others
/// 2018), the method of CatBoost.
///
/// All nodes at one depth make the same test. The patients are put in several random orders, and
/// each tree takes its shape from one of them, in which no row's outcome has touched its own inputs:
///
/// - its gradient comes from a supporting model fitted on the first half, quarter, eighth, ... of
///   the order, whichever is the longest that ends before it;
/// - a category of three or more levels becomes the event rate of the earlier patients of its level,
///   `(events + prevalence) / (rows + 1)`.
///
/// A leaf adds one Newton step, `-learning_rate G / (H + l2)`, taken on all rows. In the fitted
/// trees, a cut of a rate is the set of levels whose rate over all rows is below it.
///
/// CatBoost differs in that it scores cuts by a cosine, takes several Newton steps, always puts
/// missing values lowest, and builds combinations of categories.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OrderedBoost {
    /// The number of trees, or the most that tuning may choose. Default 300.
    #[default(300)]
    pub trees: usize,
    /// What each tree is multiplied by. Default 0.03.
    #[default(0.03)]
    pub learning_rate: f64,
    /// The number of tests between the root and a leaf, from 1 to 8. Default 6.
    #[default(6)]
    pub depth: usize,
    /// The L2 penalty on leaf values. Default 3.
    #[default(3.0)]
    pub l2: f64,
    /// The standard deviation of noise added to each cut's score, `√Σ G² / (H + l2)`. As in
    /// CatBoost, it fades once `learning_rate × trees` passes the logarithm of the rows. Default 1.
    #[default(1.0)]
    pub noise: f64,
    /// Each row's chance of helping to shape a tree. Default 0.8.
    #[default(0.8)]
    pub row_share: f64,
    /// The most bins for a numeric column, from 2 to 255. Default 63.
    #[default(63)]
    pub max_bins: usize,
    /// What the weight of rows with the event is multiplied by. Any value but the default, 1,
    /// multiplies the predicted odds too, so that they are no longer calibrated.
    #[default(1.0)]
    pub event_weight: f64,
}

impl Learner for OrderedBoost {
    const NAME: &'static str = "ordered_boost";
    booster_items!();

    fn describe(&self) -> String {
        "ordered boosting of symmetric trees".into()
    }

    fn space(&self, size: Size) -> Space {
        let deepest = (size.rows.max(1).ilog2() as usize).saturating_sub(3).clamp(3, 7);
        Space::from([
            ("learning_rate".into(), Range::log(0.03, 0.12)),
            ("depth".into(), Range::integer(2, deepest)),
            ("l2".into(), Range::log(1.0, 20.0)),
            ("noise".into(), Range::log(0.3, 3.0)),
        ])
    }
}

impl Booster for OrderedBoost {
    fn common(&self) -> Common {
        let OrderedBoost { trees, learning_rate, max_bins, .. } = *self;
        Common { trees, learning_rate, max_bins, early_stopping: None }
    }

    fn check_own(&self) -> Result<()> {
        Error::check_range("depth", self.depth, 1..=8)?;
        check_penalty("l2", self.l2)?;
        check_penalty("noise", self.noise)?;
        Error::check_share("row_share", self.row_share)
    }

    fn start<'a>(
        &self,
        data: Arc<Binned>,
        samples: &'a Samples,
        seed: Seed,
    ) -> Result<Box<dyn Rounds + 'a>> {
        Ok(Box::new(OrderedRounds::new(self.clone(), data, samples, seed)?))
    }
}
