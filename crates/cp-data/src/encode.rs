//! From a table to a learner's matrix.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ndarray::{Array2, ShapeBuilder};
use serde::{Deserialize, Serialize};

use crate::disclosure::{self, OTHER};
use crate::text::truth;
use crate::{
    Capabilities, Categories, Column, Direction, Domain, Error, Feature, Result, Samples, Schema,
    Table, Training, Values, Variable,
};

/// A level is rare with fewer training rows than this...
const RARE_ROWS: usize = 5;
/// ...or with less than this share of them...
const RARE_SHARE: f64 = 0.002;
/// ...or when this many levels are commoner.
const MOST_LEVELS: usize = 100;

/// Turns tables into the matrix that a learner takes. It does not impute.
///
/// - Numbers pass through, standardised by the training mean and population standard deviation
///   if the learner needs scaling.
/// - Rare levels (under 5 training rows, under 0.2% of them, or beyond the commonest 100) are
///   pooled into one, with any level called [`OTHER`]. A level unseen in training joins that pool.
///   If there is none it is unknown: missing for a learner that takes missing values, and
///   otherwise the average of the training rows.
/// - Two levels give one 0/1 column. More give one column of codes if the learner takes
///   categories, and otherwise a 0/1 column each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoder {
    columns: Vec<Encoded>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Encoded {
    name: String,
    variable: String,
    coding: Coding,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Coding {
    Number { centre: f64, scale: f64 },
    Codes(Levels),
    Indicators(Levels),
}

/// The levels that keep their own code; a pool, if any, has the next one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Levels {
    kept: Vec<String>,
    /// The code of every other label.
    other: usize,
    /// What every other label is instead, where there is no pool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unknown: Option<Unknown>,
}

/// How a label is coded that is neither kept nor pooled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Unknown {
    Missing,
    /// Each level's 0/1 column holds its share of the training rows.
    Shares(Vec<f64>),
}

impl Encoder {
    /// Learns the levels and scales of the training rows.
    pub fn fit(training: &Training, capabilities: Capabilities) -> Encoder {
        let encode = |column: &Column| {
            let coding = match column.values() {
                Values::Categorical(categories) => {
                    let mut levels = Levels::of(categories, training.patients());
                    let coded = capabilities.categories && levels.count() > 2;
                    if capabilities.missing {
                        levels.unknown = levels.unknown.map(|_| Unknown::Missing);
                    }
                    if coded { Coding::Codes(levels) } else { Coding::Indicators(levels) }
                }
                Values::Numeric(numbers) | Values::Date(numbers) if capabilities.needs_scaling => {
                    standardising(numbers)
                }
                _ => Coding::Number { centre: 0.0, scale: 1.0 },
            };
            Encoded { name: column.name().into(), variable: column.variable().into(), coding }
        };
        Encoder { columns: training.predictors().columns().iter().map(encode).collect() }
    }

    /// Passes numbers through and codes each level by its place in the schema, as a model trained
    /// elsewhere expects. Any other label is missing, unless the last level is [`OTHER`].
    pub fn verbatim(schema: &Schema) -> Encoder {
        let encode = |Variable { name, domain }: &Variable| match domain {
            Domain::Categorical { levels } => Encoded::verbatim(name, Some(levels)),
            _ => Encoded::verbatim(name, None),
        };
        Encoder { columns: schema.variables.iter().map(encode).collect() }
    }

    /// Gives each column of a table one of the matrix, for a learner that codes levels itself.
    /// Every level that occurs has a code, and any other label is [`OTHER`].
    pub fn labelled(table: &Table) -> Encoder {
        let encode = |column: &Column| {
            let levels = column.categories().ok().map(|cells| {
                let named = cells.seen_levels().into_iter().filter(|level| level != OTHER);
                named.chain([OTHER.into()]).collect::<Vec<_>>()
            });
            let variable = column.variable().into();
            Encoded { variable, ..Encoded::verbatim(column.name(), levels.as_deref()) }
        };
        Encoder { columns: table.columns().iter().map(encode).collect() }
    }

    /// What each column of the matrix is.
    pub fn features(&self) -> Vec<Feature> {
        let mut features = Vec::new();
        for Encoded { name, variable, coding } in &self.columns {
            let feature = |name, levels| Feature { name, variable: variable.clone(), levels };
            match coding {
                Coding::Number { .. } => features.push(feature(name.clone(), None)),
                Coding::Codes(levels) => features.push(feature(name.clone(), Some(levels.count()))),
                Coding::Indicators(levels) => features.extend(levels.indicated().map(|code| {
                    let level = levels.kept.get(code).map_or(OTHER, String::as_str);
                    feature(format!("{name} = {level}"), None)
                })),
            }
        }
        features
    }

    /// The matrix of any rows, matching columns by name and levels by label. Missing is NaN.
    pub fn apply(&self, table: &Table) -> Result<Array2<f64>> {
        let (mut cells, mut width) = (Vec::with_capacity(table.rows() * self.columns.len()), 0);
        for Encoded { name, coding, .. } in &self.columns {
            let column = table.column(name)?;
            match coding {
                Coding::Number { centre, scale } => {
                    cells.extend(column.numbers()?.iter().map(|x| (x - centre) / scale));
                    width += 1;
                }
                Coding::Codes(levels) => {
                    // No code stands for an average, so then it has to be the commonest level.
                    let unknown = levels.unknown_as(|_| levels.other as f64);
                    cells.extend(
                        levels.codes(column.categories()?).values(|code| code as f64, unknown),
                    );
                    width += 1;
                }
                Coding::Indicators(levels) => {
                    let codes = levels.codes(column.categories()?);
                    for level in levels.indicated() {
                        let share = |shares: &[f64]| shares.get(level).copied().unwrap_or(f64::NAN);
                        let is_level = |code| f64::from(code == level);
                        cells.extend(codes.values(is_level, levels.unknown_as(share)));
                        width += 1;
                    }
                }
            }
        }
        Array2::from_shape_vec((table.rows(), width).f(), cells).map_err(Error::other)
    }

    /// For each column of the matrix that holds all of a category, as codes or as one 0/1 column,
    /// the label of each code. Other columns have none.
    pub fn labels(&self) -> Vec<Vec<String>> {
        self.columns.iter().flat_map(Encoded::labels).collect()
    }

    /// The column of the matrix that holds a predictor, and the direction in it that stands for the
    /// `declared` one; `None` if the predictor is not there, or has only one level.
    pub fn directed(&self, name: &str, declared: Direction) -> Result<Option<(usize, Direction)>> {
        let Some(at) = self.columns.iter().position(|encoded| encoded.name == name) else {
            return Ok(None);
        };
        let column = self.columns[..at].iter().map(|encoded| encoded.labels().len()).sum();
        let (Coding::Codes(levels) | Coding::Indicators(levels)) = &self.columns[at].coding else {
            return Ok(Some((column, declared)));
        };
        let truths: Vec<Option<bool>> = levels.labels().iter().map(|label| truth(label)).collect();
        match (&truths[..], declared) {
            ([_], _) => Ok(None),
            ([Some(false), Some(true)], _) => Ok(Some((column, declared))),
            ([Some(true), Some(false)], Direction::Raises) => Ok(Some((column, Direction::Lowers))),
            ([Some(true), Some(false)], Direction::Lowers) => Ok(Some((column, Direction::Raises))),
            _ => Err(Error::Setting {
                name: name.into(),
                value: "categorical".into(),
                expected: "a number or yes/no to have a direction; derive a number from it".into(),
            }),
        }
    }

    /// Whether it codes an unseen level of this column as one of the others, as the encoders of
    /// format 1 models do where they have no pool.
    pub fn mistakes_unseen_levels(&self, column: &str) -> bool {
        self.columns.iter().any(|encoded| match &encoded.coding {
            Coding::Codes(levels) | Coding::Indicators(levels) if encoded.name == column => {
                levels.other < levels.kept.len() && levels.unknown.is_none()
            }
            _ => false,
        })
    }

    /// Training rows as a learner's samples, with their features and patients.
    pub fn samples(&self, training: &Training) -> Result<Samples<'static>> {
        Samples::new(self.apply(training.predictors())?, training.response().clone())?
            .with_features(self.features())?
            .with_labels(self.labels())?
            .with_patients(training.patients().to_vec())
    }
}

impl Encoded {
    fn verbatim(name: &str, levels: Option<&[String]>) -> Encoded {
        let codes = |kept: &[String], unknown| {
            Coding::Codes(Levels { kept: kept.to_vec(), other: kept.len(), unknown })
        };
        let coding = match levels {
            Some([named @ .., last]) if last == OTHER => codes(named, None),
            Some(levels) => codes(levels, Some(Unknown::Missing)),
            None => Coding::Number { centre: 0.0, scale: 1.0 },
        };
        Encoded { name: name.into(), variable: name.into(), coding }
    }

    /// Its part of [`Encoder::labels`].
    fn labels(&self) -> Vec<Vec<String>> {
        match &self.coding {
            Coding::Number { .. } => vec![Vec::new()],
            Coding::Indicators(levels) if levels.count() != 2 => vec![Vec::new(); levels.count()],
            Coding::Codes(levels) | Coding::Indicators(levels) => vec![levels.labels()],
        }
    }
}

fn standardising(numbers: &[f64]) -> Coding {
    let present = || numbers.iter().filter(|x| x.is_finite());
    let count = present().count().max(1) as f64;
    let centre = present().sum::<f64>() / count;
    let spread = (present().map(|x| (x - centre).powi(2)).sum::<f64>() / count).sqrt();
    // Rounding leaves a constant column a tiny spread, which must not be blown up.
    Coding::Number { centre, scale: if spread > 1e-12 * centre.abs() { spread } else { 1.0 } }
}

impl Levels {
    fn of(categories: &Categories, patients: &[u32]) -> Levels {
        let (counts, labels) = (categories.counts(), categories.levels());
        let is_named = |&level: &usize| counts[level] > 0 && labels[level] != OTHER;
        let mut seen: Vec<usize> = (0..counts.len()).filter(is_named).collect();
        seen.sort_by_key(|&level| Reverse(counts[level]));
        let fewest = RARE_ROWS.max((RARE_SHARE * categories.codes().len() as f64) as usize);
        let common = seen.iter().take(MOST_LEVELS).take_while(|&&level| counts[level] >= fewest);
        // The commonest level is always kept, and a pool of one level is just that level.
        let common = common.count().max(1);
        // The effect of a pool of fewer patients would be their outcomes.
        let other = labels.iter().position(|label| label == OTHER);
        let unnamed = categories.codes().zip(patients).filter(|(code, _)| *code == other);
        let pooled = seen.len() > common + 1
            || seen.is_empty()
            || (other.is_some() && disclosure::is_enough(unnamed.map(|(_, &patient)| patient)));
        let commonest = seen.first().copied();
        if pooled {
            seen.truncate(common);
        }
        seen.sort_unstable();
        let rows: usize = seen.iter().map(|&level| counts[level]).sum();
        let shares = seen.iter().map(|&level| counts[level] as f64 / rows as f64);
        let other = seen.iter().position(|&level| !pooled && Some(level) == commonest);
        Levels {
            other: other.unwrap_or(seen.len()),
            unknown: (!pooled).then(|| Unknown::Shares(shares.collect())),
            kept: seen.iter().map(|&level| labels[level].clone()).collect(),
        }
    }

    fn count(&self) -> usize {
        self.kept.len() + usize::from(self.other >= self.kept.len())
    }

    /// The label of each code.
    fn labels(&self) -> Vec<String> {
        self.kept.iter().cloned().chain([OTHER.into()]).take(self.count()).collect()
    }

    /// The codes that get a 0/1 column.
    fn indicated(&self) -> std::ops::Range<usize> {
        usize::from(self.count() == 2)..self.count()
    }

    /// The number for an unknown label.
    fn unknown_as(&self, average: impl Fn(&[f64]) -> f64) -> f64 {
        match &self.unknown {
            Some(Unknown::Shares(shares)) => average(shares),
            _ => f64::NAN,
        }
    }

    fn codes<'a>(&self, cells: &'a Categories) -> Codes<'a> {
        let kept: BTreeMap<&str, usize> = self.kept.iter().map(String::as_str).zip(0..).collect();
        let other = self.unknown.is_none().then_some(self.other);
        let code = |label: &String| kept.get(label.as_str()).copied().or(other);
        Codes { cells, of_level: cells.levels().iter().map(code).collect() }
    }
}

/// A column's cells, and the encoder's code for each of its levels that is not unknown.
struct Codes<'a> {
    cells: &'a Categories,
    of_level: Vec<Option<usize>>,
}

impl Codes<'_> {
    fn values(&self, known: impl Fn(usize) -> f64, unknown: f64) -> impl Iterator<Item = f64> {
        let value = move |level: usize| self.of_level[level].map_or(unknown, &known);
        self.cells.codes().map(move |level| level.map_or(f64::NAN, &value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cohort;

    fn table(labels: &[(&str, usize)]) -> Table {
        let labels = labels.iter().flat_map(|&(label, count)| vec![Some(label); count]);
        Table::new(vec![Column::categorical("code", labels)]).unwrap()
    }

    fn fit(table: Table, capabilities: Capabilities) -> Encoder {
        let outcome = vec![true; table.rows()];
        Encoder::fit(&Cohort::new(table, outcome).unwrap().into_training(), capabilities)
    }

    #[test]
    fn rare_and_unseen_levels_share_one_pool() {
        let encoder =
            fit(table(&[("B", 9), ("A", 6), ("C", 2), ("D", 1)]), Capabilities::default());
        let names: Vec<_> = encoder.features().into_iter().map(|feature| feature.name).collect();
        assert_eq!(names, ["code = A", "code = B", "code = (other)"]);
        let x = encoder.apply(&table(&[("Z", 1), ("D", 1), ("B", 1)])).unwrap();
        assert_eq!(x, ndarray::array![[0.0, 0.0, 1.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]]);
    }

    #[test]
    fn without_a_pool_an_unseen_level_is_missing_or_the_average() {
        let (training, new) =
            (table(&[("A", 6), ("B", 12), ("C", 6)]), table(&[("Z", 1), ("C", 1)]));
        let native = Capabilities { categories: true, missing: true, ..Capabilities::default() };
        let encoder = fit(training.clone(), native);
        assert_eq!(encoder.features()[0].levels, Some(3));
        let x = encoder.apply(&new).unwrap();
        assert!(x[[0, 0]].is_nan() && x[[1, 0]] == 2.0);
        let x = fit(training, Capabilities::default()).apply(&new).unwrap();
        assert_eq!(x, ndarray::array![[0.25, 0.5, 0.25], [0.0, 0.0, 1.0]]);
    }

    #[test]
    fn unnamed_levels_are_a_pool_only_if_enough_patients_have_them() {
        for (unnamed, expected) in [(4, vec![0.25]), (5, vec![0.0, 0.0, 1.0])] {
            let training = table(&[("A", 18), ("B", 6), (OTHER, unnamed)]);
            let x = fit(training, Capabilities::default()).apply(&table(&[(OTHER, 1)])).unwrap();
            assert_eq!(x.row(0).to_vec(), expected);
        }
    }

    #[test]
    fn scaling_uses_the_population_spread_and_spares_constants() {
        let columns = vec![
            Column::numeric("a", vec![1.0, 3.0, f64::NAN]),
            Column::numeric("b", vec![0.1; 3]),
        ];
        let table = Table::new(columns).unwrap();
        let scaled = Capabilities { needs_scaling: true, ..Capabilities::default() };
        let x = fit(table.clone(), scaled).apply(&table).unwrap();
        assert_eq!((x[[0, 0]], x[[1, 0]]), (-1.0, 1.0));
        assert!(x[[2, 0]].is_nan() && x[[0, 1]].abs() < 1e-15);
    }
}
