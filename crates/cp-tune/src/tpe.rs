//! The tree-structured Parzen estimator: a density of good trials over a density of the rest.

use cp_stats::{normal_cdf, normal_density, normal_quantile};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::axis::{Axis, Observation, Point};

const GOOD_SHARE: f64 = 0.1;
const MOST_GOOD: usize = 25;
const CANDIDATES: usize = 32;

/// Draws from the density of the good trials, each with the log ratio of the two densities.
/// `observed` is sorted, best first, and its losses are not all equal.
pub(crate) fn candidates(
    axes: &[Axis],
    observed: &[Observation],
    rng: &mut impl Rng,
) -> Vec<(f64, Point)> {
    let count = ((GOOD_SHARE * observed.len() as f64).ceil() as usize).min(MOST_GOOD);
    let (good, rest) = observed.split_at(count);
    // Weights fall with rank, so the scale of the loss does not matter.
    let weight = |rank| 2.0 * (count - rank) as f64 / (count + 1) as f64;
    let good = Mixture::new(axes, good, weight, observed.len());
    let rest = Mixture::new(axes, rest, |_| 1.0, observed.len());
    let draws = (0..CANDIDATES).filter_map(|_| good.draw(axes, rng));
    draws.map(|point| (good.log_density(&point) - rest.log_density(&point), point)).collect()
}

/// A weighted kernel for each trial, and a flat one that keeps the whole space in play.
struct Mixture(Vec<(f64, Vec<Kernel>)>);

/// A density on one axis.
enum Kernel {
    Flat,
    /// A normal cut to the axis, with its probability `below` 0 and the `mass` that is left.
    Normal {
        centre: f64,
        width: f64,
        below: f64,
        mass: f64,
    },
    /// One of `choices`, kept with some probability and otherwise drawn afresh.
    Choice {
        centre: f64,
        kept: f64,
        choices: f64,
    },
}

impl Mixture {
    /// `weight` gives each of the `trials` by rank a weight that averages 1.
    fn new(
        axes: &[Axis],
        trials: &[Observation],
        weight: impl Fn(usize) -> f64,
        seen: usize,
    ) -> Mixture {
        let mut components: Vec<_> =
            (0..trials.len()).map(|rank| (weight(rank), Vec::new())).collect();
        for (index, axis) in axes.iter().enumerate() {
            let centres: Vec<f64> = trials.iter().map(|trial| trial.point[index]).collect();
            // Kernels narrow as the trials agree and as evidence grows.
            let spread = 0.5 * cp_stats::sd(&centres).max(0.0) * (trials.len() as f64).powf(-0.2);
            let cell = axis.size().map_or(0.0, |size| 0.4 / size as f64);
            let width = spread.max(2.0 / seen as f64).clamp(0.01, 0.25).max(cell);
            for ((_, kernels), centre) in components.iter_mut().zip(centres) {
                kernels.push(match axis {
                    Axis::Choice(values) => {
                        let kept = 1.0 - 1.0 / (trials.len() as f64 + 1.0).min(5.0);
                        Kernel::Choice { centre, kept, choices: values.len() as f64 }
                    }
                    Axis::Interval { .. } => {
                        let below = normal_cdf(-centre / width);
                        let mass = normal_cdf((1.0 - centre) / width) - below;
                        Kernel::Normal { centre, width, below, mass }
                    }
                });
            }
        }
        components.push((1.0, axes.iter().map(|_| Kernel::Flat).collect()));
        Mixture(components)
    }

    fn draw(&self, axes: &[Axis], rng: &mut impl Rng) -> Option<Point> {
        let (_, kernels) = self.0.choose_weighted(rng, |(weight, _)| *weight).ok()?;
        Some(axes.iter().zip(kernels).map(|(axis, kernel)| axis.snap(kernel.draw(rng))).collect())
    }

    /// Up to a constant.
    fn log_density(&self, point: &Point) -> f64 {
        let densities = self.0.iter().map(|(weight, kernels)| {
            weight
                * kernels.iter().zip(point).map(|(kernel, &x)| kernel.density(x)).product::<f64>()
        });
        densities.sum::<f64>().ln()
    }
}

impl Kernel {
    fn draw(&self, rng: &mut impl Rng) -> f64 {
        match *self {
            Kernel::Normal { centre, width, below, mass } => {
                centre + width * normal_quantile(below + mass * rng.random::<f64>())
            }
            Kernel::Choice { centre, kept, .. } if rng.random_bool(kept) => centre,
            _ => rng.random(),
        }
    }

    fn density(&self, x: f64) -> f64 {
        match *self {
            Kernel::Flat => 1.0,
            Kernel::Normal { centre, width, mass, .. } => {
                normal_density((x - centre) / width) / (width * mass)
            }
            Kernel::Choice { centre, kept, choices } => {
                1.0 - kept + if x == centre { kept * choices } else { 0.0 }
            }
        }
    }
}
