//! Example patients who are constructed, not real.

use cp_core::internal::pick;
use cp_data::disclosure::{self, FEWEST_PATIENTS};
use cp_data::{Column, Table, Values};

use crate::Result;

/// Two rows, typical of the fifth of patients with the highest predictions and of the fifth with
/// the lowest. `table` has a row for each patient, and `ranked` orders them by prediction.
///
/// Each variable takes the fifth's median or commonest level, among values that enough patients
/// share, or is missing if it mostly is.
pub(super) fn typical(table: &Table, ranked: &[usize]) -> Result<Table> {
    let size = (ranked.len() / 5).max(FEWEST_PATIENTS).min(ranked.len());
    let fifths = [&ranked[ranked.len() - size..], &ranked[..size]];
    let patients: Vec<u32> = (0..table.rows() as u32).collect();
    let is_usual = |known: usize| 2 * known >= size;
    let summarise = |column: &Column| match column.values() {
        Values::Categorical(cells) => {
            let cells = disclosure::pooled(cells, &patients);
            let commonest = |rows: &[usize]| {
                let cells = cells.take(rows);
                let known = cells.codes().flatten().count();
                cells.commonest().filter(|_| is_usual(known)).map(String::from)
            };
            Column::categorical(column.name(), fifths.map(commonest))
        }
        Values::Numeric(numbers) | Values::Date(numbers) => {
            let numbers = disclosure::coarsened(numbers, &patients);
            let median = |rows: &[usize]| {
                let known = cp_stats::sorted(&pick(&numbers, rows));
                let median = known.get(known.len() / 2).filter(|_| is_usual(known.len()));
                median.map_or(f64::NAN, |&x| x)
            };
            column.with_numbers(fifths.map(median).into())
        }
    };
    Ok(Table::new(table.columns().iter().map(summarise).collect())?)
}
