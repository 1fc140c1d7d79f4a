//! Flags that several subcommands share.

use std::path::Path;

use clap::Args;
use cp_data::{DateOrder, Decimal, ReadOptions, Seed};
use cp_regression::Regression;
use cp_study::Protocol;

use crate::Result;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Reading the file")]
pub struct ReadFlags {
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Further values that mean missing, such as 999 or, for one column, age=999
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Vec<String>,
    /// Columns to read as categories
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    categorical: Vec<String>,
    /// Columns to read as numbers
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    numeric: Vec<String>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The order in dates: day-first or month-first
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// The row that holds the column names
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
    /// Rows that are not patients
    #[arg(long, value_name = "N,M", value_delimiter = ',')]
    skip_rows: Vec<usize>,
    /// The separator of a text file
    #[arg(long, value_name = "CHARACTER")]
    separator: Option<String>,
    /// The encoding of a text file, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl ReadFlags {
    pub fn options(self) -> ReadOptions {
        ReadOptions {
            sheet: self.sheet,
            missing: self.missing,
            categorical: self.categorical,
            numeric: self.numeric,
            decimal: self.decimal,
            date_order: self.date_order,
            header_row: self.header_row,
            skip_rows: self.skip_rows,
            separator: self.separator,
            encoding: self.encoding,
        }
    }
}

#[derive(Args, Default, PartialEq)]
pub struct CohortFlags {
    /// The outcome's value for the event; needed unless it is 0/1, no/yes or false/true
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    event: Option<String>,
    /// The column that identifies patients, if one can have several rows
    #[arg(long, value_name = "COL")]
    patient: Option<String>,
    /// Say that every row is another patient, however alike some are
    #[arg(long)]
    independent: bool,
    /// Columns in which a value such as 999 or -1 is real, and no code for missing
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    as_is: Vec<String>,
    /// The seed of all randomness [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    pub seed: Option<u64>,
    #[command(flatten)]
    read: ReadFlags,
}

impl CohortFlags {
    pub fn has_more_than_seed(&self) -> bool {
        *self != CohortFlags { seed: self.seed, ..CohortFlags::default() }
    }

    /// The default protocol with these flags.
    pub fn protocol(self, data: &Path, outcome: &str) -> Protocol {
        let mut protocol = Protocol {
            data: Some(data.into()),
            read: self.read.options(),
            ..Protocol::new(outcome)
        };
        protocol.seed = self.seed.map_or(protocol.seed, Seed);
        protocol.cohort.event = self.event.as_deref().map(Into::into);
        protocol.cohort.patient = self.patient;
        protocol.cohort.independent = self.independent;
        protocol.cohort.as_is = self.as_is;
        protocol
    }
}

#[derive(Args, Default, PartialEq)]
pub struct ModelFlags {
    /// Also make a points score, and show what it costs against the other models
    #[arg(long)]
    points: bool,
    /// Predictors of which a higher value must never lower the risk
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    raises: Vec<String>,
    /// Predictors of which a higher value must never raise the risk
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    lowers: Vec<String>,
}

impl ModelFlags {
    pub fn apply(self, mut protocol: Protocol) -> Protocol {
        (protocol.monotone.raises, protocol.monotone.lowers) = (self.raises, self.lowers);
        if self.points { protocol.with_points_score() } else { protocol }
    }
}

#[derive(Args, Default, PartialEq)]
pub struct PredictorFlags {
    /// Columns that are not predictors, such as anything known only after the outcome
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    exclude: Vec<String>,
    /// Predictors that are known at the moment of prediction, however well they predict
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    confirm: Vec<String>,
    /// Fit this one regression, such as "rcs(age, 4) + sex + log(crp) + age:sex"
    #[arg(long, value_name = "TERMS", allow_hyphen_values = true)]
    formula: Option<String>,
    /// Fit the formula with Firth's correction
    #[arg(long, requires = "formula")]
    firth: bool,
    /// Validate the formula by this many bootstrap refits, in place of cross-validation
    #[arg(long, value_name = "N", requires = "formula")]
    bootstrap: Option<usize>,
}

impl PredictorFlags {
    pub fn apply(self, mut protocol: Protocol) -> Result<Protocol> {
        (protocol.cohort.exclude, protocol.cohort.confirmed) = (self.exclude, self.confirm);
        if let Some(terms) = self.formula {
            let terms = terms.parse().map_err(cp_study::Error::from)?;
            protocol.formula =
                Some(Regression { terms, firth: self.firth, ..Regression::default() });
        }
        if let Some(refits) = self.bootstrap {
            (protocol.validation.folds, protocol.validation.refits) = (Some(0), refits);
        }
        Ok(protocol)
    }
}
