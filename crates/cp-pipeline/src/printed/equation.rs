//! A sum of terms, rewritten from its encoded columns to the variables that a reader knows.
//!
//! The encoder scales numbers and gives every level a column. Both are linear, so each printed
//! coefficient is a weighted sum of the fitted ones, and the weights are found by encoding a few
//! made-up rows: each differs from a base row by one level, or by one unit of one number.

use cp_core::equation::{Basis, Equation, Factor, Form, Term, Variable};
use cp_data::{Column, Encoder, Formula, Table};
use cp_regression::basis_at;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use crate::Result;

/// An equation, and the weights that give its intercept and coefficients from the fitted ones.
pub(super) struct Rewritten {
    pub equation: Equation,
    /// For each, the positions of some fitted ones with their weights.
    weights: Vec<Vec<(usize, f64)>>,
}

impl Rewritten {
    /// The model takes the encoded `rows`. A variable whose coefficients are all 0 is left out.
    pub fn new(
        intercept: f64,
        forms: &[Form],
        encoder: &Encoder,
        rows: &Table,
    ) -> Result<Rewritten> {
        let fitted: Vec<f64> = [intercept]
            .into_iter()
            .chain(forms.iter().flat_map(|f| f.coefficients.clone()))
            .collect();
        let value =
            |weights: &Vec<(usize, f64)>| weights.iter().map(|&(j, w)| w * fitted[j]).sum::<f64>();
        let variables: Vec<Variable> = rows.columns().iter().map(variable).collect();
        let features = encoder.features();
        let form_of =
            |v: &Variable| features.iter().position(|f| f.name == v.name && v.labels.is_none());
        let start_of =
            |form: usize| 1 + forms[..form].iter().map(|f| f.coefficients.len()).sum::<usize>();

        let probes = encoder.apply(&probes(&variables)?)?;
        let mut probes = probes.rows().into_iter();
        let base = probes.next().map_or(Ok(Array1::zeros(0)), |row| expanded(forms, row))?;
        let (mut equation, mut weights) = (Equation::default(), vec![sparse(&base)]);
        for variable in &variables {
            let count = variable.labels.as_ref().map_or(1, |labels| labels.len() - 1);
            let change = |row| Ok(sparse(&(expanded(forms, row)? - &base)));
            let mut own = probes.by_ref().take(count).map(change).collect::<Result<Vec<_>>>()?;
            let mut factor = Factor {
                expression: Formula::spell(&variable.name),
                rescaling: None,
                basis: Basis::Line,
            };
            if let Some([reference, others @ ..]) = variable.labels.as_deref() {
                factor.basis =
                    Basis::Levels { reference: reference.clone(), others: others.to_vec() };
            } else if let Some(form) = form_of(variable).filter(|&form| !is_line(&forms[form])) {
                // A curve keeps its own coefficients, so the intercept holds no part of it.
                let places = start_of(form)..start_of(form + 1);
                weights[0].retain(|(j, _)| !places.contains(j));
                own = places.map(|j| vec![(j, 1.0)]).collect();
                (factor.rescaling, factor.basis) =
                    (forms[form].rescaling, forms[form].basis.clone());
            }
            if own.iter().any(|weights| value(weights) != 0.0) {
                let position = equation.factors.len();
                let term = |(j, weights)| Term {
                    coefficient: value(weights),
                    product: vec![(position, j)],
                    fixed: false,
                };
                equation.terms.extend(own.iter().enumerate().map(term));
                equation.factors.push(factor);
                equation.variables.push(variable.clone());
                weights.extend(own);
            }
        }
        equation.intercept = value(&weights[0]);
        Ok(Rewritten { equation, weights })
    }

    /// The covariance of its coefficients, from that of the fitted ones.
    pub fn covariance(&self, fitted: ArrayView2<f64>) -> Array2<f64> {
        Array2::from_shape_fn([self.weights.len(); 2], |(a, b)| {
            let row = |&(i, u): &(usize, f64)| {
                self.weights[b].iter().map(move |&(j, v)| u * v * fitted[[i, j]])
            };
            self.weights[a].iter().flat_map(row).sum()
        })
    }
}

fn variable(column: &Column) -> Variable {
    let labels = column.categories().ok().map(|cells| cells.seen_levels());
    Variable { name: column.name().into(), labels }
}

fn is_line(form: &Form) -> bool {
    form.rescaling.is_none() && form.basis == Basis::Line
}

/// The base row of zeros and first levels, and then each variable's departures from it.
fn probes(variables: &[Variable]) -> Result<Table> {
    let mut departures = vec![(usize::MAX, 0)];
    for (j, variable) in variables.iter().enumerate() {
        departures
            .extend((1..variable.labels.as_ref().map_or(2, Vec::len)).map(|value| (j, value)));
    }
    let column = |(j, Variable { name, labels }): (usize, &Variable)| {
        let cells =
            departures.iter().map(|&(own, value)| if own == j { value as f64 } else { 0.0 });
        Column::decoded(name, cells, labels.as_deref())
    };
    Ok(Table::new(variables.iter().enumerate().map(column).collect())?)
}

/// What the fitted intercept and each fitted coefficient multiply in one encoded row.
fn expanded(forms: &[Form], row: ArrayView1<f64>) -> Result<Array1<f64>> {
    let mut values = vec![1.0];
    for (form, &x) in forms.iter().zip(row) {
        if is_line(form) { values.push(x) } else { values.extend(basis_at(form, x)?) }
    }
    Ok(values.into())
}

fn sparse(weights: &Array1<f64>) -> Vec<(usize, f64)> {
    weights.iter().copied().enumerate().filter(|&(_, weight)| weight != 0.0).collect()
}
