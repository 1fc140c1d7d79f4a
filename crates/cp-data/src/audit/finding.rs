//! What the audit reports.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::text::{counted, excerpt};

/// Something that the owner of the data should look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The column, unless the finding is about whole rows.
    pub column: Option<String>,
    /// What was found.
    #[serde(flatten)]
    pub suspicion: Suspicion,
}

/// The kinds of finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the text of each finding says what its fields hold")]
pub enum Suspicion {
    /// A value such as 999, -1 or 0 that stands apart from the others. A study makes it missing if
    /// it is `certain`.
    MissingCode { value: f64, count: usize, certain: bool },
    /// Values far beyond all the others, the first of them in `row`.
    Outliers { count: usize, row: usize },
    /// Three to six whole numbers, which may be codes for categories.
    FewWholeNumbers { distinct: usize },
    /// Two groups of numbers with a wide gap between them; each is given as its count and median.
    MixedUnits { counts: [usize; 2], medians: [f64; 2] },
    /// Rows equal to an earlier row, such as `row` to `original`.
    DuplicateRows { count: usize, row: usize, original: usize, but_for_identifiers: bool },
    /// Only one value, which is told if enough rows have it.
    Constant { value: Option<String> },
    /// Nine cells in ten, or more, are missing.
    NearlyEmpty { missing: usize, rows: usize },
    /// The column [looks like an identifier](crate::looks_like_identifier).
    Identifier,
    /// Identifiers that occur in several rows.
    RepeatedIds { repeated: usize, distinct: usize },
    /// More than 100 levels.
    ManyLevels { levels: usize },
    /// Levels such as `Jan-01`, which a spreadsheet makes of a band such as `1-1`.
    DatesAmongBands { count: usize, example: String },
    /// Numbers that are all serial dates of the years 2000 to 2039.
    SerialDates,
    /// The column alone, or whether it is missing, settles the outcome in all or many rows.
    GivesAwayOutcome { auc: f64, by_missingness: bool },
    /// The column is named like a follow-up time, and goes with the outcome as one does.
    FollowUpTime { auc: f64 },
}

impl Suspicion {
    /// Whether it says that the column was probably recorded after the outcome.
    pub fn is_leak(&self) -> bool {
        matches!(self, Suspicion::GivesAwayOutcome { .. } | Suspicion::FollowUpTime { .. })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.column.as_deref().unwrap_or_default();
        let rows = |count: &usize| counted(*count, "row");
        let text = match &self.suspicion {
            Suspicion::MissingCode { value, count, certain: true } => format!(
                "{value} in {} is a code for missing, and is read so unless the column is kept \
                 with `cohort.as_is`",
                rows(count)
            ),
            Suspicion::Outliers { count, row } => format!(
                "{}, from row {row}, far beyond all the others; check for a slip or a code",
                counted(*count, "value")
            ),
            Suspicion::FewWholeNumbers { distinct } => format!(
                "has only {distinct} whole numbers, and is modelled as a number; if they are codes \
                 for categories, use `read.categorical`"
            ),
            Suspicion::MissingCode { value, count, .. } => format!(
                "{value} in {} may be a code for missing; if so, use `read.missing = {}`",
                rows(count),
                json!([format!("{name}={value}")])
            ),
            Suspicion::MixedUnits { counts: [few, many], medians: [low, high] } => format!(
                "{few} values lie around {low} and {many} around {high}, with a gap between; \
                 check that all are in one unit"
            ),
            Suspicion::DuplicateRows { count, row, original, but_for_identifiers } => format!(
                "{} the same as an earlier one{}, such as row {row} and row {original}; \
                 check that no patient was entered twice",
                rows(count),
                if *but_for_identifiers { " but for identifiers" } else { "" }
            ),
            Suspicion::Constant { value: Some(value) } => {
                format!("its only value is `{}`", excerpt(value))
            }
            Suspicion::Constant { value: None } => "has only one value".into(),
            Suspicion::NearlyEmpty { missing, rows: all } => {
                format!("missing in {missing} of {}", rows(all))
            }
            Suspicion::Identifier => {
                "looks like an identifier or free text, so it is a predictor only on request".into()
            }
            Suspicion::RepeatedIds { repeated, distinct } => format!(
                "more than one row for {repeated} of its {distinct} values; if these are patients, \
                 `cohort.patient` keeps each one's rows on one side of every split"
            ),
            Suspicion::ManyLevels { levels } => {
                format!("has {levels} levels; check that it holds categories, not measurements")
            }
            Suspicion::DatesAmongBands { count, example } => format!(
                "`{example}` and the like, in {}, may be bands that a spreadsheet took for dates",
                rows(count)
            ),
            Suspicion::SerialDates => "its numbers may be a spreadsheet's dates; if so, save them \
                                       as dates or use `cohort.exclude`"
                .into(),
            Suspicion::GivesAwayOutcome { auc, by_missingness } => format!(
                "{} all but gives away the outcome (AUC {auc:.3} on its own)",
                if *by_missingness { "whether it is missing" } else { "it" }
            ),
            Suspicion::FollowUpTime { auc } => format!(
                "it looks like the follow-up time, which ends with the event (AUC {auc:.3} on its \
                 own)"
            ),
        };
        match &self.column {
            Some(_) => write!(f, "column `{name}`: {text}"),
            None => f.write_str(&text),
        }
    }
}
