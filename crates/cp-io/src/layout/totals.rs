//! Rows of totals under the patients.

use cp_data::ReadOptions;
use cp_data::text::label_key;
use rayon::prelude::*;

use super::{Cells, Form, Grid};
use crate::{Error, Result};

const LAST_ROWS: usize = 5;
const LABELS: [&str; 9] =
    ["total", "totals", "grand total", "sum", "mean", "average", "median", "gesamt", "合计"];

/// Refuses a grid that ends with a summary of its rows.
pub fn check(grid: &Grid, options: &ReadOptions) -> Result<()> {
    for index in grid.rows.len().saturating_sub(LAST_ROWS).max(1)..grid.rows.len() {
        let has_number = |values: &[f64]| values.get(index).is_some_and(|x| !x.is_nan());
        let first = grid.columns.iter().find(|column| has_number(&column.values));
        // `Total` that recurs in its column is a level, such as a kind of gastrectomy.
        let label = first.filter(|column| !options.categorical.contains(&column.name));
        let label = label.and_then(|column| column.text_at(index)).filter(|(text, seen)| {
            seen.count == 1 && LABELS.contains(&label_key(text).trim_end_matches(':'))
        });
        let fault = match label {
            Some((text, _)) => format!("starts with `{text}`, so it looks like a row of totals"),
            None if is_sum(grid, index) => "holds the totals of the rows above it".into(),
            None => continue,
        };
        let row = grid.rows[index];
        let remedy = format!(
            "leave it out with `read.skip_rows = [{row}]`, or if it is a patient, move it to the top"
        );
        return Err(Error::Row { row, fault, remedy });
    }
    Ok(())
}

/// Whether the last row is the sum of the others in more columns than chance would allow.
fn is_sum(grid: &Grid, index: usize) -> bool {
    let adds_up = |column: &&Cells| {
        let Some(&total) = column.values.get(index) else { return false };
        let terms = column.numbers().filter(|&x| x != 0.0);
        // Without negative terms, a sum that has gone too far cannot come back.
        let add = |sum: f64, x: f64| (column.has_negative || sum <= 3.0 * total).then_some(sum + x);
        column.forms[index] != Form::Text
            && total > 0.0
            && terms
                .clone()
                .try_fold(0.0, add)
                .is_some_and(|sum| (sum - 2.0 * total).abs() < 1e-9 * total)
            && terms.count() > 5
    };
    index + 1 == grid.rows.len() && grid.columns.par_iter().filter(adds_up).count() >= 2
}
