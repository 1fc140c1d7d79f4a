//! Growing one tree on a bag.

use std::ops::Range;

use cp_core::internal::vectorised;
use cp_core::{Error, Result, Seed};

use super::bag::{Bag, Entry, Tally, below};
use super::ranks::Ranked;
use super::search::{Constraints, Cut, Search};
use crate::partition::divide;
use crate::tree::{Node, Split, SplitRule, Tree};

/// The settings that CART and the forest share.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// How many columns to draw at each node, or `None` to try all in order.
    pub candidates: Option<usize>,
    pub max_depth: Option<usize>,
    pub min_leaf_rows: usize,
    pub min_split_rows: usize,
    pub min_split_share: f64,
    pub smoothing: f64,
    /// What each level beyond two takes off the chi-square statistic of a category's split.
    pub level_price: f64,
}

impl Limits {
    pub fn checked(self) -> Result<Limits> {
        Error::check_at_least("min_leaf_rows", self.min_leaf_rows, 1)?;
        Error::check_at_least("max_depth", self.max_depth.unwrap_or(1), 1)?;
        Error::check_range("min_split_share", self.min_split_share, 0.0..=1.0)?;
        Error::check_range("smoothing", self.smoothing, 0.0..=1e9)?;
        Ok(self)
    }
}

/// A tree whose leaves hold risks, with the risk that each split would have as a leaf.
#[derive(Default)]
pub(super) struct Grown {
    pub nodes: Vec<Node>,
    pub risks: Vec<f64>,
}

impl Grown {
    /// The tree, as one of `trees` whose sum is their mean.
    pub fn to_tree(&self, trees: usize) -> Tree {
        let mut nodes = self.nodes.clone();
        for node in &mut nodes {
            if let Node::Leaf { value, .. } = node {
                *value /= trees as f64;
            }
        }
        Tree { nodes }
    }
}

/// A leaf that may yet be split.
struct GrowingLeaf {
    node: usize,
    entries: Range<usize>,
    tally: Tally,
    depth: usize,
    /// Keyed by the route from the root, so that a larger tree extends a smaller one.
    seed: Seed,
}

/// Grows trees one after another, reusing its buffers.
pub(super) struct Grower<'a> {
    pub bag: Bag,
    pub tree: Grown,
    data: &'a Ranked,
    limits: Limits,
    search: Search,
    features: Vec<u32>,
    spare: Vec<Entry>,
    open: Vec<GrowingLeaf>,
}

impl<'a> Grower<'a> {
    pub fn new(data: &'a Ranked, limits: Limits) -> Grower<'a> {
        Grower {
            bag: Bag::default(),
            tree: Grown::default(),
            search: Search::new(data),
            features: data.usable.clone(),
            spare: vec![Entry::default(); data.patterns.len()],
            open: Vec::new(),
            data,
            limits,
        }
    }

    /// Replaces the tree with one grown on the bag.
    pub fn grow(&mut self, seed: Seed) {
        // For the processor's bit-counting instructions; the arithmetic is the same on all.
        vectorised!(|| self.grow_inline(seed),);
    }

    #[inline(always)]
    fn grow_inline(&mut self, seed: Seed) {
        let Limits { max_depth, min_leaf_rows, min_split_rows, min_split_share, .. } = self.limits;
        let tally = self.bag.entries.iter().fold(Tally::default(), |sum, entry| sum + entry.tally);
        // A hundredth of a row absorbs the rounding of fractional weights.
        let row = self.data.mean_weight * self.bag.scale;
        let weight_of = |rows: usize| (rows as f64 - 0.01) * row;
        let min_leaf = weight_of(min_leaf_rows);
        let min_split = (weight_of(min_split_rows).max(2.0 * min_leaf))
            .max(min_split_share * f64::from(tally.weight()));

        let constraints = Constraints {
            min_leaf: (min_leaf as u32).max(1),
            level_price: self.limits.level_price * row,
        };

        self.tree.nodes.clear();
        self.tree.risks.clear();
        let node = self.add_leaf(tally, self.data.prevalence);
        let entries = 0..self.bag.entries.len();
        self.open.push(GrowingLeaf { node, entries, tally, depth: 0, seed });
        while let Some(open) = self.open.pop() {
            if !open.tally.is_pure()
                && open.entries.len() > 1
                && f64::from(open.tally.weight()) >= min_split
                && Some(open.depth) != max_depth
                && let Some((feature, cut)) = self.best_cut(&open, constraints)
            {
                self.split(open, feature, cut);
            }
        }
    }

    fn add_leaf(&mut self, tally: Tally, parent_risk: f64) -> usize {
        let prior = self.limits.smoothing * self.data.mean_weight * self.bag.scale;
        let weight = f64::from(tally.weight());
        let value = (f64::from(tally.events()) + prior * parent_risk) / (weight + prior);
        self.tree.nodes.push(Node::Leaf { value, cover: weight / self.bag.scale });
        self.tree.risks.push(value);
        self.tree.risks.len() - 1
    }

    #[inline(always)]
    fn best_cut(&mut self, open: &GrowingLeaf, constraints: Constraints) -> Option<(u32, Cut)> {
        let features = &mut self.features[..];
        let count = features.len();
        let drawn = self.limits.candidates.map_or(0, |candidates| candidates.min(count));
        let partner = |i: usize| i + below(open.seed.hash(2 + i as u64), count - i);
        (0..drawn).for_each(|i| features.swap(i, partner(i)));

        let entries = &self.bag.entries[open.entries.clone()];
        let (mut best, mut score) = (None, -1.0);
        for &feature in &features[..if drawn == 0 { count } else { drawn }] {
            let column = &self.data.columns[feature as usize];
            if let Some(cut) = self.search.improve(column, entries, open.tally, constraints, score)
            {
                (best, score) = (Some((feature, cut)), cut.score);
                // Nothing beats a clean split, and small nodes often have one.
                if cut.left.is_pure() && (open.tally - cut.left).is_pure() && !column.categorical {
                    break;
                }
            }
        }
        // Undoing the shuffle keeps each node's draw independent of the nodes before it.
        (0..drawn).rev().for_each(|i| features.swap(i, partner(i)));
        best
    }

    #[inline(always)]
    fn split(&mut self, open: GrowingLeaf, feature: u32, cut: Cut) {
        let column = &self.data.columns[feature as usize];
        let (rule, missing_left, left_tally) = self.search.rule(column, cut, open.tally);
        let tallies = [left_tally, open.tally - left_tally];
        let risk = self.tree.risks[open.node];
        let [left, right] = tallies.map(|tally| self.add_leaf(tally, risk));
        let weight = f64::from(open.tally.weight());
        let split = Split {
            feature,
            rule,
            missing_left,
            left: left as u32,
            right: right as u32,
            cover: weight / self.bag.scale,
            gain: 2.0 * cut.score / (weight * self.bag.scale),
        };

        let entries = &mut self.bag.entries[open.entries.clone()];
        let ranks = &column.ranks[..];
        let count = if let SplitRule::AtMost(_) = split.rule {
            let last = self.search.last_left_rank(cut);
            let also = column.missing.filter(|_| missing_left).unwrap_or(last);
            divide(entries, &mut self.spare, |entry| {
                let rank = ranks[entry.row as usize];
                (rank <= last) | (rank == also)
            })
        } else {
            divide(entries, &mut self.spare, |entry| {
                split.goes_left(column.values[ranks[entry.row as usize] as usize])
            })
        };
        self.tree.nodes[open.node] = Node::Split(split);

        let Range { start, end } = open.entries;
        for (side, entries) in [(1, start + count..end), (0, start..start + count)] {
            let (depth, seed) = (open.depth + 1, Seed(open.seed.hash(side as u64)));
            let (node, tally) = (left + side, tallies[side]);
            self.open.push(GrowingLeaf { node, entries, tally, depth, seed });
        }
    }
}
