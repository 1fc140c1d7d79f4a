//! The record of what a reader interpreted.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::counted;

/// How often one rule was applied in reading a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// What was done.
    pub rule: ReadRule,
    /// The column, unless the note is about the whole file.
    pub column: Option<String>,
    /// The number of cells, rows or columns that the rule was applied to.
    pub count: usize,
    /// One of them: a value, a name or a row number. Empty if it has been withheld.
    pub example: String,
}

impl Note {
    /// This note without an example that could be one patient's value. Missing words and codes,
    /// units, encodings, names of sheets and columns, and row numbers stay.
    pub fn publishable(&self) -> Note {
        use ReadRule::*;
        let rows = [TitleRows, EmptyRows, SkippedRows, RepeatedHeader, DashedRow];
        let names = [Encoding, Sheet, EmptyColumns, Unnamed, Renamed, Unit];
        let codes = [Missing, MissingCode, UnusedMissingCode];
        let is_general = [&rows[..], &names, &codes].concat().contains(&self.rule);
        let example = if is_general { self.example.clone() } else { String::new() };
        Note { example, ..self.clone() }
    }
}

/// A way in which a reader interprets what it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the text of each note says what its rule does")]
pub enum ReadRule {
    Encoding,
    Sheet,
    TitleRows,
    EmptyRows,
    SkippedRows,
    RepeatedHeader,
    EmptyColumns,
    Unnamed,
    Renamed,
    Merged,
    Missing,
    MissingCode,
    UnusedMissingCode,
    WordsAsMissing,
    StoredAsText,
    LeadingZeros,
    DecimalComma,
    Thousands,
    Limit,
    Unit,
    DayFirst,
    MonthFirst,
    ShortYear,
    Spelling,
    NumbersAsLabels,
    ValueLabels,
    UnusedValueLabels,
    /// A faulty column that was tolerated; the example is the whole fault.
    Unreadable,
    DashedRow,
    TrueOrFalse,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Note { rule, column, count, example } = self;
        let some = |noun| counted(*count, noun);
        let quoting = |with: String, without: &str| match example.is_empty() {
            true => without.to_string(),
            false => with,
        };
        let cells = some("cell") + &quoting(format!(" (`{example}`)"), "");
        let rows = format!("{} (from row {example})", some("row"));
        let text = match rule {
            ReadRule::Encoding => {
                format!("text read as {example}; if it looks wrong, set `read.encoding`")
            }
            ReadRule::Sheet => format!("sheet `{example}` read, the only one of {count} with data"),
            ReadRule::TitleRows => {
                format!("column names taken from row {example}, below {}", some("title row"))
            }
            ReadRule::EmptyRows => format!("{rows} left out as empty"),
            ReadRule::SkippedRows => format!("{rows} left out by `read.skip_rows`"),
            ReadRule::RepeatedHeader => format!("{rows} left out for repeating the column names"),
            ReadRule::DashedRow => format!("row {example} left out for holding only dashes"),
            ReadRule::EmptyColumns => format!("{} without name or values left out", some("column")),
            ReadRule::Unnamed => "has no name in the file".into(),
            ReadRule::Renamed => format!("is another column called `{example}` in the file"),
            ReadRule::Merged => format!("{cells} filled from the top of a merged cell"),
            ReadRule::Missing => format!("{cells} read as missing"),
            ReadRule::MissingCode => format!("{cells} read as missing, as declared"),
            ReadRule::UnusedMissingCode => format!("`read.missing` `{example}` matches no cell"),
            ReadRule::WordsAsMissing => {
                format!("{cells} read as missing because of `read.numeric`")
            }
            ReadRule::StoredAsText => format!("{} stored as text", some("number")),
            ReadRule::LeadingZeros => {
                format!("{cells} read without leading zeros; for codes, use `read.categorical`")
            }
            ReadRule::DecimalComma => format!("{cells} read with a decimal comma"),
            ReadRule::Thousands => format!("{cells} read with a thousands separator"),
            ReadRule::Limit => format!("{cells} beyond a limit read as the limit itself"),
            ReadRule::Unit => format!("{} read without the unit `{example}`", some("cell")),
            ReadRule::TrueOrFalse => {
                format!("{cells} read as 1 for true or yes, and 0 for false or no")
            }
            ReadRule::DayFirst => format!("{cells} read as day, month, year"),
            ReadRule::MonthFirst => format!("{cells} read as month, day, year"),
            ReadRule::ShortYear => format!("{cells} with a two-digit year placed in 1969 to 2068"),
            ReadRule::Spelling => {
                format!("{cells} joined to a level that is spelled nearly the same")
            }
            ReadRule::NumbersAsLabels => format!(
                "{} read as labels because of {}; for measurements, use `read.numeric`",
                some("number"),
                quoting(format!("`{example}`"), "text among them")
            ),
            ReadRule::ValueLabels => {
                format!("{cells} read as value labels; `read.numeric` keeps the codes")
            }
            ReadRule::UnusedValueLabels => {
                format!("{cells} kept as numbers, because other values have no label")
            }
            ReadRule::Unreadable => format!(
                "kept as text: {}",
                quoting(example.clone(), "a cell cannot be read; `inspect` shows which")
            ),
        };
        match column {
            Some(column) => write!(f, "column `{column}`: {text}"),
            None => f.write_str(&text),
        }
    }
}
