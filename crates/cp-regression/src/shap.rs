//! SHAP values of an equation, by variable.
//!
//! Shapley values add up over terms, and a term gives nothing to the variables that it does not
//! read. So each is enumerated over its own few variables, however many the model has.

use std::collections::BTreeMap;

use cp_core::equation::Term;
use cp_stats::mean;
use ndarray::{Array2, ArrayView2};

use crate::{LinearPredictor, Result};

/// The most variables of one term whose subsets are enumerated.
const MOST_ENUMERATED: usize = 8;

impl LinearPredictor {
    /// The base value, and each variable's part in each row's log-odds.
    ///
    /// With a `background` these are exact interventional SHAP values. Without one there is nobody
    /// to compare with: the base is the intercept, and each term's value is shared equally among its
    /// variables. A term of more than eight variables is always shared equally, less its mean.
    pub fn shap(
        &self,
        x: ArrayView2<f64>,
        background: Option<ArrayView2<f64>>,
    ) -> Result<(f64, Array2<f64>)> {
        self.log_odds(x)?;
        let mut groups = BTreeMap::<Vec<usize>, Vec<Term>>::new();
        for term in &self.equation.terms {
            groups.entry(self.variables_of(term)).or_default().push(term.clone());
        }
        let (mut base, mut values) = (self.equation.intercept, Array2::zeros(x.dim()));
        for (variables, terms) in &groups {
            let mut credit = |variable: usize, weight: f64, worth: &[f64], none: f64| {
                let mut column = values.column_mut(variable);
                column.iter_mut().zip(worth).for_each(|(value, x)| *value += weight * (x - none));
            };
            let none = background.map(|rows| self.sum(0.0, terms, rows)).transpose()?;
            let (none, count) = (none.map_or(0.0, |sums| mean(&sums)), variables.len());
            base += none;

            let all = self.sum(0.0, terms, x)?;
            variables.iter().for_each(|&variable| credit(variable, 1.0 / count as f64, &all, none));
            let Some(background) = background.filter(|_| count <= MOST_ENUMERATED) else {
                continue;
            };
            for subset in 1..(1usize << count) - 1 {
                let is_known = |place: usize| subset >> place & 1 == 1;
                let unknown: Vec<usize> =
                    (0..count).filter(|&p| !is_known(p)).map(|p| variables[p]).collect();
                let worth = self.averaged(terms, x, &unknown, background, none)?;
                let known = count - unknown.len();
                for (place, &variable) in variables.iter().enumerate() {
                    let weight = match is_known(place) {
                        true => shapley_weight(known - 1, count),
                        false => -shapley_weight(known, count),
                    };
                    credit(variable, weight, &worth, none);
                }
            }
        }
        Ok((base, values))
    }

    /// The terms' mean for each row when some of its variables come from the background instead. A
    /// mixture of rows at which they have no value counts as `otherwise`.
    fn averaged(
        &self,
        terms: &[Term],
        x: ArrayView2<f64>,
        unknown: &[usize],
        background: ArrayView2<f64>,
        otherwise: f64,
    ) -> Result<Vec<f64>> {
        let (mut mixed, mut means) = (x.to_owned(), vec![0.0; x.nrows()]);
        for row in background.rows() {
            unknown.iter().for_each(|&j| mixed.column_mut(j).fill(row[j]));
            for (mean, sum) in means.iter_mut().zip(self.sum(0.0, terms, mixed.view())?) {
                *mean += if sum.is_finite() { sum } else { otherwise } / background.nrows() as f64;
            }
        }
        Ok(means)
    }
}

/// The share of orders of `count` variables in which one comes after a given `before` others.
fn shapley_weight(before: usize, count: usize) -> f64 {
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    factorial(before) * factorial(count - before - 1) / factorial(count)
}
