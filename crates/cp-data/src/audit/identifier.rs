//! Telling identifiers and free text from measurements.

use super::tally::{Tally, quartiles};
use crate::{Column, Values};

/// Names, with their separators removed, that are a person or a person's number.
const PEOPLE: &str = "patient pat subject subj participant respondent person case record encounter \
                      id pid uid uuid mrn sno seqn usubjid identifier 编号 序号 住院号 病案号 病历号 姓名";
/// What is numbered in other names of identifiers, though `visit_no` may also be a count.
const THINGS: &str = "pt study hospital hosp admission visit sample specimen serial seq sequence \
                      row obs chart file nhs ip op sl sr s reg index unnamed column";
const NUMBERS: &str = "id no nr nbr num number numero nummer code key name";
/// Words that make a column a measurement, however regular its values.
const MEASURES: &str = "age day days week weeks month months year years time weight height count \
                        dose score";

/// Whether a column holds identifiers or free text, which predict only by accident.
///
/// It does if its name says so (`patient_nbr`, `MRN`, `Case No.`) and it has many distinct labels or
/// whole numbers; if most of its labels are distinct; if it numbers 20 or more rows without a gap; or
/// if it has 40 or more whole numbers with far fewer ties than any measurement of that spread would
/// have. The order of the rows plays no part.
pub fn looks_like_identifier(column: &Column) -> bool {
    is_identifier(column, &Tally::of(column))
}

pub(super) fn is_identifier(column: &Column, tally: &Tally) -> bool {
    let is_whole = tally.runs.iter().all(|run| run.value.fract() == 0.0 && run.value >= 0.0);
    if tally.distinct() < 3 || !is_whole {
        return false;
    }
    let words = words(column.name());
    let mostly_distinct = 2 * tally.distinct() > tally.present;
    let by_name = (names_people(&words) && (mostly_distinct || tally.distinct() > 10))
        || (names_a_number(&words) && mostly_distinct);
    match column.values() {
        Values::Date(_) => false,
        Values::Categorical(_) => {
            by_name || (mostly_distinct && tally.distinct() >= 20) || is_free_text(column, tally)
        }
        Values::Numeric(_) => {
            let is_measure = words.iter().any(|word| is_in(MEASURES, word));
            by_name
                || (!is_measure
                    && (is_numbering(tally) || avoids_ties(tally) || is_long_serial(tally)))
        }
    }
}

/// Whether a column has many levels for its rows, most of them with several words.
pub(super) fn is_free_text(column: &Column, tally: &Tally) -> bool {
    let Ok(categories) = column.categories() else { return false };
    let has_letters = |word: &&str| word.contains(char::is_alphabetic);
    let is_phrase = |level: &&String| level.split(' ').filter(has_letters).count() > 1;
    let levels = tally.runs.iter().map(|run| &categories.levels()[run.value as usize]);
    tally.distinct() > 50
        && 4 * tally.distinct() > tally.present
        && 2 * levels.filter(is_phrase).count() > tally.distinct()
}

/// The words of a name in lower case: `PatientID_2` has `patient` and `id`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, c) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if previous.is_lowercase() && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Whether the name is one of the `stems`, alone or with a word for a number before or after.
fn is_numbered(stems: &str, name: &str) -> bool {
    let stems_left = NUMBERS.split(' ').flat_map(|n| [name.strip_suffix(n), name.strip_prefix(n)]);
    stems_left.flatten().chain([name]).any(|stem| is_in(stems, stem))
}

fn names_people(words: &[String]) -> bool {
    is_numbered(PEOPLE, &words.concat())
}

fn names_a_number(words: &[String]) -> bool {
    let name = words.concat();
    // Alone, `PT` is a clotting time, `SR` a sedimentation rate and `IP` a phosphate.
    (is_numbered(THINGS, &name) && (!is_in(THINGS, &name) || name.len() > 2))
        || words.last().is_some_and(|last| is_in("id mrn name", last))
}

/// Whether it has each of 20 or more consecutive numbers once, which fewer than one measurement in
/// a million would.
fn is_numbering(tally: &Tally) -> bool {
    let span = tally.runs[tally.distinct() - 1].value - tally.runs[0].value + 1.0;
    tally.present >= 20 && tally.distinct() == tally.present && span == tally.present as f64
}

/// Half of any measurement's values lie between its quartiles, which bounds from below the number
/// of tied pairs to expect. Numbers that were handed out have next to none.
fn avoids_ties(tally: &Tally) -> bool {
    let pairs = |count: usize| count as f64 * (count as f64 - 1.0) / 2.0;
    let [lower, _, upper] = quartiles(&tally.runs);
    let expected = pairs(tally.present) / (4.0 * (upper - lower + 1.0));
    let tied: f64 = tally.runs.iter().map(|run| pairs(run.count)).sum();
    tally.present >= 40 && expected >= 9.0 + 5.0 * tied
}

/// Whether nearly all numbers are distinct, with the same seven or more digits and not rounded.
fn is_long_serial(tally: &Tally) -> bool {
    let digits = |index: usize| tally.runs[index].value.log10().floor() + 1.0;
    let rounded = tally.runs.iter().filter(|run| run.value % 10.0 == 0.0).count();
    tally.distinct() >= 20
        && 10 * tally.distinct() >= 9 * tally.present
        && digits(0) >= 7.0
        && digits(0) == digits(tally.distinct() - 1)
        && 2 * rounded < tally.distinct()
}
