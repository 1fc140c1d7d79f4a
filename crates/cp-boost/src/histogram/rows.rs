//! The training rows as bytes, and the loop that adds them to a histogram.

use super::layout::Byte;
use super::{Histogram, LANES, Layout, Pair};
use crate::binning::{Columns, is_large};
use crate::cpu::{for_each, prefetch};

/// Rows are taken in batches that stay in cache while each block of lanes is updated in turn.
const BATCH: usize = 2048;

/// How many rows ahead to fetch from memory.
const AHEAD: usize = 64;

/// Rows that take fewer bytes than this are in cache already.
const CACHED_BYTES: usize = 1 << 20;

/// The bytes that a [`Layout`] counts, row after row. Each is stored as its cell's distance from
/// the start of its block, in strides.
pub(crate) struct Rows {
    bytes: Vec<u8>,
    width: usize,
}

/// Some rows, to be added to one block of a histogram.
#[derive(Clone, Copy)]
struct Batch<'a> {
    /// From the block's first byte in row 0.
    bytes: &'a [u8],
    width: usize,
    rows: &'a [u32],
    pairs: &'a [Pair],
    /// The rows to fetch meanwhile, if any.
    upcoming: &'a [u32],
    subtract: bool,
}

impl Rows {
    pub fn new(layout: &Layout, columns: &Columns) -> Rows {
        let width = layout.bytes.len();
        let mut bytes = vec![0; columns.rows() * width];
        let mut stored = vec![[0; 256]; width];
        for block in layout.counted() {
            for byte in block.bytes.clone() {
                for (stored, &cell) in stored[byte].iter_mut().zip(&layout.bytes[byte].place.cells)
                {
                    *stored = ((cell as usize - block.line * LANES) / block.stride) as u8;
                }
            }
        }
        let batches = bytes.chunks_mut(BATCH * width.max(1)).enumerate();
        for_each(is_large(columns.rows()), batches, |(batch, bytes)| {
            for (byte, (Byte { digits, .. }, stored)) in
                layout.bytes.iter().zip(&stored).enumerate()
            {
                let mut codes = [0u8; BATCH];
                for digit in digits.iter().rev() {
                    let first = if digits.len() == 1 { 0 } else { digit.first as u8 };
                    let bins = &columns.of(digit.feature)[batch * BATCH..];
                    for (code, bin) in codes.iter_mut().zip(bins) {
                        *code = code.wrapping_mul(digit.radix as u8) + (bin - first);
                    }
                }
                let rows = bytes.chunks_exact_mut(width).zip(codes);
                rows.for_each(|(row, code)| row[byte] = stored[usize::from(code)]);
            }
        });
        Rows { bytes, width }
    }

    /// Adds, or subtracts, the pairs of `rows` in the counted blocks. Rows and pairs are numbered
    /// from the row `first`.
    pub fn count(
        &self,
        layout: &Layout,
        (first, rows, pairs): (usize, &[u32], &[Pair]),
        subtract: bool,
        histogram: &mut Histogram,
    ) {
        const KERNELS: [fn(Batch, &mut [Pair]); LANES] = [
            add::<1>, add::<2>, add::<3>, add::<4>, add::<5>, add::<6>, add::<7>, add::<8>,
            add::<9>, add::<10>, add::<11>, add::<12>, add::<13>, add::<14>, add::<15>, add::<16>,
        ];
        let width = self.width;
        let scattered = self.bytes.len() > CACHED_BYTES && rows.len() < pairs.len();
        for (batch, some) in rows.chunks(BATCH).enumerate() {
            let upcoming = rows.get(batch * BATCH + AHEAD..).filter(|_| scattered).unwrap_or(&[]);
            for block in layout.counted() {
                let bytes = &self.bytes[first * width + block.bytes.start..];
                let batch = Batch { bytes, width, rows: some, pairs, upcoming, subtract };
                KERNELS[block.bytes.len() - 1](batch, histogram.window(block));
            }
        }
    }
}

/// Updates a block of `N` members. A byte cannot index past the window, so the inner loop
/// has no bounds checks.
fn add<const N: usize>(batch: Batch, window: &mut [Pair]) {
    let window = &mut window[..256 * N.next_power_of_two()];
    let Batch { bytes, width, rows, pairs, upcoming, .. } = batch;
    assert!(pairs.len() * width + N <= bytes.len() + width);
    for (&row, &next) in rows.iter().zip(upcoming) {
        let next = next as usize;
        prefetch(bytes, next * width);
        prefetch(bytes, next * width + N - 1);
        prefetch(pairs, next);
        add_row::<N>(&batch, row as usize, window);
    }
    for &row in rows.iter().skip(upcoming.len()) {
        add_row::<N>(&batch, row as usize, window);
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn add_row<const N: usize>(batch: &Batch, row: usize, window: &mut [Pair]) {
    let pair = if batch.subtract { -batch.pairs[row] } else { batch.pairs[row] };
    // SAFETY: `row` indexed `pairs`, and `add` checked that `bytes` reach as far as those do.
    let bytes = unsafe { batch.bytes.get_unchecked(row * batch.width..row * batch.width + N) };
    for (member, &byte) in bytes.iter().enumerate() {
        window[usize::from(byte) * N.next_power_of_two() + member] += pair;
    }
}
