//! Predictors whose direction is known beforehand.

use cp_data::Direction;
use serde::{Deserialize, Serialize};

/// Predictors that are declared to raise or to lower the risk, while all others stay as they are.
/// Each holds numbers, or is yes/no with yes as the higher.
///
/// The final model is sure to obey. So every model that could become it, alone or in a vote, has to
/// be [able to](cp_data::Capabilities::monotone). One that is not may only be listed for comparison,
/// beside a [`Choice::Model`](crate::Choice::Model) of another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Monotone {
    /// Those of which a higher value never has a lower risk.
    pub raises: Vec<String>,
    /// Those of which a higher value never has a higher risk.
    pub lowers: Vec<String>,
}

impl Monotone {
    /// Whether it declares nothing.
    pub fn is_empty(&self) -> bool {
        self.raises.is_empty() && self.lowers.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, Direction)> {
        let raising = self.raises.iter().map(|name| (name, Direction::Raises));
        raising.chain(self.lowers.iter().map(|name| (name, Direction::Lowers)))
    }
}
