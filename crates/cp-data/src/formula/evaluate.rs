//! Formulas applied to tables, a row at a time.

use super::check::Kind;
use super::{Formula, Function, Node, Operator};
use crate::cell::{Cell, cells};
use crate::text::year;
use crate::{Categories, Column, Error, Result, Table, Values};

impl Formula {
    /// Its value in each row. Adds to `notes` what a user should know, calling the result `name`.
    pub(crate) fn evaluate(
        &self,
        name: &str,
        table: &Table,
        notes: &mut Vec<String>,
    ) -> Result<Values> {
        let columns = table.select(&self.columns)?;
        let refuse =
            |problem: &str| Error::Formula { formula: self.text.clone(), problem: problem.into() };
        let kind = self.root.check(columns.columns(), notes).map_err(refuse)?;
        let cells: Vec<_> = columns.columns().iter().map(cells).collect();
        let mut row = Row { formula: self, table, cells: &cells, index: 0, undefined: false };
        let mut undefined = 0;
        let mut results = Vec::with_capacity(table.rows());
        for index in 0..table.rows() {
            (row.index, row.undefined) = (index, false);
            let result = row.value(&self.root)?;
            undefined += usize::from(row.undefined && result == Cell::Missing);
            results.push(result);
        }
        if undefined > 0 {
            notes.push(format!(
                "`{name}` is missing in {undefined} of {} rows where its formula is undefined, as \
                 in a division by zero or the logarithm of zero.",
                table.rows()
            ));
        }
        let numbers = || results.iter().map(Cell::number).collect();
        Ok(match kind {
            Kind::Text => {
                Values::Categorical(Categories::from_labels(results.iter().map(Cell::label)))
            }
            Kind::Date => Values::Date(numbers()),
            Kind::Number | Kind::Missing => Values::Numeric(numbers()),
        })
    }

    /// Whether each row meets the condition, if that is known.
    pub(crate) fn holds(
        &self,
        name: &str,
        table: &Table,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Option<bool>>> {
        let result = Column::new(name, self.evaluate(name, table, notes)?);
        let rows = cells(&result).into_iter().zip(table.row_numbers());
        rows.map(|(cell, &row)| truth(cell).ok_or_else(|| not_condition(row, &self.text, cell)))
            .collect()
    }
}

struct Row<'a> {
    formula: &'a Formula,
    table: &'a Table,
    cells: &'a [Vec<Cell<'a>>],
    index: usize,
    /// Some operation on known numbers had no finite result.
    undefined: bool,
}

impl<'a> Row<'a> {
    fn value(&mut self, node: &'a Node) -> Result<Cell<'a>> {
        Ok(match node {
            Node::Missing => Cell::Missing,
            Node::Number(number) | Node::Date(number) => Cell::Number(*number),
            Node::Text(text) => Cell::Text(text),
            Node::Column(column) => self.cells[*column][self.index],
            Node::Chain(first, rest) => {
                let mut result = self.value(first)?;
                for (operator, node) in rest {
                    result = self.operate(*operator, (first, result), node)?;
                }
                result
            }
            Node::In(subject, choices) => {
                let subject = self.value(subject)?;
                let mut found = Some(false);
                for choice in choices {
                    found = either(found, equal(subject, self.value(choice)?));
                }
                found.into()
            }
            Node::If(parts) => match self.condition(&parts[0])? {
                Some(met) => self.value(&parts[if met { 1 } else { 2 }])?,
                None => Cell::Missing,
            },
            Node::Apply(function, node) => self.apply(*function, node)?,
        })
    }

    fn operate(
        &mut self,
        operator: Operator,
        (source, left): (&Node, Cell<'a>),
        right: &'a Node,
    ) -> Result<Cell<'a>> {
        let operation: fn(f64, f64) -> f64 = match operator {
            // The right side is not looked at once the left decides, so the left can guard it.
            Operator::And | Operator::Or => {
                let decisive = operator == Operator::Or;
                let left = self.as_condition(source, left)?.map(|x| x == decisive);
                if left == Some(true) {
                    return Ok(Some(decisive).into());
                }
                let right = self.condition(right)?.map(|x| x == decisive);
                return Ok(either(left, right).map(|x| x == decisive).into());
            }
            Operator::Add => |a, b| a + b,
            Operator::Subtract => |a, b| a - b,
            Operator::Multiply => |a, b| a * b,
            Operator::Divide => |a, b| a / b,
            Operator::Power => f64::powf,
            Operator::Min => f64::min,
            Operator::Max => f64::max,
            Operator::Less => |a, b| (a < b).into(),
            Operator::AtMost => |a, b| (a <= b).into(),
            Operator::Greater => |a, b| (a > b).into(),
            Operator::AtLeast => |a, b| (a >= b).into(),
        };
        let operands = self.as_number(source, left)?.zip(self.number(right)?);
        Ok(self.finite(operands.map(|(a, b)| operation(a, b))))
    }

    fn apply(&mut self, function: Function, node: &'a Node) -> Result<Cell<'a>> {
        let operation: fn(f64) -> f64 = match function {
            Function::Not => return Ok(self.condition(node)?.map(|met| !met).into()),
            Function::IsMissing => return Ok(Some(self.value(node)? == Cell::Missing).into()),
            Function::Negate => |x| -x,
            Function::Log => f64::ln,
            Function::Log2 => f64::log2,
            Function::Log10 => f64::log10,
            Function::Exp => f64::exp,
            Function::Sqrt => f64::sqrt,
            Function::Abs => f64::abs,
            Function::Floor => f64::floor,
            Function::Round => f64::round_ties_even,
            Function::Number => |x| x,
            Function::Year => year,
        };
        let operand = self.number(node)?;
        Ok(self.finite(operand.map(operation)))
    }

    fn finite(&mut self, result: Option<f64>) -> Cell<'a> {
        self.undefined |= result.is_some_and(|x| !x.is_finite());
        result.filter(|x| x.is_finite()).map_or(Cell::Missing, Cell::Number)
    }

    fn number(&mut self, node: &'a Node) -> Result<Option<f64>> {
        let cell = self.value(node)?;
        self.as_number(node, cell)
    }

    fn condition(&mut self, node: &'a Node) -> Result<Option<bool>> {
        let cell = self.value(node)?;
        self.as_condition(node, cell)
    }

    fn as_number(&self, source: &Node, cell: Cell) -> Result<Option<f64>> {
        cell.known_number(self.table.row_numbers()[self.index], self.name(source))
    }

    fn as_condition(&self, source: &Node, cell: Cell) -> Result<Option<bool>> {
        let row = self.table.row_numbers()[self.index];
        truth(cell).ok_or_else(|| not_condition(row, self.name(source), cell))
    }

    /// What to blame for a value: its column if it is one, or else the formula.
    fn name(&self, source: &Node) -> &str {
        match source {
            Node::Column(column) => &self.formula.columns[*column],
            _ => &self.formula.text,
        }
    }
}

/// `None` for a value that is not a condition. Codes such as 1/2 are not taken as true.
fn truth(cell: Cell) -> Option<Option<bool>> {
    match cell.number() {
        0.0 => Some(Some(false)),
        1.0 => Some(Some(true)),
        _ => (cell == Cell::Missing).then_some(None),
    }
}

fn not_condition(row: usize, column: &str, cell: Cell) -> Error {
    let remedy = "a condition is 0/1, no/yes or false/true, so compare it with a value".into();
    Error::Value { row, column: column.into(), value: cell.to_string(), remedy }
}

fn equal(a: Cell, b: Cell) -> Option<bool> {
    match (a, b) {
        (Cell::Missing, _) | (_, Cell::Missing) => None,
        (Cell::Text(a), Cell::Text(b)) => Some(a == b),
        _ => Some(a.number() == b.number()),
    }
}

/// `or` in three-valued logic.
fn either(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(true) || b == Some(true) { Some(true) } else { a.and(b) }
}
