//! Markers as the columns of a regression.

use cp_data::{Column, Values, disclosure};

use crate::{Error, Result};

/// More levels than this are more likely a mistyped number, or free text.
const MOST_LEVELS: usize = 20;

/// One column of the regression.
pub(super) struct Regressor {
    pub marker: String,
    /// The level that it indicates and the reference level, unless it is a number.
    pub contrast: Option<[String; 2]>,
    pub values: Vec<f64>,
}

/// Passes if a column can be added to a model.
pub(crate) fn check_marker(column: &Column) -> Result<()> {
    let name = column.name();
    let levels = column.categories().map_or(0, |cells| cells.seen_levels().len());
    Error::require(
        levels <= MOST_LEVELS,
        format_args!(
            "the marker `{name}` has {levels} levels; merge them or, if it is a number, set \
             `read.numeric = {}` to find the cell that is not",
            serde_json::json!([name])
        ),
    )?;
    Error::require(
        column.few_values(1).is_none() && levels != 1,
        format_args!("the marker `{name}` does not vary, so it can add nothing; leave it out"),
    )
}

/// A number as it is, and a category as each of its levels against the first.
pub(super) fn regressors(column: &Column, patients: &[u32]) -> Vec<Regressor> {
    let regressor = |contrast, values| Regressor { marker: column.name().into(), contrast, values };
    match column.values() {
        Values::Numeric(numbers) | Values::Date(numbers) => vec![regressor(None, numbers.clone())],
        Values::Categorical(cells) => {
            let cells = disclosure::pooled(cells, patients);
            let levels = cells.levels();
            let indicator = |level: usize| {
                let values = cells.codes().map(|code| f64::from(code == Some(level))).collect();
                regressor(Some([levels[level].clone(), levels[0].clone()]), values)
            };
            (1..levels.len()).map(indicator).collect()
        }
    }
}
