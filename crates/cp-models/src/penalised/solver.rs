//! Penalised logistic regression by proximal Newton steps, from one penalty to the next.
//!
//! The working gradient is always exact, so the solution is. The Hessian only steers, and one serves for
//! many steps and penalties, and each penalty starts from an extrapolation of the last three.
//! That leaves one or two evaluations of the gradient for each.

use std::cmp::Reverse;
use std::sync::Arc;

use cp_core::internal::kernels::{LANES, add_scaled, decay, dot, ln_1p};
use cp_core::internal::vectorised;
use cp_core::{Result, logit};

use super::aligned::Aligned;
use super::column::combine;
use super::design::Design;
use super::quadratic::{Penalty, Quadratic, Solution, Step};
use crate::Error;

const MAX_STEPS: usize = 1000;

pub(super) struct Solver {
    pub design: Arc<Design>,
    alpha: f64,
    /// Each column's multiple of the penalty.
    factors: Vec<f64>,
    tolerance: f64,
    /// Where the loss was last evaluated, which the next two fields describe.
    at: Solution,
    residuals: Aligned,
    variances: Vec<f64>,
    /// The columns that are not working, whose coefficients are 0.
    waiting: Vec<usize>,
    /// The residuals at which the waiting columns were last checked.
    checked: Vec<f64>,
    /// Each column's length, and how far its gradient may be from the stored one per unit of that.
    doubts: Vec<(f64, f64)>,
    quadratic: Quadratic,
    /// Steps that a newer Hessian might have saved.
    wasted: usize,
    /// The last few penalties and their solutions, oldest first.
    trail: Vec<(f64, Solution)>,
}

impl Solver {
    /// Starts at the model with only an intercept. The other columns have these penalty `factors`.
    pub fn new(design: Arc<Design>, alpha: f64, factors: &[f64], tolerance: f64) -> Solver {
        let (rows, width) = (design.y.len(), design.columns.len());
        let mut coefficients = vec![0.0; width];
        coefficients[0] = logit(dot(&design.y, &design.weights));
        let doubts = design.columns.iter().map(|column| (column.length(), 0.0)).collect();
        let mut solver = Solver {
            design,
            checked: vec![0.0; rows],
            doubts,
            alpha,
            factors: [&[0.0], factors].concat(),
            tolerance,
            at: Solution { coefficients, gradient: vec![0.0; width], loss: 0.0 },
            residuals: Aligned::filled(0.0, rows),
            variances: vec![0.0; rows],
            waiting: (0..width).collect(),
            quadratic: Quadratic::new(&[]),
            wasted: 0,
            trail: Vec::new(),
        };
        solver.evaluate();
        solver.check_waiting(0.0);
        solver.refresh();
        solver.tolerance *= 2.0 * solver.at.loss;
        solver
    }

    /// The [covariance](Design::covariance) of a ridge fit to so many `rows`.
    pub fn covariance(&mut self, lambda: f64, rows: f64) -> Result<ndarray::Array2<f64>> {
        let coefficients = self.solve(lambda)?.coefficients.clone();
        let penalties: Vec<f64> = self.factors[1..].iter().map(|factor| lambda * factor).collect();
        self.design.covariance(&coefficients, &penalties, rows)
    }

    /// Before any [`solve`](Solver::solve): the model with only an intercept, and the weakest
    /// lasso penalty that gives it.
    pub fn start(&self) -> (Solution, f64) {
        (self.at.clone(), self.at.gradient[1..].iter().fold(0.0, |most, g| g.abs().max(most)))
    }

    /// The solution at `lambda`, starting from the last ones.
    pub fn solve(&mut self, lambda: f64) -> Result<Solution> {
        // The sequential strong rule (Tibshirani et al. 2012) guesses which columns will enter.
        // On a coarse grid it would let in nearly all, hence the floor.
        let last = self.trail.last().map_or(lambda, |(last, _)| *last);
        self.admit((2.0 * lambda - last).clamp(0.7 * lambda, lambda));
        let penalty =
            Penalty { absolute: lambda * self.alpha, square: lambda * (1.0 - self.alpha) };
        let guess = self.extrapolate(lambda);
        if let Some(guess) = &guess {
            let step = self.step(guess, penalty, self.tolerance);
            self.move_towards(step.coefficients, penalty);
        }
        for steps in 0..MAX_STEPS {
            let step = self.step(&self.at, penalty, self.tolerance / 10.0);
            if step.size > self.tolerance {
                self.wasted += usize::from(steps > 0 || guess.is_some());
                let overshot = self.move_towards(step.coefficients, penalty);
                if overshot || self.wasted > self.quadratic.cost() {
                    self.refresh();
                }
                continue;
            }
            self.check_waiting(lambda);
            if !self.admit(lambda) {
                let solution =
                    vectorised!(|| self.quadratic.predict(&self.design.columns, &self.at, step),);
                self.trail.drain(..self.trail.len().saturating_sub(2));
                self.trail.push((lambda, solution.clone()));
                return Ok(solution);
            }
        }
        Err(Error::NotConverged { remedy: "raise `lambda` or `tolerance`" }.into())
    }

    fn step(&self, from: &Solution, penalty: Penalty, tolerance: f64) -> Step {
        let columns = &self.design.columns;
        vectorised!(|| self.quadratic.minimise(columns, from, (penalty, &self.factors), tolerance),)
    }

    /// The parabola through the last three solutions and their gradients, continued to `lambda` on
    /// a log scale. A step from there usually lands within the tolerance.
    fn extrapolate(&self, lambda: f64) -> Option<Solution> {
        let [first, second, third] = &self.trail[..] else { return None };
        let t = [first, second, third].map(|(known, _)| (known / lambda).ln());
        let zeros = vec![0.0; self.factors.len()];
        let mut guess = Solution { coefficients: zeros.clone(), gradient: zeros, loss: 0.0 };
        for (k, (_, known)) in self.trail.iter().enumerate() {
            let (a, b) = (t[(k + 1) % 3], t[(k + 2) % 3]);
            let lagrange = a * b / ((a - t[k]) * (b - t[k]));
            // Penalties this unevenly spaced say nothing about the next.
            if !(-10.0..10.0).contains(&lagrange) {
                return None;
            }
            add_scaled(&mut guess.coefficients, lagrange, &known.coefficients);
            add_scaled(&mut guess.gradient, lagrange, &known.gradient);
        }
        Some(guess)
    }

    /// Sets to work the columns that would not stay at 0 under `lambda`. Says if there were any.
    fn admit(&mut self, lambda: f64) -> bool {
        let pull = |&j: &usize| match j {
            0 => f64::INFINITY,
            _ => self.at.gradient[j].abs() / self.factors[j],
        };
        let (gradient, limit) = (&self.at.gradient, self.alpha * lambda);
        let moves = |j: usize| j == 0 || gradient[j].abs() > limit * self.factors[j];
        let needed = self.waiting.iter().filter(|&&j| moves(j)).count();
        if needed > 0 {
            // A whole panel costs no more than one column, so the likeliest others come too.
            let count = needed.next_multiple_of(LANES).min(self.waiting.len());
            // The bits of numbers that are not negative sort as the numbers do.
            let rank = |j: &usize| (Reverse(pull(j).to_bits()), *j);
            let mut ranks: Vec<_> = self.waiting.iter().map(rank).collect();
            let last = *ranks.select_nth_unstable(count - 1).1;
            let mut entering: Vec<usize> =
                self.waiting.extract_if(.., |j| rank(j) <= last).collect();
            entering.retain(|j| pull(j) > 0.0);
            self.quadratic.admit(&self.design.columns, &entering);
            self.differentiate(self.quadratic.working.len() - entering.len());
        }
        needed > 0
    }

    /// Moves to `target`, or back from it until the objective is no worse. Says if it went back.
    fn move_towards(&mut self, target: Vec<f64>, penalty: Penalty) -> bool {
        let objective = |solver: &Solver| {
            let charge = |&j: &usize| solver.factors[j] * penalty.of(solver.at.coefficients[j]);
            solver.at.loss + solver.quadratic.working.iter().map(charge).sum::<f64>()
        };
        let allowed = objective(self) * (1.0 + 1e-12);
        let from = std::mem::replace(&mut self.at.coefficients, target);
        self.evaluate();
        let mut halvings = 0;
        while objective(self) > allowed && halvings < 60 {
            self.at.coefficients.iter_mut().zip(&from).for_each(|(b, from)| *b = b.midpoint(*from));
            self.evaluate();
            halvings += 1;
        }
        self.differentiate(0);
        halvings > 0
    }

    /// Updates the loss, residuals and variances.
    fn evaluate(&mut self) {
        let Design { columns, y, weights, .. } = &*self.design;
        let mut losses = Aligned::filled(0.0, y.len());
        self.at.loss = vectorised!(|| {
            combine(columns, &self.at.coefficients, &mut losses);
            let outputs = losses.iter_mut().zip(&mut *self.residuals).zip(&mut self.variances);
            for (((loss, residual), variance), (y, weight)) in outputs.zip(y.iter().zip(weights)) {
                let log_odds = *loss;
                let odds = decay(log_odds.abs());
                let likelier = 1.0 / (1.0 + odds);
                let (risk, excess) =
                    if log_odds > 0.0 { (likelier, log_odds) } else { (odds * likelier, 0.0) };
                *loss = ln_1p(odds) + (excess - y * log_odds);
                *residual = weight * (risk - y);
                // The floor bounds a step among rows that are fitted almost perfectly.
                *variance = weight * (odds * likelier * likelier + 1e-9);
            }
            dot(&losses, weights)
        },);
    }

    /// Updates the gradient of the working columns from the `first`.
    fn differentiate(&mut self, first: usize) {
        vectorised!(|| {
            // Backwards, to begin with the columns that `evaluate` left in cache.
            for &j in self.quadratic.working[first..].iter().rev() {
                self.at.gradient[j] = self.design.columns[j].dot(&self.residuals);
            }
        },);
    }

    /// Updates the gradient of each waiting column that might not stay at 0 under `lambda`.
    ///
    /// The residuals are a multiple of those at the last check, plus a remainder. The multiple
    /// scales a gradient, and the remainder moves it by at most the product of the two lengths.
    fn check_waiting(&mut self, lambda: f64) {
        let (now, before) = (&*self.residuals, &mut self.checked);
        let multiple = dot(now, before) / dot(before, before).max(f64::MIN_POSITIVE);
        before.iter_mut().zip(now).for_each(|(before, now)| *before = now - multiple * *before);
        let remainder = dot(before, before).sqrt();
        before.copy_from_slice(now);
        vectorised!(|| {
            for &j in &self.waiting {
                let (gradient, (length, doubt)) = (&mut self.at.gradient[j], &mut self.doubts[j]);
                (*gradient, *doubt) = (multiple * *gradient, multiple.abs() * *doubt + remainder);
                if gradient.abs() + *length * *doubt >= self.alpha * lambda * self.factors[j] {
                    (*gradient, *doubt) = (self.design.columns[j].dot(now), 0.0);
                }
            }
        },);
    }

    /// Rebuilds the Hessian where the loss was last evaluated.
    fn refresh(&mut self) {
        let old = std::mem::replace(&mut self.quadratic, Quadratic::new(&self.variances));
        self.quadratic.admit(&self.design.columns, &old.working);
        self.wasted = 0;
    }
}
