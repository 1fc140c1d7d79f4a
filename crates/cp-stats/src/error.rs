//! Why a statistic cannot be computed.

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Data on which a statistic is undefined, or a fault in the arguments.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    #[error("{method} needs at least {needed} values but has {found}")]
    TooFewRows { method: &'static str, needed: usize, found: usize },

    #[error("{0} is undefined because the values do not vary")]
    ZeroVariance(&'static str),

    #[error("there are too few distinct values for three spline knots; use a straight line")]
    TooFewDistinctValues,

    #[error("a logistic regression needs rows with and without the event")]
    OneClass,

    #[error("{what} at index {index} is {value} but must be {expected}")]
    Value { what: String, index: usize, value: f64, expected: &'static str },

    #[error(
        "the columns at {columns:?} predict some outcomes perfectly (separation), so their odds \
         ratios are infinite; use Firth's correction or a penalty, or merge rare levels"
    )]
    Separation { columns: Vec<usize> },

    #[error("{0} did not converge; look for extreme values and nearly identical columns")]
    NotConverged(&'static str),

    #[error("the matrix is not positive definite; remove columns that the others determine")]
    NotPositiveDefinite,

    #[error("{method} takes at most {most} {what} but has {found}; {remedy}")]
    TooLarge {
        method: &'static str,
        what: &'static str,
        most: usize,
        found: usize,
        remedy: &'static str,
    },

    #[error("there is nothing to compare: all values fall in one level or one group")]
    OneLevel,

    #[error("`{0}` is constant or determined by the columns before it; leave it out")]
    Aliased(String),

    #[error(
        "`{}` predicts some outcomes perfectly (separation); use Firth's correction or merge rare levels",
        .0.join("`, `")
    )]
    SeparatedBy(Vec<String>),

    /// A fault in a table, a length or a setting.
    #[error(transparent)]
    Data(#[from] cp_core::Error),
}

cp_core::convert_to_core_error!(Error);

pub(crate) fn check_length(what: &str, expected: usize, found: usize) -> Result<()> {
    Ok(cp_core::Error::check_length(what, expected, found)?)
}

pub(crate) fn check_rows(method: &'static str, needed: usize, found: usize) -> Result<()> {
    if found >= needed { Ok(()) } else { Err(Error::TooFewRows { method, needed, found }) }
}

/// Passes if every value is `valid`, and otherwise says what was `expected` of the first other.
pub(crate) fn check_values<'a>(
    what: &str,
    values: impl IntoIterator<Item = &'a f64>,
    valid: impl Fn(f64) -> bool,
    expected: &'static str,
) -> Result<()> {
    match values.into_iter().enumerate().find(|(_, value)| !valid(**value)) {
        Some((index, &value)) => Err(Error::Value { what: what.into(), index, value, expected }),
        None => Ok(()),
    }
}

/// Passes if no value is infinite; NaN is missing.
pub(crate) fn check_not_infinite(values: &[f64]) -> Result<()> {
    check_values("the value", values, |x| !x.is_infinite(), "finite")
}
