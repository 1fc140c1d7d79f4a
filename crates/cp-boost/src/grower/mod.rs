//! Growing one tree, a leaf at a time.
//!
//! Each new leaf gets a histogram, in which the splitter finds its best split. A leaf that has one
//! waits among the splittable leaves; any other is finalised with its Newton step. The next in the
//! order of [`Growth`] is then split, until the tree is full or no leaf is waiting.

mod binned_tree;
mod shards;
mod symmetric;

use std::ops::Sub;

use cp_core::Seed;
use serde::{Deserialize, Serialize};

pub(crate) use binned_tree::{BinnedSplit, BinnedTree, Leaf};
pub(crate) use shards::{Shard, Shards};
pub(crate) use symmetric::SymmetricGrower;

use crate::histogram::{Binned, Histogram, Pair};
use crate::split::{Candidate, Monotone, Parent, Splitter};

/// Which leaf is split next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Growth {
    /// The one that gains most, as in LightGBM.
    #[default]
    LeafWise,
    /// The shallowest, as in XGBoost; of those, the one that gains most.
    DepthWise,
}

/// The order of growth and its limits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub growth: Growth,
    pub max_leaves: usize,
    pub max_depth: usize,
}

/// A leaf of the growing tree.
#[derive(Clone, Copy)]
struct GrowingLeaf {
    node: usize,
    depth: usize,
    rows: usize,
    total: Pair,
}

/// A leaf that has a split worth making.
struct SplittableLeaf {
    leaf: GrowingLeaf,
    split: Candidate,
    histogram: Histogram,
}

/// Grows trees, reusing its memory from one to the next.
pub(crate) struct Grower {
    pub splitter: Splitter,
    /// The latest tree. Its leaves hold Newton steps and numbers of bagged rows.
    pub tree: BinnedTree,
    shape: Shape,
    monotone: Option<Monotone>,
    seed: Seed,
    splittable: Vec<SplittableLeaf>,
    spare: Vec<Histogram>,
}

impl Grower {
    pub fn new(splitter: Splitter, shape: Shape, monotone: Option<Monotone>) -> Grower {
        let (tree, seed) = Default::default();
        Grower { splitter, tree, shape, monotone, seed, splittable: Vec::new(), spare: Vec::new() }
    }

    /// Grows a tree on the bagged rows, and leaves them partitioned by it.
    pub fn grow(&mut self, data: &Binned, shards: &mut Shards, seed: Seed) {
        self.seed = seed;
        self.tree.splits.clear();
        self.tree.leaves.clear();
        self.monotone.iter_mut().for_each(Monotone::start_tree);

        let root = GrowingLeaf { node: 0, depth: 0, rows: shards.rows(0), total: shards.total() };
        match self.parent(root) {
            Some(parent) => {
                let histogram = shards.histogram(data, 0, &mut self.spare);
                self.consider(data, root, parent, histogram);
            }
            None => self.finalise(root),
        }
        while let Some(next) = self.next() {
            self.split(data, shards, next);
        }
        while let Some(SplittableLeaf { leaf, histogram, .. }) = self.splittable.pop() {
            self.spare.push(histogram);
            self.finalise(leaf);
        }
    }

    /// Takes the leaf to split next.
    fn next(&mut self) -> Option<SplittableLeaf> {
        if self.is_full() {
            return None;
        }
        let by_depth = self.shape.growth == Growth::DepthWise;
        let priority = |SplittableLeaf { leaf, split, .. }: &SplittableLeaf| {
            // Gains are positive, so their bits sort as they do.
            (if by_depth { leaf.depth } else { 0 }, !split.gain.to_bits(), leaf.node)
        };
        let at = (0..self.splittable.len()).min_by_key(|&at| priority(&self.splittable[at]))?;
        Some(self.splittable.swap_remove(at))
    }

    fn split(&mut self, data: &Binned, shards: &mut Shards, next: SplittableLeaf) {
        let SplittableLeaf { leaf, split, mut histogram } = next;
        let Candidate { feature, test, left, gain } = split;
        let split = BinnedSplit { node: leaf.node, feature, test, gain };
        shards.split(data, &split);
        let first = 2 * self.tree.splits.len() + 1;
        self.tree.splits.push(split);
        if let Some(monotone) = &mut self.monotone {
            monotone.split(leaf.node, feature, self.splitter.criterion.steps(leaf.total, left));
        }
        let depth = leaf.depth + 1;
        let child = |node, total| GrowingLeaf { node, depth, rows: shards.rows(node), total };
        let (left, right) = (child(first, left), child(first + 1, leaf.total - left));
        let (small, large) = if left.rows <= right.rows { (left, right) } else { (right, left) };

        // Only the smaller child's rows are read: the larger is what remains of the parent.
        let larger = self.parent(large);
        match self.parent(small) {
            Some(parent) => {
                let counted = shards.histogram(data, small.node, &mut self.spare);
                histogram.combine(&counted, Pair::sub);
                self.consider(data, small, parent, counted);
            }
            None => {
                if larger.is_some() {
                    shards.subtract(data, small.node, &mut histogram);
                }
                self.finalise(small);
            }
        }
        match larger {
            Some(parent) => self.consider(data, large, parent, histogram),
            None => {
                self.spare.push(histogram);
                self.finalise(large);
            }
        }
    }

    fn is_full(&self) -> bool {
        self.tree.splits.len() + 1 >= self.shape.max_leaves
    }

    /// The leaf as a parent, unless a limit forbids splitting it.
    fn parent(&self, leaf: GrowingLeaf) -> Option<Parent> {
        if self.is_full() || leaf.depth >= self.shape.max_depth {
            return None;
        }
        self.splitter.criterion.parent(leaf.total, leaf.rows)
    }

    /// Queues the leaf with its best split, or finalises it if there is none.
    fn consider(&mut self, data: &Binned, leaf: GrowingLeaf, parent: Parent, histogram: Histogram) {
        let seed = Seed(self.seed.hash(leaf.node as u64));
        let best = match &self.monotone {
            None => self.splitter.best(&data.layout, &histogram, parent, seed),
            Some(monotone) => {
                let sums = (&data.layout, &histogram);
                self.splitter.best_within((monotone, leaf.node), sums, parent, seed)
            }
        };
        match best {
            Some(split) => self.splittable.push(SplittableLeaf { leaf, split, histogram }),
            None => {
                self.spare.push(histogram);
                self.finalise(leaf);
            }
        }
    }

    fn finalise(&mut self, GrowingLeaf { node, rows, total, .. }: GrowingLeaf) {
        let step = self.splitter.criterion.step(total);
        let value = self.monotone.as_ref().map_or(step, |monotone| monotone.value(node, step));
        self.tree.leaves.push(Leaf { node, value, cover: rows as f64 });
    }
}
