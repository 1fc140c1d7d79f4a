//! Looking for what is probably wrong with a table, before anything is fitted.

mod codes;
mod duplicates;
mod finding;
mod identifier;
mod leak;
pub(crate) mod repeats;
mod summary;
mod tally;
mod values;

use rayon::prelude::*;

pub(crate) use codes::is_usual_code;
pub use finding::{Finding, Suspicion};
pub use identifier::looks_like_identifier;
pub use leak::auc_alone;
pub(crate) use leak::leaks;
pub use repeats::ids::BlankIds;
pub use summary::{ColumnSummary, Summary};
use tally::Tally;

use crate::disclosure::FEWEST_PATIENTS;
use crate::{Column, Error, Result, Table, Values};

/// The share of missing cells from which a column is nearly empty.
const NEARLY_EMPTY: f64 = 0.9;
const MANY_LEVELS: usize = 100;

/// Everything [suspicious](Suspicion) in a table, column by column. Nothing is changed.
///
/// Given each row's `outcome`, it also looks for columns that give the outcome away, so the table
/// should not hold the outcome itself.
///
/// ```
/// use cp_data::{Column, Table, audit};
///
/// let table = Table::new(vec![Column::numeric("age", vec![71.0, 999.0, 58.0, 64.0])])?;
/// assert_eq!(
///     audit(&table, None)?[0].to_string(),
///     "column `age`: 999 in 1 row is a code for missing, and is read so unless the column is kept with `cohort.as_is`"
/// );
/// # Ok::<(), cp_data::Error>(())
/// ```
pub fn audit(table: &Table, outcome: Option<&[bool]>) -> Result<Vec<Finding>> {
    if let Some(outcome) = outcome {
        Error::check_length("outcomes", table.rows(), outcome.len())?;
    }
    let examine = |column: &Column| {
        let tally = Tally::of(column);
        let is_identifier = identifier::is_identifier(column, &tally);
        let mut suspicions = suspicions(column, &tally, is_identifier, table.row_numbers());
        suspicions.extend(outcome.and_then(|outcome| leak::find(column, &tally, outcome)));
        (suspicions, duplicates::Role { is_identifier, chance_of_tie: tally.chance_of_tie() })
    };
    let (suspicions, roles): (Vec<_>, Vec<_>) = table.columns().par_iter().map(examine).unzip();

    let of_rows =
        duplicates::find(table, &roles).map(|suspicion| Finding { column: None, suspicion });
    let of_columns = table.names().zip(suspicions).flat_map(|(name, suspicions)| {
        suspicions.into_iter().map(|suspicion| Finding { column: Some(name.into()), suspicion })
    });
    Ok(of_rows.into_iter().chain(of_columns).collect())
}

/// The table as Table 1 should describe it. A few whole numbers become levels, and each gross
/// outlier becomes the nearest ordinary value, so that one slip cannot decide a mean or an SMD.
/// With it come the names of the columns that had outliers.
pub fn describable(table: &Table) -> Result<(Table, Vec<String>)> {
    let describe = |column: &Column| {
        let Values::Numeric(numbers) = column.values() else { return (column.clone(), None) };
        let runs = Tally::of(column).runs;
        if values::are_few_whole_numbers(&runs) {
            return (column.with_values(Values::Categorical(column.to_categories())), None);
        }
        let Some([low, high]) = values::ordinary_range(&runs) else {
            return (column.clone(), None);
        };
        let pulled_in = numbers.iter().map(|x| x.clamp(low, high)).collect();
        (column.with_numbers(pulled_in), Some(column.name().to_string()))
    };
    let (columns, names): (Vec<_>, Vec<_>) = table.columns().par_iter().map(describe).unzip();
    Ok((table.with_columns(columns)?, names.into_iter().flatten().collect()))
}

/// The values of a column that are certainly codes for missing, and the range of the others.
pub(crate) fn certain_codes(column: &Column) -> Option<(Vec<f64>, [f64; 2])> {
    let tally = Tally::of(column);
    let (suspects, rest) = match column.values() {
        Values::Numeric(_) => codes::among_numbers(&tally.runs),
        Values::Date(_) => codes::among_dates(&tally.runs),
        Values::Categorical(_) => return None,
    };
    let certain = suspects.iter().filter(|suspect| suspect.certain);
    let codes: Vec<f64> = certain.map(|suspect| suspect.run.value).collect();
    let range = [rest.first()?.value, rest.last()?.value];
    (!codes.is_empty()).then_some((codes, range))
}

fn suspicions(
    column: &Column,
    tally: &Tally,
    is_identifier: bool,
    row_numbers: &[usize],
) -> Vec<Suspicion> {
    let mut found = Vec::new();
    let rows = tally.present + tally.missing;
    if rows > 0 && tally.missing as f64 >= NEARLY_EMPTY * rows as f64 {
        found.push(Suspicion::NearlyEmpty { missing: tally.missing, rows });
    }
    if is_identifier {
        found.push(Suspicion::Identifier);
        let repeated = tally.runs.iter().filter(|run| run.count > 1).count();
        if repeated > 0 && !identifier::is_free_text(column, tally) {
            found.push(Suspicion::RepeatedIds { repeated, distinct: tally.distinct() });
        }
        return found;
    }
    match (column.values(), &tally.runs[..]) {
        (_, [only]) if rows > 1 => {
            let value = (only.count >= FEWEST_PATIENTS).then(|| tally::label(column, only.value));
            found.push(Suspicion::Constant { value });
        }
        (Values::Numeric(numbers), runs) => {
            let (codes, rest) = codes::among_numbers(runs);
            let outliers = || {
                let [low, high] = values::ordinary_range(&rest)?;
                let is_code = |x: f64| codes.iter().any(|code| code.run.value == x);
                let far = numbers.iter().zip(row_numbers);
                let mut far = far.filter(|&(&x, _)| (x < low || x > high) && !is_code(x));
                Some(Suspicion::Outliers { row: *far.next()?.1, count: far.count() + 1 })
            };
            found.extend(codes.iter().map(|&codes::Suspect { run, certain }| {
                Suspicion::MissingCode { value: run.value, count: run.count, certain }
            }));
            found.extend(values::mixed_units(&rest).or_else(outliers));
            if values::are_few_whole_numbers(&rest) {
                found.push(Suspicion::FewWholeNumbers { distinct: rest.len() });
            }
            found.extend(values::serial_dates(&rest));
        }
        (Values::Categorical(categories), runs) => {
            found.extend(values::dates_among_bands(categories));
            if runs.len() > MANY_LEVELS {
                found.push(Suspicion::ManyLevels { levels: runs.len() });
            }
        }
        (Values::Date(_), _) => {}
    }
    found
}

#[cfg(test)]
mod tests;
