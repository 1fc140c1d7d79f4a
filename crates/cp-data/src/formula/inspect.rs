//! What a regression needs to know of the formulas in its terms.

use super::{Formula, Function, Node, Operator};
use crate::{Column, Result, Table};

impl Formula {
    /// Its value in each row, as a column named by its text.
    pub fn apply(&self, table: &Table) -> Result<Column> {
        Ok(Column::new(&self.text, self.evaluate(&self.text, table, &mut Vec::new())?))
    }

    /// The column that it names, if it does nothing else.
    pub fn as_column(&self) -> Option<&str> {
        matches!(self.root, Node::Column(_)).then(|| self.columns[0].as_str())
    }

    /// Its text, in brackets unless it can be multiplied without.
    pub fn bracketed(&self) -> String {
        match &self.root {
            Node::Apply(Function::Negate | Function::Not | Function::IsMissing, _)
            | Node::Chain(..)
            | Node::In(..) => format!("({})", self.text),
            _ => self.text.clone(),
        }
    }

    /// Each column that it compares with a text, and that text.
    pub fn labels(&self) -> Vec<(&str, &str)> {
        let (mut labels, mut nodes) = (Vec::new(), vec![&self.root]);
        while let Some(node) = nodes.pop() {
            if let Node::In(subject, choices) = node {
                for choice in choices {
                    if let (Node::Column(column), Node::Text(label))
                    | (Node::Text(label), Node::Column(column)) = (&**subject, choice)
                    {
                        labels.push((self.columns[*column].as_str(), label.as_str()));
                    }
                }
            }
            nodes.extend(node.children());
        }
        labels
    }

    /// A column's name as a formula spells it, in backticks only if it needs them.
    pub fn spell(name: &str) -> String {
        let is_plain = name.parse::<Formula>().is_ok_and(|plain| plain.as_column() == Some(name));
        if is_plain { name.into() } else { Formula::quote(name) }
    }

    /// A label as a formula spells it.
    pub fn spell_label(label: &str) -> String {
        format!("'{}'", label.replace('\'', "''"))
    }
}

impl Node {
    fn children(&self) -> Vec<&Node> {
        fn operand((_, node): &(Operator, Node)) -> &Node {
            node
        }
        match self {
            Node::Chain(first, rest) => rest.iter().map(operand).chain([&**first]).collect(),
            Node::In(subject, choices) => choices.iter().chain([&**subject]).collect(),
            Node::If(parts) => parts.iter().collect(),
            Node::Apply(_, node) => vec![node],
            _ => Vec::new(),
        }
    }
}
