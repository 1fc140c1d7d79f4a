//! Where each feature's bins are in a histogram.
//!
//! Sixteen *lanes* are interleaved in a *block*, so that the split scan holds one feature in each
//! lane of a vector. A block with few features *folds* each into several lanes, which makes it that
//! many times shorter.
//!
//! The first blocks are *counted*: each member has a byte in every row. Features with few bins share
//! a byte as the digits of a mixed-radix number, and get places in later blocks, which are derived
//! from that byte's.

use std::cmp::Reverse;
use std::ops::Range;

use super::LANES;
use crate::binning::{Bins, Columns, MISSING};

/// Folding a block costs each node about as much as this many lines.
const FOLDING: usize = 12;

/// Where the sums of one feature, or of one shared byte, are.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    /// The cell of each code.
    pub(super) cells: Vec<u32>,
    /// Whether any training row has the missing bin.
    pub missing: bool,
}

impl Place {
    /// The number of codes, which is 0 for a constant feature.
    pub fn codes(&self) -> usize {
        self.cells.len()
    }
}

/// A feature as one digit of a byte.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    pub feature: usize,
    /// The bin that the digit 0 stands for.
    pub first: usize,
    pub radix: usize,
}

/// One byte of every row.
#[derive(Debug)]
pub(super) struct Byte {
    /// Least significant first.
    pub digits: Vec<Digit>,
    pub place: Place,
}

/// Sixteen lanes. Code `c` of member `m` is in line `c % height` and lane `m + c / height * stride`.
///
/// Two more lines come before those of a folded block, so that each lane can be scanned alone: the
/// sums of its feature's missing values, and of all the codes in its earlier folds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// The line of code 0.
    pub line: usize,
    pub(super) height: usize,
    /// The number of members, rounded up to a power of two.
    pub(super) stride: usize,
    /// The bytes that it counts, if it is not derived.
    pub(super) bytes: Range<usize>,
    /// The lanes that hold part of an ordered feature, and that feature.
    pub ordered: Vec<(usize, usize)>,
    /// The lines that those features reach.
    pub(super) ordered_lines: usize,
    /// Whether any member takes several lanes.
    pub folded: bool,
    /// The first bin that is scanned in each lane.
    pub first_bins: [u32; LANES],
    /// Whether any of them has missing values.
    pub missing: bool,
}

/// The arrangement of all histograms of one training set.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub blocks: Vec<Block>,
    /// Each feature's place.
    pub places: Vec<Place>,
    /// The features whose levels have no order.
    pub unordered: Vec<usize>,
    pub(super) bytes: Vec<Byte>,
    /// The bytes that hold several features.
    pub(super) joint: Vec<usize>,
    pub(super) lines: usize,
}

impl Layout {
    pub fn new(bins: &[Bins], columns: &Columns) -> Layout {
        let digit = |(feature, bins): (usize, &Bins)| {
            let first = usize::from(!columns.of(feature).contains(&MISSING));
            Digit { feature, first, radix: bins.count() + 1 - first }
        };
        let digits = bins.iter().enumerate().map(digit).filter(|digit| digit.radix > 1);
        let bytes = share_bytes(digits.collect(), joint_codes(columns.rows()));
        let derived = bytes.iter().filter(|digits| digits.len() > 1).flatten();
        let derived = derived.map(|&digit| vec![digit]).collect();

        let mut layout = Layout { places: vec![Place::default(); bins.len()], ..Layout::default() };
        // A block costs each node about ten lines' time, and a counted one a pass over its rows.
        layout.add_blocks(bins, bytes, true, 10 + columns.rows() / 64);
        layout.add_blocks(bins, derived, false, 10);
        layout.unordered.sort_unstable();
        layout
    }

    fn add_blocks(&mut self, bins: &[Bins], mut all: Vec<Vec<Digit>>, counted: bool, cost: usize) {
        // Like lengths share a block, which is as long as its longest member.
        all.sort_by_key(|digits| Reverse(codes(digits)));
        let lengths: Vec<usize> = all.iter().map(|digits| codes(digits)).collect();
        for members in cheapest_blocks(&lengths, cost) {
            let stride = members.len().next_power_of_two();
            let height = height(lengths[members.start], stride);
            let folded = height < lengths[members.start];
            let (line, first_byte) = (self.lines + 2 * usize::from(folded), self.bytes.len());
            let first_bins =
                std::array::from_fn(|l| if folded { (l / stride * height) as u32 } else { 1 });
            let mut block = Block { line, height, stride, folded, first_bins, ..Block::default() };
            for (member, digits) in all[members].iter().enumerate() {
                let lane = |code: usize| member + code / height * stride;
                let cell = |code: usize| ((line + code % height) * LANES + lane(code)) as u32;
                let cells = (0..codes(digits)).map(cell).collect();
                let place = Place { cells, missing: digits[0].first == 0 };
                if let [Digit { feature, .. }] = digits[..] {
                    if bins[feature].is_ordered() {
                        let starts = (0..place.codes()).step_by(height);
                        block.ordered.extend(starts.map(|code| (lane(code), feature)));
                        block.ordered_lines = block.ordered_lines.max(place.codes().min(height));
                        block.missing |= place.missing;
                    } else {
                        self.unordered.push(feature);
                    }
                    self.places[feature] = place.clone();
                } else {
                    self.joint.push(self.bytes.len());
                }
                if counted {
                    self.bytes.push(Byte { digits: digits.clone(), place });
                }
            }
            self.lines = line + height;
            self.blocks.push(Block { bytes: first_byte..self.bytes.len(), ..block });
        }
    }

    /// The blocks that count some bytes.
    pub(super) fn counted(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().take_while(|block| !block.bytes.is_empty())
    }
}

/// The number of codes of a byte with these digits. A lone feature's codes are its bins.
fn codes(digits: &[Digit]) -> usize {
    match digits {
        [only] => only.first + only.radix,
        _ => digits.iter().map(|digit| digit.radix).product(),
    }
}

/// The lines in a block whose longest member has this many codes.
fn height(codes: usize, stride: usize) -> usize {
    let folded = codes.div_ceil(LANES / stride);
    if folded + FOLDING < codes { folded } else { codes }
}

/// Divides members of falling `lengths` into the blocks with the fewest lines, if each block costs
/// `cost` more.
fn cheapest_blocks(lengths: &[usize], cost: usize) -> Vec<Range<usize>> {
    // For the members from each one on: their least cost, and where their first block ends.
    let mut best = vec![(0, 0); lengths.len() + 1];
    for start in (0..lengths.len()).rev() {
        let ends = (0..=LANES.ilog2()).map(|power| lengths.len().min(start + (1 << power)));
        let height = |end: usize| height(lengths[start], (end - start).next_power_of_two());
        let lines = |end: usize| lengths[start].min(height(end) + FOLDING);
        let choices = ends.map(|end| (cost + lines(end) + best[end].0, end));
        best[start] = choices.min().unwrap_or_default();
    }
    let block = |start: usize| (start < lengths.len()).then(|| start..best[start].1);
    std::iter::successors(block(0), |last| block(last.end)).collect()
}

/// The most codes in a shared byte. Each costs time in every node, and saves time in every row.
fn joint_codes(rows: usize) -> usize {
    (rows / 32).min(256)
}

/// Packs digits into bytes of at most `limit` codes: first fit, largest first.
fn share_bytes(mut digits: Vec<Digit>, limit: usize) -> Vec<Vec<Digit>> {
    digits.sort_by_key(|digit| Reverse(digit.radix));
    let mut bytes: Vec<Vec<Digit>> = Vec::new();
    // The bytes that still have room, and their codes so far.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let smallest = digits.last().map_or(2, |digit| digit.radix);
    for digit in digits {
        let roomy = open.iter().rposition(|&(_, codes)| codes * digit.radix <= limit);
        let at = roomy.unwrap_or_else(|| {
            open.push((bytes.len(), 1));
            bytes.push(Vec::new());
            open.len() - 1
        });
        bytes[open[at].0].push(digit);
        open[at].1 *= digit.radix;
        if open[at].1 * smallest > limit {
            open.swap_remove(at);
        }
    }
    bytes
}
