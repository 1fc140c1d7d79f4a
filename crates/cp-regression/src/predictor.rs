//! An equation, ready to be evaluated.

use cp_core::equation::{Basis, Equation, Factor, Form, Term, Variable};
use cp_core::{Model, Structure, check_width, sigmoid};
use cp_data::disclosure::OTHER;
use cp_data::{Column, Domain, Encoder, Formula, Schema, Table};
use cp_stats::Spline;
use ndarray::{Array2, ArrayView2, ShapeBuilder};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// An [`Equation`] that has been checked. It takes a matrix with a column for each variable, in
/// which a category is the codes of its labels.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct LinearPredictor {
    pub(crate) equation: Equation,
    /// Each factor's expression.
    pub(crate) expressions: Vec<Formula>,
    /// The variables that each factor reads.
    reads: Vec<Vec<usize>>,
    pub(crate) caveat: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    equation: Equation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    caveat: Option<String>,
}

impl LinearPredictor {
    /// Checks that the parts of an equation fit together.
    pub fn new(equation: Equation) -> Result<LinearPredictor> {
        let Equation { variables, factors, intercept, terms } = &equation;
        let parse = |factor: &Factor| factor.expression.parse();
        let expressions = factors.iter().map(parse).collect::<cp_core::Result<Vec<Formula>>>()?;
        let position = |name: &String| variables.iter().position(|variable| variable.name == *name);
        let reads = expressions.iter().map(|e| e.columns().iter().map(position).collect());
        let reads = reads.collect::<Option<_>>().ok_or(Error::Damaged("a variable is unknown"))?;

        let has = |&(factor, column): &(usize, usize)| {
            factors.get(factor).is_some_and(|factor| column < factor.basis.width())
        };
        let is_term = |term: &Term| term.coefficient.is_finite() && term.product.iter().all(has);
        let is_factor = |factor: &Factor| match &factor.basis {
            Basis::Spline(knots) => {
                Spline::try_from(knots.clone()).is_ok_and(|s| s.knots() == knots)
            }
            Basis::Powers(degree) => *degree <= 10,
            Basis::Line | Basis::Levels { .. } => true,
        };
        if !(intercept.is_finite() && terms.iter().all(is_term) && factors.iter().all(is_factor)) {
            return Err(Error::Damaged("a coefficient, a term or a list of knots is not valid"));
        }
        Ok(LinearPredictor { equation, expressions, reads, caveat: None })
    }

    /// Its equation.
    pub fn equation(&self) -> &Equation {
        &self.equation
    }

    /// Each term's name: `age`, `age'` for a spline's first cubic term, `age × sex = M`.
    pub fn names(&self) -> Vec<String> {
        let name = |term: &Term| {
            let parts = term.product.iter().map(|&(factor, column)| self.part_name(factor, column));
            parts.collect::<Vec<_>>().join(" \u{d7} ")
        };
        self.equation.terms.iter().map(name).collect()
    }

    /// The matrix of a table that has its variables. A label that it lacks is coded as the encoder
    /// [of its labels](Encoder::verbatim) codes one.
    pub fn matrix(&self, table: &Table) -> Result<Array2<f64>> {
        let variable = |Variable { name, labels }: &Variable| cp_data::Variable {
            name: name.clone(),
            domain: match labels.clone() {
                Some(levels) => Domain::Categorical { levels },
                None => Domain::Numeric { range: None, whole: false, values: Vec::new() },
            },
        };
        let schema = Schema { variables: self.equation.variables.iter().map(variable).collect() };
        Ok(Encoder::verbatim(&schema).apply(table)?)
    }

    /// Each row's log-odds. A term without a value is an error.
    pub fn log_odds(&self, x: ArrayView2<f64>) -> Result<Vec<f64>> {
        let sums = self.sum(self.equation.intercept, &self.equation.terms, x)?;
        match sums.iter().position(|sum| !sum.is_finite()) {
            Some(row) => Err(self.undefined(x, row)),
            None => Ok(sums),
        }
    }

    /// A column for each term, before its coefficient; NaN where it has no value.
    pub(crate) fn design(&self, x: ArrayView2<f64>) -> Result<Array2<f64>> {
        let terms = &self.equation.terms;
        let mut cells = Vec::with_capacity(x.nrows() * terms.len());
        self.each_term(terms, x, |_, values| cells.extend_from_slice(values))?;
        Ok(Array2::from_shape_vec((x.nrows(), terms.len()).f(), cells)
            .map_err(cp_core::Error::other)?)
    }

    /// `start` plus some of the terms; NaN where one has no value.
    pub(crate) fn sum(&self, start: f64, terms: &[Term], x: ArrayView2<f64>) -> Result<Vec<f64>> {
        let mut sums = vec![start; x.nrows()];
        self.each_term(terms, x, |term, values| {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += term.coefficient * value);
        })?;
        Ok(sums)
    }

    /// The variables that a term reads, ascending.
    pub(crate) fn variables_of(&self, term: &Term) -> Vec<usize> {
        let mut variables: Vec<usize> =
            term.product.iter().flat_map(|&(factor, _)| &self.reads[factor]).copied().collect();
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    /// A factor's name, without backticks if it is a variable's.
    pub(crate) fn factor_name(&self, factor: usize) -> String {
        let expression = &self.expressions[factor];
        let name = expression.as_column().map_or_else(|| expression.bracketed(), Into::into);
        if self.equation.factors[factor].rescaling.is_some() { format!("f({name})") } else { name }
    }

    /// Why a row has no log-odds.
    pub(crate) fn undefined(&self, x: ArrayView2<f64>, row: usize) -> Error {
        let alone = x.slice(ndarray::s![row..=row, ..]);
        let is_undefined = |&factor: &usize| {
            self.basis(factor, alone).is_ok_and(|basis| basis.iter().any(|c| !c[0].is_finite()))
        };
        let factor = (0..self.reads.len()).find(is_undefined).unwrap_or(0);
        let reads = self.reads.get(factor).map_or(&[][..], Vec::as_slice);
        let Some(&variable) = reads.iter().find(|&&j| x[[row, j]].is_nan()).or(reads.first())
        else {
            return Error::Damaged("a term has no value");
        };
        let (value, remedy) = match x[[row, variable]] {
            blank if blank.is_nan() => (
                "a blank".into(),
                "the model states no value to use when it is missing, so fill it in".into(),
            ),
            value => (
                value.to_string(),
                format!(
                    "{} has no finite value there; correct it, or use a term that has one, as \
                     log(x + 1) does at 0",
                    self.expressions[factor]
                ),
            ),
        };
        let column = self.equation.variables[variable].name.clone();
        cp_core::Error::Value { row: row + 1, column, value, remedy }.into()
    }

    fn part_name(&self, factor: usize, column: usize) -> String {
        let name = self.factor_name(factor);
        match &self.equation.factors[factor].basis {
            Basis::Levels { others, .. } => format!("{name} = {}", others[column]),
            Basis::Powers(_) if column > 0 => format!("{name}^{}", column + 1),
            _ => name + &"'".repeat(column),
        }
    }

    fn each_term(
        &self,
        terms: &[Term],
        x: ArrayView2<f64>,
        mut visit: impl FnMut(&Term, &[f64]),
    ) -> Result<()> {
        check_width(x, self.equation.variables.len())?;
        let mut bases = vec![Vec::new(); self.reads.len()];
        for term in terms {
            for &(factor, _) in &term.product {
                if bases[factor].is_empty() {
                    bases[factor] = self.basis(factor, x)?;
                }
            }
            if let [(factor, column)] = term.product[..] {
                visit(term, &bases[factor][column]);
                continue;
            }
            let mut values = vec![1.0; x.nrows()];
            for &(factor, column) in &term.product {
                values.iter_mut().zip(&bases[factor][column]).for_each(|(value, x)| *value *= x);
            }
            visit(term, &values);
        }
        Ok(())
    }

    fn basis(&self, factor: usize, x: ArrayView2<f64>) -> Result<Vec<Vec<f64>>> {
        let values = evaluate(&self.expressions[factor], &self.equation.variables, x)?;
        expand(&self.equation.factors[factor], &values)
    }
}

/// An expression's value in each row of a matrix of these variables.
pub(crate) fn evaluate(
    expression: &Formula,
    variables: &[Variable],
    x: ArrayView2<f64>,
) -> Result<Column> {
    let read =
        variables.iter().zip(x.columns()).filter(|(v, _)| expression.columns().contains(&v.name));
    let mut columns: Vec<Column> = read
        .map(|(v, cells)| Column::decoded(&v.name, cells.to_vec(), v.labels.as_deref()))
        .collect();
    match columns.pop_if(|_| expression.as_column().is_some()) {
        Some(column) => Ok(column),
        None => Ok(expression.apply(&Table::new(columns)?)?),
    }
}

/// What each of a form's coefficients multiplies when its column is `x`.
pub fn basis_at(Form { rescaling, basis, .. }: &Form, x: f64) -> Result<Vec<f64>> {
    let factor = Factor { expression: String::new(), rescaling: *rescaling, basis: basis.clone() };
    Ok(expand(&factor, &Column::numeric("x", vec![x]))?.concat())
}

/// The columns of a factor's basis at these values of its expression.
pub(crate) fn expand(factor: &Factor, values: &Column) -> Result<Vec<Vec<f64>>> {
    let numbers = || {
        let rescale = |&x: &f64| factor.rescaling.map_or(x, |rescaling| rescaling.apply(x));
        Result::Ok(values.numbers()?.iter().map(rescale).collect::<Vec<f64>>())
    };
    Ok(match &factor.basis {
        Basis::Line => vec![numbers()?],
        Basis::Powers(degree) => {
            let numbers = numbers()?;
            (1..=*degree as i32).map(|k| numbers.iter().map(|x| x.powi(k)).collect()).collect()
        }
        Basis::Spline(knots) => Spline::try_from(knots.clone())?.columns(&numbers()?),
        Basis::Levels { reference, others } => {
            let cells = values.to_categories();
            let position = |label: &str| others.iter().position(|other| other == label);
            let pool = |label: &String| position(OTHER).filter(|_| label != reference);
            let columns: Vec<Option<usize>> =
                cells.levels().iter().map(|label| position(label).or(pool(label))).collect();
            let indicator = |column: usize| {
                let is_level = |code: usize| f64::from(columns[code] == Some(column));
                cells.codes().map(|code| code.map_or(f64::NAN, is_level)).collect()
            };
            (0..others.len()).map(indicator).collect()
        }
    })
}

impl Model for LinearPredictor {
    fn predict(&self, x: ArrayView2<f64>) -> cp_core::Result<Vec<f64>> {
        Ok(self.log_odds(x)?.into_iter().map(sigmoid).collect())
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Equation(&self.equation)
    }

    fn caveat(&self) -> Option<&str> {
        self.caveat.as_deref()
    }
}

impl TryFrom<Saved> for LinearPredictor {
    type Error = Error;

    fn try_from(Saved { equation, caveat }: Saved) -> Result<LinearPredictor> {
        Ok(LinearPredictor { caveat, ..LinearPredictor::new(equation)? })
    }
}

impl From<LinearPredictor> for Saved {
    fn from(LinearPredictor { equation, caveat, .. }: LinearPredictor) -> Saved {
        Saved { equation, caveat }
    }
}
