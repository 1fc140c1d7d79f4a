//! The calibration intercept and slope of a resample, in one pass over its rows.
//!
//! The likelihood depends on the outcomes only through two sums, and on the rest through sums of
//! a smooth function of the log-odds. So the rows in each narrow run of log-odds can be replaced
//! by two weighted points with the same first four moments (Gaussian quadrature), and Newton's
//! method run on those. Results agree with a fit to every row to about five decimal places.

use std::ops::Range;

use cp_core::sigmoid;

use crate::calibration::{clip, log_odds};
use crate::ranking::{Tally, dot};

/// A run spans at most this much of the fitted log-odds.
const RUN_WIDTH: f64 = 0.25;
/// There are at least this many runs, or else two levels in each, which is exact.
const FEWEST_RUNS: usize = 48;
/// Newton's method ends with a step whose square, in standard errors, is below this.
const CONVERGED: f64 = 1e-7;
const MOST_STEPS: usize = 200;

/// An intercept and a slope on centred log-odds.
type Line = [f64; 2];

pub(super) struct Refit {
    /// Each level's log-odds less `centre`.
    log_odds: Vec<f64>,
    centre: f64,
    runs: Vec<Range<usize>>,
    /// Where Newton's method starts: the fits to all rows with a slope of 1, and with a free one.
    starts: [Line; 2],
}

impl Refit {
    pub fn new(all: Tally) -> Refit {
        let levels = all.scores.len();
        let centre = log_odds(all.scores[levels / 2]);
        let mut refit = Refit {
            log_odds: all.scores.iter().map(|&risk| log_odds(risk) - centre).collect(),
            centre,
            runs: (0..levels).map(|level| level..level + 1).collect(),
            starts: [[centre, 1.0], [0.0, 0.0]],
        };
        let exact = refit.summarise(all);
        refit.starts =
            [false, true].map(|free| exact.fit(free).unwrap_or(refit.starts[usize::from(free)]));

        let width = RUN_WIDTH / refit.starts[1][1].abs().max(1.0);
        let most = (levels / FEWEST_RUNS).max(2);
        refit.runs.clear();
        let mut start = 0;
        while start < levels {
            let ahead = &refit.log_odds[start..levels.min(start + most)];
            let length = ahead.partition_point(|&x| x - ahead[0] <= width).max(2).min(ahead.len());
            refit.runs.push(start..start + length);
            start += length;
        }
        refit
    }

    pub fn summarise(&self, tally: Tally) -> SufficientStatistics<'_> {
        let mut points = Vec::with_capacity(2 * self.runs.len());
        for run in &self.runs {
            let (rows, log_odds) = (tally.slice(run.clone()), &self.log_odds[run.clone()]);
            let mut sums = [0.0; 4];
            for ((&events, &others), &x) in rows.events.iter().zip(rows.others).zip(log_odds) {
                let (count, d) =
                    (f64::from(events) + tally.weight * f64::from(others), x - log_odds[0]);
                let terms = [count, count * d, count * d * d, count * d * d * d];
                sums = std::array::from_fn(|power| sums[power] + terms[power]);
            }
            push_quadrature(&mut points, log_odds[0], sums);
        }
        let extent = |counts: &[u32]| {
            let lowest = counts.iter().position(|&count| count > 0)?;
            let highest = counts.iter().rposition(|&count| count > 0)?;
            Some((self.log_odds[lowest], self.log_odds[highest]))
        };
        let extents = extent(tally.events).zip(extent(tally.others));
        let overlap = extents.is_some_and(|(a, b)| a.0 < b.1 && b.0 < a.1);
        let (events, others) = tally.classes();
        let zeros = tally.split(|risk| risk <= clip(0.0)).0.rows();
        let ones = tally.split(|risk| risk < clip(1.0)).1.rows();
        SufficientStatistics {
            refit: self,
            points,
            observed: [events as f64, dot(tally.events, &self.log_odds, |x| x)],
            finite: [ones < events as f64 && zeros < tally.weight * others as f64, overlap],
        }
    }
}

/// Adds up to two `(place, weight)` points whose powers of `place - origin` have these `sums`.
fn push_quadrature(points: &mut Vec<(f64, f64)>, origin: f64, sums: [f64; 4]) {
    let weight = sums[0];
    if weight == 0.0 {
        return;
    }
    let [_, mean, square, cube] = sums.map(|sum| sum / weight);
    let variance = square - mean * mean;
    if variance <= 1e-9 * square {
        return points.push((origin + mean, weight));
    }
    let shift = (cube - mean * (3.0 * variance + mean * mean)) / (2.0 * variance);
    let reach = (variance + shift * shift).sqrt();
    for side in [-reach, reach] {
        points.push((origin + mean + shift + side, weight * (1.0 - shift / side) / 2.0));
    }
}

/// What the likelihood needs to know of one resample.
pub(super) struct SufficientStatistics<'a> {
    refit: &'a Refit,
    points: Vec<(f64, f64)>,
    /// The number of events and the sum of their log-odds.
    observed: [f64; 2],
    /// Whether the fits with a slope of 1, and with a free one, have finite answers.
    finite: [bool; 2],
}

impl SufficientStatistics<'_> {
    pub fn intercept(&self) -> Option<f64> {
        self.fit(false).map(|[intercept, _]| intercept - self.refit.centre)
    }

    pub fn slope(&self) -> Option<f64> {
        self.fit(true).map(|[_, slope]| slope)
    }

    fn fit(&self, free_slope: bool) -> Option<Line> {
        if !self.finite[usize::from(free_slope)] {
            return None;
        }
        let mut here = self.newton(self.refit.starts[usize::from(free_slope)], free_slope);
        for _ in 0..MOST_STEPS {
            let line = [0, 1].map(|part| here.line[part] + here.step[part]);
            let rise = here.rise_along(here.step);
            if rise < CONVERGED * here.information.min(1.0) {
                return Some(line);
            }
            let next = self.newton(line, free_slope);
            // A step that ends far down the other side of the maximum is halved.
            if next.rise_along(here.step) > -rise / 2.0 && next.rise_along(next.step) >= 0.0 {
                here = next;
            } else {
                here.step = here.step.map(|part| part / 2.0);
            }
        }
        None
    }

    fn newton(&self, line: Line, free_slope: bool) -> Iterate {
        let ([mut g0, mut g1], [mut h0, mut h1, mut h2]) = (self.observed, [0.0; 3]);
        for &(x, weight) in &self.points {
            let risk = sigmoid(line[0] + line[1] * x);
            let (expected, variance) = (weight * risk, weight * risk * (1.0 - risk));
            (g0, g1) = (g0 - expected, g1 - expected * x);
            (h0, h1, h2) = (h0 + variance, h1 + variance * x, h2 + variance * x * x);
        }
        let slope = if free_slope { (h0 * g1 - h1 * g0) / (h0 * h2 - h1 * h1) } else { 0.0 };
        Iterate { line, gradient: [g0, g1], information: h0, step: [(g0 - h1 * slope) / h0, slope] }
    }
}

/// The log-likelihood around one line, and the step to take from it.
struct Iterate {
    line: Line,
    gradient: Line,
    /// About the intercept.
    information: f64,
    step: Line,
}

impl Iterate {
    fn rise_along(&self, step: Line) -> f64 {
        self.gradient[0] * step[0] + self.gradient[1] * step[1]
    }
}
