//! The default settings of other libraries, for following a study that used them.

use super::Boost;
use crate::Growth;

impl Boost {
    /// The defaults of LightGBM: 100 trees of 31 leaves, with the best cut on every column.
    pub fn lightgbm() -> Boost {
        Boost {
            trees: 100,
            learning_rate: 0.1,
            max_leaves: 31,
            min_leaf_rows: 20,
            l2: 0.0,
            column_share: 1.0,
            random_cuts: false,
            max_bins: 255,
            ..Boost::default()
        }
    }

    /// The defaults of XGBoost's `XGBClassifier`: 100 trees, 6 deep.
    pub fn xgboost() -> Boost {
        Boost {
            learning_rate: 0.3,
            growth: Growth::DepthWise,
            max_depth: Some(6),
            max_leaves: 64,
            min_leaf_rows: 0,
            min_leaf_weight: 1.0,
            l2: 1.0,
            ..Boost::lightgbm()
        }
    }
}
