//! Exact nearest neighbours by brute force.
//!
//! Every distance is first found in 32 bits, with a bound on its error (`rounded`). That leaves a
//! `shortlist` of points that may be nearest, and only theirs are found in 64 bits (`space`).

mod rounded;
mod shortlist;
mod space;

use ndarray::ArrayView2;
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;

use crate::Result;
use crate::internal::vectorised;
use rounded::{RoundedPoints, TILE, Tile};
use shortlist::Shortlist;
use space::{Rows, Space};

/// The fewest cells to compare in a piece of work that is worth handing to another thread.
const GRAIN: usize = 4_000_000;

/// One of the points nearest to a query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its row among the points.
    pub index: usize,
    /// Its distance from the query.
    pub distance: f64,
}

/// Points among which to find nearest neighbours.
///
/// The distance is Euclidean. Where either row has missing values (NaN), the sum of squares over
/// the columns that both have is scaled up to all columns, as in scikit-learn's
/// `nan_euclidean_distances`; rows that share no column are never neighbours.
///
/// A 32-bit SIMD pass rules out most points, and the rest are measured in 64 bits. Results are
/// therefore exact, and the same on every processor and for a row alone as in a batch. Memory is
/// linear in the number of points.
///
/// ```
/// use ndarray::array;
///
/// let points = cp_core::Neighbours::new(array![[0.0, 0.0], [3.0, 4.0], [9.0, 9.0]].view())?;
/// let found = points.search(array![[3.0, 3.0]].view(), |_, query| query.nearest(2).to_vec())?;
/// assert_eq!((found[0][0].index, found[0][0].distance, found[0][1].index), (1, 1.0, 0));
/// # Ok::<(), cp_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Neighbours {
    points: Rows,
    space: Space,
    rounded: RoundedPoints,
    arch: Arch,
}

impl Neighbours {
    /// The rows of `points`, in their own units.
    pub fn new(points: ArrayView2<f64>) -> Result<Neighbours> {
        Neighbours::build(points, &vec![false; points.ncols()], false)
    }

    /// The rows of `points`, with numbers measured in their (population) standard deviations.
    /// Columns marked `categorical` hold whole codes, and two different codes are 1 apart.
    pub fn standardised(points: ArrayView2<f64>, categorical: &[bool]) -> Result<Neighbours> {
        Neighbours::build(points, categorical, true)
    }

    fn build(
        points: ArrayView2<f64>,
        categorical: &[bool],
        standardised: bool,
    ) -> Result<Neighbours> {
        let points = Rows::new(points, categorical)?;
        let space = vectorised!(|| Space::new(&points, categorical, standardised),);
        let rounded = RoundedPoints::new(&points, &space);
        Ok(Neighbours { rounded, points, space, arch: Arch::new() })
    }

    /// Calls `answer` with the index and [`Query`] of each row of `queries`, in parallel, and
    /// returns the answers in order.
    pub fn search<T: Send>(
        &self,
        queries: ArrayView2<f64>,
        answer: impl Fn(usize, &mut Query) -> T + Sync,
    ) -> Result<Vec<T>> {
        Ok(self.answers(&Rows::new(queries, &self.space.categorical)?, answer))
    }

    /// For each point, the indices of its `k` nearest other points, in the order of a [`Query`].
    pub fn of_each_point(&self, k: usize) -> Vec<Vec<usize>> {
        self.answers(&self.points, |row, query| {
            let nearest = query.find(k.saturating_add(1), Wanted::Order);
            let mut others = Vec::with_capacity(nearest.len());
            others.extend(nearest.iter().map(|near| near.index).filter(|&i| i != row).take(k));
            others
        })
    }

    fn answers<T: Send>(
        &self,
        queries: &Rows,
        answer: impl Fn(usize, &mut Query) -> T + Sync,
    ) -> Vec<T> {
        let grain = GRAIN / (TILE * self.points.count * self.space.categorical.len()).max(1);
        let mut answers: Vec<Option<T>> = (0..queries.count).map(|_| None).collect();
        let tiles = answers.par_chunks_mut(TILE).enumerate().with_min_len(grain.max(4));
        let buffers = || (Tile::new(&self.rounded), Shortlist::default(), Vec::new());
        tiles.for_each_init(buffers, |(tile, shortlist, found), (number, answers)| {
            let rows = number * TILE..number * TILE + answers.len();
            tile.load(rows.clone().map(|row| queries.row(row)), &self.space);
            self.arch.dispatch(&mut *tile);
            for (slot, (row, place)) in rows.zip(answers).enumerate() {
                let values = queries.row(row);
                let mut query = Query { neighbours: self, values, tile, slot, shortlist, found };
                *place = Some(answer(row, &mut query));
            }
        });
        answers.into_iter().flatten().collect()
    }
}

/// One row whose neighbours are wanted. They come nearest first, ties going to the lower index,
/// and are fewer than `k` only if there are no more.
pub struct Query<'a> {
    neighbours: &'a Neighbours,
    values: &'a [f64],
    tile: &'a Tile<'a>,
    slot: usize,
    shortlist: &'a mut Shortlist,
    found: &'a mut Vec<Neighbour>,
}

impl Query<'_> {
    /// The `k` nearest points.
    pub fn nearest(&mut self, k: usize) -> &[Neighbour] {
        self.find(k, Wanted::Distances)
    }

    /// The `k` nearest of the points that have a value in `column`.
    pub fn donors(&mut self, k: usize, column: usize) -> &[Neighbour] {
        let exists = column < self.neighbours.space.categorical.len();
        self.find(if exists { k } else { 0 }, Wanted::Donors(column))
    }

    fn find(&mut self, k: usize, wanted: Wanted) -> &[Neighbour] {
        let k = k.min(self.neighbours.points.count);
        self.found.clear();
        if k > 0 {
            self.neighbours.arch.dispatch(Measure { query: self, k, wanted });
        }
        // Numbers that are not negative sort as their bits do.
        let order =
            |near: &Neighbour| u128::from(near.distance.to_bits()) << 64 | near.index as u128;
        if self.found.len() > 4 * k {
            self.found.select_nth_unstable_by_key(k, order);
            self.found.truncate(k);
        }
        self.found.sort_unstable_by_key(order);
        self.found.truncate(k);
        self.found.iter_mut().for_each(|near| near.distance = near.distance.sqrt());
        self.found
    }
}

/// What a query is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Distances,
    /// Distances to the points that have a value in this column.
    Donors(usize),
    /// Only the order, so rough distances will do if they are far enough apart.
    Order,
}

/// Finds the squared distance of each eligible point on the shortlist.
struct Measure<'q, 'a> {
    query: &'q mut Query<'a>,
    k: usize,
    wanted: Wanted,
}

impl WithSimd for Measure<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Query { neighbours, values, tile, slot, shortlist, found, .. } = self.query;
        let column = if let Wanted::Donors(column) = self.wanted { Some(column) } else { None };
        let kept = shortlist.select(simd, (tile, *slot), self.k, column);
        if self.wanted == Wanted::Order
            && let Some(ranks) = kept.and_then(|kept| tile.ranks(*slot, kept))
        {
            let ranked = kept.into_iter().flatten().zip(ranks);
            return found
                .extend(ranked.map(|(&index, rank)| Neighbour { index, distance: rank.into() }));
        }
        for i in 0..kept.map_or(neighbours.points.count, <[usize]>::len) {
            let index = kept.map_or(i, |kept| kept[i]);
            let point = neighbours.points.row(index);
            let distance = neighbours.space.squared_distance(simd, values, point);
            if !distance.is_nan() && column.is_none_or(|j| !point[j].is_nan()) {
                found.push(Neighbour { index, distance });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;
    use crate::Seed;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut arches = vec![Arch::Scalar];
        #[cfg(target_arch = "x86_64")]
        arches.extend(pulp::x86::V3::try_new().map(Arch::V3));
        for mixed in [false, true] {
            let points = Array2::from_shape_fn((150, 21), |(i, j)| {
                match Seed(j as u64).hash(i as u64) % 997 {
                    ..100 if mixed => f64::NAN,
                    x if j == 0 => (x % 3) as f64,
                    x => (x as f64).sqrt(),
                }
            });
            let categorical: Vec<bool> = (0..21).map(|j| mixed && j == 0).collect();
            let neighbours = Neighbours::standardised(points.view(), &categorical).unwrap();
            let found = |arch| {
                let neighbours = Neighbours { arch, ..neighbours.clone() };
                neighbours.search(points.view(), |_, query| query.donors(12, 1).to_vec()).unwrap()
            };
            assert!(arches.iter().all(|&arch| found(arch) == found(Arch::new())));
        }
    }
}
