//! Columns that identify the patient, whatever they are called.
//!
//! Rows with the same value are compared with rows whose values are next to each other. For a
//! measurement, both kinds of pair are equally alike; for an id, only the first are alike at all.

use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::contrast::Contrast;
use super::{Comparable, Pair, Rows};
use crate::audit::identifier::{
    could_be_identifier, is_free_text, is_identifier, is_measure, is_named,
};
use crate::audit::tally::Tally;
use crate::{Column, pick, spread};

/// What a blank in the column of patient identifiers means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlankIds {
    /// The same patient as in the row above, as where only first rows have the identifier.
    Above,
    /// A patient of its own.
    Separate,
}

/// The most pairs that are compared for one column.
const MOST_PAIRS: usize = 1000;
/// Groups of more rows than this, on average, may well be hospitals or diagnoses.
const MOST_ROWS: usize = 20;

/// The column that nearly certainly identifies repeated patients, and what its blanks mean.
pub fn certain<'a>(rows: &Rows, columns: &[&'a Column]) -> Option<(&'a str, Option<BlankIds>)> {
    let judge = |&column: &&'a Column| {
        let id = Candidate::new(rows, column)?;
        // Of patients and their admissions, the patients are fewer.
        id.is_patient().then(|| (id.tally.distinct(), column.name(), id.blanks()))
    };
    let found = columns.par_iter().filter_map(judge);
    found.min_by_key(|found| found.0).map(|(_, name, blanks)| (name, blanks))
}

/// A column whose groups share predictors and outcome, and that is not certainly an id.
pub fn doubtful<'a>(rows: &Rows, columns: &[&'a Column]) -> Option<&'a str> {
    let is_doubtful = |column: &&&Column| {
        Candidate::new(rows, column).is_some_and(|id| {
            let evidence = id.within_groups();
            // A model that cannot see the column can only know its groups by other predictors.
            let is_predictor = rows.predictors.iter().any(|other| other.name == column.name());
            let least = if id.has_small_groups() { 0.5 } else { 0.75 };
            let is_remembered = is_predictor && evidence.outcome.reaches(least, 4.5);
            id.tally.distinct() >= 10 && (is_remembered || evidence.is_suspicious())
        })
    };
    columns.par_iter().find_first(is_doubtful).map(|column| column.name())
}

/// What the blanks mean in a column that is known to identify the patient, if it has any.
pub fn blanks(rows: &Rows, column: &Column) -> Option<BlankIds> {
    Candidate::grouping(rows, column, Tally::of(column)).blanks()
}

struct Candidate<'a> {
    rows: &'a Rows,
    column: &'a Column,
    tally: Tally,
    /// The position of each row's value among the distinct ones.
    groups: Vec<Option<usize>>,
}

impl<'a> Candidate<'a> {
    fn new(rows: &'a Rows, column: &'a Column) -> Option<Candidate<'a>> {
        let is_whole = |x: &f64| x.is_nan() || x.fract() == 0.0;
        column.numbers().unwrap_or_default().iter().all(is_whole).then_some(())?;
        let tally = Tally::of(column);
        could_be_identifier(column, &tally).then(|| Candidate::grouping(rows, column, tally))
    }

    fn grouping(rows: &'a Rows, column: &'a Column, tally: Tally) -> Candidate<'a> {
        let groups = tally.positions(column).collect();
        Candidate { rows, column, tally, groups }
    }

    fn is_patient(&self) -> bool {
        let (column, tally) = (self.column, &self.tally);
        let repeats = tally.present - tally.distinct();
        if is_named(column, tally) {
            return repeats > 0 || self.blanks() == Some(BlankIds::Above);
        }
        if tally.distinct() < 10 || !self.is_shaped_like_an_id() {
            return false;
        }
        if repeats == 0 {
            return self.below_blanks().is_certain();
        }
        let evidence = self.within_groups();
        // A few repeats of what is plainly an id can prove nothing, and need not.
        let is_id = || is_identifier(column, tally) && !is_free_text(column, tally);
        (self.has_small_groups() && evidence.is_certain())
            || (evidence.predictors.reaches(0.3, 1.5) && is_id())
    }

    fn has_small_groups(&self) -> bool {
        self.tally.present <= MOST_ROWS * self.tally.distinct()
    }

    /// A measurement that never changes, such as height, also marks out patients. Unlike an id it
    /// has a narrow range, in which strangers tie.
    fn is_shaped_like_an_id(&self) -> bool {
        let (tally, distinct) = (&self.tally, self.tally.distinct());
        let present: Vec<usize> = self.groups.iter().flatten().copied().collect();
        let is_contiguous = present.chunk_by(|a, b| a == b).count() == distinct;
        let rounded = tally.runs.iter().filter(|run| run.value % 5.0 == 0.0).count();
        let is_wide = tally.span() >= 1000.0 && (2 * rounded < distinct || is_contiguous);
        let is_dense = distinct as f64 >= 0.9 * tally.span();
        self.column.categories().is_ok()
            || (!is_measure(self.column) && (is_wide || is_dense || is_contiguous))
    }

    fn blanks(&self) -> Option<BlankIds> {
        let evidence = (self.tally.missing > 0).then(|| self.below_blanks())?;
        let continues = evidence.predictors.reaches(0.5, 1.5)
            || evidence.predictors.reaches(0.1, 3.0)
            || evidence.outcome.reaches(0.2, 3.0);
        Some(if continues { BlankIds::Above } else { BlankIds::Separate })
    }

    /// Rows of one group, against rows of neighbouring groups.
    fn within_groups(&self) -> Evidence {
        let mut members = vec![Vec::new(); self.tally.distinct()];
        for (row, group) in self.groups.iter().enumerate() {
            group.iter().for_each(|&group| members[group].push(row));
        }
        let (mut pairs, mut controls) = (Vec::new(), Vec::new());
        for (group, rows) in members.iter().enumerate() {
            let neighbours = &members[if group == 0 { 1 } else { group - 1 }];
            let (early, late) = rows.split_at(rows.len() / 2);
            for (index, (&a, &b)) in early.iter().zip(late.iter().rev()).enumerate() {
                pairs.push((a, b));
                controls.push((a, neighbours[neighbours.len() - 1 - index % neighbours.len()]));
            }
        }
        self.evidence(pairs, controls)
    }

    /// Each row without an id and the row above it, against each row with a new id and the row
    /// above that.
    fn below_blanks(&self) -> Evidence {
        let (mut pairs, mut controls, mut above) = (Vec::new(), Vec::new(), None);
        for (row, &group) in self.groups.iter().enumerate() {
            match (above, group) {
                (Some(_), None) => pairs.push((row - 1, row)),
                (Some(_), _) if above != group => controls.push((row - 1, row)),
                _ => {}
            }
            above = group.or(above);
        }
        self.evidence(pairs, controls)
    }

    fn evidence(&self, pairs: Vec<Pair>, controls: Vec<Pair>) -> Evidence {
        let [pairs, controls] = [pairs, controls].map(|mut pairs| {
            // Two known patients are evidence once, however many rows they have.
            let (patients, mut seen) = (&self.rows.patients, HashSet::default());
            pairs.retain(|&(a, b)| {
                patients[a] != patients[b] && seen.insert([patients[a], patients[b]])
            });
            pick(&pairs, &spread(pairs.len(), MOST_PAIRS))
        });
        let others = self.rows.predictors.iter().filter(|other| other.name != self.column.name());
        let others: Vec<&Comparable> = others.collect();
        let contrast = |column: &Comparable| Contrast::against_chance(column, &pairs, &controls);
        let outcome = contrast(&self.rows.outcome);
        Evidence {
            predictors: Contrast::overall(&others, &pairs, &controls),
            has_several: others.len() > 1,
            // It is only ever asked about together with the outcome.
            has_constant: outcome.reaches(0.1, 3.0)
                && others.iter().any(|&other| contrast(other).reaches(0.8, 4.0)),
            outcome,
        }
    }
}

/// How alike the rows are that a column would give to one patient.
struct Evidence {
    predictors: Contrast,
    /// Whether there is more than one other predictor.
    has_several: bool,
    /// Whether some predictor hardly varies within a patient.
    has_constant: bool,
    outcome: Contrast,
}

impl Evidence {
    fn is_certain(&self) -> bool {
        let is_alike = self.has_constant || self.predictors.reaches(0.3, 4.5);
        self.outcome.reaches(0.75, 4.5)
            || (self.has_several && self.predictors.reaches(0.7, 4.5))
            || (is_alike && self.outcome.reaches(0.3, 3.0))
    }

    /// Without a shared outcome there is nothing for a model to remember.
    fn is_suspicious(&self) -> bool {
        let is_alike = self.has_constant || self.predictors.reaches(0.15, 4.5);
        is_alike && self.outcome.reaches(0.15, 3.5)
    }
}
