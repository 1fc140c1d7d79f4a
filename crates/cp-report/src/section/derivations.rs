//! How columns were computed from others, in words.

use cp_data::{Code, Derivation};

use super::words::listed;
use crate::document::{Style, Table};

/// A row for each derivation, in the order that they ran.
pub(super) fn table(derivations: &[Derivation]) -> Table {
    let codes = |codes: &[Code]| listed(&codes.iter().map(|code| &code.0).collect::<Vec<_>>());
    let mut table = Table::new(["Column", "Definition"]).with_word_columns(2);
    for derivation in derivations {
        let (name, definition) = match derivation {
            Derivation::Formula { name, formula } => (name.as_str(), formula.to_string()),
            Derivation::Priority { name, columns } => {
                (name.as_str(), format!("The first of {} that has a value", listed(columns)))
            }
            Derivation::Missing(step) => (
                step.name.as_deref().unwrap_or(&step.column),
                format!("{}, with {} as missing", step.column, codes(&step.codes)),
            ),
            Derivation::Merge(step) => {
                let levels =
                    step.levels.iter().map(|(level, of)| format!("{} as {level}", codes(of)));
                let others = step.others.iter().map(|level| format!("others as {level}"));
                let missing = step.missing.iter().map(|level| format!("missing as {level}"));
                let parts: Vec<String> = levels.chain(others).chain(missing).collect();
                let name = step.name.as_deref().unwrap_or(&step.column);
                (name, format!("{}, with {}", step.column, parts.join("; ")))
            }
            Derivation::Bands(step) => {
                let cuts: Vec<String> = step.cuts.iter().map(f64::to_string).collect();
                let levels =
                    step.levels.iter().map(|(level, of)| format!("; {} as {level}", codes(of)));
                let missing = step.missing.iter().map(|level| format!("; missing as {level}"));
                let rest: String = levels.chain(missing).collect();
                let name = step.name.as_deref().unwrap_or(&step.column);
                (name, format!("{}, cut at {}{rest}", step.column, listed(&cuts)))
            }
            Derivation::BloodIndices(step) => {
                let counts = [
                    &step.neutrophils,
                    &step.lymphocytes,
                    &step.monocytes,
                    &step.platelets,
                    &step.white_cells,
                ];
                let counts: Vec<&String> = counts.into_iter().flatten().collect();
                ("Blood indices", format!("Ratios of {}", listed(&counts)))
            }
        };
        table.row(Style::Plain, name, [definition]);
    }
    table
}
