//! Tests of groups of terms: R's `anova(lrm(...), test = "LR")`.

use cp_core::equation::Term;
use cp_core::sigmoid;
use cp_stats::{Cholesky, Clusters, Logistic, LogisticFit, Method, Test};
use ndarray::{Array2, Axis, aview1};
use serde::{Deserialize, Serialize};

use super::expand::is_non_linear;
use super::solve::Problem;
use crate::Result;

/// A test that some terms are all zero, while the rest stay in the model.
///
/// It is made on the maximum-likelihood fit, whatever penalty or shrinkage the model then has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TermTest {
    /// The variable whose terms they are; `None` for all variables.
    pub variable: Option<String>,
    /// Which of its terms.
    pub hypothesis: Hypothesis,
    /// The likelihood-ratio test; none if patients have several rows, where it does not hold.
    pub likelihood_ratio: Option<Test>,
    /// Wald's test, with a covariance that is robust to patients' having several rows if any do
    /// (`rms::robcov`); none under separation.
    pub wald: Option<Test>,
}

/// Which of a variable's terms are tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hypothesis {
    /// All that it is part of, its interactions included.
    Overall,
    /// Those that bend in it, in its interactions too.
    NonLinear,
    /// Its products with others.
    Interactions,
}

impl Problem<'_> {
    pub fn tests(&self) -> Result<Vec<TermTest>> {
        // Under separation the deviances are their limits, so their differences still hold.
        let solver = Logistic { allow_separation: true, ..self.plain() };
        let Ok(full) = solver.fit(self.x.view(), self.y) else { return Ok(Vec::new()) };
        let clusters = Clusters::of(&self.patients);
        let covariance = match &clusters {
            Some(clusters) => self.robust_covariance(&full, clusters)?,
            None => full.covariance(),
        };
        let rank = |fit: &LogisticFit| fit.coefficients.len() - fit.aliased.len();

        let variables = &self.unfitted.equation.variables;
        let mut tests = Vec::new();
        for variable in (0..variables.len()).map(Some).chain([None]) {
            for hypothesis in [Hypothesis::Overall, Hypothesis::NonLinear, Hypothesis::Interactions]
            {
                let (tested, kept): (Vec<usize>, Vec<usize>) =
                    (0..self.free.len()).partition(|&j| self.concerns(j, variable, hypothesis));
                if tested.is_empty() {
                    continue;
                }
                let likelihood_ratio = || {
                    let reduced = solver.fit(self.x.select(Axis(1), &kept).view(), self.y).ok()?;
                    let df = rank(&full).saturating_sub(rank(&reduced));
                    Test::likelihood_ratio(reduced.deviance - full.deviance, df)
                };
                tests.push(TermTest {
                    variable: variable.map(|variable| variables[variable].name.clone()),
                    hypothesis,
                    likelihood_ratio: clusters.is_none().then(likelihood_ratio).flatten(),
                    wald: wald(&full, &covariance, &tested).filter(|_| full.separated.is_empty()),
                });
            }
        }
        Ok(tests)
    }

    fn concerns(&self, column: usize, variable: Option<usize>, hypothesis: Hypothesis) -> bool {
        let equation = &self.unfitted.equation;
        let Term { product, .. } = &equation.terms[self.free[column]];
        let reads = |&(factor, _): &(usize, usize)| {
            let columns = self.unfitted.expressions[factor].columns();
            variable.is_none_or(|variable| columns.contains(&equation.variables[variable].name))
        };
        let mut own = product.iter().copied().filter(reads);
        match hypothesis {
            Hypothesis::Overall => own.next().is_some(),
            Hypothesis::NonLinear => own.any(|part| is_non_linear(&equation.factors, part)),
            Hypothesis::Interactions => product.len() > 1 && own.next().is_some(),
        }
    }

    fn robust_covariance(&self, fit: &LogisticFit, clusters: &Clusters) -> Result<Array2<f64>> {
        let mut log_odds = self.x.dot(&aview1(&fit.coefficients)) + fit.intercept;
        log_odds
            .iter_mut()
            .zip(self.offset.iter().flatten())
            .for_each(|(sum, given)| *sum += given);
        let risks: Vec<f64> = log_odds.iter().map(|&x| sigmoid(x)).collect();
        Ok(clusters.covariance(&fit.covariance(), self.x.view(), self.y, &risks)?)
    }
}

/// `bᵀ V⁻¹ b` over the tested columns.
fn wald(fit: &LogisticFit, covariance: &Array2<f64>, tested: &[usize]) -> Option<Test> {
    let block = Array2::from_shape_fn([tested.len(); 2], |(i, j)| {
        covariance[[tested[i] + 1, tested[j] + 1]]
    });
    let coefficients = cp_core::internal::pick(&fit.coefficients, tested);
    let whitened = Cholesky::new(block.view()).ok()?.whiten(&coefficients).ok()?;
    Some(Test::chi_square(Method::Wald, whitened.iter().map(|z| z * z).sum(), tested.len()))
}
