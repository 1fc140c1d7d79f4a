//! The grammar of formulas.

use std::cell::RefCell;

use super::{Function, Node, Operator};
use crate::text::iso_days;
use crate::{Error, Result, did_you_mean};

/// Parsing and evaluation recurse this deep at most.
const DEEPEST: usize = 32;
/// The longest formula, in characters.
const LONGEST: usize = 10_000;

const FUNCTIONS: [(&str, Function); 10] = [
    ("log", Function::Log),
    ("log2", Function::Log2),
    ("log10", Function::Log10),
    ("exp", Function::Exp),
    ("sqrt", Function::Sqrt),
    ("abs", Function::Abs),
    ("floor", Function::Floor),
    ("round", Function::Round),
    ("number", Function::Number),
    ("year", Function::Year),
];

/// The tree of a formula, and the columns that it reads.
pub(super) fn parse(text: &str) -> Result<(Node, Vec<String>)> {
    let length = text.chars().count();
    let limit = format!("at most {LONGEST} characters; derive it in several steps");
    Error::check_setting("the length of a formula", length, length <= LONGEST, &limit)?;
    let state = State::default();
    let parsed = grammar::formula(text, &state);
    let problem = match (parsed, state.problem.take()) {
        (Ok(root), None) => return Ok((root, state.columns.take())),
        (Err(error), None) => {
            let place = match &text[error.location.offset..] {
                "" => "the end".into(),
                rest => format!("\"{}\"", rest.chars().take(20).collect::<String>()),
            };
            format!(
                "expected {} at {place}; put unusual column names in `backticks` and text in \
                 'quotes', and compare with ==",
                error.expected
            )
        }
        (_, Some(problem)) => problem,
    };
    Err(Error::Formula { formula: text.into(), problem })
}

#[derive(Default)]
struct State {
    columns: RefCell<Vec<String>>,
    /// The first fault that is not one of syntax.
    problem: RefCell<Option<String>>,
}

impl State {
    fn column(&self, name: String) -> Node {
        let mut columns = self.columns.borrow_mut();
        Node::Column(columns.iter().position(|known| *known == name).unwrap_or_else(|| {
            columns.push(name);
            columns.len() - 1
        }))
    }

    fn refuse(&self, problem: String) -> Node {
        self.problem.borrow_mut().get_or_insert(problem);
        Node::Missing
    }

    fn allows(&self, depth: usize) -> bool {
        if depth > DEEPEST {
            self.refuse(format!("it nests over {DEEPEST} deep; derive it in several steps"));
        }
        depth <= DEEPEST
    }

    fn call(&self, name: &str, mut arguments: Vec<Node>) -> Node {
        let function = FUNCTIONS.iter().find(|(known, _)| *known == name);
        match (name, function, &arguments[..]) {
            (_, Some(&(_, function)), [_]) => apply(function, arguments.remove(0)),
            (_, Some(_), _) => self.refuse(format!("`{name}` takes one value")),
            ("min" | "max", _, [_, _, ..]) => {
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                let first = arguments.remove(0);
                chain(first, arguments.into_iter().map(|node| (operator, node)).collect())
            }
            ("min" | "max", ..) => self.refuse(format!("`{name}` takes two or more values")),
            ("if", ..) => match arguments.try_into() {
                Ok(parts) => Node::If(parts),
                Err(_) => self.refuse("`if` takes a condition and two values".into()),
            },
            ("date", _, [Node::Text(text)]) if let Some(days) = iso_days(text) => Node::Date(days),
            ("date", ..) => self.refuse("write a date as date('2018-01-31')".into()),
            _ => {
                let known = FUNCTIONS.iter().map(|f| f.0).chain(["min", "max", "if", "date"]);
                let hint = did_you_mean(name, known);
                self.refuse(format!("there is no function `{name}` (a column whose name has brackets goes in `backticks`); {hint}"))
            }
        }
    }
}

fn apply(function: Function, node: Node) -> Node {
    Node::Apply(function, node.into())
}

fn chain(first: Node, rest: Vec<(Operator, Node)>) -> Node {
    if rest.is_empty() { first } else { Node::Chain(first.into(), rest) }
}

/// What may follow a sum to make a condition of it.
enum Test {
    Order(Operator, Node),
    In(Vec<Node>),
    Missing,
}

fn test(subject: Node, negated: bool, test: Test) -> Node {
    let node = match test {
        Test::Order(operator, other) => chain(subject, vec![(operator, other)]),
        Test::In(choices) => Node::In(subject.into(), choices),
        Test::Missing => apply(Function::IsMissing, subject),
    };
    if negated { apply(Function::Not, node) } else { node }
}

// Each rule takes its depth `d`, and consumes the space that follows it.
peg::parser! { grammar grammar(state: &State) for str {
    pub rule formula() -> Node = _ node:or(0) { node }

    rule or(d: usize) -> Node = within(d) first:and(d)
        rest:(word("or") node:and(d) { (Operator::Or, node) })* { chain(first, rest) }

    rule and(d: usize) -> Node = first:not(d)
        rest:(word("and") node:not(d) { (Operator::And, node) })* { chain(first, rest) }

    rule not(d: usize) -> Node
        = word("not") within(d) node:not((d + 1)) { apply(Function::Not, node) }
        / subject:sum(d) tail:test(d)? {
            match tail {
                Some((negated, tail)) => test(subject, negated, tail),
                None => subject,
            }
        }

    rule test(d: usize) -> (bool, Test)
        = negated:quiet! { "==" { false } / "!=" { true } } _ other:sum(d) {
            if other == Node::Missing {
                state.refuse("nothing equals `missing`; write `is missing`".into());
            }
            (negated, Test::In(vec![other]))
        }
        / operator:order() _ other:sum(d) { (false, Test::Order(operator, other)) }
        / negated:word("not")? word("in") "[" _ choices:list(d) "]" _ {
            (negated.is_some(), Test::In(choices))
        }
        / word("is") negated:word("not")? (word("missing") {} / expected!("`missing`")) {
            (negated.is_some(), Test::Missing)
        }
        / expected!("an operator")

    rule order() -> Operator = quiet! {
        "<=" { Operator::AtMost } / "<" { Operator::Less }
        / ">=" { Operator::AtLeast } / ">" { Operator::Greater }
    }

    rule sum(d: usize) -> Node = first:product(d) rest:(
        operator:quiet! { "+" { Operator::Add } / "-" { Operator::Subtract } } _
        node:product(d) { (operator, node) }
    )* { chain(first, rest) }

    rule product(d: usize) -> Node = first:power(d) rest:(
        operator:quiet! { "*" { Operator::Multiply } / "/" { Operator::Divide } } _
        node:power(d) { (operator, node) }
    )* { chain(first, rest) }

    // As in R, `-a^b^c` is `-(a^(b^c))`.
    rule power(d: usize) -> Node
        = quiet! { "-" } _ within(d) node:power((d + 1)) { apply(Function::Negate, node) }
        / base:atom(d) exponent:(
            quiet! { "^" } _ within(d) node:power((d + 1)) { (Operator::Power, node) }
        )? { chain(base, exponent.into_iter().collect()) }

    rule atom(d: usize) -> Node
        = quiet! { "(" } _ node:or((d + 1)) ")" _ { node }
        / name:name() _ quiet! { "(" } _ arguments:list(d) ")" _ { state.call(name, arguments) }
        / word("missing") { Node::Missing }
        / word("true") { Node::Number(1.0) }
        / word("false") { Node::Number(0.0) }
        / name:name() _ !"(" { state.column(name.into()) }
        / name:quoted('`') _ { state.column(name) }
        / text:(quoted('\'') / quoted('"')) _ { Node::Text(text) }
        / number:number() _ { Node::Number(number) }
        / expected!("a value")

    rule list(d: usize) -> Vec<Node> = or((d + 1)) ++ ("," _)

    rule name() -> &'input str = quiet! {
        !(word("and") / word("or") / word("not") / word("in") / word("is"))
        name:$([c if c.is_alphabetic() || c == '_'] letter()*) { name }
    }

    // A doubled mark stands for itself.
    rule quoted(mark: char) -> String = quiet! { [c if c == mark] }
        text:quiet! { ([c if c != mark] / [c if c == mark] c:[c if c == mark] { c })* }
        (quiet! { [c if c == mark] } / expected!("a closing quote")) { text.into_iter().collect() }

    rule number() -> f64 = quiet! {
        text:$(['0'..='9' | '.']+ (['e' | 'E'] ['+' | '-']? ['0'..='9']+)?) !letter()
        {? text.parse().ok().filter(|x: &f64| x.is_finite()).ok_or("a number") }
    }

    rule word(word: &'static str) -> () = quiet! {
        text:$(letter()+) _ {? if text == word { Ok(()) } else { Err(word) } }
    }

    rule within(d: usize) = {? if state.allows(d) { Ok(()) } else { Err("less nesting") } }
    rule letter() = [c if c.is_alphanumeric() || c == '_' || c == '.']
    rule _ = quiet! { [c if c.is_whitespace()]* }
}}
