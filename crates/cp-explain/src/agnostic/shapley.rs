//! SHAP values of any model, by enumeration or by sampling.

use cp_core::internal::in_parallel;
use cp_core::{Error, Result, Seed, check_width};
use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Failure, checked};
use crate::{Background, Scale, Shap};

/// The model is called once this many rows are waiting.
const BATCH: usize = 2048;

/// Interventional SHAP values of any model or pipeline.
///
/// A row is compared with each background row in turn, by predicting hybrids of the two. With few
/// columns every hybrid is predicted, which is exact (`shap.ExactExplainer`). With more, columns
/// are switched one by one in random orders, each order also reversed, and a column is credited
/// with the mean change that it makes (`shap.PermutationExplainer`, R's `fastshap`).
///
/// Every background row gets the same number of orders, so sampled values also add up to the
/// prediction, and every row gets the same orders, so its values do not depend on its batch.
/// The standard errors are those of sampling orders, for the given background.
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelShap {
    /// The most columns to enumerate, up to 16: at most 2^columns predictions for each row and
    /// background row. The default is 8.
    #[default(8)]
    pub exact_up_to: usize,
    /// The orders for each background row when sampling, from 2 to 10,000: each takes at most
    /// 2 × columns predictions. The default is 2.
    #[default(2)]
    pub orders: usize,
}

impl ModelShap {
    /// Explains `predict`, whose results are on this `scale`, for each row of `x`.
    pub fn values<E: Into<Failure>>(
        &self,
        predict: impl Fn(ArrayView2<f64>) -> std::result::Result<Vec<f64>, E> + Sync,
        scale: Scale,
        background: &Background,
        x: ArrayView2<f64>,
        seed: Seed,
    ) -> Result<Shap> {
        let ModelShap { exact_up_to, orders } = *self;
        Error::check_setting("exact_up_to", exact_up_to, exact_up_to <= 16, "at most 16")?;
        Error::check_range("orders", orders, 2..=10_000)?;
        check_width(x, background.rows.ncols())?;
        let mut values = Array2::zeros(x.dim());
        let predict = checked(predict);
        let starts = predict(background.rows.view())?;
        let base = background.mean(&starts);
        if x.nrows() == 0 {
            return Ok(Shap::exact(base, values, scale));
        }
        let ends = predict(x)?;
        let is_sampled = x.ncols() > exact_up_to;
        let drawn = is_sampled.then(|| draw_orders(starts.len() * orders, x.ncols(), seed));
        let explain = |i: usize| {
            let row = Row { x: x.row(i), end: ends[i], background, starts: &starts };
            row.explain(&predict, drawn.as_deref())
        };
        let mut errors = Array2::zeros(x.dim());
        for (i, totals) in in_parallel(x.nrows(), explain)?.into_iter().enumerate() {
            for (j, Total { value, variance }) in totals.into_iter().enumerate() {
                (values[[i, j]], errors[[i, j]]) = (value, variance.sqrt());
            }
        }
        Ok(Shap { base, values, scale, standard_errors: is_sampled.then_some(errors) })
    }
}

fn draw_orders(count: usize, columns: usize, seed: Seed) -> Vec<Vec<usize>> {
    let mut rng = seed.child("orders", 0).rng();
    let draw = |_| {
        let mut order: Vec<usize> = (0..columns).collect();
        order.shuffle(&mut rng);
        order
    };
    (0..count).map(draw).collect()
}

/// One column's contribution, and its sampling variance.
#[derive(Clone, Copy, Default)]
struct Total {
    value: f64,
    variance: f64,
}

/// A row to explain, with its prediction and the background's.
struct Row<'a> {
    x: ArrayView1<'a, f64>,
    end: f64,
    background: &'a Background,
    starts: &'a [f64],
}

/// The hybrids between a row and one background row, given by the columns on which the two differ:
/// no other column can change the prediction.
enum Hybrids {
    /// Every subset of these columns but none and all, in binary order.
    Subsets(Vec<usize>),
    /// Every proper prefix of each of these orders, which come in opposite pairs.
    Prefixes(Vec<Vec<usize>>),
}

impl Row<'_> {
    fn explain(
        &self,
        predict: &impl Fn(ArrayView2<f64>) -> Result<Vec<f64>>,
        orders: Option<&[Vec<usize>]>,
    ) -> Result<Vec<Total>> {
        let (count, columns) = self.background.rows.dim();
        let mut totals = vec![Total::default(); columns];
        let (mut cells, mut waiting) = (Vec::new(), Vec::new());
        for (b, other) in self.background.rows.rows().into_iter().enumerate() {
            let differs = |&j: &usize| self.x[j].to_bits() != other[j].to_bits();
            if (0..columns).any(|j| differs(&j)) {
                let hybrids = match orders {
                    None => Hybrids::Subsets((0..columns).filter(differs).collect()),
                    Some(orders) => {
                        let run = orders.len() / count;
                        let pairs = orders[b * run..][..run].iter().flat_map(|order| {
                            let forward: Vec<_> = order.iter().copied().filter(differs).collect();
                            [forward.iter().copied().rev().collect(), forward]
                        });
                        Hybrids::Prefixes(pairs.collect())
                    }
                };
                hybrids.write(self.x, other, &mut cells);
                waiting.push((b, hybrids));
            }
            if cells.len() < BATCH * columns && b + 1 < count {
                continue;
            }
            let predictions = if cells.is_empty() {
                Vec::new()
            } else {
                let shape = (cells.len() / columns, columns);
                predict(ArrayView2::from_shape(shape, &cells).map_err(Error::other)?)?
            };
            let mut predictions = predictions.into_iter();
            for (b, hybrids) in waiting.drain(..) {
                let (ends, share) = ([self.starts[b], self.end], self.background.shares[b]);
                hybrids.credit(ends, &mut predictions, share, &mut totals);
            }
            cells.clear();
        }
        Ok(totals)
    }
}

impl Hybrids {
    /// Appends the hybrids' cells, row by row.
    fn write(&self, x: ArrayView1<f64>, other: ArrayView1<f64>, cells: &mut Vec<f64>) {
        let mut hybrid = other.to_vec();
        match self {
            Hybrids::Subsets(columns) => {
                for subset in 1..(1_usize << columns.len()) - 1 {
                    for (bit, &j) in columns.iter().enumerate() {
                        hybrid[j] = if subset >> bit & 1 == 1 { x[j] } else { other[j] };
                    }
                    cells.extend(&hybrid);
                }
            }
            Hybrids::Prefixes(orders) => {
                for order in orders {
                    for &j in &order[..order.len() - 1] {
                        hybrid[j] = x[j];
                        cells.extend(&hybrid);
                    }
                    order.iter().for_each(|&j| hybrid[j] = other[j]);
                }
            }
        }
    }

    /// Takes the hybrids' predictions, and shares out the change from `start` to `end`.
    fn credit(
        &self,
        [start, end]: [f64; 2],
        predictions: &mut impl Iterator<Item = f64>,
        share: f64,
        totals: &mut [Total],
    ) {
        let mut take = |hybrids: usize| -> Vec<f64> {
            [start].into_iter().chain(predictions.by_ref().take(hybrids)).chain([end]).collect()
        };
        match self {
            Hybrids::Subsets(columns) => {
                let n = columns.len();
                let worth = take((1 << n) - 2);
                // The chance that a given set of this size is what precedes a column.
                let mut chance = vec![share / n as f64; n];
                for size in 1..n {
                    chance[size] = chance[size - 1] * size as f64 / (n - size) as f64;
                }
                for (bit, &j) in columns.iter().enumerate() {
                    let gain = |subset: usize| {
                        let change = worth[subset | 1 << bit] - worth[subset];
                        chance[subset.count_ones() as usize] * change
                    };
                    let without = (0..worth.len()).filter(|subset| subset >> bit & 1 == 0);
                    totals[j].value += without.map(gain).sum::<f64>();
                }
            }
            Hybrids::Prefixes(orders) => {
                // An order and its opposite make one draw.
                let count = orders.len() / 2;
                let mut draws = Array2::<f64>::zeros((totals.len(), count));
                for (index, order) in orders.iter().enumerate() {
                    for (&j, step) in order.iter().zip(take(order.len() - 1).windows(2)) {
                        draws[[j, index / 2]] += (step[1] - step[0]) / 2.0;
                    }
                }
                for (total, draws) in totals.iter_mut().zip(draws.rows()) {
                    total.value += share * draws.sum() / count as f64;
                    total.variance += share * share * draws.var(1.0) / count as f64;
                }
            }
        }
    }
}
