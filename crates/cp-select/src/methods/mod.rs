//! One file for each method: its settings, its work and its evidence.

pub(crate) mod boruta;
pub(crate) mod correlation;
pub(crate) mod forward;
pub(crate) mod importance;
pub(crate) mod lasso;
pub(crate) mod rfe;
pub(crate) mod univariable;

use cp_data::{Result, Seed};

use crate::Details;
use crate::candidates::Candidates;

/// A selector that is not made of others.
pub(crate) trait Method {
    /// Its name for a heading.
    fn label(&self) -> &'static str;

    /// It and its settings, to follow "selected by".
    fn phrase(&self) -> String;

    fn check(&self) -> Result<()>;

    /// The indices of the variables to keep, of which there is at least one to choose from.
    fn choose(&self, candidates: &Candidates, seed: Seed) -> Result<(Vec<usize>, Details)>;
}
