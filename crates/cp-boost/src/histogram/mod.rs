//! The sums of gradients and hessians in every bin, for the rows of one node.
//!
//! A split's gain depends only on such sums, so the rows are read once for all cuts of all features.
//! A bin's two sums are one `pair`, `layout` says where it is kept, and `rows` adds to it.

mod layout;
mod pair;
mod rows;

use std::ops::Range;

use cp_core::{Result, Samples};

pub(crate) use layout::{Block, Layout, Place};
pub(crate) use pair::{Pair, Units};
pub(crate) use rows::Rows;

use crate::binning::{self, Bins, Columns};
use cp_core::internal::vectorised;

/// The number of features side by side in a [`Line`].
pub(crate) const LANES: usize = 16;

/// One bin of each feature in a block.
pub(crate) type Line = [Pair; LANES];

/// A training matrix in the forms that growing needs. It depends on no setting but `max_bins`.
pub(crate) struct Binned {
    pub bins: Vec<Bins>,
    pub columns: Columns,
    pub layout: Layout,
    pub rows: Rows,
}

impl Binned {
    pub fn new(samples: &Samples, max_bins: usize) -> Result<Binned> {
        let bins = binning::learn(samples, max_bins)?;
        let columns = Columns::new(samples.x(), &bins);
        Ok(Binned::from_columns(bins, columns))
    }

    pub fn from_columns(bins: Vec<Bins>, columns: Columns) -> Binned {
        let layout = Layout::new(&bins, &columns);
        let rows = Rows::new(&layout, &columns);
        Binned { bins, columns, layout, rows }
    }
}

/// One node's sums, arranged by a [`Layout`].
#[derive(Default)]
pub(crate) struct Histogram {
    /// The lines in use, then padding so that any byte is within its block's window.
    cells: Vec<Pair>,
    /// Where the lines in use are; they start on a cache line.
    used: Range<usize>,
}

impl Histogram {
    /// An empty histogram.
    pub fn new(layout: &Layout) -> Histogram {
        let ends = layout.counted().map(|block| block.line * LANES + 256 * block.stride);
        let cells = vec![Pair::default(); ends.fold(layout.lines * LANES, usize::max) + LANES];
        let start = cells.as_ptr().align_offset(64).min(LANES);
        Histogram { cells, used: start..start + layout.lines * LANES }
    }

    pub fn clear(&mut self) {
        self.cells[self.used.clone()].fill(Pair::default());
    }

    /// Replaces each sum by `combine` of it and `other`'s.
    #[inline]
    pub fn combine(&mut self, other: &Histogram, combine: impl Fn(Pair, Pair) -> Pair) {
        let (sums, others) = (&mut self.cells[self.used.clone()], &other.cells[other.used.clone()]);
        vectorised!(|| sums
            .iter_mut()
            .zip(others)
            .for_each(|(sum, &other)| *sum = combine(*sum, other)),);
    }

    /// Fills every cell that is not counted.
    pub fn derive(&mut self, layout: &Layout) {
        self.separate_digits(layout);
        for block in layout.blocks.iter().filter(|block| block.folded) {
            self.link_folds(block);
        }
    }

    /// Fills the two lines before a folded block.
    fn link_folds(&mut self, block: &Block) {
        let lines = &mut self.cells[self.used.clone()].as_chunks_mut::<LANES>().0[block.line - 2..];
        let [missing, before, lines @ ..] = &mut lines[..2 + block.height] else { return };
        let totals = vectorised!(|| {
            let mut totals = Line::default();
            for line in &lines[..block.ordered_lines] {
                // Otherwise the compiler vectorises across lines, with gathers.
                let line = std::hint::black_box(line);
                totals.iter_mut().zip(line).for_each(|(total, &pair)| *total += pair);
            }
            totals
        },);
        for lane in 0..LANES {
            (missing[lane], before[lane]) = match lane.checked_sub(block.stride) {
                Some(earlier) => (missing[earlier], before[earlier] + totals[earlier]),
                None => (lines[0][lane], Pair::default()),
            };
        }
    }

    /// Fills the places of the features that share a byte, from that byte's.
    fn separate_digits(&mut self, layout: &Layout) {
        for byte in layout.joint.iter().map(|&byte| &layout.bytes[byte]) {
            // Summing out the leading digit leaves the sums of a shorter number.
            let (mut buffer, mut codes) = ([Pair::default(); 256], byte.place.codes());
            buffer.iter_mut().zip(self.bins(&byte.place)).for_each(|(sum, pair)| *sum = pair);
            let sums = &mut self.cells[self.used.clone()];
            for digit in byte.digits.iter().rev() {
                codes /= digit.radix;
                let (kept, others) = buffer.split_at_mut(codes);
                let cells = &layout.places[digit.feature].cells[digit.first..];
                sums[cells[0] as usize] = kept.iter().copied().sum();
                for (&cell, part) in cells[1..].iter().zip(others.chunks(codes)) {
                    sums[cell as usize] = part.iter().copied().sum();
                    kept.iter_mut().zip(part).for_each(|(sum, &pair)| *sum += pair);
                }
            }
        }
    }

    /// The sums in one place, by code.
    #[inline]
    pub fn bins(&self, place: &Place) -> impl Iterator<Item = Pair> {
        let sums = &self.cells[self.used.clone()];
        place.cells.iter().map(|&cell| sums[cell as usize])
    }

    /// The sums of a feature's missing values, of its bins up to `last`, and of each later bin.
    #[inline]
    pub fn around(&self, place: &Place, last: u8) -> (Pair, Pair, impl Iterator<Item = Pair>) {
        let sums = &self.cells[self.used.clone()];
        let sum = |&cell: &u32| sums[cell as usize];
        let (below, above) = place.cells.split_at(place.codes().min(usize::from(last) + 1));
        (sum(&below[0]), below[1..].iter().map(sum).sum(), above.iter().map(sum))
    }

    /// The lines that hold a block's ordered features.
    #[inline]
    pub fn ordered(&self, block: &Block) -> &[Line] {
        let lines = self.cells[self.used.clone()].as_chunks().0;
        &lines[block.line - 2 * usize::from(block.folded)..block.line + block.ordered_lines]
    }

    /// The cells from the start of a block.
    fn window(&mut self, block: &Block) -> &mut [Pair] {
        &mut self.cells[self.used.start + block.line * LANES..]
    }
}
