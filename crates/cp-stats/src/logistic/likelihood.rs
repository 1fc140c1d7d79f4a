//! The penalised log-likelihood and its derivatives.

use cp_core::internal::kernels::{decay, dot, ln_1p};
use cp_core::internal::vectorised;
use cp_core::{logit, sigmoid};
use ndarray::{Array1, Array2, ArrayView2, Axis, aview1, s};

use super::Logistic;
use super::block::{BLOCK, Block, Information, transposed};
use super::point::Point;
use crate::error::{check_length, check_values};
use crate::{Cholesky, Error, Result};

/// From about this many coefficients, the information costs far more than the gradient.
pub(super) const WIDE: usize = 24;
/// When the earlier columns explain all but this share of one's information, single precision
/// cannot rule out aliasing.
const DOUBTFUL: f64 = 1e-3;

/// The checked data of one regression. Position 0 is the intercept and `j + 1` is column `j`.
pub(super) struct Likelihood {
    blocks: Vec<Block>,
    pub null_intercept: f64,
    pub firth: bool,
    penalty: Option<Array2<f64>>,
    pub mean_weight: f64,
    /// Centring keeps dates and other columns far from zero well conditioned.
    pub centres: Vec<f64>,
    pub aliased: Vec<usize>,
}

impl Likelihood {
    pub fn new(settings: &Logistic, x: ArrayView2<f64>, y: &[bool]) -> Result<Likelihood> {
        check(settings, x, y)?;
        let weight = |row: usize| settings.weights.map_or(1.0, |weights| weights[row]);
        let rows: Vec<usize> = (0..y.len()).filter(|&row| weight(row) > 0.0).collect();
        let mut blocks: Vec<Block> = rows
            .chunks(BLOCK)
            .map(|rows| Block {
                x: transposed(x, rows),
                signs: rows.iter().map(|&row| if y[row] { 1.0 } else { -1.0 }).collect(),
                weights: rows.iter().map(|&row| weight(row)).collect(),
                offset: rows.iter().map(|&row| settings.offset.map_or(0.0, |o| o[row])).collect(),
            })
            .collect();
        if rows.iter().all(|&row| y[row] == y[rows[0]]) {
            return Err(Error::OneClass);
        }
        // The bound leaves room for sums of squares.
        let usable = |x: f64| x.abs() < 1e100;
        if !blocks.iter().all(|block| block.x.fold(true, |all, &x| all & usable(x))) {
            for (j, column) in x.columns().into_iter().enumerate() {
                check_values(&format!("column {j}"), column, usable, "a number below 1e100")?;
            }
        }

        let sum = |of: &dyn Fn(&Block) -> f64| blocks.iter().map(of).sum::<f64>();
        let total = sum(&|block| block.weights.iter().sum());
        let prevalence = (1.0 + sum(&|block| dot(&block.weights, &block.signs)) / total) / 2.0;
        let mean_offset = sum(&|block| dot(&block.offset, &block.weights)) / total;
        let centres: Vec<f64> = (1..=x.ncols())
            .map(|j| sum(&|block| block.x.row(j).dot(&aview1(&block.weights))) / total)
            .collect();
        for block in &mut blocks {
            for (mut column, &centre) in block.x.rows_mut().into_iter().skip(1).zip(&centres) {
                column -= centre;
            }
        }
        Ok(Likelihood {
            blocks,
            null_intercept: logit(prevalence) - mean_offset,
            firth: settings.firth,
            penalty: settings.penalty.cloned(),
            mean_weight: total / rows.len() as f64,
            centres,
            aliased: Vec::new(),
        })
    }

    /// The point where no column has an effect. Finds the aliased columns there and blanks them.
    pub fn null_point(&mut self) -> Point {
        let mut beta = vec![0.0; self.centres.len() + 1];
        beta[0] = self.null_intercept;
        // A wide model only starts from here, so a rough information does, if it shows no doubt.
        if beta.len() > WIDE && !self.firth {
            let point = self.without_firth(beta.clone(), Information::Rough);
            if Cholesky::dropping(point.information.view(), DOUBTFUL).dropped().is_empty() {
                return point;
            }
        }
        let point = self.without_firth(beta, Information::Exact);
        self.aliased = point.aliased();
        if self.aliased.is_empty() && !self.firth {
            return point;
        }
        for &j in &self.aliased {
            self.blocks.iter_mut().for_each(|block| block.x.row_mut(j).fill(0.0));
        }
        self.at(point.beta)
    }

    pub fn at(&self, beta: Vec<f64>) -> Point {
        let mut point = self.without_firth(beta, Information::Exact);
        if self.firth {
            self.add_firth(&mut point);
        }
        point
    }

    /// The factorised information at a point, unless it has vanished in some direction.
    pub fn curvature(&self, point: &Point) -> Option<Cholesky> {
        Some(point.factorise()).filter(|factor| factor.dropped() == self.aliased)
    }

    /// Whether `next` is as high as `from`, but for rounding.
    pub fn is_no_lower(&self, next: &Point, from: &Point) -> bool {
        next.objective >= from.objective - 1e-13 * (from.objective.abs() + self.mean_weight)
    }

    /// The most that a step changes any row's log-odds.
    pub fn movement(&self, step: &[f64]) -> f64 {
        largest(self.blocks.iter().flat_map(|block| block.combine(step, &[])))
    }

    /// The largest of the rows' log-odds, of either sign.
    pub fn most_extreme(&self, beta: &[f64]) -> f64 {
        largest(self.blocks.iter().flat_map(|block| block.combine(beta, &block.offset)))
    }

    /// The furthest that any row lies from the centre at a position.
    pub fn reach(&self, position: usize) -> f64 {
        largest(self.blocks.iter().flat_map(|block| block.x.row(position)).copied())
    }

    /// A point without its information or Firth's penalty.
    pub fn slope_at(&self, beta: Vec<f64>) -> Point {
        self.without_firth(beta, Information::None)
    }

    fn without_firth(&self, beta: Vec<f64>, wanted: Information) -> Point {
        let gradient = Array1::zeros(beta.len());
        let information =
            Array2::zeros([if wanted == Information::None { 0 } else { beta.len() }; 2]);
        let mut point = Point { beta, log_likelihood: 0.0, objective: 0.0, gradient, information };
        let mut terms = [[0.0; BLOCK]; 3];
        for block in &self.blocks {
            let [losses, residuals, variances] =
                terms.each_mut().map(|all| &mut all[..block.signs.len()]);
            let log_odds = block.combine(&point.beta, &block.offset);
            point.log_likelihood -= vectorised!(|| {
                let rows = log_odds.iter().zip(&block.signs).zip(&block.weights);
                let terms = losses.iter_mut().zip(&mut *residuals).zip(&mut *variances);
                for (((log_odds, sign), weight), ((loss, residual), variance)) in rows.zip(terms) {
                    let margin = sign * log_odds;
                    let odds = decay(margin.abs());
                    let likelier = 1.0 / (1.0 + odds);
                    *residual = weight * sign * likelier * if margin > 0.0 { odds } else { 1.0 };
                    *variance = weight * odds * likelier * likelier;
                    *loss = ln_1p(odds) - if margin > 0.0 { 0.0 } else { margin };
                }
                dot(losses, &block.weights)
            },);
            block.accumulate(residuals, variances, wanted, &mut point);
        }
        point.objective = point.log_likelihood;
        if let Some(penalty) = &self.penalty {
            let slopes = aview1(&point.beta[1..]);
            let pull = penalty.dot(&slopes);
            point.objective -= 0.5 * pull.dot(&slopes);
            point.gradient.slice_mut(s![1..]).scaled_add(-1.0, &pull);
            if wanted != Information::None {
                point.information.slice_mut(s![1.., 1..]).scaled_add(1.0, penalty);
            }
        }
        point
    }

    /// Firth's penalty acts like half an event and half a non-event per unit of leverage.
    fn add_firth(&self, point: &mut Point) {
        let Some(information) = self.curvature(point) else {
            point.objective = f64::NEG_INFINITY;
            return;
        };
        point.objective += 0.5 * information.log_determinant();
        let whitener = information.inverse_factor();
        let (mut residuals, mut variances) = ([0.0; BLOCK], [0.0; BLOCK]);
        for block in &self.blocks {
            let distances = whitener.dot(&block.x).pow2().sum_axis(Axis(0));
            for (i, &log_odds) in block.combine(&point.beta, &block.offset).iter().enumerate() {
                let risk = sigmoid(log_odds);
                let variance = risk * sigmoid(-log_odds);
                let leverage = block.weights[i] * variance * distances[i];
                (residuals[i], variances[i]) = (leverage * (0.5 - risk), leverage * variance);
            }
            block.accumulate(&residuals, &variances, Information::Exact, point);
        }
    }
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |most, x| x.abs().max(most))
}

fn check(settings: &Logistic, x: ArrayView2<f64>, y: &[bool]) -> Result<()> {
    check_length("outcomes", x.nrows(), y.len())?;
    if let Some(penalty) = settings.penalty {
        check_length("rows of `penalty`", x.ncols(), penalty.nrows())?;
        check_length("columns of `penalty`", x.ncols(), penalty.ncols())?;
        check_values("`penalty`", penalty, f64::is_finite, "finite")?;
    }
    for (what, values, length, signed) in [
        ("weights", settings.weights, x.nrows(), false),
        ("offset", settings.offset, x.nrows(), true),
        ("start", settings.start.map(|(_, slopes)| slopes), x.ncols(), true),
    ] {
        let Some(values) = values else { continue };
        check_length(&format!("values of `{what}`"), length, values.len())?;
        let expected = if signed { "finite" } else { "finite and not negative" };
        let valid = |value: f64| value.is_finite() && (signed || value >= 0.0);
        check_values(&format!("`{what}`"), values, valid, expected)?;
    }
    Ok(())
}
