//! Adding trees one after another, in each style.

mod boost;
mod booster;
mod gbm;
mod learner;
mod loss;
mod merge;
mod model;
mod ordered;
mod path;
mod peers;
mod rounds;
mod stopping;

pub use boost::Boost;
pub use gbm::Gbm;
pub use model::BoostModel;
pub use ordered::OrderedBoost;
pub use stopping::EarlyStopping;

/// Each leaf that may yet be split holds a histogram, so this bounds a fit's memory.
const MAX_LEAVES: usize = 4096;
