//! One variable of a formula, with what is to be made of it.

use cp_core::internal::{did_you_mean, excerpt};
use cp_data::Formula;

use super::text::Piece;
use crate::{Error, Result};

/// rms's default.
const KNOTS: usize = 5;
const FUNCTIONS: [&str; 6] = ["rcs", "pol", "factor", "relevel", "offset", "I"];

/// A part of a formula that has no `+`, `*` or `:`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Atom {
    pub written: String,
    position: usize,
    pub expression: Formula,
    pub expansion: Expansion,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expansion {
    /// A line or levels, by the kind of its values.
    Plain,
    /// Levels, with this reference or else the first.
    Levels(Option<String>),
    Powers(usize),
    /// A spline with so many knots.
    Spline(usize),
    Knots(Vec<f64>),
    Offset,
}

impl Atom {
    pub(super) fn parse(piece: Piece) -> Result<Atom> {
        let (inside, expansion) = match piece.call() {
            Some((name, inside)) => call(piece, name, inside)?,
            None => (check_bare(piece).map(|()| piece)?, Expansion::Plain),
        };
        let inside = match inside.call() {
            Some(("I" | "", inner)) => inner,
            _ => inside,
        };
        let expression: Formula = inside.text.parse().map_err(|error| match error {
            cp_core::Error::Formula { problem, .. } => inside.fault(problem),
            other => other.into(),
        })?;
        if expression.columns().is_empty() {
            return Err(
                piece.fault("it names no column; leave it out, as there is always an intercept")
            );
        }
        Ok(Atom { written: piece.text.into(), position: piece.position, expression, expansion })
    }

    pub fn fault(&self, problem: impl Into<String>) -> Error {
        let (position, written) = (self.position, excerpt(&self.written));
        Error::Term { position, written, problem: problem.into() }
    }

    /// Whether both have the same value, however it is spaced or expanded.
    pub fn has_value_of(&self, other: &Atom) -> bool {
        let key = |formula: &Formula| match formula.as_column() {
            Some(column) => format!("`{column}`"),
            None => formula.to_string().replace(' ', ""),
        };
        self.expression.columns() == other.expression.columns()
            && key(&self.expression) == key(&other.expression)
    }

    pub(super) fn is_same(&self, other: &Atom) -> bool {
        self.expansion == other.expansion && self.has_value_of(other)
    }
}

/// The expression and the expansion that `name(inside)` asks for.
fn call<'a>(piece: Piece<'a>, name: &str, inside: Piece<'a>) -> Result<(Piece<'a>, Expansion)> {
    let arguments = inside.split(",");
    // R's users name the second argument: `ref = 'II'`.
    let second = arguments.get(1).and_then(|argument| argument.split("=").pop());
    let expansion = match (name, second) {
        _ if arguments.len() > 2 && FUNCTIONS.contains(&name) => {
            let example = "write rcs(age, 4), rcs(age, c(40, 60, 75)) or relevel(stage, 'II')";
            return Err(piece.fault(format!("it has too many arguments; {example}")));
        }
        ("I" | "", None) => Expansion::Plain,
        ("offset", None) => Expansion::Offset,
        ("rcs", None) => Expansion::Spline(KNOTS),
        ("rcs", Some(knots)) => spline(knots)?,
        ("pol", None) => Expansion::Powers(2),
        ("pol", Some(degree)) => Expansion::Powers(whole(degree, 2..=5, "a degree")?),
        ("factor" | "as.factor" | "catg", None) => Expansion::Levels(None),
        ("relevel", Some(level)) => {
            let label = level.text.trim_matches(['\'', '"']).replace("''", "'");
            let value = match arguments[0].call() {
                Some(("factor" | "as.factor", value)) => value,
                _ => arguments[0],
            };
            return Ok((value, Expansion::Levels(Some(label))));
        }
        ("relevel", None) => return Err(piece.fault("name the reference: relevel(stage, 'II')")),
        ("I" | "offset" | "factor", Some(_)) => return Err(piece.fault("it takes one value")),
        ("ns" | "bs" | "s" | "lsp" | "spline", _) => {
            return Err(piece.fault("the spline here is rcs(); write rcs(age, 4) for four knots"));
        }
        ("poly", _) => return Err(piece.fault("write pol(age, 2) for age and its square")),
        _ => {
            let hint = did_you_mean(name, FUNCTIONS);
            let is_unknown = piece.text.parse::<Formula>().is_err();
            if is_unknown && hint.starts_with("did") {
                return Err(piece.fault(format!("there is no function `{name}`; {hint}")));
            }
            return Ok((piece, Expansion::Plain));
        }
    };
    Ok((arguments[0], expansion))
}

fn spline(knots: Piece) -> Result<Expansion> {
    let Some(("c" | "", list)) = knots.call() else {
        return Ok(Expansion::Spline(whole(
            knots,
            3..=10,
            "a list such as c(40, 60, 75), or a number of knots",
        )?));
    };
    let number = |knot: &Piece| {
        knot.text
            .parse()
            .ok()
            .filter(|x: &f64| x.is_finite())
            .ok_or_else(|| knot.fault("write a number"))
    };
    let places = list.split(",").iter().map(number).collect::<Result<Vec<f64>>>()?;
    if places.len() < 3 || !places.is_sorted_by(|a, b| a < b) {
        return Err(knots.fault("give three or more knots, from the lowest to the highest"));
    }
    Ok(Expansion::Knots(places))
}

fn whole(piece: Piece, range: std::ops::RangeInclusive<usize>, what: &str) -> Result<usize> {
    let number = piece.text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        piece.fault(format!("write {what} from {} to {}", range.start(), range.end()))
    })
}

/// Refuses what R would read in some way that its writer seldom means: to R, `age^2` is `age`.
fn check_bare(piece: Piece) -> Result<()> {
    let text = piece.text;
    let problem = match text.parse::<Formula>() {
        Ok(formula) if formula.as_column().is_some() || formula.columns().is_empty() => {
            return Ok(());
        }
        _ if text.is_empty() => "a term is missing here; add one, or remove the operator".into(),
        _ if text == "." => "name each predictor, since the model is to be prespecified".into(),
        Ok(_) if piece.has("-") => format!(
            "terms cannot be removed; write I({text}) for a difference, or `{text}` in backticks \
             for a column"
        ),
        Ok(_) => format!("write I({text}) for arithmetic or a condition"),
        Err(_) => format!("join terms with +, and put a name such as `{text}` in backticks"),
    };
    Err(piece.fault(problem))
}
