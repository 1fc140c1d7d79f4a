//! Adding to a plan the derivations that make near-certain codes missing.

use rayon::prelude::*;

use super::{Built, CohortPlan};
use crate::audit::certain_codes;
use crate::cell::label_in;
use crate::text::iso_date;
use crate::{Code, Column, Derivation, MissingCodes, Values};

/// Makes the codes in the `used` columns missing, and says whether there were any.
///
/// Most are blanked before all other derivations, so that no ratio is computed from a 999. Where a
/// derivation gives a code a meaning of its own, it still sees that code, which is blanked last.
pub(super) fn blank(plan: &mut CohortPlan, built: &Built, used: &[String]) -> bool {
    let is_checked = |name: &&String| !plan.as_is.contains(name);
    let inputs = plan.recipe(used).inputs;
    let find = |name: &String| {
        let column = built.raw.get(name)?;
        certain_codes(column).map(|found| (column, found))
    };
    let found: Vec<_> = inputs.par_iter().filter(is_checked).filter_map(find).collect();

    let (mut first, mut last) = (Vec::new(), Vec::new());
    for (column, (codes, range)) in found {
        let (mut known, unknown): (Vec<f64>, Vec<f64>) = codes.into_iter().partition(|&code| {
            plan.derive.iter().any(|derivation| deals_with(derivation, column, code, range))
        });
        let derived = built.cohort.column(column.name()).and_then(Column::numbers);
        let derived = derived.unwrap_or_default();
        known.retain(|code| derived.contains(code) && used.iter().any(|n| n == column.name()));
        first.extend(derivation(column, &unknown));
        last.extend(derivation(column, &known));
    }
    let changed = !(first.is_empty() && last.is_empty());
    plan.derive.splice(0..0, first);
    plan.derive.extend(last);
    changed
}

fn derivation(column: &Column, codes: &[f64]) -> Option<Derivation> {
    let spell = |&code: &f64| match column.values() {
        Values::Date(_) if code.fract() == 0.0 => iso_date(code).unwrap_or(code.to_string()),
        _ => code.to_string(),
    };
    let codes: Vec<Code> = codes.iter().map(spell).map(Code).collect();
    let missing = MissingCodes { column: column.name().into(), codes, name: None };
    (!missing.codes.is_empty()).then_some(Derivation::Missing(missing))
}

/// Whether a derivation lists the code, or compares the column with a number that lies between the
/// code and the `range` of the real values.
fn deals_with(derivation: &Derivation, column: &Column, code: f64, range: [f64; 2]) -> bool {
    if !derivation.links().iter().any(|(_, inputs)| inputs.contains(&column.name())) {
        return false;
    }
    let is_code = |listed: &Code| label_in(column, &listed.0) == code.to_string();
    match derivation {
        Derivation::Missing(missing) => missing.codes.iter().any(is_code),
        Derivation::Merge(merge) => merge.levels.values().flatten().any(is_code),
        Derivation::Bands(bands) => bands.levels.values().flatten().any(is_code),
        Derivation::Formula { formula, .. } => {
            let between = if code < range[0] { code..=range[0] } else { range[1]..=code };
            let text = formula.to_string();
            let mut compared = text.split(['<', '>', '=', '[', ',']).skip(1).filter_map(|rest| {
                rest.trim_start().split([' ', ')', ']']).next()?.parse::<f64>().ok()
            });
            compared.any(|number| between.contains(&number))
        }
        Derivation::Priority { .. } | Derivation::BloodIndices(_) => false,
    }
}
