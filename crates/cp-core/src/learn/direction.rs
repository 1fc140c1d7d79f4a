//! What is known beforehand of a predictor's effect.

use serde::{Deserialize, Serialize};

/// Which way the risk goes as a predictor rises while the others stay as they are. It may also
/// stay level, and a missing value may have any risk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// A higher value never has a lower risk.
    Raises,
    /// A higher value never has a higher risk.
    Lowers,
}

impl Direction {
    /// Whether the log-odds may change by this much as the predictor rises.
    #[inline]
    pub fn allows(self, change: f64) -> bool {
        match self {
            Direction::Raises => change >= 0.0,
            Direction::Lowers => change <= 0.0,
        }
    }
}
