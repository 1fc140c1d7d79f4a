//! What can be told of a formula from the kinds of its columns.

use super::{Function, Node, Operator};
use crate::cell::note_absent;
use crate::{Column, Values};

/// What a node gives. It never depends on the values, so every batch of rows agrees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Missing,
    Number,
    Date,
    Text,
}

/// Dates are stored as days, so this mistake would otherwise give a wrong answer silently.
const MIXED_DATES: &str = "a date can only be compared with a date; write date('2018-01-31'), or \
                           take year() of the date";

impl Node {
    /// Its kind, or why it makes no sense. Notes labels that never occur in their column.
    pub(super) fn check(
        &self,
        columns: &[Column],
        notes: &mut Vec<String>,
    ) -> Result<Kind, &'static str> {
        Ok(match self {
            Node::Missing => Kind::Missing,
            Node::Number(_) => Kind::Number,
            Node::Date(_) => Kind::Date,
            Node::Text(_) => Kind::Text,
            Node::Column(column) => match columns[*column].values() {
                Values::Numeric(_) => Kind::Number,
                Values::Date(_) => Kind::Date,
                Values::Categorical(_) => Kind::Text,
            },
            Node::Chain(first, rest) => {
                let first = first.check(columns, notes)?;
                rest.iter().try_fold(first, |left, (operator, right)| {
                    operator.check(left, right.check(columns, notes)?)
                })?
            }
            Node::In(subject, choices) => {
                let kind = subject.check(columns, notes)?;
                for choice in choices {
                    comparable(kind, choice.check(columns, notes)?)?;
                }
                if let Node::Column(column) = **subject {
                    note_absent(&columns[column], choices.iter().filter_map(Node::text), notes);
                }
                Kind::Number
            }
            Node::If(parts) => {
                parts[0].check(columns, notes)?;
                parts[1].check(columns, notes)?.max(parts[2].check(columns, notes)?)
            }
            Node::Apply(function, node) => {
                if node.check(columns, notes)? != Kind::Date && *function == Function::Year {
                    return Err("`year` takes a date");
                }
                Kind::Number
            }
        })
    }

    fn text(&self) -> Option<&str> {
        if let Node::Text(text) = self { Some(text) } else { None }
    }
}

impl Operator {
    fn check(self, left: Kind, right: Kind) -> Result<Kind, &'static str> {
        use Operator::*;
        let dates = (left == Kind::Date, right == Kind::Date);
        if matches!(self, Less | AtMost | Greater | AtLeast | Min | Max) {
            comparable(left, right)?;
        }
        Ok(match (self, dates) {
            (Add | Subtract, (true, false)) | (Add, (false, true)) | (Min | Max, (true, _)) => {
                Kind::Date
            }
            _ => Kind::Number,
        })
    }
}

fn comparable(a: Kind, b: Kind) -> Result<(), &'static str> {
    let alike = (a == Kind::Date) == (b == Kind::Date) || a.min(b) == Kind::Missing;
    if alike { Ok(()) } else { Err(MIXED_DATES) }
}
