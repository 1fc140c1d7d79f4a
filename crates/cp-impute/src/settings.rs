//! What to impute with, and how it is learned.

use cp_data::{Column, Result, Seed, Step, Table, Training, Values};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use crate::donors::{Donors, two_codes};
use crate::fitted::{Fill, Value};
use crate::{Error, Imputer};

const UNKNOWN: &str = "Unknown";

/// Fills missing values.
///
/// A fill is learned for every column, so a new patient may lack a value that no training row
/// lacked. A column that is empty in training, as a sparse one can be in a small fold, is filled
/// with 0 or "Unknown", unless it is named in [`columns`](Impute::columns), which is an error.
///
/// The simple methods equal scikit-learn's `SimpleImputer`. kNN equals its `KNNImputer` on
/// standardised columns, but also takes categories: they and two-valued numbers are one standard
/// deviation apart when they differ, and are filled by vote, ties going to the nearest. A column is
/// two-valued if its training rows hold at most two values, unless they are two lone measurements
/// (one row each, and not consecutive codes such as 0 and 1).
#[derive(Clone, Debug, SmartDefault, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Impute {
    /// How to fill numbers and dates; by default the median.
    #[default(NumberFill::Median)]
    pub numbers: NumberFill,
    /// How to fill categories; by default the mode.
    #[default(CategoryFill::Mode)]
    pub categories: CategoryFill,
    /// The number of neighbours for kNN. Default 5.
    #[default(5)]
    pub k: usize,
    /// The columns to fill; by default all. kNN measures distance on all columns regardless.
    pub columns: Option<Vec<String>>,
    /// Whether to add a 0/1 column `<name> missing` after each column that is missing often
    /// enough, unless its missing values get a level of their own.
    pub indicators: bool,
    /// The fewest training rows with and without a value that earn an indicator. Default 10.
    #[default(10)]
    pub indicator_rows: usize,
}

/// How to fill numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NumberFill {
    /// The median; for a column of two values the commoner, or the lower in a tie.
    #[default]
    Median,
    /// The mean.
    Mean,
    /// This number.
    Constant(f64),
    /// The mean of the nearest training rows that have a value. It saves patients' rows.
    Knn,
}

/// How to fill categories.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CategoryFill {
    /// The commonest level, or the first in a tie.
    #[default]
    Mode,
    /// A level called "Unknown".
    Unknown,
    /// This level.
    Constant(String),
    /// The vote of the nearest training rows that have a value. It saves patients' rows.
    Knn,
}

impl Impute {
    /// Fills numbers and categories from `k` nearest neighbours.
    pub fn knn(k: usize) -> Impute {
        Impute { numbers: NumberFill::Knn, categories: CategoryFill::Knn, k, ..Impute::default() }
    }

    fn learn(&self, column: &Column, table: &Table) -> Result<Fill> {
        let (learned, from_neighbours, own_level) = match column.values() {
            Values::Categorical(categories) => {
                let level = match &self.categories {
                    CategoryFill::Mode | CategoryFill::Knn => categories.commonest(),
                    CategoryFill::Unknown => Some(UNKNOWN),
                    CategoryFill::Constant(level) => Some(level.as_str()),
                };
                let own_level = !categories.labels().any(|label| label == level);
                let value = level.map(|level| Value::Level(level.into()));
                (value, self.categories == CategoryFill::Knn, own_level)
            }
            Values::Numeric(_) | Values::Date(_) => {
                table.check_finite(column.name())?;
                let value = self.typical(column)?.map(Value::Number);
                (value, self.numbers == NumberFill::Knn, false)
            }
        };
        let value = match (learned, column.values()) {
            (Some(value), _) => value,
            (None, _) if self.columns.is_some() => Err(Error::AllMissing(column.name().into()))?,
            (None, Values::Categorical(_)) => Value::Level(UNKNOWN.into()),
            (None, _) => Value::Number(0.0),
        };
        let indicator = self.indicators && !own_level && {
            let missing = column.missing_count();
            missing.min(table.rows() - missing) >= self.indicator_rows.max(1)
        };
        Ok(Fill { column: column.name().into(), value, from_neighbours, indicator })
    }

    /// The number to fill with; for kNN, in a row that has no neighbours.
    fn typical(&self, column: &Column) -> Result<Option<f64>> {
        let mut known: Vec<f64> =
            column.numbers()?.iter().copied().filter(|x| !x.is_nan()).collect();
        let count = known.len();
        let two_valued = two_codes(column).is_some();
        Ok(match self.numbers {
            NumberFill::Constant(number) => Some(number),
            _ if count == 0 => None,
            NumberFill::Median | NumberFill::Knn
                if two_valued || self.numbers == NumberFill::Median =>
            {
                let (_, &mut lower, above) =
                    known.select_nth_unstable_by((count - 1) / 2, f64::total_cmp);
                let upper = above.iter().copied().fold(f64::INFINITY, f64::min);
                Some(if two_valued || count % 2 == 1 { lower } else { lower.midpoint(upper) })
            }
            _ => Some(known.iter().map(|x| x / count as f64).sum()),
        })
    }
}

impl Step for Impute {
    const NAME: &'static str = "impute";
    type Fitted = Imputer;

    fn fit(&self, training: &Training, _: Seed) -> Result<Imputer> {
        cp_data::Error::check_at_least("k", self.k, 1)?;
        if let NumberFill::Constant(number) = self.numbers {
            cp_data::Error::check_setting("constant", number, number.is_finite(), "finite")?;
        }
        let table = training.predictors();
        let chosen =
            self.columns.as_ref().map_or(Ok(table.clone()), |names| table.select(names))?;
        let fills = chosen.columns().iter().map(|column| self.learn(column, table));
        let fills = fills.collect::<Result<Vec<_>>>()?;
        let by_neighbours = fills.iter().any(|fill| fill.from_neighbours);
        let donors = by_neighbours.then(|| Donors::new(table, self.k)).transpose()?;
        Ok(Imputer { fills, donors })
    }

    fn describe(&self) -> String {
        let neighbours = format!("the {} nearest neighbours", self.k);
        let numbers = match self.numbers {
            NumberFill::Median => "the median".into(),
            NumberFill::Mean => "the mean".into(),
            NumberFill::Constant(number) => number.to_string(),
            NumberFill::Knn => format!("the mean of {neighbours} (their vote, if two-valued)"),
        };
        let categories = match &self.categories {
            CategoryFill::Mode => "the commonest level".into(),
            CategoryFill::Unknown => format!("the level \"{UNKNOWN}\""),
            CategoryFill::Constant(level) => format!("the level \"{level}\""),
            CategoryFill::Knn => format!("the vote of {neighbours}"),
        };
        let scope = self.columns.as_ref().map(|names| format!(" in {}", names.join(", ")));
        let indicators = self.indicators.then(|| {
            format!(", with an indicator where {} or more rows lacked a value", self.indicator_rows)
        });
        let (scope, indicators) = (scope.unwrap_or_default(), indicators.unwrap_or_default());
        format!(
            "Missing numbers{scope} were replaced by {numbers} and missing categories by \
             {categories}, using the training rows only{indicators}."
        )
    }
}
