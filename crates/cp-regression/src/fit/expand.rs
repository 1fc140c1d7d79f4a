//! From a formula to the terms of an equation: what has to be learned before any coefficient.

use cp_core::equation::{Basis, Equation, Factor, Term, Variable};
use cp_core::internal::did_you_mean;
use cp_core::{Feature, Samples};
use cp_data::Column;
use cp_data::disclosure::{self, OTHER};
use cp_stats::Spline;

use super::Fault;
use crate::formula::{Atom, Expansion, ModelFormula, Product};
use crate::predictor::evaluate;
use crate::{Inestimable, Regression, Result};

/// The most coefficients, which is far beyond what any cohort can prespecify.
const MOST_TERMS: usize = 1000;

/// An equation whose coefficients are yet to be fitted.
pub(super) struct Expanded {
    pub equation: Equation,
    pub faults: Vec<Fault>,
    /// The splines that have a knot at a value of too few patients.
    pub rare_knots: Vec<String>,
}

impl Regression {
    /// Places the knots, lists the levels, and multiplies out the products.
    pub(super) fn expand(&self, samples: &Samples, patients: &[u32]) -> Result<Expanded> {
        let variables = variables(samples);
        let names = || variables.iter().map(|variable| variable.name.as_str());
        self.terms.check_columns(|name| {
            let unknown =
                || format!("there is no column `{name}`; {}", did_you_mean(name, names()));
            (!names().any(|known| known == name)).then(unknown)
        })?;

        let (mut factors, mut faults, mut rare_knots) = (Vec::new(), Vec::new(), Vec::new());
        for atom in &self.terms.atoms {
            let values = evaluate(&atom.expression, &variables, samples.x())?;
            let (basis, fault) = self.basis(atom, &values, patients)?;
            faults.extend(fault.map(|cause| (vec![atom.written.clone()], cause)));
            if let (Expansion::Spline(_), Basis::Spline(knots)) = (&atom.expansion, &basis) {
                let values = values.numbers()?;
                let is_rare = |&knot: &f64| {
                    !disclosure::is_shared(knot, values, patients) && values.contains(&knot)
                };
                rare_knots.extend(
                    (!self.round_knots && knots.iter().any(is_rare)).then(|| atom.written.clone()),
                );
            }
            factors.push(Factor {
                expression: atom.expression.to_string(),
                rescaling: None,
                basis,
            });
        }

        let mut terms = Vec::new();
        for product in &self.terms.products {
            check_margins(&self.terms, product, &factors)?;
            let widths = product.atoms.iter().map(|&atom| factors[atom].basis.width());
            let count = widths.fold(1, usize::saturating_mul).saturating_add(terms.len());
            cp_core::Error::check_range("the number of coefficients", count, 0..=MOST_TERMS)?;
            let fixed = self.terms.atoms[product.atoms[0]].expansion == Expansion::Offset;
            let term = |product| Term { coefficient: f64::from(fixed), product, fixed };
            terms.extend(columns(product, &factors).into_iter().map(term));
        }
        let equation = Equation { variables, factors, intercept: 0.0, terms };
        Ok(Expanded { equation, faults, rare_knots })
    }

    /// Checks that each reference level, and each label in a condition, is one that patients have.
    /// A resample need not pass this.
    pub(super) fn check_references(&self, samples: &Samples) -> Result<()> {
        let variables = variables(samples);
        for atom in &self.terms.atoms {
            let check = |label: &str, levels: &[String]| match levels.iter().any(|l| l == label) {
                true => Ok(()),
                false => {
                    let hint = did_you_mean(
                        label,
                        levels.iter().map(String::as_str).filter(|l| *l != OTHER),
                    );
                    Err(atom
                        .fault(format!("`{label}` is no level of five or more patients; {hint}")))
                }
            };
            for (column, label) in atom.expression.labels() {
                let variable = variables.iter().find(|variable| variable.name == column);
                variable.and_then(|v| v.labels.as_ref()).map_or(Ok(()), |all| check(label, all))?;
            }
            if let Expansion::Levels(Some(reference)) = &atom.expansion {
                let values = evaluate(&atom.expression, &variables, samples.x())?;
                check(reference, &levels(&values, samples.patients().unwrap_or_default()))?;
            }
        }
        Ok(())
    }

    fn basis(
        &self,
        atom: &Atom,
        values: &Column,
        patients: &[u32],
    ) -> Result<(Basis, Option<Inestimable>)> {
        let basis = match (&atom.expansion, values.numbers()) {
            (Expansion::Levels(_), _) | (Expansion::Plain, Err(_)) => {
                let mut others = levels(values, patients);
                let named = others.iter().position(|level| Some(level) == self.reference_of(atom));
                let reference = if others.is_empty() {
                    OTHER.into()
                } else {
                    others.remove(named.unwrap_or(0))
                };
                let fault = others.is_empty().then_some(Inestimable::OneLevel);
                return Ok((Basis::Levels { reference, others }, fault));
            }
            (_, Err(_)) => {
                let name = &atom.expression;
                return Err(
                    atom.fault(format!("{name} is a category, not a number; enter it as it is"))
                );
            }
            (Expansion::Plain | Expansion::Offset, _) => Basis::Line,
            (Expansion::Powers(degree), _) => Basis::Powers(*degree),
            (Expansion::Knots(knots), _) => Basis::Spline(knots.clone()),
            (Expansion::Spline(count), Ok(numbers)) => {
                let mut spline = Spline::fit(numbers, *count);
                if self.round_knots {
                    let round = disclosure::rounding(numbers, patients);
                    spline = spline.and_then(|s| {
                        s.knots().iter().map(|&k| round(k)).collect::<Vec<_>>().try_into()
                    });
                }
                match spline {
                    Ok(spline) => Basis::Spline(spline.into()),
                    Err(_) => return Ok((Basis::Line, Some(Inestimable::TooFewValues))),
                }
            }
        };
        Ok((basis, None))
    }

    /// The reference that the formula names for this value anywhere, so that `relevel` is needed once.
    fn reference_of<'a>(&'a self, atom: &'a Atom) -> Option<&'a String> {
        let alike = self.terms.atoms.iter().filter(|other| other.has_value_of(atom));
        [atom].into_iter().chain(alike).find_map(|atom| match &atom.expansion {
            Expansion::Levels(reference) => reference.as_ref(),
            _ => None,
        })
    }
}

fn variables(samples: &Samples) -> Vec<Variable> {
    let variable = |(j, Feature { name, levels, .. }): (usize, &Feature)| {
        let label =
            |code: usize| samples.labels(j).get(code).cloned().unwrap_or_else(|| code.to_string());
        Variable { name: name.clone(), labels: levels.map(|count| (0..count).map(label).collect()) }
    };
    samples.features().iter().enumerate().map(variable).collect()
}

/// The levels that get an effect of their own. That of a pool of too few would be their outcomes.
fn levels(values: &Column, patients: &[u32]) -> Vec<String> {
    let cells = disclosure::pooled(&values.to_categories(), patients);
    let pool = cells.labels().zip(patients).filter(|(label, _)| *label == Some(OTHER));
    let mut levels = cells.seen_levels();
    if levels.iter().any(|level| level == OTHER) && !disclosure::is_enough(pool.map(|(_, &p)| p)) {
        levels.retain(|level| level != OTHER);
    }
    levels
}

/// Whether a column of a factor's basis bends.
pub(super) fn is_non_linear(factors: &[Factor], (factor, column): (usize, usize)) -> bool {
    column > 0 && matches!(factors[factor].basis, Basis::Spline(_) | Basis::Powers(_))
}

/// Each way of taking one column of each factor. As in R, the first factor's changes fastest.
fn columns(product: &Product, factors: &[Factor]) -> Vec<Vec<(usize, usize)>> {
    let mut all = vec![Vec::new()];
    for &factor in &product.atoms {
        let with = |column| all.iter().map(move |rest| [&rest[..], &[(factor, column)]].concat());
        all = (0..factors[factor].basis.width()).flat_map(with).collect();
    }
    let bends =
        |parts: &[(usize, usize)]| parts.iter().filter(|&&p| is_non_linear(factors, p)).count();
    all.retain(|parts| !product.restricted || bends(parts) < 2);
    all
}

/// Without `age`, the product `age:sex` would give age no effect at the reference level of sex. R
/// codes such a term in another way unasked.
fn check_margins(formula: &ModelFormula, product: &Product, factors: &[Factor]) -> Result<()> {
    let is_category = |&&atom: &&usize| matches!(factors[atom].basis, Basis::Levels { .. });
    for &category in product.atoms.iter().filter(is_category) {
        let rest: Vec<usize> = product.atoms.iter().copied().filter(|&a| a != category).collect();
        let covers = |other: &Product| {
            let is_in = |&a: &usize| {
                other.atoms.iter().any(|&b| formula.atoms[a].has_value_of(&formula.atoms[b]))
            };
            other.atoms.len() == rest.len() && rest.iter().all(is_in)
        };
        if !rest.is_empty() && !formula.products.iter().any(covers) {
            let whole = formula.written(product);
            let margin = formula.written(&Product { atoms: rest, restricted: false });
            let remedy = format!("{whole} needs the term {margin} too; add it, or write * for :");
            return Err(formula.atoms[category].fault(remedy));
        }
    }
    Ok(())
}
