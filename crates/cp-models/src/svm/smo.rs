//! Sequential minimal optimisation for the radial kernel, choosing each pair by second-order
//! gain (Fan, Chen and Lin 2005).

use std::collections::VecDeque;
use std::rc::Rc;

use cp_core::Result;
use cp_core::internal::kernels::LANES;
use cp_core::internal::vectorised;
use ndarray::ArrayView2;

use super::Machine;
use super::radial::{BLOCK, Points};
use crate::Error;

const CACHE_BYTES: usize = 256 << 20;
const MAX_STEPS_PER_ROW: usize = 10_000;

/// A solver whose cache of kernel rows serves all the problems on one matrix.
pub(super) struct Smo<'a> {
    x: ArrayView2<'a, f64>,
    points: Points,
    tolerance: f64,
    /// Kernel rows in single precision, as LIBSVM keeps them, padded to whole blocks.
    cache: Vec<Option<Rc<Vec<f32>>>>,
    /// The cached rows, oldest first.
    cached: VecDeque<usize>,
}

impl<'a> Smo<'a> {
    pub fn new(x: ArrayView2<'a, f64>, gamma: f64, tolerance: f64) -> Self {
        let cache = vec![None; x.nrows()];
        Smo { x, points: Points::new(x, gamma), tolerance, cache, cached: VecDeque::new() }
    }

    pub fn solve(&mut self, limits: &[f64]) -> Result<Machine> {
        vectorised!(|| self.optimise(limits),)
    }

    #[inline(always)]
    fn optimise(&mut self, limits: &[f64]) -> Result<Machine> {
        let (rows, padded) = (limits.len(), limits.len().next_multiple_of(BLOCK));
        let mut multipliers = vec![0.0; rows];
        // Each outcome less its decision without the intercept: the gradient of the dual.
        let mut errors = vec![0.0; padded];
        // Whether each multiplier has room to rise, and to fall.
        let (mut rises, mut falls) = (vec![false; padded], vec![false; padded]);
        for (i, &limit) in limits.iter().enumerate() {
            (errors[i], rises[i], falls[i]) = (limit.signum(), limit > 0.0, limit < 0.0);
        }
        let mut scores = vec![0.0; padded];
        for _ in 0..MAX_STEPS_PER_ROW * rows {
            for ((score, &error), &free) in scores.iter_mut().zip(&errors).zip(&falls) {
                *score = if free { -error } else { f64::NEG_INFINITY };
            }
            let lowest = -largest(&scores);
            for ((score, &error), &free) in scores.iter_mut().zip(&errors).zip(&rises) {
                *score = if free { error } else { f64::NEG_INFINITY };
            }
            let highest = largest(&scores);
            if highest - lowest < self.tolerance {
                let intercept = highest.midpoint(lowest);
                let decision = |(limit, error): (&f64, f64)| limit.signum() - error + intercept;
                let decisions = limits.iter().zip(errors).map(decision).collect();
                return Ok(Machine { coefficients: multipliers, intercept, decisions });
            }
            let i = position(&scores, highest);
            let with_i = self.kernel_row(i);
            let curvature = |kernel: f32| (2.0 - 2.0 * f64::from(kernel)) + 1e-12;
            for ((score, &error), (&free, &kernel)) in
                scores.iter_mut().zip(&errors).zip(falls.iter().zip(with_i.iter()))
            {
                let gap = highest - error;
                let gain = gap * gap.abs() / curvature(kernel);
                *score = if free { gain } else { f64::NEG_INFINITY };
            }
            let j = position(&scores, largest(&scores));
            let with_j = self.kernel_row(j);

            let room = [limits[i].max(0.0) - multipliers[i], multipliers[j] - limits[j].min(0.0)];
            let step = ((highest - errors[j]) / curvature(with_i[j])).min(room[0]).min(room[1]);
            multipliers[i] =
                if step < room[0] { multipliers[i] + step } else { limits[i].max(0.0) };
            multipliers[j] =
                if step < room[1] { multipliers[j] - step } else { limits[j].min(0.0) };
            for k in [i, j] {
                rises[k] = multipliers[k] < limits[k].max(0.0);
                falls[k] = multipliers[k] > limits[k].min(0.0);
            }
            for ((error, &a), &b) in errors.iter_mut().zip(with_i.iter()).zip(with_j.iter()) {
                *error -= step * (f64::from(a) - f64::from(b));
            }
        }
        Err(Error::NotConverged { remedy: "lower `cost` or raise `tolerance`" }.into())
    }

    #[inline(always)]
    fn kernel_row(&mut self, i: usize) -> Rc<Vec<f32>> {
        if let Some(row) = &self.cache[i] {
            return row.clone();
        }
        let (point, padded) = (self.x.row(i).to_vec(), self.cache.len().next_multiple_of(BLOCK));
        let mut row = Vec::with_capacity(padded);
        for block in 0..padded / BLOCK {
            row.extend(self.points.compare(block, &point).iter().map(|&kernel| kernel as f32));
        }
        if self.cached.len() * size_of_val(&row[..]) > CACHE_BYTES
            && let Some(oldest) = self.cached.pop_front()
        {
            self.cache[oldest] = None;
        }
        self.cached.push_back(i);
        self.cache[i].insert(Rc::new(row)).clone()
    }
}

#[inline(always)]
fn largest(scores: &[f64]) -> f64 {
    let mut most = [f64::NEG_INFINITY; LANES];
    for chunk in scores.as_chunks::<LANES>().0 {
        for (most, &score) in most.iter_mut().zip(chunk) {
            *most = if score > *most { score } else { *most };
        }
    }
    most.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// The first place of `wanted`, looking at a block at a time.
#[inline(always)]
fn position(scores: &[f64], wanted: f64) -> usize {
    for (block, chunk) in scores.as_chunks::<BLOCK>().0.iter().enumerate() {
        if chunk.iter().fold(false, |found, &score| found | (score == wanted)) {
            return block * BLOCK + chunk.iter().take_while(|&&score| score != wanted).count();
        }
    }
    0
}
