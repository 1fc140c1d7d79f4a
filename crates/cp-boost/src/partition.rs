//! Which rows are in which node.

use std::ops::Range;

use crate::split::Test;

/// Rows ordered so that each node's are together, and ascending within a leaf.
///
/// The root is node 0, and each split adds the next two nodes.
#[derive(Default)]
pub(crate) struct Partition {
    order: Vec<u32>,
    spare: Vec<u32>,
    nodes: Vec<Range<usize>>,
}

impl Partition {
    /// Starts a tree with the rows `0..rows` in its root.
    pub fn reset(&mut self, rows: usize) {
        self.order.clear();
        self.order.extend(0..rows as u32);
        self.plant(rows);
    }

    /// Starts a tree with the rows for which `kept` is true.
    pub fn reset_with(&mut self, kept: &[bool]) {
        self.order.resize(kept.len(), 0);
        let mut count = 0;
        for (row, &kept) in kept.iter().enumerate() {
            self.order[count] = row as u32;
            count += usize::from(kept);
        }
        self.plant(count);
    }

    /// The rows of a node.
    #[inline]
    pub fn rows(&self, node: usize) -> &[u32] {
        &self.order[self.nodes[node].clone()]
    }

    /// Divides a leaf by each row's bin.
    #[allow(unsafe_code)]
    pub fn split(&mut self, node: usize, bins: &[u8], test: Test) {
        let (Range { start, end }, whole) = (self.nodes[node].clone(), self.order.len());
        let (rows, spare) = (&mut self.order[start..end], &mut self.spare[..end - start]);
        assert!(bins.len() >= whole);
        // SAFETY: rows are numbered below the length of `order`, which is no more than that of `bins`.
        let bin = |row: u32| unsafe { *bins.get_unchecked(row as usize) };
        let left = match test {
            Test::UpTo { last, missing: true } => divide(rows, spare, |row| bin(row) <= last),
            Test::UpTo { last, .. } => divide(rows, spare, |row| bin(row).wrapping_sub(1) < last),
            Test::OneOf(set) => divide(rows, spare, |row| set.contains(bin(row))),
        };
        let right = &mut rows[left..];
        right.copy_from_slice(&spare[..right.len()]);
        self.nodes.extend([start..start + left, start + left..end]);
    }

    fn plant(&mut self, rows: usize) {
        self.spare.resize(self.order.len(), 0);
        self.nodes.clear();
        self.nodes.push(0..rows);
    }
}

/// Moves the rows that pass to the front and the others to `failed`, in order and without
/// branching. Returns how many passed.
#[inline(never)]
#[allow(unsafe_code)]
fn divide(rows: &mut [u32], failed: &mut [u32], passes: impl Fn(u32) -> bool) -> usize {
    const RUN: usize = 4;
    assert!(failed.len() >= rows.len());
    let (count, mut passed, mut at) = (rows.len(), 0, 0);
    let mut place = |rows: &mut [u32], at: usize, row: u32| {
        // SAFETY: `passed` grows by at most one for each row, so `passed <= at < rows.len()`, and
        // `failed` is no shorter than `rows`.
        unsafe {
            *rows.get_unchecked_mut(passed) = row;
            *failed.get_unchecked_mut(at - passed) = row;
        }
        passed += usize::from(passes(row));
    };
    // A run is read before any of it is written, so that no load waits on a store.
    while let Some(&run) = rows[at..].first_chunk::<RUN>() {
        (at..).zip(run).for_each(|(at, row)| place(rows, at, row));
        at += RUN;
    }
    for at in at..count {
        let row = rows[at];
        place(rows, at, row);
    }
    passed
}
