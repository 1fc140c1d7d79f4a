//! A regression as a paper prints it.

mod effects;
mod nomogram;
mod spread;
mod written;

use cp_core::equation::Basis;
use cp_core::sigmoid;
use cp_data::{Table, Training};
use cp_stats::{Clusters, normal_two_sided};
use effects::Model;
pub use effects::{Contrast, Curve, Effect, Effects};
use ndarray::Array2;
pub use nomogram::{Nomogram, NomogramAxis};
use serde::{Deserialize, Serialize};
use spread::Spread;
pub use spread::Value;
pub use written::Line;

use crate::{LinearPredictor, Result};

/// All that is needed to use a regression without software, and to see what it says. It holds no
/// value that too few patients share, beyond those of the equation itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PrintedModel {
    /// The intercept, and then each term.
    pub coefficients: Vec<Coefficient>,
    /// The variables that it reads.
    pub variables: Vec<PrintedVariable>,
    /// The equation, a step to a line, ending in `log_odds` and `risk`.
    pub equation: Vec<Line>,
    /// The significant digits of its numbers: six, or as many as reproduce the model.
    pub digits: usize,
    /// Whether the equation also covers patients with missing values.
    pub covers_missing: bool,
    /// Whether its intervals allow for patients' having several rows.
    pub robust: bool,
    /// Odds ratios.
    pub contrasts: Vec<Contrast>,
    /// The log-odds along each variable, widest first.
    pub effects: Vec<Effect>,
    /// Its nomogram, unless that would have over 40 axes.
    pub nomogram: Option<Nomogram>,
}

/// One coefficient.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coefficient {
    /// Its term's [name](LinearPredictor::names).
    pub name: String,
    /// Its value.
    pub estimate: f64,
    /// Its standard error, if it has one.
    pub standard_error: Option<f64>,
    /// The p-value of Wald's test.
    pub p: Option<f64>,
    /// What it multiplies in the worked example.
    pub example: Option<f64>,
}

/// How one variable enters a regression.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PrintedVariable {
    /// Its name.
    pub name: String,
    /// The column whose being missing it indicates, if it is such an indicator.
    pub indicates: Option<String>,
    /// What a missing value counts as.
    pub fill: Option<Value>,
    /// The level that has no term.
    pub reference: Option<String>,
    /// The limits beyond which its effect is level.
    pub caps: Option<[f64; 2]>,
    /// Each of its splines, with the knots.
    pub knots: Vec<(String, Vec<f64>)>,
    /// Where it is held while other variables change.
    pub held_at: Value,
    /// Its value in the worked example, which is an invented patient.
    pub example: Value,
}

/// A fitted regression with what surrounds it, from which a [`PrintedModel`] is made.
pub struct Source<'a> {
    /// The regression.
    pub model: &'a LinearPredictor,
    /// The covariance of its intercept and terms, if that is known.
    pub covariance: Option<Array2<f64>>,
    /// What was added to its intercept after the fit, as for another prevalence.
    pub shift: f64,
    /// The rows that it was fitted on, with a column for each variable and no missing values.
    pub rows: &'a Training,
    /// The same rows before their missing values were filled.
    pub observed: &'a Table,
    /// One row that holds what each missing value becomes, if that is the same for everyone.
    pub fills: Option<&'a Table>,
}

impl PrintedModel {
    /// Prints a regression. The equation is tried on the `check`: some patients as they were
    /// observed, and the risks that they must get. If no number of digits gives those, as when a step
    /// transforms a variable, nothing is printed.
    pub fn new(
        source: Source,
        settings: &Effects,
        check: (&Table, &[f64]),
    ) -> Result<Option<PrintedModel>> {
        let Source { model: predictor, mut covariance, shift, rows, observed, fills } = source;
        let spreads = Spread::of_all(predictor, rows, observed, settings)?;
        let variables = variables(predictor, &spreads, rows.predictors(), fills)?;
        let Some((digits, mut equation)) = written::reproducing(predictor, &variables, check)?
        else {
            return Ok(None);
        };
        let example = Array2::from_shape_fn((1, spreads.len()), |(_, j)| spreads[j].example);
        written::work_example(&mut equation, &variables, &observed.take(&[0])?);

        let clusters = covariance.as_ref().and_then(|_| Clusters::of(rows.patients()));
        if let Some((covariance, clusters)) = covariance.as_mut().zip(clusters.as_ref()) {
            let x = predictor.matrix(rows.predictors())?;
            let risks: Vec<f64> =
                predictor.log_odds(x.view())?.iter().map(|x| sigmoid(x - shift)).collect();
            let design = predictor.design(x.view())?;
            *covariance = clusters.covariance(covariance, design.view(), rows.outcome(), &risks)?;
        }
        let model = Model { predictor, covariance, spreads };
        Ok(Some(PrintedModel {
            coefficients: coefficients(&model, predictor.design(example.view())?.iter()),
            equation,
            digits,
            covers_missing: fills.is_some(),
            robust: clusters.is_some(),
            contrasts: model.contrasts()?,
            effects: model.effects()?,
            nomogram: model.nomogram()?,
            variables,
        }))
    }
}

fn coefficients<'a>(model: &Model, example: impl Iterator<Item = &'a f64>) -> Vec<Coefficient> {
    let equation = model.predictor.equation();
    let names = ["Intercept".to_string()].into_iter().chain(model.predictor.names());
    let estimates =
        [equation.intercept].into_iter().chain(equation.terms.iter().map(|t| t.coefficient));
    let coefficient = |(j, ((name, estimate), example)): (usize, ((String, f64), f64))| {
        let variance = model.covariance.as_ref().map(|covariance| covariance[[j, j]]);
        let standard_error = variance.filter(|&variance| variance > 0.0).map(f64::sqrt);
        let p = standard_error.map(|error| normal_two_sided(estimate / error));
        Coefficient {
            name,
            estimate,
            standard_error,
            p,
            example: example.is_finite().then_some(example),
        }
    };
    names
        .zip(estimates)
        .zip([1.0].into_iter().chain(example.copied()))
        .enumerate()
        .map(coefficient)
        .collect()
}

fn variables(
    model: &LinearPredictor,
    spreads: &[Spread],
    rows: &Table,
    fills: Option<&Table>,
) -> Result<Vec<PrintedVariable>> {
    let fills = fills.map(|fills| model.matrix(fills)).transpose()?;
    let describe = |(j, spread): (usize, &Spread)| {
        let (name, factors) = (&spread.variable.name, &model.equation.factors);
        let reads = |&factor: &usize| model.expressions[factor].columns().contains(name);
        let own = || (0..factors.len()).filter(reads);
        let knots = |factor: usize| match &factors[factor].basis {
            Basis::Spline(knots) => Some((model.factor_name(factor), knots.clone())),
            _ => None,
        };
        let indicates = Some(rows.column(name)?.variable()).filter(|variable| variable != name);
        let fill =
            fills.as_ref().map(|row| row[[0, j]]).filter(|x| !x.is_nan() && indicates.is_none());
        Ok(PrintedVariable {
            name: name.clone(),
            indicates: indicates.map(Into::into),
            fill: fill.map(|fill| spread.value(fill)),
            reference: spread.reference.map(|level| spread.value(level).to_string()),
            caps: own()
                .find_map(|factor| factors[factor].rescaling)
                .map(|caps| [caps.low, caps.high]),
            knots: own().filter_map(knots).collect(),
            held_at: spread.value(spread.typical),
            example: spread.value(spread.example),
        })
    };
    spreads.iter().enumerate().map(describe).collect()
}
