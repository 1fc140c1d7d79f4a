//! A table as CSV.

use cp_data::Column;

use crate::document::{Style, Table};
use crate::number::ABSENT;
use crate::{Error, Result};

/// Without this mark, Excel takes UTF-8 for the encoding of its locale.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// An indented row is named in full, as `Stage: III`, and a simulated table says so in a column.
pub(super) fn table(table: &Table, simulated: bool) -> Result<Vec<u8>> {
    let (mut parent, mut cells) = ("", vec![Vec::new(); table.header.len()]);
    for row in &table.rows {
        for (column, cell) in cells.iter_mut().zip(&row.cells) {
            column.push(Some(cell.clone()).filter(|cell| !cell.is_empty() && cell != ABSENT));
        }
        match (row.style, cells[0].last_mut()) {
            (Style::Indented, Some(label)) => *label = Some(format!("{parent}: {}", row.cells[0])),
            _ => parent = &row.cells[0],
        }
    }
    cells.extend(simulated.then(|| vec![Some("Simulated".into()); table.rows.len()]));

    let mut columns: Vec<Column> = Vec::new();
    for (name, cells) in table.header.iter().map(String::as_str).chain(["Data"]).zip(cells) {
        let mut name = name.to_string();
        while name.trim().is_empty() || columns.iter().any(|column| column.name() == name) {
            name.push('_');
        }
        let numbers = cells.iter().map(|cell| cell.as_deref().map_or(Some(f64::NAN), number));
        columns.push(match numbers.collect::<Option<Vec<f64>>>() {
            Some(numbers) if columns.len() >= table.word_columns => Column::numeric(&name, numbers),
            _ => Column::categorical(&name, cells),
        });
    }
    let mut bytes = Vec::from(BYTE_ORDER_MARK);
    let table = cp_data::Table::new(columns).map_err(Error::encoding("CSV"))?;
    cp_io::write_csv(&table, &mut bytes).map_err(Error::encoding("CSV"))?;
    Ok(bytes)
}

/// A cell that is one number, which a spreadsheet should see as such.
fn number(cell: &str) -> Option<f64> {
    cell.replace(',', "").replace('\u{2212}', "-").parse().ok()
}
