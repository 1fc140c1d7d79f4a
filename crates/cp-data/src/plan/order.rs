//! Levels that have an order, such as the grades of a score.

use super::CohortPlan;
use crate::text::{excerpt, label_key};
use crate::{Categories, Error, Result, Table, Values};

/// The usual scales, from the least risk to the most. A bar separates words of the same rank.
const SCALES: [&str; 4] = [
    "none,very low|minimal,low,mild,medium|moderate|intermediate|mid,high,severe,very high|very severe|critical",
    "0,i,ia,ib,ic,ii,iia,iib,iic,iii,iiia,iiib,iiic,iv,iva,ivb,ivc,v,vi",
    "a,b,c,d,e",
    "no|negative|false|absent|normal,yes|positive|true|present|abnormal",
];

/// The levels from lowest to highest, if they are words of one usual scale or bands of a number.
/// The outcome plays no part, since ordering by it would flatter a score.
pub(super) fn usual(categories: &Categories) -> Option<Vec<String>> {
    let levels = categories.seen_levels();
    let on = |scale: &str| {
        let rank = |level: &String| {
            let level = level.to_lowercase().replace(['_', '-'], " ");
            let level = level.trim_end_matches(" risk");
            let level =
                ["grade ", "stage ", "class "].iter().fold(level, |l, p| l.trim_start_matches(p));
            scale.split(',').position(|words| words.split('|').any(|word| word == level))
        };
        let mut ranked: Vec<(usize, &String)> =
            levels.iter().map(|level| Some((rank(level)?, level))).collect::<Option<_>>()?;
        ranked.sort();
        Some(ranked.into_iter().map(|(_, level)| level.clone()).collect())
    };
    // Levels that start with a number are already sorted by it.
    let is_band = |level: &String| {
        let rest = level.trim_start_matches(['<', '>', '=', '≤', '≥', '[', '(', ' ']);
        rest.starts_with(|c: char| c.is_ascii_digit())
    };
    SCALES.into_iter().find_map(on).or_else(|| levels.iter().all(is_band).then(|| levels.clone()))
}

/// The table with the levels of each column in the plan's order.
pub(super) fn apply(plan: &CohortPlan, mut table: Table, notes: &mut Vec<String>) -> Result<Table> {
    for (name, order) in &plan.order {
        let column = table.column(name)?;
        let keys: Vec<String> = order.iter().map(|level| label_key(level)).collect();
        let repeats = (1..keys.len()).any(|at| keys[..at].contains(&keys[at]));
        let key = format!("order.{name}");
        Error::check_setting(&key, order.join(", "), !repeats, "distinct levels")?;
        let cells = column.to_categories();
        let rank = |level: &String| keys.iter().position(|key| *key == label_key(level));
        let ranks: Vec<Option<usize>> = cells.levels().iter().map(rank).collect();
        let ranked = |(code, &row): (Option<usize>, &usize)| {
            let unlisted = |code: usize| Error::Value {
                row,
                column: name.clone(),
                value: format!("`{}`", excerpt(&cells.levels()[code])),
                remedy: format!("add it to the column's order, which is {}", order.join(", ")),
            };
            code.map(|code| ranks[code].ok_or_else(|| unlisted(code))).transpose()
        };
        let codes = cells.codes().zip(table.row_numbers()).map(ranked);
        let ordered = Categories::new(order.clone(), codes.collect::<Result<Vec<_>>>()?);
        table = table.with_column(column.with_values(Values::Categorical(ordered)))?;
        notes.push(format!("From lowest to highest, `{name}` is {}.", order.join(", ")));
    }
    Ok(table)
}
