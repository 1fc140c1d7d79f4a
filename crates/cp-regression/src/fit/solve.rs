//! The coefficients of an expanded formula.

use std::borrow::Cow;

use cp_core::equation::Basis;
use cp_core::{Learner, Samples};
use cp_stats::Error::{NotConverged, Separation};
use cp_stats::{Logistic, LogisticFit};
use ndarray::{Array2, Axis, aview1, s};

use super::Fault;
use super::expand::Expanded;
use crate::{Inestimable, LinearPredictor, Regression, Result, Shrinkage};

/// A formula on some rows, as the logistic solver takes it.
pub(super) struct Problem<'a> {
    settings: &'a Regression,
    pub y: &'a [bool],
    pub patients: Cow<'a, [u32]>,
    /// The equation, without its coefficients.
    pub unfitted: LinearPredictor,
    /// The terms that are not offsets, and a column for each.
    pub free: Vec<usize>,
    pub x: Array2<f64>,
    pub offset: Option<Vec<f64>>,
    pub faults: Vec<Fault>,
    rare_knots: Vec<String>,
}

pub(super) struct Solution {
    fit: LogisticFit,
    pub shrinkage: Option<f64>,
}

impl<'a> Problem<'a> {
    pub fn new(settings: &'a Regression, samples: &'a Samples) -> Result<Problem<'a>> {
        settings.check()?;
        samples.check(settings.capabilities())?;
        let y = samples.y();
        let patients = samples.patients().map_or_else(|| (0..y.len() as u32).collect(), Cow::from);
        let Expanded { equation, faults, rare_knots } = settings.expand(samples, &patients)?;
        let unfitted = LinearPredictor::new(equation)?;

        let mut x = unfitted.design(samples.x())?;
        if x.fold(false, |any, value| any | !value.is_finite()) {
            let row = x.rows().into_iter().position(|row| row.iter().any(|x| !x.is_finite()));
            return Err(unfitted.undefined(samples.x(), row.unwrap_or(0)));
        }
        let terms = &unfitted.equation.terms;
        let (fixed, free): (Vec<usize>, Vec<usize>) =
            (0..terms.len()).partition(|&j| terms[j].fixed);
        let mut offset = None;
        if !fixed.is_empty() {
            offset = Some(x.select(Axis(1), &fixed).sum_axis(Axis(1)).to_vec());
            x = x.select(Axis(1), &free);
        }
        Ok(Problem { settings, y, patients, unfitted, free, x, offset, faults, rare_knots })
    }

    /// Maximum likelihood with the offset.
    pub fn plain(&self) -> Logistic<'_> {
        Logistic { offset: self.offset.as_deref(), ..Logistic::default() }
    }

    /// Fits the coefficients, and notes the terms that have no estimate.
    pub fn solve(&mut self) -> Result<Solution> {
        let penalty = (self.settings.penalty > 0.0).then(|| self.penalty());
        let solver =
            Logistic { firth: self.settings.firth, penalty: penalty.as_ref(), ..self.plain() };
        let (fit, separated) = match solver.fit(self.x.view(), self.y) {
            Err(error @ (Separation { .. } | NotConverged(_))) if !solver.firth => {
                let columns = match error {
                    Separation { columns } => columns,
                    _ => (0..self.free.len()).collect(),
                };
                (Logistic { firth: true, ..solver }.fit(self.x.view(), self.y)?, columns)
            }
            other => (other?, Vec::new()),
        };
        self.note(&fit.aliased, Inestimable::Aliased);
        self.note(&separated, Inestimable::Separation);
        self.shrunk(fit)
    }

    pub fn model(self, Solution { fit, .. }: &Solution) -> LinearPredictor {
        let mut model = self.unfitted;
        model.equation.intercept = fit.intercept;
        for (&term, &coefficient) in self.free.iter().zip(&fit.coefficients) {
            model.equation.terms[term].coefficient = coefficient;
        }
        let fallback =
            |(terms, cause): &Fault| format!("`{}` {}.", terms.join("`, `"), cause.fallback());
        let mut caveats: Vec<String> = self.faults.iter().map(fallback).collect();
        if !self.rare_knots.is_empty() {
            caveats.push(format!(
                "Knots are exact quantiles, as in rms, and in {} one is a value that fewer than \
                 five patients share. If that may not be published, state the knots or set \
                 `round_knots = true`.",
                self.rare_knots.join(" and ")
            ));
        }
        model.caveat = (!caveats.is_empty()).then(|| caveats.join(" "));
        model
    }

    /// Over the intercept and all terms. Shrinkage leaves it as it was, since it adds no information.
    pub fn covariance(&self, Solution { fit, .. }: &Solution) -> Array2<f64> {
        let places: Vec<usize> =
            [0].into_iter().chain(self.free.iter().map(|term| term + 1)).collect();
        let mut covariance = Array2::zeros([self.unfitted.equation.terms.len() + 1; 2]);
        for ((i, j), &value) in fit.covariance().indexed_iter().filter(|(_, x)| !x.is_nan()) {
            covariance[[places[i], places[j]]] = value;
        }
        covariance
    }

    fn note(&mut self, columns: &[usize], cause: Inestimable) {
        if !columns.is_empty() {
            let names = self.unfitted.names();
            self.faults
                .push((columns.iter().map(|&j| names[self.free[j]].clone()).collect(), cause));
        }
    }

    /// `rms::Penalty.matrix` times the penalty.
    fn penalty(&self) -> Array2<f64> {
        let equation = &self.unfitted.equation;
        let category = |column: usize| match equation.terms[self.free[column]].product[..] {
            [(factor, _)] if matches!(equation.factors[factor].basis, Basis::Levels { .. }) => {
                Some(factor)
            }
            _ => None,
        };
        let variances = self.x.var_axis(Axis(0), 1.0);
        let cell = |(i, j): (usize, usize)| match category(i) {
            Some(factor) if category(j) == Some(factor) => {
                f64::from(i == j) - 1.0 / (equation.factors[factor].basis.width() + 1) as f64
            }
            _ => f64::from(i == j) * variances[i],
        };
        Array2::from_shape_fn([self.free.len(); 2], cell) * self.settings.penalty
    }

    fn shrunk(&self, mut fit: LogisticFit) -> Result<Solution> {
        let no_columns = self.x.slice(s![.., ..0]);
        let factor = match self.settings.shrinkage {
            None => return Ok(Solution { fit, shrinkage: None }),
            Some(Shrinkage::Factor(factor)) => factor,
            Some(Shrinkage::Heuristic) => {
                let chi_square = self.plain().fit(no_columns, self.y)?.deviance - fit.deviance;
                let df = (self.free.len() - fit.aliased.len()) as f64;
                if chi_square > df { 1.0 - df / chi_square } else { 0.0 }
            }
        };
        fit.coefficients.iter_mut().for_each(|coefficient| *coefficient *= factor);
        let mut offset = self.x.dot(&aview1(&fit.coefficients)).to_vec();
        offset.iter_mut().zip(self.offset.iter().flatten()).for_each(|(sum, given)| *sum += given);
        let level = Logistic { offset: Some(&offset), ..Logistic::default() };
        fit.intercept = level.fit(no_columns, self.y)?.intercept;
        Ok(Solution { fit, shrinkage: Some(factor) })
    }
}
