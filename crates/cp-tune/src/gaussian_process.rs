//! Bayesian optimisation with a Gaussian process.

use cp_stats::{Cholesky, mean, normal_cdf, normal_density, sd};
use ndarray::Array2;
use rand::Rng;

use crate::axis::{Axis, Observation, Point};
use crate::design;

/// Points with their promise: a scatter over the space, then ever closer to the most promising.
/// `observed` is sorted, best first, and its losses are not all equal.
pub(crate) fn candidates(
    axes: &[Axis],
    observed: &[Observation],
    kappa: Option<f64>,
    rng: &mut impl Rng,
) -> Vec<(f64, Point)> {
    let losses = warp(observed);
    let Some(process) = Process::most_probable(axes, observed, &losses) else { return Vec::new() };
    let rate = |point: Point| {
        let (mean, sd) = process.predict(&point)?;
        let z = (losses[0] - mean) / sd;
        let expected_improvement = sd * (z * normal_cdf(z) + normal_density(z));
        Some((kappa.map_or(expected_improvement, |kappa| kappa * sd - mean), point))
    };

    let mut rated: Vec<_> = (0..256).filter_map(|_| rate(design::uniform(axes, rng))).collect();
    for radius in [0.2, 0.1, 0.05, 0.02, 0.01] {
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let centres = rated.iter().take(3).map(|(_, point)| point).chain([&observed[0].point]);
        let nearby: Vec<Point> =
            centres.cycle().take(64).map(|centre| near(axes, centre, radius, rng)).collect();
        rated.extend(nearby.into_iter().filter_map(rate));
    }
    rated
}

fn near(axes: &[Axis], centre: &Point, radius: f64, rng: &mut impl Rng) -> Point {
    let moved = axes.iter().zip(centre).map(|(axis, &x)| match axis {
        Axis::Choice(_) if rng.random_bool(radius) => axis.snap(rng.random()),
        Axis::Choice(_) => x,
        Axis::Interval { .. } => axis.snap(x + rng.random_range(-radius..radius)),
    });
    moved.collect()
}

/// Standardised logarithms of the losses, which keep their order but tame the worst.
fn warp(observed: &[Observation]) -> Vec<f64> {
    let excess: Vec<f64> = observed.iter().map(|trial| trial.loss - observed[0].loss).collect();
    let typical = excess[excess.len() / 2..].iter().find(|&&x| x > 0.0).unwrap_or(&1.0);
    let logs: Vec<f64> = excess.iter().map(|x| (x / typical).min(1e3).ln_1p()).collect();
    let (mean, sd) = (mean(&logs), sd(&logs));
    logs.iter().map(|x| (x - mean) / sd).collect()
}

/// A Gaussian process conditioned on the trials.
struct Process<'a> {
    axes: &'a [Axis],
    observed: &'a [Observation],
    /// The length scale of each axis, then the ratio of noise variance to signal variance.
    scales: Vec<f64>,
    correlation: Cholesky,
    weights: Vec<f64>,
    signal_variance: f64,
    log_posterior: f64,
}

impl<'a> Process<'a> {
    /// The median and the log standard deviation of the log-normal prior of a length scale.
    const LENGTH_PRIOR: (f64, f64) = (0.5, 1.0);
    const NOISE_PRIOR: (f64, f64) = (1e-3, 3.0);

    /// Finds the scales by coordinate search with shrinking steps.
    fn most_probable(
        axes: &'a [Axis],
        observed: &'a [Observation],
        losses: &[f64],
    ) -> Option<Self> {
        let mut priors = vec![Self::LENGTH_PRIOR; axes.len()];
        priors.push(Self::NOISE_PRIOR);
        let fit = |scales| Process::new(axes, observed, losses, scales, &priors);
        let mut best = fit(priors.iter().map(|(median, _)| *median).collect())?;
        for step in [1.0, 0.7, 0.35] {
            for (index, (_, spread)) in priors.iter().enumerate() {
                let better = [1.0, -1.0].into_iter().find_map(|sign: f64| {
                    let mut scales = best.scales.clone();
                    scales[index] *= (sign * step * spread).exp();
                    fit(scales).filter(|other| other.log_posterior > best.log_posterior)
                });
                best = better.unwrap_or(best);
            }
        }
        Some(best)
    }

    fn new(
        axes: &'a [Axis],
        observed: &'a [Observation],
        losses: &[f64],
        scales: Vec<f64>,
        priors: &[(f64, f64)],
    ) -> Option<Self> {
        let count = observed.len();
        let lower = Array2::from_shape_fn((count, count), |(i, j)| match i.cmp(&j) {
            std::cmp::Ordering::Greater => {
                matern(axes, &scales, &observed[i].point, &observed[j].point)
            }
            std::cmp::Ordering::Equal => 1.0 + scales[axes.len()],
            std::cmp::Ordering::Less => 0.0,
        });
        let correlation = Cholesky::new(lower.view()).ok()?;
        let weights = correlation.solve(losses).ok()?;
        let signal_variance = dot(&weights, losses) / count as f64;
        let surprises = scales.iter().zip(priors).map(|(x, (median, sd))| (x / median).ln() / sd);
        let surprise: f64 = surprises.map(|z| z * z).sum();
        let misfit = count as f64 * signal_variance.ln() + correlation.log_determinant();
        let log_posterior = -0.5 * (misfit + surprise);
        Some(Process {
            axes,
            observed,
            scales,
            correlation,
            weights,
            signal_variance,
            log_posterior,
        })
    }

    /// The mean and the standard deviation of the loss at a point.
    fn predict(&self, point: &Point) -> Option<(f64, f64)> {
        let to_trial = |trial: &Observation| matern(self.axes, &self.scales, point, &trial.point);
        let correlations: Vec<f64> = self.observed.iter().map(to_trial).collect();
        let whitened = self.correlation.whiten(&correlations).ok()?;
        let unexplained = (1.0 - dot(&whitened, &whitened)).max(1e-12);
        Some((dot(&correlations, &self.weights), (self.signal_variance * unexplained).sqrt()))
    }
}

/// The Matérn 5/2 correlation.
fn matern(axes: &[Axis], lengths: &[f64], a: &Point, b: &Point) -> f64 {
    let steps = axes.iter().enumerate().map(|(i, axis)| axis.distance(a[i], b[i]) / lengths[i]);
    let r = (5.0 * steps.map(|step| step * step).sum::<f64>()).sqrt();
    (1.0 + r + r * r / 3.0) * (-r).exp()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    ndarray::aview1(a).dot(&ndarray::aview1(b))
}
