//! Expressions over the columns of one row.

mod check;
mod evaluate;
mod inspect;
mod parse;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// An expression over the columns of one row, such as `weight / height^2` or
/// `age >= 18 and stage in ['III', 'IV']`.
///
/// | | |
/// |---|---|
/// | Columns | `age`, or any name in backticks: `` `CRP [mg/L]` `` |
/// | Values | `2.5`, `'text'`, `true`, `false`, `missing` |
/// | Arithmetic | `+ - * / ^` |
/// | Conditions | `== != < <= > >=`, `in [..]`, `not in [..]`, `is missing`, `is not missing`, `and`, `or`, `not` |
/// | Functions | `log`, `log2`, `log10`, `exp`, `sqrt`, `abs`, `floor`, `round`, `min`, `max`, `if(condition, a, b)`, `number(text)`, `date('2018-01-31')`, `year(date)` |
///
/// A condition is 1, 0 or missing. A missing value spreads as `NA` does in R, except that
/// `missing in [..]` is missing too. A result that is not finite, as after division by zero, is
/// missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Formula {
    text: String,
    columns: Vec<String>,
    root: Node,
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Missing,
    Number(f64),
    /// Days since 1970-01-01.
    Date(f64),
    Text(String),
    /// An index into the formula's columns.
    Column(usize),
    /// Operations from left to right. Being flat, a long sum is no deeper than a short one.
    Chain(Box<Node>, Vec<(Operator, Node)>),
    In(Box<Node>, Vec<Node>),
    If(Box<[Node; 3]>),
    Apply(Function, Box<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Function {
    Negate,
    Not,
    IsMissing,
    Log,
    Log2,
    Log10,
    Exp,
    Sqrt,
    Abs,
    Floor,
    Round,
    Number,
    Year,
}

impl Formula {
    /// The columns that it reads, in order of first mention.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// A column's name as a formula spells it.
    pub(crate) fn quote(name: &str) -> String {
        format!("`{}`", name.replace('`', "``"))
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Formula> {
        let (root, columns) = parse::parse(text)?;
        Ok(Formula { text: text.into(), columns, root })
    }
}

impl TryFrom<String> for Formula {
    type Error = Error;

    fn try_from(text: String) -> Result<Formula> {
        text.parse()
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> String {
        formula.text
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
