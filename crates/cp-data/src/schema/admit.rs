//! Keeping from a model the values that it cannot score.

use std::collections::HashSet;

use super::{Caveat, Concern, Domain, Schema, Variable};
use crate::audit::is_usual_code;
use crate::disclosure::{self, FEWEST_PATIENTS, OTHER};
use crate::text::{excerpt, is_flag, label_key};
use crate::{Code, Column, Derivation, Error, MissingCodes, Recipe, Result, Table, did_you_mean};

/// How many widths of the training range a number may lie below it.
const WIDTHS_BELOW: f64 = 5.0;
/// How many times the top of the range a number may be. A small cohort can hide a long tail: INRs
/// that it has up to 2 reach 13...
const TIMES_ABOVE: f64 = 20.0;
/// ...and more so where the range reaches down to zero, as that of a troponin does.
const TIMES_ABOVE_SKEWED: f64 = 200.0;

impl Schema {
    /// Describes a training table as a saved model may, by the rules of [`disclosure`]: ranges are
    /// rounded outwards, and rare levels are listed as one, [`OTHER`]. Codes that the `recipe`
    /// makes missing are left out, and levels that it names are kept.
    pub fn publishable(table: &Table, patients: &[u32], recipe: &Recipe) -> Result<Schema> {
        Error::check_length("patient numbers", table.rows(), patients.len())?;
        let table = without_codes(table, recipe)?;
        let mut schema = Schema::of(&table);
        for (variable, column) in schema.variables.iter_mut().zip(table.columns()) {
            match &mut variable.domain {
                Domain::Numeric { values, .. } if is_flag(values) => {}
                Domain::Numeric { range, values, .. } => {
                    let numbers = column.numbers()?;
                    *range = disclosure::range(numbers, patients);
                    if values.iter().any(|&x| !disclosure::is_shared(x, numbers, patients)) {
                        values.clear();
                    }
                }
                Domain::Categorical { levels } => {
                    if let Some(kept) = disclosure::kept_levels(column.categories()?, patients) {
                        let (kept, named) = (HashSet::<_>::from_iter(kept), named(recipe, column));
                        let before = levels.len();
                        levels.retain(|l| kept.contains(l) || named.contains(&label_key(l)));
                        levels.extend((levels.len() < before).then(|| OTHER.into()));
                    }
                }
                Domain::Date => {}
            }
        }
        Ok(schema)
    }

    /// New patients as the model may take them: [conformed](Schema::conform), and with each usual
    /// code for missing that lies far outside the training range made missing.
    ///
    /// Any other number that is grossly beyond that range, or is neither value of a flag, is an
    /// error, and so is a column with no known level. Codes that the `recipe` deals with are left
    /// to it.
    pub fn admit(&self, table: &Table, recipe: &Recipe) -> Result<Table> {
        let table = self.conform(table)?;
        let rest = without_codes(&table, recipe)?;
        let admit = |((variable, column), rest): ((&Variable, &Column), &Column)| {
            let rows = table.row_numbers();
            match &variable.domain {
                Domain::Categorical { levels } => {
                    check_levels(rest, levels, rows).map(|()| column.clone())
                }
                Domain::Numeric { range: Some(_), .. } => {
                    variable.admit_numbers(column, rest.numbers()?, &named(recipe, column), rows)
                }
                _ => Ok(column.clone()),
            }
        };
        let columns = self.variables.iter().zip(table.columns()).zip(rest.columns()).map(admit);
        table.with_columns(columns.collect::<Result<_>>()?)
    }

    /// The [`caveats`](Schema::caveats) of a model that has a `recipe`: a cell that it makes
    /// missing is a [code](Concern::MissingCode), or missing if it is a label.
    pub fn caveats_with(&self, table: &Table, recipe: &Recipe) -> Result<Vec<Caveat>> {
        let table = self.conform(table)?;
        let mut caveats = self.caveats(&without_codes(&table, recipe)?)?;
        for Caveat { index, column, concern, .. } in &mut caveats {
            let value = table.column(column)?.numbers().map_or(f64::NAN, |cells| cells[*index]);
            if *concern == Concern::Missing && !value.is_nan() {
                *concern = Concern::MissingCode { value };
            }
        }
        // A code that the recipe gives a level is no code for missing.
        caveats.retain(|caveat| match (&caveat.concern, table.get(&caveat.column)) {
            (Concern::MissingCode { value }, Some(column)) => {
                !named(recipe, column).contains(&value.to_string())
            }
            _ => true,
        });
        Ok(caveats)
    }
}

impl Variable {
    /// The column with its codes for missing blank. Only its `unchecked` numbers are looked at.
    fn admit_numbers(
        &self,
        column: &Column,
        unchecked: &[f64],
        named: &HashSet<String>,
        rows: &[usize],
    ) -> Result<Column> {
        let mut numbers = column.numbers()?.to_vec();
        for ((number, &x), &row) in numbers.iter_mut().zip(unchecked).zip(rows) {
            let (is_code, expected) = (self.domain.is_missing_code(x), self.domain.expected(x));
            if (!is_code && expected.is_none()) || named.contains(&x.to_string()) {
                continue;
            }
            if let Some(expected) = expected.filter(|_| !is_code) {
                let remedy = format!(
                    "the model was trained on {expected}; check the units, and correct the cell \
                     or leave it empty"
                );
                let (column, value) = (self.name.clone(), x.to_string());
                return Err(Error::Value { row, column, value, remedy });
            }
            *number = f64::NAN;
        }
        Ok(column.with_numbers(numbers))
    }
}

impl Domain {
    /// Whether `x` is a usual code for missing, too far from the training values to be one of them.
    pub(super) fn is_missing_code(&self, x: f64) -> bool {
        let Domain::Numeric { range: Some([least, greatest]), .. } = *self else { return false };
        let width = greatest - least;
        let is_far = x > (greatest + width).max(2.0 * greatest)
            || (x < 0.0 && (least >= 0.0 || x < least - 2.0 * width));
        is_far && is_usual_code(x)
    }

    /// What was expected in place of `x`, if the model cannot score it.
    fn expected(&self, x: f64) -> Option<String> {
        let Domain::Numeric { range: Some([least, greatest]), values, .. } = self else {
            return None;
        };
        if is_flag(values) {
            return (!x.is_nan() && !values.contains(&x))
                .then(|| format!("only {least} and {greatest}"));
        }
        // A column that was constant says nothing of its spread.
        let width = Some(greatest - least).filter(|&width| width > 0.0)?;
        let above = if *least > 0.0 { TIMES_ABOVE } else { TIMES_ABOVE_SKEWED };
        let is_gross = x > above * width.max(*greatest) || x < least - WIDTHS_BELOW * width;
        is_gross.then(|| format!("{least} to {greatest}"))
    }
}

/// Refuses a column that has labels but none of the `levels`: it is coded in another way. Where
/// rare levels were pooled, a few such labels may just be rare.
fn check_levels(column: &Column, levels: &[String], rows: &[usize]) -> Result<()> {
    let cells = column.categories()?;
    let known: HashSet<&String> = levels.iter().collect();
    let labelled = || cells.labels().zip(rows).filter_map(|(label, &row)| Some((label?, row)));
    let may_be_rare = levels.iter().any(|level| level == OTHER)
        && (levels.len() == 1 || labelled().count() < FEWEST_PATIENTS);
    let passes =
        levels.is_empty() || may_be_rare || cells.seen_levels().iter().any(|l| known.contains(l));
    let Some((label, row)) = labelled().next().filter(|_| !passes) else { return Ok(()) };
    let hint = did_you_mean(label, levels.iter().map(String::as_str));
    Err(Error::Value {
        row,
        column: column.name().into(),
        value: format!("`{}`", excerpt(label)),
        remedy: format!(
            "the model knows no level of this column, so recode it or leave it empty; {hint}"
        ),
    })
}

/// The table with the codes blank that the recipe makes missing, or sets apart from its bands.
fn without_codes(table: &Table, recipe: &Recipe) -> Result<Table> {
    let mut table = table.clone();
    for derivation in &recipe.derivations {
        let (column, codes) = match derivation {
            Derivation::Missing(missing) => (&missing.column, missing.codes.clone()),
            Derivation::Bands(bands) if !bands.levels.is_empty() => {
                (&bands.column, bands.levels.values().flatten().cloned().collect())
            }
            _ => continue,
        };
        if table.get(column).is_some() {
            let in_place = MissingCodes { column: column.clone(), codes, name: None };
            table = Derivation::Missing(in_place).apply(&table, &mut Vec::new())?;
        }
    }
    Ok(table)
}

/// The [keys](label_key) of the column's values that the recipe gives a level.
fn named(recipe: &Recipe, column: &Column) -> HashSet<String> {
    let levels = recipe.derivations.iter().filter_map(|derivation| match derivation {
        Derivation::Merge(merge) if merge.column == column.name() => Some(&merge.levels),
        Derivation::Bands(bands) if bands.column == column.name() => Some(&bands.levels),
        _ => None,
    });
    levels.flat_map(|levels| levels.values().flatten()).map(|Code(code)| label_key(code)).collect()
}
