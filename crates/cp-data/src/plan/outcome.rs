//! Reading a yes/no outcome.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::cell::label_in;
use crate::{Code, Error, Result, Table};

/// The pairs of values, non-event first, whose event need not be named.
const PLAIN: [[&str; 2]; 3] = [["0", "1"], ["no", "yes"], ["false", "true"]];

/// One value of the outcome, whatever its case.
struct Class<'a> {
    label: &'a str,
    rows: usize,
    first_row: usize,
}

/// Whether each row has the event, and the event's label. No outcome in `table` is missing.
pub(super) fn read(table: &Table, name: &str, event: Option<&Code>) -> Result<(Vec<bool>, String)> {
    let column = table.column(name)?;
    let categories = column.to_categories();
    let folded: Vec<String> = categories.levels().iter().map(|l| l.to_lowercase()).collect();
    let mut classes: BTreeMap<&str, Class> = BTreeMap::new();
    for (code, &row) in categories.codes().flatten().zip(table.row_numbers()) {
        let first = Class { label: &categories.levels()[code], rows: 0, first_row: row };
        classes.entry(&folded[code]).or_insert(first).rows += 1;
    }

    let refuse = |problem: String| Error::Outcome { column: name.into(), problem };
    let mut commonest: Vec<&Class> = classes.values().collect();
    commonest.sort_by_key(|class| Reverse(class.rows));
    let [a, b] = match commonest[..] {
        [a, b] => [a.label, b.label],
        [] => return Err(refuse("has no rows; check the file and sheet".into())),
        [Class { label, rows, .. }] => {
            return Err(refuse(format!(
                "is `{label}` in all {rows} rows where it is known; a model needs rows with and \
                 without the event, so check the column and any rules, and that a blank does not \
                 stand for \"no\""
            )));
        }
        [a, b, third, ..] => {
            let [a, b] = [a, b].map(|class| format!("`{}` ({} rows)", class.label, class.rows));
            let (count, row, other) = (classes.len(), third.first_row, third.label);
            return Err(refuse(format!(
                "has {count} values but must have two: besides {a} and {b}, row {row} has `{other}`; \
                 correct the other values, declare them missing, or derive a yes/no outcome"
            )));
        }
    };

    let event = match event {
        Some(Code(event)) => label_in(column, event).to_lowercase(),
        None => match PLAIN.iter().find(|pair| classes.keys().eq(pair.iter())) {
            Some(pair) => pair[1].into(),
            None => {
                let ask = "say which is the event, with `cohort.event`";
                return Err(refuse(format!("has the values `{a}` and `{b}`; {ask}")));
            }
        },
    };
    let Some(class) = classes.get(&*event) else {
        return Err(refuse(format!("is never `{event}`; set the event to `{a}` or `{b}`")));
    };
    let outcome = categories.codes().flatten().map(|code| folded[code] == event).collect();
    Ok((outcome, class.label.into()))
}
