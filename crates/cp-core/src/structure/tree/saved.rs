//! A tree's saved form: one list per field, so that no field name is repeated for each node.

use serde::{Deserialize, Serialize};

use super::{Node, Split, SplitRule, Tree};

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTree {
    // For each node. No child is the root, so `left` is 0 at a leaf.
    left: Vec<u32>,
    cover: Vec<f64>,
    // For each leaf.
    value: Vec<f64>,
    // For each split.
    right: Vec<u32>,
    feature: Vec<u32>,
    rule: Vec<SplitRule>,
    missing_left: Vec<bool>,
    gain: Vec<f64>,
}

impl From<Tree> for SavedTree {
    fn from(tree: Tree) -> SavedTree {
        let mut saved = SavedTree::default();
        for node in tree.nodes {
            saved.cover.push(node.cover());
            match node {
                Node::Leaf { value, .. } => {
                    saved.left.push(0);
                    saved.value.push(value);
                }
                Node::Split(split) => {
                    saved.left.push(split.left);
                    saved.right.push(split.right);
                    saved.feature.push(split.feature);
                    saved.rule.push(split.rule);
                    saved.missing_left.push(split.missing_left);
                    saved.gain.push(split.gain);
                }
            }
        }
        saved
    }
}

impl TryFrom<SavedTree> for Tree {
    type Error = &'static str;

    fn try_from(saved: SavedTree) -> Result<Tree, Self::Error> {
        let SavedTree { left, cover, value, right, feature, rule, missing_left, gain } = saved;
        let uneven = "the model is damaged: the lists of a tree do not match in length";
        let lengths = [right.len(), feature.len(), rule.len(), missing_left.len(), gain.len()];
        if cover.len() != left.len() || lengths.iter().any(|n| n + value.len() != left.len()) {
            return Err(uneven);
        }
        let (mut values, mut rules) = (value.into_iter(), rule.into_iter().enumerate());
        let node = |(left, cover)| {
            if left == 0 {
                return Some(Node::Leaf { value: values.next()?, cover });
            }
            let (i, rule) = rules.next()?;
            let (feature, missing_left) = (feature[i], missing_left[i]);
            let (right, gain) = (right[i], gain[i]);
            Some(Node::Split(Split { feature, rule, missing_left, left, right, cover, gain }))
        };
        let nodes = left.into_iter().zip(cover).map(node).collect::<Option<_>>();
        Ok(Tree { nodes: nodes.ok_or(uneven)? })
    }
}
