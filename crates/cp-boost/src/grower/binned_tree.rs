//! A tree in terms of bins.

use cp_core::internal::vectorised;

use crate::binning::{Bins, Columns};
use crate::partition::Partition;
use crate::split::{BinTest, is_up_to};
use crate::{Node, Split, Tree};

/// Rows are routed in tiles that stay in cache from one split to the next.
const TILE: usize = 8192;

/// One split of a [`BinnedTree`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct BinnedSplit {
    pub node: usize,
    pub feature: usize,
    pub test: BinTest,
    pub gain: f64,
}

impl BinnedSplit {
    /// Moves the rows that are in this node to the child `left`, or to the next.
    #[inline(always)]
    fn descend(&self, nodes: &mut [u16], bins: &[u8], left: u16) {
        #[inline(always)]
        fn send(nodes: &mut [u16], bins: &[u8], from: u16, to: impl Fn(u8) -> u16) {
            for (node, &bin) in nodes.iter_mut().zip(bins) {
                let child = to(bin);
                *node = if *node == from { child } else { *node };
            }
        }
        let (node, right) = (self.node as u16, left + 1);
        match self.test {
            BinTest::UpTo { last, missing: true } => {
                send(nodes, bins, node, |bin| right - u16::from(is_up_to(bin, last, true)))
            }
            BinTest::UpTo { last, .. } => {
                send(nodes, bins, node, |bin| right - u16::from(is_up_to(bin, last, false)))
            }
            // Looking each bin up in the set would not vectorise, so sixteen are tested at a time.
            BinTest::OneOf(set) => {
                send(nodes, bins, node, |_| right);
                for (part, bits) in set.parts() {
                    let is_in =
                        |bin: u16| u16::from(bin / 16 == u16::from(part)) & (bits >> (bin % 16));
                    send(nodes, bins, right, |bin| right - is_in(bin.into()));
                }
            }
        }
    }
}

/// One leaf of a [`BinnedTree`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub node: usize,
    pub value: f64,
    pub cover: f64,
}

/// A tree as it was grown: split `k` made the nodes `2k + 1` and `2k + 2`.
#[derive(Debug, Default)]
pub(crate) struct BinnedTree {
    pub splits: Vec<BinnedSplit>,
    pub leaves: Vec<Leaf>,
}

impl BinnedTree {
    /// Adds the tree to the `scores` of the rows from `first` on, and records their `leaves`.
    ///
    /// Every split is offered to every row, which vectorises and has no branch to mispredict.
    pub fn route(
        &self,
        columns: &Columns,
        first: usize,
        scores: &mut [f64],
        leaves: &mut Vec<u16>,
    ) {
        let mut values = vec![0.0; 2 * self.splits.len() + 1];
        self.leaves.iter().for_each(|leaf| values[leaf.node] = leaf.value);
        leaves.clear();
        leaves.resize(scores.len(), 0);
        for (nodes, first) in leaves.chunks_mut(TILE).zip((first..).step_by(TILE)) {
            vectorised!(|| {
                for (split, left) in self.splits.iter().zip((1..).step_by(2)) {
                    split.descend(nodes, &columns.of(split.feature)[first..], left);
                }
            },);
        }
        for (score, leaf) in scores.iter_mut().zip(leaves) {
            *score += values[usize::from(*leaf)];
        }
    }

    /// Adds each leaf's value to the scores of the rows that `partition` has in it.
    pub fn add_to(&self, partition: &Partition, scores: &mut [f64]) {
        for &Leaf { node, value, .. } in &self.leaves {
            partition.rows(node).iter().for_each(|&row| scores[row as usize] += value);
        }
    }

    /// The same tree in terms of values.
    pub fn to_tree(&self, bins: &[Bins]) -> Tree {
        let blank = |_| Node::Leaf { value: 0.0, cover: 0.0 };
        let mut nodes: Vec<Node> = (0..2 * self.splits.len() + 1).map(blank).collect();
        for &Leaf { node, value, cover } in &self.leaves {
            nodes[node] = Node::Leaf { value, cover };
        }
        for (k, split) in self.splits.iter().enumerate().rev() {
            let BinnedSplit { node, feature, test, gain } = *split;
            let (left, right) = (2 * k + 1, 2 * k + 2);
            let (rule, missing_left) = test.rule(&bins[feature]);
            let cover = nodes[left].cover() + nodes[right].cover();
            let (feature, left, right) = (feature as u32, left as u32, right as u32);
            nodes[node] =
                Node::Split(Split { feature, rule, missing_left, left, right, cover, gain });
        }
        Tree { nodes }
    }
}
