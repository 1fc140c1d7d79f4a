//! Labels stored as codes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use crate::pick;

const MISSING: u32 = u32::MAX;

/// The cells of a categorical column: each is missing or the index of a level.
///
/// Codes mean nothing outside their own column. Whatever is fitted remembers levels by label,
/// and a subset of rows keeps levels that no longer occur in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Categories {
    levels: Arc<[String]>,
    codes: Vec<u32>,
}

impl Categories {
    /// Cells given as indices into distinct `levels`. A code that names no level is missing.
    pub fn new(levels: Vec<String>, codes: impl IntoIterator<Item = Option<usize>>) -> Categories {
        let pack =
            |code: Option<usize>| code.filter(|&c| c < levels.len()).map_or(MISSING, |c| c as u32);
        Categories { codes: codes.into_iter().map(pack).collect(), levels: levels.into() }
    }

    /// Cells given as labels. Levels are sorted, numbers and bands by value and before words, so they do
    /// not depend on the order of the rows.
    pub fn from_labels(labels: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Categories {
        let mut seen: HashMap<String, usize> = HashMap::new();
        let mut code_of = |label: &str| {
            seen.get(label).copied().unwrap_or_else(|| {
                seen.insert(label.into(), seen.len());
                seen.len() - 1
            })
        };
        let codes: Vec<_> =
            labels.into_iter().map(|label| label.map(|l| code_of(l.as_ref()))).collect();

        let mut sorted: Vec<_> =
            seen.into_iter().map(|(label, code)| (position(&label), label, code)).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1)));
        let mut rank = vec![0; sorted.len()];
        for (position, (_, _, code)) in sorted.iter().enumerate() {
            rank[*code] = position;
        }
        let levels = sorted.into_iter().map(|(_, label, _)| label).collect();
        Categories::new(levels, codes.into_iter().map(|code| code.map(|c| rank[c])))
    }

    /// The distinct labels.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// Each cell's index into [`levels`](Categories::levels).
    pub fn codes(&self) -> impl ExactSizeIterator<Item = Option<usize>> + Clone {
        self.codes.iter().map(|&code| (code != MISSING).then_some(code as usize))
    }

    /// Each cell's code as a number; NaN is missing.
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = f64> {
        self.codes().map(|code| code.map_or(f64::NAN, |code| code as f64))
    }

    /// Each cell's label.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.codes().map(|code| code.map(|c| self.levels[c].as_str()))
    }

    /// The number of cells at each level.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        self.codes().flatten().for_each(|code| counts[code] += 1);
        counts
    }

    /// The levels that occur.
    pub fn seen_levels(&self) -> Vec<String> {
        let counted = self.levels().iter().zip(self.counts());
        counted.filter(|(_, count)| *count > 0).map(|(level, _)| level.clone()).collect()
    }

    /// The commonest level, or the first in a tie, unless every cell is missing.
    pub fn commonest(&self) -> Option<&str> {
        let counted = self.levels().iter().zip(self.counts()).filter(|(_, count)| *count > 0);
        counted.min_by_key(|(_, count)| Reverse(*count)).map(|(level, _)| level.as_str())
    }

    /// The same cells, with each missing one given the `label` of its row index, if any. New
    /// levels come last.
    pub fn filled<'a>(&'a self, label: impl Fn(usize) -> Option<&'a str>) -> Categories {
        let mut levels = self.levels().to_vec();
        let mut known: HashMap<&str, usize> =
            self.levels().iter().map(String::as_str).zip(0..).collect();
        let mut code_of = |label: &'a str| {
            *known.entry(label).or_insert_with(|| {
                levels.push(label.into());
                levels.len() - 1
            })
        };
        let fill = |(i, code): (usize, Option<usize>)| code.or_else(|| label(i).map(&mut code_of));
        let codes: Vec<_> = self.codes().enumerate().map(fill).collect();
        Categories::new(levels, codes)
    }

    /// The same cells with only the levels that occur: R's `droplevels`.
    pub fn without_unused_levels(&self) -> Categories {
        let mut levels = Vec::new();
        let recode = |(label, count): (&String, usize)| {
            (count > 0).then(|| {
                levels.push(label.clone());
                levels.len() - 1
            })
        };
        let codes: Vec<_> = self.levels.iter().zip(self.counts()).map(recode).collect();
        Categories::new(levels, self.codes().map(|code| codes[code?]))
    }

    /// The cells at these indices, which must be in range.
    pub fn take(&self, rows: &[usize]) -> Categories {
        Categories { levels: self.levels.clone(), codes: pick(&self.codes, rows) }
    }
}

/// Where a number, or a band such as `<=20`, `20-50` or `>50`, lies. Words come last.
fn position(label: &str) -> f64 {
    label.parse().unwrap_or_else(|_| {
        let rest = label.trim_start_matches(['<', '>', '=', '≤', '≥', '[', '(', ' ']);
        let digits =
            rest.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default();
        match (digits.parse::<f64>(), label.chars().next()) {
            (Ok(limit), Some('<' | '≤')) => limit.next_down(),
            (Ok(limit), Some('>' | '≥')) => limit.next_up(),
            (start, _) => start.unwrap_or(f64::INFINITY),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_bands_sort_by_value() {
        for sorted in [
            ["<=20", "20-50", ">50", "Unknown"],
            ["[0-10)", "[90-100)", "[100-110)", "x"],
            ["-1", "2", "10", "A"],
        ] {
            assert_eq!(Categories::from_labels(sorted.iter().rev().map(Some)).levels(), sorted);
        }
    }
}
