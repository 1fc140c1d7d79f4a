//! The log loss and its derivatives.

use std::borrow::Cow;
use std::f64::consts::LN_2;

use cp_core::internal::kernels::nearest_power_of_two;
use cp_core::internal::vectorised;
use cp_core::{Error, Result, Samples, Seed};

use crate::grower::Shard;
use crate::histogram::{Pair, Units};

/// Above this many rows the fixed-point steps are coarse enough to bias sums, so each row is
/// rounded up or down at random.
const DITHER_ROWS: usize = 1 << 16;

/// What a row contributes in place of a hessian.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Curvature {
    /// The loss's second derivative.
    Newton,
    /// Its weight alone, which makes splits least-squares fits to the gradient.
    Flat,
}

/// The weighted log loss of the training rows.
pub(super) struct Loss<'a> {
    y: Cow<'a, [bool]>,
    weights: Option<Cow<'a, [f64]>>,
    /// The number of rows before any were merged.
    rows: usize,
    event_weight: f64,
    /// The weights of the rows without and with the event.
    totals: [f64; 2],
}

impl<'a> Loss<'a> {
    pub fn new(samples: &'a Samples, event_weight: f64) -> Result<Loss<'a>> {
        Error::check_positive("event_weight", event_weight)?;
        let (y, weights) = (samples.y(), samples.weights());
        let mut totals = [0.0; 2];
        for (row, &event) in y.iter().enumerate() {
            totals[usize::from(event)] += weights.map_or(1.0, |weights| weights[row]);
        }
        totals[1] *= event_weight;
        for total in totals {
            let valid = (1e-100..=1e100).contains(&total);
            Error::check_setting("an outcome's total weight", total, valid, "1e-100 to 1e100")?;
        }
        let weights = weights.map(Cow::from);
        Ok(Loss { y: y.into(), weights, rows: y.len(), event_weight, totals })
    }

    /// The same loss over distinct rows, each of which stands for some `copies`.
    pub fn merged(self, y: Vec<bool>, copies: &[u32]) -> Loss<'a> {
        let weights = copies.iter().copied().map(f64::from).collect();
        Loss { y: y.into(), weights: Some(weights), ..self }
    }

    /// The constant log-odds with the least loss.
    pub fn base(&self) -> f64 {
        (self.totals[1] / self.totals[0]).ln()
    }

    /// Units in which no sum overflows: gradients have one sign for each outcome.
    pub fn units(&self, curvature: Curvature) -> Units {
        let [others, events] = self.totals;
        let most = if curvature == Curvature::Newton { 0.25 } else { 1.0 };
        Units::new(self.rows, others.max(events), (others + events) * most)
    }

    /// A row's gradient and hessian at these log-odds.
    #[inline(always)]
    pub fn derivatives(&self, row: usize, score: f64) -> (f64, f64) {
        let (event, risk) = (self.y[row], risk(score));
        let weight =
            self.weights.as_ref().map_or(1.0, |weights| weights[row]) * self.class_weight(event);
        ((risk - f64::from(event)) * weight, risk * (1.0 - risk) * weight)
    }

    /// Sets a shard's pairs from its scores.
    pub fn differentiate(&self, shard: &mut Shard, curvature: Curvature, seed: Seed) {
        let weights =
            self.weights.as_ref().map(|weights| weights[shard.range.clone()].iter().copied());
        let ones = shard.range.clone().map(|_| 1.0);
        match (weights, self.rows > DITHER_ROWS) {
            (None, false) => self.fill::<false>(shard, curvature, seed, ones),
            (None, true) => self.fill::<true>(shard, curvature, seed, ones),
            (Some(weights), false) => self.fill::<false>(shard, curvature, seed, weights),
            (Some(weights), true) => self.fill::<true>(shard, curvature, seed, weights),
        }
    }

    #[inline(always)]
    fn class_weight(&self, event: bool) -> f64 {
        if event { self.event_weight } else { 1.0 }
    }

    fn fill<const DITHER: bool>(
        &self,
        shard: &mut Shard,
        curvature: Curvature,
        seed: Seed,
        weights: impl Iterator<Item = f64>,
    ) {
        let units = self.units(curvature);
        let (per_gradient, per_hessian) = (units.gradient.recip(), units.hessian.recip());
        let (first, event_weight) = (shard.range.start, self.event_weight);
        let rows = shard.pairs.iter_mut().zip(&shard.scores).zip(&self.y[first..]).zip(weights);
        vectorised!(move || {
            for (row, (((pair, &score), &event), weight)) in rows.enumerate() {
                let risk = risk(score);
                let weight = weight * if event { event_weight } else { 1.0 };
                let second = if curvature == Curvature::Newton { risk * (1.0 - risk) } else { 1.0 };
                let mut gradient = (risk - f64::from(event)) * weight * per_gradient;
                let mut hessian = second * weight * per_hessian;
                if DITHER {
                    // Each half of the hash is uniform between -1/2 and 1/2.
                    let bits = seed.hash((first + row) as u64);
                    gradient += f64::from(bits as i32) / 4_294_967_296.0;
                    hessian += f64::from((bits >> 32) as i32) / 4_294_967_296.0;
                }
                *pair = Pair::round(gradient, hessian);
            }
        },);
    }
}

/// The change in log-odds for rows with these sums, or none if they have no weight.
#[inline]
pub(super) fn newton_step(gradient: f64, hessian: f64) -> f64 {
    if hessian > 0.0 { -gradient / hessian } else { 0.0 }
}

/// The logistic function to within 2e-9, in operations that vectorise and are the same everywhere.
#[inline(always)]
pub(super) fn risk(score: f64) -> f64 {
    // exp(-score) = 2^k exp(r), where k is whole and |r| <= ln(2) / 2.
    let power = (-score).clamp(-36.0, 36.0);
    let (k, two_to_k) = nearest_power_of_two(power);
    let r = power - k * LN_2;
    // The Padé approximant of exp(r) is (even + odd) / (even - odd), so one division does for both.
    let square = r * r;
    let (even, odd) = (120.0 + 12.0 * square, r * (60.0 + square));
    (even - odd) / ((even - odd) + two_to_k * (even + odd))
}

#[cfg(test)]
mod tests {
    #[test]
    fn risk_is_the_logistic_function() {
        for score in (-5000..5000).map(|step| f64::from(step) / 100.0).chain([-1e300, 1e300]) {
            assert!((super::risk(score) - cp_core::sigmoid(score)).abs() < 2e-9, "{score}");
        }
    }
}
