//! The columns that a real cohort needs: those of the simulated one.

use clinpred::data::{Column, Seed, Table};
use clinpred::{Error, Result};

use crate::Paper;

impl Paper {
    /// The names of the columns and what they hold. Neighbours that hold the same share an entry.
    pub fn columns(&self) -> Result<Vec<(Vec<String>, String)>> {
        let mut entries: Vec<(Vec<String>, String)> = Vec::new();
        for column in (self.simulate)(Seed(1))?.columns() {
            let (name, holds) = (column.name().to_string(), self.describe(column));
            match entries.last_mut().filter(|entry| entry.1 == holds) {
                Some(entry) => entry.0.push(name),
                None => entries.push((vec![name], holds)),
            }
        }
        Ok(entries)
    }

    /// Refuses a table that lacks a column, with the list of them all.
    pub fn check_columns(&self, table: &Table) -> Result<()> {
        let columns = self.columns()?;
        let names = columns.iter().flat_map(|(names, _)| names).map(String::as_str);
        let absent: Vec<&str> = names.filter(|name| table.get(name).is_none()).collect();
        if absent.is_empty() {
            return Ok(());
        }
        let lines =
            columns.iter().map(|(names, holds)| format!("\n  `{}`: {holds}", names.join("`, `")));
        Err(Error::Usage(format!(
            "the file lacks `{}`; add or rename columns until it has all of these:{}",
            absent.join("`, `"),
            String::from_iter(lines)
        )))
    }

    fn describe(&self, column: &Column) -> String {
        let mut levels = column.to_categories().levels().to_vec();
        levels.sort();
        let values = match column.numbers() {
            _ if column.name() == "patient" => "Any identifier".into(),
            Ok(_) if levels == ["0", "1"] => "0 or 1".into(),
            Ok(_) => "Number".into(),
            Err(_) => format!("`{}`", levels.join("`, `")),
        };
        match self.notes.iter().find(|(name, _)| *name == column.name()) {
            Some((_, note)) => format!("{values}; {note}"),
            None => values,
        }
    }
}
