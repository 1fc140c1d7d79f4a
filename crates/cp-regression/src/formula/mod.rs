//! The terms of a regression, in R's notation.

mod atom;
mod parse;
mod text;

use std::fmt;
use std::str::FromStr;

pub(crate) use atom::{Atom, Expansion};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The right-hand side of a regression, such as `rcs(age, 4) + sex + log(crp) + age:sex`.
///
/// | | |
/// |---|---|
/// | `age`, `` `CRP [mg/L]` `` | A number as a line, or a category as a column for each level but the first |
/// | `log(crp)`, `I(age >= 65)` | Any [`Formula`](cp_data::Formula); operators go inside `I()` |
/// | `rcs(age, 4)`, `rcs(age, c(40, 60, 75))` | A restricted cubic spline with so many knots (by default 5), or with these |
/// | `pol(age, 2)` | Powers up to this one |
/// | `factor(grade)`, `relevel(stage, 'II')` | Numbers as levels; another reference level |
/// | `offset(x)` | A term whose coefficient is 1 |
/// | `a:b`, `a * b`, `(a + b) * c` | A product; both and their product |
/// | `a %ia% b` | A product without the terms that are non-linear in both |
///
/// As in R, main effects come first, then products of two, and so on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ModelFormula {
    text: String,
    /// What stands before a `~`.
    outcome: Option<String>,
    /// Each distinct part that has no `+`, `*` or `:`.
    pub(crate) atoms: Vec<Atom>,
    pub(crate) products: Vec<Product>,
}

/// A main effect or an interaction.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Product {
    /// Positions among the atoms, ascending.
    pub atoms: Vec<usize>,
    /// Whether its doubly non-linear columns are left out.
    pub restricted: bool,
}

impl ModelFormula {
    /// The columns that it reads, in order of first mention.
    pub fn columns(&self) -> Vec<String> {
        let mut columns: Vec<String> = Vec::new();
        for name in self.atoms.iter().flat_map(|atom| atom.expression.columns()) {
            columns.extend((!columns.contains(name)).then(|| name.clone()));
        }
        columns
    }

    /// The outcome, if it was written before a `~`.
    pub fn outcome(&self) -> Option<&str> {
        self.outcome.as_deref()
    }

    /// Asks `problem` about each column that it reads, and gives the first with its place.
    pub fn check_columns(&self, problem: impl Fn(&str) -> Option<String>) -> Result<()> {
        let fault = |atom: &Atom| {
            atom.expression.columns().iter().find_map(|name| problem(name)).map(|p| atom.fault(p))
        };
        self.atoms.iter().find_map(fault).map_or(Ok(()), Err)
    }

    /// The formula without the terms that read any of these columns.
    pub fn without(&self, columns: &[String]) -> Result<ModelFormula> {
        let reads = |&atom: &usize| {
            self.atoms[atom].expression.columns().iter().any(|name| columns.contains(name))
        };
        if !(0..self.atoms.len()).any(|atom| reads(&atom)) {
            return Ok(self.clone());
        }
        let kept = self.products.iter().filter(|product| !product.atoms.iter().any(reads));
        kept.map(|product| self.written(product)).collect::<Vec<_>>().join(" + ").parse()
    }

    pub(crate) fn written(&self, product: &Product) -> String {
        let atoms: Vec<&str> = product.atoms.iter().map(|&a| &*self.atoms[a].written).collect();
        atoms.join(if product.restricted { " %ia% " } else { ":" })
    }
}

impl FromStr for ModelFormula {
    type Err = Error;

    fn from_str(text: &str) -> Result<ModelFormula> {
        parse::parse(text)
    }
}

impl TryFrom<String> for ModelFormula {
    type Error = Error;

    fn try_from(text: String) -> Result<ModelFormula> {
        text.parse()
    }
}

impl From<ModelFormula> for String {
    fn from(formula: ModelFormula) -> String {
        formula.text
    }
}

impl fmt::Display for ModelFormula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
