//! Nodes, and the one rule that routes a value through them.

mod saved;

use saved::SavedTree;
use serde::{Deserialize, Serialize};

/// A binary tree. The root is the first node, and children come after their parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "SavedTree", try_from = "SavedTree")]
pub struct Tree {
    /// The nodes.
    pub nodes: Vec<Node>,
}

/// A leaf or a split.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// The end of a path.
    Leaf {
        /// What the tree adds to the ensemble's output here.
        value: f64,
        /// The weight of the training rows that reached it.
        cover: f64,
    },
    /// A test of one feature.
    Split(Split),
}

/// A test of one feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    /// The column tested.
    pub feature: u32,
    /// Which values go left.
    pub rule: SplitRule,
    /// Whether a missing value goes left.
    pub missing_left: bool,
    /// The index of the left child.
    pub left: u32,
    /// The index of the right child.
    pub right: u32,
    /// The weight of the training rows that reached it.
    pub cover: f64,
    /// How much it improved the grower's criterion.
    pub gain: f64,
}

/// Which values go left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a threshold or a list of category codes")]
pub enum SplitRule {
    /// Numbers up to and including this finite threshold; `f64::MAX` sends every number left.
    AtMost(f64),
    /// These category codes, in ascending order. A fraction counts as the code below it, and any
    /// other value goes right.
    OneOf(Box<[u32]>),
}

impl SplitRule {
    /// The category codes that it lists; none for a threshold.
    pub fn codes(&self) -> &[u32] {
        match self {
            SplitRule::AtMost(_) => &[],
            SplitRule::OneOf(codes) => codes,
        }
    }
}

impl Tree {
    /// The splits, in the order of the nodes.
    pub fn splits(&self) -> impl Iterator<Item = &Split> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Split(split) => Some(split),
            Node::Leaf { .. } => None,
        })
    }
}

impl Node {
    /// The weight of the training rows that reached it.
    pub fn cover(&self) -> f64 {
        match self {
            Node::Leaf { cover, .. } | Node::Split(Split { cover, .. }) => *cover,
        }
    }
}

impl Split {
    /// Whether the value `x` of this split's feature goes left.
    #[inline]
    pub fn goes_left(&self, x: f64) -> bool {
        match &self.rule {
            _ if x.is_nan() => self.missing_left,
            SplitRule::AtMost(threshold) => x <= *threshold,
            SplitRule::OneOf(codes) => x >= 0.0 && codes.binary_search(&(x as u32)).is_ok(),
        }
    }
}
