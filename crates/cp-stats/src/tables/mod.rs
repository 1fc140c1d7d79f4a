//! Statistics of whole tables, with results ready for a report.

mod characteristics;
mod collinearity;
mod correlations;
mod design;
mod odds_ratio_table;
mod odds_ratios;
mod table_one;
mod variable;

pub use characteristics::{Characteristic, Characteristics, Description, Descriptives, Group};
pub use collinearity::{Collinearity, Inflation, variance_inflation};
pub use correlations::CorrelationMatrix;
pub use odds_ratio_table::{Interval, OddsRatio, OddsRatioTable, Predictor};
pub use odds_ratios::{Firth, OddsRatios};
pub use table_one::{Centre, TableOne};
