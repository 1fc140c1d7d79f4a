//! One tree, pruned by cost and complexity.

use cp_core::{
    Capabilities, Error, Learner, Model, Path, PathPoint, Prepared, Range, Result, Samples, Seed,
    Settings, Size, Space,
};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::CartModel;
use super::grow::{Grower, Grown, Limits};
use super::ranks::Ranked;
use crate::CAPABILITIES;
use crate::tree::{Node, Split, Tree};

/// The values of `complexity` that tuning walks.
const COMPLEXITIES: [f64; 12] =
    [0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.003, 0.002, 0.001, 0.0005, 0.0002, 0.0];

/// A classification tree (Breiman, Friedman, Olshen and Stone 1984).
///
/// Each split is the one that most lowers Gini impurity among all midpoints between values, all
/// subsets of a category's levels, and both sides for missing values. Ties go to the first column
/// and the lowest threshold.
///
/// | Here | `rpart` | scikit-learn |
/// |---|---|---|
/// | `max_depth` | `maxdepth` | `max_depth` |
/// | `min_leaf_rows` | `minbucket` | `min_samples_leaf` |
/// | `min_split_rows` | `minsplit` | `min_samples_split` |
/// | `complexity` | `cp` | `ccp_alpha` over the root's impurity |
///
/// With `smoothing` 0 and no pruning, complete data give the same tree as both. Pruning is by
/// impurity as in scikit-learn, where `rpart` prunes by misclassification; there are no surrogate
/// splits. With weights, a row of average weight counts as one row.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cart {
    /// The most splits from the root to a leaf. Default: no limit.
    pub max_depth: Option<usize>,
    /// The fewest rows in a leaf. Default: 5.
    #[default(5)]
    pub min_leaf_rows: usize,
    /// The fewest rows in a node that is split. Default: 10.
    #[default(10)]
    pub min_split_rows: usize,
    /// The share of the root's impurity that a branch must remove for each leaf that it adds.
    /// Tuning walks it from 0.1 down to 0. Default: 0.01.
    #[default(0.01)]
    pub complexity: f64,
    /// How many rows at its parent's risk are added to each node, so that no risk is 0 or 1.
    /// Default: 1.
    #[default(1.0)]
    pub smoothing: f64,
}

impl Cart {
    fn grow(&self, data: &Ranked) -> Result<Grown> {
        let Cart { max_depth, min_leaf_rows, min_split_rows, complexity, smoothing } = *self;
        Error::check_range("complexity", complexity, 0.0..=1.0)?;
        let limits = Limits {
            candidates: None,
            level_price: 0.0,
            min_split_share: 0.0,
            max_depth,
            min_leaf_rows,
            min_split_rows,
            smoothing,
        };
        let mut grower = Grower::new(data, limits.checked()?);
        grower.bag.take_all(data);
        grower.grow(Seed(0));
        Ok(grower.tree)
    }
}

impl Learner for Cart {
    const NAME: &'static str = "cart";
    const PATH: Option<&str> = Some("complexity");
    const KEEPS_VALUES: bool = true;
    type Model = CartModel;

    fn fit(&self, samples: &Samples, _: Seed) -> Result<CartModel> {
        let data = Ranked::new(samples)?;
        prune(&self.grow(&data)?, &data, self.complexity)
    }

    fn describe(&self) -> String {
        "a classification tree with cost-complexity pruning".into()
    }

    fn capabilities(&self) -> Capabilities {
        CAPABILITIES
    }

    fn space(&self, size: Size) -> Space {
        let leaf = Range::log_integer((size.rows / 500).max(2), (size.rows / 10).max(3));
        Space::from([("min_leaf_rows".into(), leaf)])
    }

    fn prepare<'a>(
        &self,
        analysis: &'a Samples<'a>,
        assessment: ArrayView2<'a, f64>,
    ) -> Result<Box<dyn Prepared<Cart> + 'a>> {
        Ok(Box::new(Fold { data: Ranked::new(analysis)?, assessment }))
    }
}

struct Fold<'a> {
    data: Ranked,
    assessment: ArrayView2<'a, f64>,
}

impl Prepared<Cart> for Fold<'_> {
    fn path(&self, trial: &Cart, _: Seed) -> Result<Path<'_>> {
        let grown = trial.grow(&self.data)?;
        Ok(Box::new(COMPLEXITIES.into_iter().map(move |complexity| {
            Ok(PathPoint {
                settings: Settings::from_iter([("complexity".into(), complexity.into())]),
                predictions: prune(&grown, &self.data, complexity)?.predict(self.assessment)?,
            })
        })))
    }
}

/// The smallest subtree with the least sum of impurity and a price for each leaf.
fn prune(grown: &Grown, data: &Ranked, complexity: f64) -> Result<CartModel> {
    let weight = data.mean_weight * data.rows.len() as f64;
    let price = complexity * 2.0 * data.prevalence * (1.0 - data.prevalence) * weight;
    // What the best branch at each node gains over a leaf, after paying for its splits.
    let mut profits = vec![0.0; grown.nodes.len()];
    for (at, node) in grown.nodes.iter().enumerate().rev() {
        if let Node::Split(split) = node {
            let below = profits[split.left as usize] + profits[split.right as usize];
            profits[at] = f64::max(split.gain - price + below, 0.0);
        }
    }
    let (mut nodes, mut sources) = (Vec::new(), vec![0]);
    while let Some(&at) = sources.get(nodes.len()) {
        nodes.push(match &grown.nodes[at] {
            Node::Split(split) if profits[at] > 0.0 => {
                let left = sources.len() as u32;
                sources.extend([split.left as usize, split.right as usize]);
                Node::Split(Split { left, right: left + 1, ..split.clone() })
            }
            Node::Split(split) => Node::Leaf { value: grown.risks[at], cover: split.cover },
            leaf => leaf.clone(),
        });
    }
    CartModel::new(vec![Tree { nodes }], data.columns.len())
}
