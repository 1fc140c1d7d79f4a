//! Means, spreads, quantiles and ranks.

use cp_core::internal::{from_sort_key, sort_key};

/// The mean of the values that are not missing, or NaN. R's `mean(x, na.rm = TRUE)`.
pub fn mean(values: &[f64]) -> f64 {
    let count = present(values).count() as f64;
    let rough = sum_from(values, 0.0) / count;
    if !rough.is_finite() {
        return rough;
    }
    // The second pass removes rounding, so that equal values have no spread at all.
    rough + sum_from(values, rough) / count
}

/// The sum of the values that are not missing, each less `origin`.
fn sum_from(values: &[f64], origin: f64) -> f64 {
    // Separate sums do not wait for one another.
    let mut sums = [0.0; 8];
    for chunk in values.chunks(sums.len()) {
        for (sum, x) in sums.iter_mut().zip(chunk) {
            *sum += if x.is_nan() { 0.0 } else { x - origin };
        }
    }
    sums.iter().sum()
}

/// The sample standard deviation, dividing by `n - 1`, of the values that are not missing; NaN
/// for fewer than two. R's `sd(x, na.rm = TRUE)`.
pub fn sd(values: &[f64]) -> f64 {
    match present(values).count() {
        0 | 1 => f64::NAN,
        count => (sum_of_squares(values) / (count - 1) as f64).sqrt(),
    }
}

/// The values that are not missing, in increasing order. R's `sort`.
pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut keys: Vec<i64> = present(values).map(sort_key).collect();
    keys.sort_unstable();
    keys.into_iter().map(from_sort_key).collect()
}

/// A quantile of the values that are not missing for each probability, interpolated at index
/// `(n - 1) probability`: type 7 of Hyndman and Fan, the default of R and NumPy. NaN without values
/// or for a probability outside 0 to 1. R's `quantile(x, probabilities, na.rm = TRUE)`.
pub fn quantiles(values: &[f64], probabilities: &[f64]) -> Vec<f64> {
    if probabilities.len() > 2 {
        let sorted = sorted(values);
        return probabilities.iter().map(|&p| quantile_of_sorted(&sorted, p)).collect();
    }
    // A median, or the limits of an interval, are found faster than all is sorted.
    let mut keys: Vec<i64> = present(values).map(sort_key).collect();
    let count = keys.len();
    let mut around = |position: f64| {
        let (_, &mut below, rest) = keys.select_nth_unstable(position as usize);
        let above = rest.iter().copied().min().filter(|_| position.fract() > 0.0);
        [below, above.unwrap_or(below)].map(from_sort_key)
    };
    probabilities.iter().map(|&p| interpolated(count, p, &mut around)).collect()
}

pub(crate) fn quantile_of_sorted(sorted: &[f64], probability: f64) -> f64 {
    let around = |position: f64| [sorted[position as usize], sorted[position.ceil() as usize]];
    interpolated(sorted.len(), probability, around)
}

/// A quantile of `count` values, from the two `around` a position in their order.
fn interpolated(count: usize, probability: f64, around: impl FnOnce(f64) -> [f64; 2]) -> f64 {
    if count == 0 || !(0.0..=1.0).contains(&probability) {
        return f64::NAN;
    }
    let position = (count - 1) as f64 * probability;
    let [below, above] = around(position);
    let share = position.fract();
    if below == above { below } else { (1.0 - share) * below + share * above }
}

/// Ranks from 1, tied values sharing the mean of theirs; a missing value stays missing.
/// R's `rank(x, na.last = "keep")`.
pub fn midranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> =
        values.iter().copied().zip(0..).filter(|(x, _)| !x.is_nan()).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![f64::NAN; values.len()];
    let mut below = 0;
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, row)| ranks[row] = rank);
        below += tied.len();
    }
    ranks
}

/// The sum of squared distances from the mean.
pub(crate) fn sum_of_squares(values: &[f64]) -> f64 {
    let mean = mean(values);
    present(values).map(|x| (x - mean).powi(2)).sum()
}

pub(crate) fn present(values: &[f64]) -> impl Iterator<Item = f64> {
    values.iter().copied().filter(|x| !x.is_nan())
}
