//! Interventional TreeSHAP.
//!
//! At each node, a row's mask has a bit for each feature on the path whose edges it does not
//! follow. A leaf's contributions depend on a row, and on a background row, only through their
//! masks, so they are worked out once for each distinct mask, as in Woodelf (Nadel and Wettenstein
//! 2026).

mod masks;
mod payoffs;

use cp_boost::{ByteColumn, ByteTest, Ensemble, Router, Split, Tree};
use cp_core::{Result, check_width};
use ndarray::{Array2, ArrayView2, Axis};
use pulp::{Simd, WithSimd};

use self::masks::{Disjoint, Distinct, Mask, Masks};
use self::payoffs::{LeafParent, Octet, Payoffs, Weights};
use super::traversal::{Cursor, Extent, Visit, depth_first, leaf_values};
use super::{in_blocks, route};
use crate::{Background, Shap};

/// The most rows in a block. Large blocks repeat more masks.
const BLOCK: usize = 16_384;

/// The most masks that a block holds at once, which shrinks blocks for very deep trees.
const MASKS: usize = 1 << 22;

/// Exact interventional SHAP values of a tree ensemble, on the ensemble's scale.
///
/// A feature that is left out takes its value from a background row, so a feature gets credit only
/// for the model's own use of it. The values are those that [`ModelShap`](crate::ModelShap) would
/// enumerate, and those of `shap.TreeExplainer(model, background)`, which however rounds thresholds
/// to 32 bits and does not follow categorical splits. Covers play no part.
///
/// Trees may have any depth, and up to 127 distinct features on one path.
pub struct InterventionalShap {
    ensemble: Ensemble,
    router: Router,
    tests: Vec<Vec<ByteTest>>,
    extents: Vec<Extent>,
    background: Routed,
    shares: Vec<f64>,
    weights: Weights,
    base: f64,
}

/// Any number of rows, as the router codes them.
struct Routed {
    blocks: Vec<Vec<ByteColumn>>,
    rows: usize,
}

impl Routed {
    fn new(router: &Router, x: ArrayView2<f64>) -> Routed {
        let encode = |block| {
            let mut columns = Vec::new();
            router.encode(block, &mut columns);
            columns
        };
        let blocks = x.axis_chunks_iter(Axis(0), Router::ROWS).map(encode).collect();
        Routed { blocks, rows: x.nrows() }
    }
}

impl InterventionalShap {
    /// Prepares the ensemble and the background, for any number of calls.
    pub fn new(ensemble: &Ensemble, background: &Background) -> Result<InterventionalShap> {
        let base = background.mean(&ensemble.predict_raw(background.rows.view())?);
        let extents = Extent::of_each(ensemble)?;
        let (router, tests) = route(ensemble);
        Ok(InterventionalShap {
            ensemble: ensemble.clone(),
            background: Routed::new(&router, background.rows.view()),
            shares: background.shares.clone(),
            weights: Weights::new(extents.iter().map(|e| e.features).max().unwrap_or(0)),
            router,
            tests,
            extents,
            base,
        })
    }

    /// Explains each row. A row's values have the same bits alone as in any batch.
    pub fn values(&self, x: ArrayView2<f64>) -> Result<Shap> {
        check_width(x, self.ensemble.features())?;
        let slots = self.extents.iter().map(|extent| extent.slots).max().unwrap_or(1);
        let mut values = Array2::zeros(x.dim());
        let out = values.as_slice_mut().unwrap_or_default();
        in_blocks(x, (MASKS / slots).clamp(1, BLOCK), out, |x, _, out| self.explain(x, out));
        Ok(Shap::exact(self.base, values, self.ensemble.scale()))
    }

    fn explain(&self, x: ArrayView2<f64>, out: &mut [f64]) {
        let rows = Routed::new(&self.router, x);
        let mut totals = vec![0.0; x.len()];
        let (mut narrow, mut wide) = (Work::<u32>::default(), Work::<u128>::default());
        let trees = self.ensemble.trees().iter().zip(&self.tests).zip(&self.extents);
        for ((tree, tests), extent) in trees {
            let job = Job { shap: self, tree, tests, extent: *extent, rows: &rows };
            if extent.features < u32::BITS as usize {
                job.run(&mut narrow, &mut totals);
            } else {
                job.run(&mut wide, &mut totals);
            }
        }
        for (row, out) in out.chunks_exact_mut(x.ncols()).enumerate() {
            out.iter_mut().zip(totals[row..].iter().step_by(x.nrows())).for_each(|(a, b)| *a = *b);
        }
    }
}

/// Buffers that last from tree to tree.
#[derive(Default)]
struct Work<M> {
    rows: Masks<M>,
    background: Masks<M>,
    disjoint: Disjoint<M>,
    distinct: Distinct<M>,
    payoffs: Payoffs<M>,
    /// For each octet of the path, each row's contributions so far. A position is added to its
    /// feature, and zeroed, on leaving the split that brought the feature in.
    pending: Vec<Octet>,
}

/// One tree and one block of rows.
struct Job<'a> {
    shap: &'a InterventionalShap,
    tree: &'a Tree,
    tests: &'a [ByteTest],
    extent: Extent,
    rows: &'a Routed,
}

impl Job<'_> {
    /// Adds to `totals`, which has a run of rows for each feature.
    fn run<M: Mask>(&self, work: &mut Work<M>, totals: &mut [f64]) {
        work.rows.start(self.extent.slots, self.rows.rows);
        work.background.start(self.extent.slots, self.shap.background.rows);
        let rows = self.rows.rows;
        let octets = self.extent.features.div_ceil(8);
        work.pending.resize(work.pending.len().max(octets * rows), Octet::default());
        depth_first(self.tree, |visit, cursor| match visit {
            Visit::Enter(split) => {
                pulp::Arch::new().dispatch(Entry { job: self, split, cursor, work });
            }
            Visit::Leave(split) if cursor.position(split.feature) == cursor.path.len() => {
                let (octet, lane) = (cursor.path.len() / 8, cursor.path.len() % 8);
                let totals = &mut totals[split.feature as usize * rows..][..rows];
                for (total, pending) in totals.iter_mut().zip(&mut work.pending[octet * rows..]) {
                    *total += std::mem::take(&mut pending.0[lane]);
                }
            }
            Visit::Leave(_) | Visit::Leaf => {}
        });
    }
}

/// The work on entering a split.
struct Entry<'a, M> {
    job: &'a Job<'a>,
    split: &'a Split,
    cursor: Cursor<'a>,
    work: &'a mut Work<M>,
}

impl<M: Mask> WithSimd for Entry<'_, M> {
    type Output = ();

    /// Passes the masks down to a split's children, and settles those that are leaves.
    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let (job, split, cursor) = (self.job, self.split, &self.cursor);
        let Work { rows, background, disjoint, distinct, payoffs, pending } = self.work;
        let (test, position) = (job.tests[cursor.node], cursor.position(split.feature));
        let leaves = leaf_values(job.tree, split);
        let mut sides = [(rows, job.rows), (background, &job.shap.background)];
        for (masks, routed) in &mut sides {
            for side in (0..2).filter(|&side| leaves[side].is_none()) {
                masks.descend(routed, test, cursor, position, side);
            }
        }
        if leaves == [None, None] {
            return;
        }
        let (above, leaves) = (cursor.path.len(), leaves.map(|leaf| leaf.unwrap_or(0.0)));
        let parent = LeafParent { above, position, leaves, weights: &job.shap.weights };
        let [(rows, _), (background, _)] = sides;
        let ours = rows.keys(job.rows, test, cursor, position);
        let theirs = background.keys(&job.shap.background, test, cursor, position);
        // With few rows, most of the background meets all their masks and contributes nothing.
        let shared = ours.iter().fold(!M::bit(parent.above), |shared, &key| shared & key);
        if theirs.iter().fold(true, |all, key| all & key.meets(shared)) {
            return;
        }
        let (keys, shares) = disjoint.of(theirs, &job.shap.shares, shared, parent.above + 1);
        distinct.find(keys, parent.above + 1);
        payoffs.set_background(&parent, distinct, shares, shared);
        distinct.find(ours, parent.above + 1);
        let table = payoffs.table(&parent, distinct.keys());
        let tables = table.chunks_exact(distinct.keys().len());
        for (table, pending) in tables.zip(pending.chunks_exact_mut(job.rows.rows)) {
            for (pending, &key) in pending.iter_mut().zip(&distinct.of_row) {
                let (Octet(payoff), Octet(before)) = (table[key as usize], *pending);
                *pending = Octet(std::array::from_fn(|i| before[i] + payoff[i]));
            }
        }
    }
}
