//! Cut-offs that a clinician can remember.

/// The fewest rows in a band.
pub(super) const FEWEST_ROWS: usize = 5;

/// Up to `most` round numbers, spread through the `sorted` values.
pub(super) fn round_cuts(sorted: &[f64], most: usize) -> Vec<f64> {
    let rows = sorted.len();
    let ranks = FEWEST_ROWS..(rows + 1).saturating_sub(FEWEST_ROWS);
    // Each gap between two values, as its own number and the number of rows below it.
    let gaps: Vec<(usize, usize)> =
        ranks.filter(|&rank| sorted[rank - 1] < sorted[rank]).enumerate().collect();
    // Equal shares of rows would leave few cuts beside a common value such as 0, and equal shares
    // of gaps would spend them on a long tail. Windows are equal in the mean of the two.
    let window = |&(gap, rank): &(usize, usize)| match gaps.len() <= most {
        true => gap,
        false => (gap * most * rows / gaps.len() + rank * most) / (2 * rows),
    };
    let (mut cuts, mut last_below) = (Vec::new(), 0);
    for gaps in gaps.chunk_by(|a, b| window(a) == window(b)) {
        let cut = roundest(sorted[gaps[0].1 - 1], sorted[gaps[gaps.len() - 1].1]);
        let below = sorted.partition_point(|&x| x < cut);
        if below >= last_below + FEWEST_ROWS {
            cuts.push(cut);
            last_below = below;
        }
    }
    cuts
}

/// The number above `low`, and up to `high`, that has the fewest digits, best ending in 0 or 5.
fn roundest(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let nearest = |(digit, power): (f64, i32)| {
        // Dividing gives 0.3, where multiplying by 0.1 gives 0.30000000000000004.
        let scale = 10f64.powi(power.abs());
        let times =
            |count: f64| if power < 0 { count * digit / scale } else { count * digit * scale };
        times((middle / times(1.0) + 0.5).floor())
    };
    let highest = low.abs().max(high.abs()).log10().floor() as i32;
    let steps = (highest - 15..=highest).rev().flat_map(|power| [(5.0, power), (1.0, power)]);
    steps.map(nearest).find(|&cut| low < cut && cut <= high).unwrap_or(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roundest_number_is_above_the_low_end_and_up_to_the_high_one() {
        for (low, high, expected) in [
            (0.0, 1.0, 1.0),
            (68.0, 73.0, 70.0),
            (70.0, 78.0, 75.0),
            (0.27, 0.34, 0.3),
            (-3.0, 4.0, 0.0),
            (-2.0, -1.0, -1.0),
            (1.0, 1f64.next_up(), 1f64.next_up()),
        ] {
            assert_eq!(roundest(low, high), expected);
        }
    }

    #[test]
    fn a_common_value_leaves_cuts_for_the_others() {
        let values: Vec<f64> = [0.0; 900].into_iter().chain((1..=100).map(f64::from)).collect();
        assert_eq!(round_cuts(&values, 10), [5.0, 20.0, 40.0, 50.0, 70.0, 90.0]);
        assert!(round_cuts(&values[..904], 10).is_empty());
    }
}
