//! Values that do not belong with the rest of their column.

use super::Suspicion;
use super::tally::{Run, quartiles, ranked, total};
use crate::Categories;

/// The usual codes for refused, unknown and not done.
const CODES: [u32; 18] =
    [9, 77, 88, 97, 98, 99, 666, 777, 888, 997, 998, 999, 7777, 8888, 9998, 9999, 99999, 999999];

/// The likely codes for a missing value, and the other values.
pub fn missing_codes(runs: &[Run]) -> (Vec<Suspicion>, Vec<Run>) {
    let is_usual = |x: f64| (-9.0..0.0).contains(&x) && x.fract() == 0.0 || is_listed(x.abs());
    let plain: Vec<Run> = runs.iter().filter(|run| !is_usual(run.value)).copied().collect();
    let (Some(least), Some(greatest)) = (plain.first(), plain.last()) else {
        return (Vec::new(), runs.to_vec());
    };
    let negatives = runs.iter().take_while(|run| run.value < 0.0).count();
    let is_code = |index: usize| match runs[index].value {
        0.0 => index == negatives && is_impossible_zero(&runs[index..]),
        x if !is_usual(x) => false,
        // -1, 0, 1 is a scale, and so is any longer run of negative numbers.
        x if x < 0.0 => {
            let is_scale = negatives > 2 || x == -greatest.value;
            (least.value >= 0.0 && !is_scale) || (x <= -99.0 && x < 3.0 * least.value)
        }
        x => x >= 2.0 * greatest.value || (x >= 999.0 && is_spike(runs, index)),
    };
    let (codes, rest): (Vec<usize>, Vec<usize>) = (0..runs.len()).partition(|&i| is_code(i));
    let suspicion =
        |i: usize| Suspicion::MissingCode { value: runs[i].value, count: runs[i].count };
    (codes.into_iter().map(suspicion).collect(), rest.into_iter().map(|i| runs[i]).collect())
}

fn is_listed(x: f64) -> bool {
    CODES.iter().any(|&code| f64::from(code) == x)
}

/// Whether a value is far commoner than those on either side.
fn is_spike(runs: &[Run], index: usize) -> bool {
    let beside = [index.wrapping_sub(1), index + 1].map(|i| runs.get(i).map_or(1, |run| run.count));
    runs[index].count >= 5 * beside[0].max(beside[1])
}

/// Whether a few zeros, the first run, lie far below a measurement such as blood pressure.
fn is_impossible_zero(runs: &[Run]) -> bool {
    let (zeros, rest) = (runs[0].count, &runs[1..]);
    let low = ranked(rest, total(rest) / 100);
    // In a count, zero is only a step or two below the usual values.
    let step = rest.windows(2).map(|pair| pair[1].value - pair[0].value).fold(f64::MAX, f64::min);
    rest.len() > 20 && 2 * zeros < total(rest) && low > (quartiles(rest)[1] / 4.0).max(2.0 * step)
}

/// Looks for two groups of positive numbers whose ratio across the gap is at least 2, and greater
/// than the ratios of their quartiles multiplied together.
pub fn mixed_units(runs: &[Run]) -> Option<Suspicion> {
    const LEAST_DISTINCT: usize = 4;
    let runs = &runs[runs.partition_point(|run| run.value <= 0.0)..];
    // A few values may lie in the gap.
    let strays = runs.len() / 100;
    let gap = |split: usize| runs[split + strays].value / runs[split - 1].value;
    let splits = LEAST_DISTINCT..(runs.len() + 1).checked_sub(LEAST_DISTINCT + strays)?;
    let wide: Vec<usize> = splits.filter(|&split| gap(split) >= 2.0).collect();

    // Fewer than 2% of the cells are outliers rather than a group.
    let margin = total(runs) / 50;
    let bulk = ranked(runs, margin)..ranked(runs, total(runs).checked_sub(margin + 1)?);
    let inside = wide.into_iter().filter(|&split| bulk.contains(&runs[split - 1].value));
    let start = inside.max_by(|&a, &b| gap(a).total_cmp(&gap(b)))?;
    let step = |split: usize| runs[split].value / runs[split - 1].value;
    let split = (start..=start + strays).max_by(|&a, &b| step(a).total_cmp(&step(b)))?;
    let groups = [&runs[..split], &runs[split..]];
    let [low, high] = groups.map(quartiles);
    let is_apart = gap(start) > (low[2] / low[0]) * (high[2] / high[0]);
    (is_apart && high[1].is_finite())
        .then(|| Suspicion::MixedUnits { counts: groups.map(total), medians: [low[1], high[1]] })
}

pub fn serial_dates(runs: &[Run]) -> Option<Suspicion> {
    let is_recent = |run: &Run| (36_526.0..51_136.0).contains(&run.value);
    (runs.len() > 3 && runs.iter().all(is_recent)).then_some(Suspicion::SerialDates)
}

pub fn dates_among_bands(categories: &Categories) -> Option<Suspicion> {
    const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";
    let is_date = |a: &str, b: &str| MONTHS.split(' ').any(|m| m == a) && b.parse::<u8>().is_ok();
    let levels = categories.levels().iter().zip(categories.counts()).filter(|(_, n)| *n > 0);
    let (dates, others): (Vec<_>, Vec<_>) = levels.partition(|(level, _)| {
        level.split_once('-').is_some_and(|(a, b)| is_date(a, b) || is_date(b, a))
    });
    let example = dates.first().filter(|_| !others.is_empty())?.0.clone();
    Some(Suspicion::DatesAmongBands { count: dates.iter().map(|(_, n)| n).sum(), example })
}
