//! The random forest's settings, and growing its trees in parallel.

use cp_core::{Error, Result, Seed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::grow::{Grower, Limits};
use super::ranks::Ranked;

const MAX_TREES: usize = 100_000;

/// By luck alone, the best subset of many levels gains a chi-square of 2/π for each. Drawing rows
/// with replacement doubles that.
const LEVEL_PRICE: f64 = 2.0 * std::f64::consts::FRAC_2_PI;

/// A probability forest (Breiman 2001; Malley et al. 2012): the mean risk of many unpruned trees,
/// each grown on a bootstrap sample of patients and trying a few random columns at each node.
///
/// Splits are exact, as in [`Cart`](super::Cart). A node in which no drawn column can be split is
/// a leaf. A category of many levels, such as a diagnosis code, would win most nodes by chance, so
/// the gain that chance gives it is subtracted: a chi-square of 4/π for each level beyond two.
///
/// | Here | `ranger(probability = TRUE)` | scikit-learn |
/// |---|---|---|
/// | `trees` | `num.trees` | `n_estimators` |
/// | `column_share` | `mtry` over the columns | `max_features` |
/// | `row_share` | `sample.fraction` | `max_samples` |
/// | `max_depth` | `max.depth` | `max_depth` |
/// | `min_leaf_rows` | `min.bucket` | `min_samples_leaf` |
/// | `min_split_rows` | `min.node.size` | `min_samples_split` |
///
/// Neither has `smoothing`, and both draw rows rather than patients. Here, as in `ranger`, a row
/// drawn twice counts as two; with weights, a row of average weight counts as one.
///
/// ```
/// use cp_boost::{Forest, Learner, Model, Samples, Seed};
/// use ndarray::{Array2, array};
///
/// let x = Array2::from_shape_fn((60, 1), |(row, _)| row as f64);
/// let y: Vec<bool> = (0..60).map(|row| row >= 30).collect();
/// let model = Forest::default().fit(&Samples::new(x.view(), &y)?, Seed(1))?;
/// let risks = model.predict(array![[5.0], [55.0]].view())?;
/// assert!(0.0 < risks[0] && risks[0] < 0.1 && 0.9 < risks[1] && risks[1] < 1.0);
/// # Ok::<(), cp_core::Error>(())
/// ```
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Forest {
    /// The number of trees, up to 100,000. Default: 500.
    #[default(500)]
    pub trees: usize,
    /// The share of the columns tried at each node, not counting constant ones. Default: the
    /// square root of their number, rounded down.
    pub column_share: Option<f64>,
    /// The size of each bootstrap sample, as a share of the patients. Default: 1.
    #[default(1.0)]
    pub row_share: f64,
    /// The most splits from the root to a leaf. Default: no limit.
    pub max_depth: Option<usize>,
    /// The fewest rows in a leaf. Default: 1.
    #[default(1)]
    pub min_leaf_rows: usize,
    /// The fewest rows in a node that is split. Default: 10.
    #[default(10)]
    pub min_split_rows: usize,
    /// The same limit as a share of the tree's rows; the larger applies. Tuning halves it from 1/2
    /// down to this value, and one forest scores them all. Default: 0.
    pub min_split_share: f64,
    /// How many rows at its parent's risk are added to each node, so that no risk is 0 or 1.
    /// Default: 1.
    #[default(1.0)]
    pub smoothing: f64,
}

impl Forest {
    pub(super) fn limits(&self, data: &Ranked) -> Result<Limits> {
        let Forest { trees, max_depth, min_leaf_rows, min_split_rows, .. } = *self;
        let Forest { min_split_share, smoothing, .. } = *self;
        Error::check_range("trees", trees, 1..=MAX_TREES)?;
        Error::check_share("column_share", self.column_share.unwrap_or(1.0))?;
        Error::check_share("row_share", self.row_share)?;
        let usable = data.usable.len();
        let drawn = |share: f64| (share * usable as f64).round() as usize;
        let candidates = Some(self.column_share.map_or(usable.isqrt(), drawn).max(1));
        Limits {
            level_price: LEVEL_PRICE,
            candidates,
            max_depth,
            min_leaf_rows,
            min_split_rows,
            min_split_share,
            smoothing,
        }
        .checked()
    }

    /// Grows every tree and shows it to `visit` with its seed. The trees are dealt to the threads
    /// in runs, each with its own `state`; the states come back in order. As runs depend on the
    /// number of threads, what is summed in a state must be a whole number.
    pub(super) fn each_tree<S: Send>(
        &self,
        data: &Ranked,
        seed: Seed,
        state: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Grower, Seed) + Sync,
    ) -> Result<Vec<S>> {
        let limits = self.limits(data)?;
        let runs = (2 * rayon::current_num_threads()).min(self.trees);
        let grow_run = |run: usize| {
            let (mut grower, mut state) = (Grower::new(data, limits), state());
            for tree in run * self.trees / runs..(run + 1) * self.trees / runs {
                data.monitor.step()?;
                let seed = seed.child("tree", tree);
                grower.bag.draw(data, self.row_share, Seed(seed.hash(0)));
                grower.grow(Seed(seed.hash(1)));
                visit(&mut state, &grower, Seed(seed.hash(2)));
            }
            Ok(state)
        };
        (0..runs).into_par_iter().map(grow_run).collect()
    }
}
