//! What the files of statistics packages have in common: named variables, then cases.

use cp_data::text::iso_date;
use cp_data::{ReadOptions, ReadRule};

use super::damaged;
use crate::Result;
use crate::layout::{Cell, Grid, Settings};

/// 1960-01-01, from which Stata and SAS count, in days since 1970-01-01.
pub const YEAR_1960: f64 = -3653.0;
pub const SECONDS_A_DAY: f64 = 86_400.0;

/// Cases, numbered from 1 as the packages number them.
pub struct Cases<'a> {
    pub grid: Grid,
    pub count: usize,
    options: &'a ReadOptions,
}

impl<'a> Cases<'a> {
    pub fn new<'n>(names: impl Iterator<Item = &'n str>, settings: &'a Settings) -> Result<Self> {
        Ok(Cases {
            grid: Grid::named(names, &settings.literals)?,
            count: 0,
            options: settings.options,
        })
    }

    pub fn push<'c>(&mut self, cells: impl Iterator<Item = Cell<'c>>) -> Result<()> {
        self.count += 1;
        if self.options.skip_rows.contains(&self.count) {
            self.grid.notes.file(ReadRule::SkippedRows, 1, self.count);
            return Ok(());
        }
        self.grid.push(self.count, cells)
    }

    /// Whether `read.numeric` asks for this variable's numbers as they are stored, even if its format
    /// is that of a date.
    pub fn wants_stored(&self, name: &str) -> bool {
        self.options.numeric.iter().any(|numeric| numeric == name)
    }

    /// Refuses a file with fewer cases than it declares.
    pub fn expect(&self, declared: u64) -> Result<()> {
        match self.count as u64 {
            count if count >= declared => Ok(()),
            count => Err(damaged(format!("it ends after {count} of its {declared} rows"))),
        }
    }
}

/// The cell for a number of days since 1970-01-01.
pub fn date(days: f64) -> Cell<'static> {
    iso_date(days).map_or(Cell::Number(days), |text| Cell::Text(text.into()))
}
