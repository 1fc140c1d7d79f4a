//! The checks on settings and input that every crate makes, each worded once.

use std::fmt::Display;
use std::ops::RangeInclusive;

use ndarray::ArrayView2;

use crate::{Error, Result};

impl Error {
    /// Passes if the setting is `valid`, and otherwise says what was `expected` of it.
    pub fn check_setting(
        name: &str,
        value: impl Display,
        valid: bool,
        expected: &str,
    ) -> Result<()> {
        if valid {
            return Ok(());
        }
        let (name, value, expected) = (name.into(), value.to_string(), expected.into());
        Err(Error::Setting { name, value, expected })
    }

    /// Passes if there are as many of `what` as expected.
    pub fn check_length(what: &str, expected: usize, found: usize) -> Result<()> {
        if expected == found {
            return Ok(());
        }
        Err(Error::Length { what: what.into(), expected, found })
    }

    /// Passes if the setting is in this range, of which NaN never is.
    pub fn check_range<T: PartialOrd + Display>(
        name: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<()> {
        if range.contains(&value) {
            return Ok(());
        }
        let expected = format!("from {} to {}", range.start(), range.end());
        Error::check_setting(name, value, false, &expected)
    }

    /// Passes if the count is at least this many.
    pub fn check_at_least(name: &str, count: usize, least: usize) -> Result<()> {
        if count >= least {
            return Ok(());
        }
        Error::check_setting(name, count, false, &format!("at least {least}"))
    }

    /// Passes if the setting is finite and above 0.
    pub fn check_positive(name: &str, value: f64) -> Result<()> {
        Error::check_setting(name, value, value > 0.0 && value.is_finite(), "above 0")
    }

    /// Passes if the setting is finite and not below 0.
    pub fn check_not_negative(name: &str, value: f64) -> Result<()> {
        Error::check_setting(name, value, value >= 0.0 && value.is_finite(), "0 or more")
    }

    /// Passes if the setting is above 0 and at most 1.
    pub fn check_share(name: &str, value: f64) -> Result<()> {
        Error::check_setting(name, value, value > 0.0 && value <= 1.0, "above 0 and at most 1")
    }

    /// Passes if the setting is above 0 and below 1.
    pub fn check_fraction(name: &str, value: f64) -> Result<()> {
        Error::check_setting(name, value, value > 0.0 && value < 1.0, "between 0 and 1")
    }

    /// Passes if some of the rows, but not all, have the event.
    pub fn check_classes(events: usize, rows: usize) -> Result<()> {
        if events == 0 || events == rows { Err(Error::OneClass { events, rows }) } else { Ok(()) }
    }
}

/// Checks that `x` has as many columns as a model was fitted on.
pub fn check_width(x: ArrayView2<f64>, features: usize) -> Result<()> {
    Error::check_length("columns", features, x.ncols())
}

/// Checks that `x` has this many columns, and neither missing nor infinite values.
pub fn check_rows(x: ArrayView2<f64>, width: usize) -> Result<()> {
    check_width(x, width)?;
    if x.fold(false, |any, value| any | !value.is_finite())
        && let Some(((i, j), value)) = x.indexed_iter().find(|(_, value)| !value.is_finite())
    {
        let (column, remedy) = (format!("x{j}"), "replace or impute it first".into());
        return Err(Error::Value { row: i + 1, column, value: value.to_string(), remedy });
    }
    Ok(())
}
