//! A column that holds somebody else's predictions.

use cp_data::{Column, Output, Values};

/// The furthest that a risk of 0 or 1 is moved.
const MOST_MOVED: f64 = 0.025;

/// The predictions in a column.
pub(crate) struct Existing {
    /// The rows that have one.
    pub rows: Vec<usize>,
    /// Risks if all are numbers from 0 to 1, and otherwise scores.
    pub output: Output,
    pub values: Vec<f64>,
    /// How many risks were 0 or 1.
    pub certain: usize,
}

impl Existing {
    /// Levels count from 1 in their order.
    ///
    /// A risk of 0 was rounded down from something below the least of the others. Taken as it is,
    /// its log-odds are infinite and one event there would decide the calibration slope. So it
    /// becomes a quarter of that least risk, the middle of what rounds to 0; likewise a risk of 1.
    pub fn read(column: &Column) -> Existing {
        let cells: Vec<f64> = match column.values() {
            Values::Categorical(levels) => levels.numbers().map(|code| code + 1.0).collect(),
            Values::Numeric(numbers) | Values::Date(numbers) => numbers.clone(),
        };
        let (rows, mut values): (Vec<usize>, Vec<f64>) =
            cells.into_iter().enumerate().filter(|(_, value)| !value.is_nan()).unzip();
        if column.categories().is_ok() || values.iter().any(|x| !(0.0..=1.0).contains(x)) {
            return Existing { rows, output: Output::Score, values, certain: 0 };
        }
        let inside = || values.iter().copied().filter(|&risk| risk > 0.0 && risk < 1.0);
        let mut certain = 0;
        if let Some((least, most)) = inside().reduce(f64::min).zip(inside().reduce(f64::max)) {
            certain = values.len() - inside().count();
            let [low, high] = [least, 1.0 - most].map(|margin| (margin / 4.0).min(MOST_MOVED));
            values.iter_mut().for_each(|risk| *risk = risk.clamp(low, 1.0 - high));
        }
        Existing { rows, output: Output::Risk, values, certain }
    }

    /// What a saved model keeps of how its risks of 0 and 1 were moved. One digit of each margin
    /// gives no patient's risk away.
    pub fn limits(column: &Column) -> [f64; 2] {
        let (cells, moved) = (column.numbers().unwrap_or_default(), Existing::read(column).values);
        [0.0, 1.0].map(|end| {
            let margin = moved.iter().map(|risk| (risk - end).abs()).fold(MOST_MOVED, f64::min);
            let margin = format!("{margin:.0e}").parse().ok().filter(|_| cells.contains(&end));
            (end - margin.unwrap_or(0.0_f64)).abs()
        })
    }

    /// What was done about its risks of 0 and 1, if it has any.
    pub fn note(column: &Column) -> Option<String> {
        let certain = Some(Existing::read(column).certain).filter(|&rows| rows > 0)?;
        Some(format!(
            "`{}` is exactly 0 or 1 in {}. These were taken to be rounded, and moved a quarter of \
             the way to the nearest other risk, so that they count without deciding the calibration.",
            column.name(),
            cp_core::internal::counted(certain, "row")
        ))
    }
}
