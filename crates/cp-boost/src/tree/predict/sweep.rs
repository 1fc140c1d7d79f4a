//! Sweeping a block of rows through every split of a tree, a byte per row.
//!
//! Each row carries the number of the branch that it is on, at first 0. A split's left child keeps
//! its number and its right child starts a new branch, so a split is one vector operation: rows on
//! its branch that go right take the new number. A byte has room for 256 branches; rows walk the
//! rest of a larger tree.

use std::collections::BinaryHeap;
use std::ops::Range;

use cp_core::internal::vectorised;
use ndarray::ArrayView2;

use super::walk::Walk;
use crate::tree::{ByteColumn, ByteTest, Node, Router, Split, Tree};

const BRANCHES: usize = 256;

pub(super) struct Sweep {
    router: Router,
    /// For each swept split, parents first: its test, and the branch that it is on.
    splits: Vec<(ByteTest, u8)>,
    trees: Vec<SweptTree>,
}

/// The swept part of a tree.
struct SweptTree {
    splits: Range<usize>,
    ends: Ends,
}

/// Where each branch ends.
enum Ends {
    Leaves(Vec<f64>),
    Places(Vec<u32>),
}

impl Sweep {
    pub fn new(trees: &[Tree], walk: &Walk) -> Sweep {
        let (mut splits, mut branches) = (Vec::new(), Vec::new());
        let swept = |(tree, &root)| SweptTree::new(tree, root, walk, &mut splits, &mut branches);
        let trees = trees.iter().zip(&walk.roots).map(swept).collect();
        let (router, tests) = Router::new(&splits);
        Sweep { router, splits: tests.into_iter().zip(branches).collect(), trees }
    }

    /// Adds every tree's leaf to the sums of one block.
    pub fn add(
        &self,
        walk: &Walk,
        x: ArrayView2<f64>,
        columns: &mut Vec<ByteColumn>,
        sums: &mut [f64],
    ) {
        vectorised!(|| {
            self.router.encode(x, columns);
            let (mut places, mut walkers) = (Vec::new(), Vec::new());
            let mut values = [0.0; BRANCHES];
            for SweptTree { splits, ends } in &self.trees {
                let branches = sweep(&self.splits[splits.clone()], columns);
                let branches = branches[..sums.len()].iter().map(|&b| usize::from(b));
                match ends {
                    Ends::Leaves(leaves) => {
                        // No byte is out of bounds for the copy.
                        values[..leaves.len()].copy_from_slice(leaves);
                        sums.iter_mut().zip(branches).for_each(|(sum, b)| *sum += values[b]);
                    }
                    Ends::Places(ends) => {
                        places.clear();
                        places.extend(branches.map(|b| ends[b]));
                        walk.finish(&mut places, &mut walkers, |row, j| x[[row, j]]);
                        for (sum, &place) in sums.iter_mut().zip(&places) {
                            *sum += walk.value(place);
                        }
                    }
                }
            }
        },)
    }
}

impl SweptTree {
    /// Appends the tree's splits, or as many of the best covered as fit, and their branches.
    fn new<'a>(
        tree: &'a Tree,
        root: u32,
        walk: &Walk,
        splits: &mut Vec<&'a Split>,
        branches: &mut Vec<u8>,
    ) -> SweptTree {
        let first = splits.len();
        let mut ends = vec![root];
        let mut open = BinaryHeap::new();
        let offer = |open: &mut BinaryHeap<_>, node: u32, branch: usize| {
            if let Node::Split(split) = &tree.nodes[node as usize] {
                open.push((split.cover.to_bits(), node, branch as u8));
            }
        };
        offer(&mut open, 0, 0);
        while ends.len() < BRANCHES
            && let Some((_, node, branch)) = open.pop()
            && let Node::Split(split) = &tree.nodes[node as usize]
        {
            splits.push(split);
            branches.push(branch);
            offer(&mut open, split.left, branch.into());
            offer(&mut open, split.right, ends.len());
            let [left, right] = walk.children(ends[usize::from(branch)]);
            ends[usize::from(branch)] = left;
            ends.push(right);
        }
        let ends = if open.is_empty() {
            Ends::Leaves(ends.iter().map(|&place| walk.value(place)).collect())
        } else {
            Ends::Places(ends)
        };
        SweptTree { splits: first..splits.len(), ends }
    }
}

/// The branch that each row ends on.
#[inline(always)]
fn sweep(splits: &[(ByteTest, u8)], columns: &[ByteColumn]) -> [u8; Router::ROWS] {
    let mut branches = [0; Router::ROWS];
    for (index, &(test, on)) in splits.iter().enumerate() {
        let (new, column) = (index as u8 + 1, &columns[test.column as usize].0);
        for (branch, &byte) in branches.iter_mut().zip(column) {
            let turns = (*branch == on) & (byte > test.at_most);
            *branch ^= u8::from(turns).wrapping_neg() & (on ^ new);
        }
    }
    branches
}
