//! Which rows are of one patient.

use super::CohortPlan;
use crate::audit::repeats::linkage;
use crate::text::counted;
use crate::{BlankIds, Error, Formula, Result, Table};

/// The table with each blank identifier filled from above, if the plan says so. It has to come
/// before any row is left out.
pub(super) fn fill_down(
    plan: &CohortPlan,
    table: &Table,
    notes: &mut Vec<String>,
) -> Result<Table> {
    let (Some(name), Some(BlankIds::Above)) = (&plan.patient, plan.blank_ids) else {
        return Ok(table.clone());
    };
    let column = table.column(name)?;
    let mut above = 0;
    let source = |(row, missing): (usize, bool)| {
        above = if missing { above } else { row };
        above
    };
    let filled =
        column.take(&column.missing().into_iter().enumerate().map(source).collect::<Vec<_>>());
    let rows = counted(column.missing_count() - filled.missing_count(), "row");
    notes.push(format!("In {rows}, a blank `{name}` stands for the one above it."));
    table.with_column(filled)
}

/// A number for each row's patient, from the identifiers alone.
pub(super) fn by_identifier(plan: &CohortPlan, table: &Table, name: &str) -> Result<Vec<u32>> {
    let identifiers = table.column(name)?.to_categories();
    let mut unused = identifiers.levels().len()..;
    let number = |(code, &row): (Option<usize>, &usize)| {
        let code = code.or_else(|| plan.blank_ids.and(unused.next()));
        code.map(|code| code as u32).ok_or_else(|| Error::Value {
            row,
            column: name.into(),
            value: "a missing patient identifier".into(),
            remedy: format!(
                "fill it in, set `blank_ids`, or add the rule exclude = \"{} is missing\"",
                Formula::quote(name)
            ),
        })
    };
    identifiers.codes().zip(table.row_numbers()).map(number).collect()
}

/// A number for each row's patient, from the identifiers and from the rows that agree.
pub(super) fn number(
    plan: &CohortPlan,
    table: &Table,
    notes: &mut Vec<String>,
) -> Result<Vec<u32>> {
    let mut patients: Vec<u32> = (0..table.rows() as u32).collect();
    if let Some(name) = &plan.patient {
        patients = by_identifier(plan, table, name)?;
        if first_rows(&patients).len() < patients.len() {
            notes.push(format!("Rows with the same `{name}` count as one patient's."));
        }
        let blanks = table.column(name)?.missing_count();
        if blanks > 0 {
            let rows = counted(blanks, "row");
            notes.push(format!("With no `{name}`, {rows} could not be matched by it."));
        }
    }
    if plan.independent || plan.same_patient.is_empty() {
        return Ok(patients);
    }
    let joined = join(&patients, linkage::links(&table.select(&plan.same_patient)?));
    let key = match &plan.same_patient[..] {
        few @ ([_] | [_, _] | [_, _, _] | [_, _, _, _]) => format!("`{}`", few.join("`, `")),
        many => format!("{} columns", many.len()),
    };
    let repeats = counted(first_rows(&patients).len() - first_rows(&joined).len(), "repeat");
    notes.push(format!("Rows that agree on {key} count as one patient's, which found {repeats}."));
    Ok(joined)
}

/// The index of each patient's first row.
pub(super) fn first_rows(patients: &[u32]) -> Vec<usize> {
    let mut seen = foldhash::HashSet::default();
    (0..patients.len()).filter(|&row| seen.insert(patients[row])).collect()
}

/// Merges the patients of each pair of rows, by union-find.
fn join(patients: &[u32], links: Vec<(usize, usize)>) -> Vec<u32> {
    let mut parents: Vec<u32> = (0..=patients.iter().copied().max().unwrap_or(0)).collect();
    let root = |parents: &mut [u32], mut patient: u32| {
        while parents[patient as usize] != patient {
            parents[patient as usize] = parents[parents[patient as usize] as usize];
            patient = parents[patient as usize];
        }
        patient
    };
    for (a, b) in links {
        let (a, b) = (root(&mut parents, patients[a]), root(&mut parents, patients[b]));
        parents[a.max(b) as usize] = a.min(b);
    }
    patients.iter().map(|&patient| root(&mut parents, patient)).collect()
}
