//! The equation in the language of derived columns, so that a reader or a study file can compute it.

use cp_core::equation::{Basis, Rescaling, Term};
use cp_data::disclosure::OTHER;
use cp_data::{Column, Formula, Table};
use serde::{Deserialize, Serialize};

use super::{PrintedVariable, Value};
use crate::{LinearPredictor, Result};

/// The significant digits to try.
const DIGITS: [usize; 4] = [6, 9, 12, 17];
/// How far the written log-odds may be from the model's.
const TOLERANCE: f64 = 5e-4;
/// A longer sum continues on another line.
const TERMS_IN_A_LINE: usize = 30;

/// One step of an equation.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    /// What it computes.
    pub name: String,
    /// How, as a [`Formula`] of the variables and of the lines before it.
    pub formula: String,
    /// What a new symbol stands for: `age'`.
    pub meaning: Option<String>,
    /// Its value in the worked example.
    pub example: Option<Value>,
}

/// The lines with the fewest digits that give these patients these risks, and that number of digits.
pub(super) fn reproducing(
    model: &LinearPredictor,
    variables: &[PrintedVariable],
    (patients, risks): (&Table, &[f64]),
) -> Result<Option<(usize, Vec<Line>)>> {
    let agrees = |(found, risk): (&f64, &f64)| {
        (found - risk).abs() <= TOLERANCE * risk * (1.0 - risk) + 1e-12
    };
    for digits in DIGITS {
        let lines = Writer { model, variables, digits, lines: Vec::new() }.write();
        let found = compute(&lines, patients.clone()).ok().and_then(|mut columns| columns.pop());
        if let Some(found) = found
            && found.numbers()?.iter().zip(risks).all(agrees)
        {
            return Ok(Some((digits, lines)));
        }
    }
    Ok(None)
}

/// Gives each line its value for the example patient, who takes the place of a table's `one_row`.
pub(super) fn work_example(lines: &mut [Line], variables: &[PrintedVariable], one_row: &Table) {
    let column = |name: &str, value: &Value| match value {
        Value::Number(number) => Column::numeric(name, vec![*number]),
        Value::Level(level) => Column::categorical(name, [Some(level)]),
    };
    // The example lacks nothing, not even a column of which the model reads only whether it is there.
    let is_variable = |name: &&String| variables.iter().any(|variable| variable.name == **name);
    let indicated =
        variables.iter().filter_map(|v| v.indicates.as_ref()).filter(|name| !is_variable(name));
    let columns = variables.iter().map(|variable| column(&variable.name, &variable.example));
    let columns = columns.chain(indicated.map(|name| column(name, &Value::Number(0.0))));
    let results = one_row
        .with_columns(columns.collect())
        .ok()
        .and_then(|patient| compute(lines, patient).ok());
    for (line, result) in lines.iter_mut().zip(results.unwrap_or_default()) {
        line.example = match result.numbers() {
            Ok(numbers) => numbers[0].is_finite().then_some(Value::Number(numbers[0])),
            Err(_) => result.to_categories().commonest().map(|level| Value::Level(level.into())),
        };
    }
}

/// Each line's values.
fn compute(lines: &[Line], mut table: Table) -> Result<Vec<Column>> {
    let mut results = Vec::new();
    for Line { name, formula, .. } in lines {
        let result = Column::new(name, formula.parse::<Formula>()?.apply(&table)?.values().clone());
        table = table.with_column(result.clone())?;
        results.push(result);
    }
    Ok(results)
}

struct Writer<'a> {
    model: &'a LinearPredictor,
    variables: &'a [PrintedVariable],
    digits: usize,
    lines: Vec<Line>,
}

impl Writer<'_> {
    fn write(mut self) -> Vec<Line> {
        // Whether a value is missing has to be asked before it is filled.
        for PrintedVariable { name, indicates, .. } in self.variables {
            if let Some(column) = indicates {
                self.add(name, format!("{} is missing", Formula::spell(column)), None);
            }
        }
        for PrintedVariable { name, fill, .. } in self.variables {
            let fill = match fill {
                Some(Value::Number(number)) => self.number(*number),
                Some(Value::Level(level)) => Formula::spell_label(level),
                None => continue,
            };
            let column = Formula::spell(name);
            self.add(name, format!("if({column} is missing, {fill}, {column})"), None);
        }

        let equation = self.model.equation();
        let bases: Vec<Vec<String>> = (0..equation.factors.len()).map(|j| self.basis(j)).collect();
        let (log_odds, mut sum) = (self.unused("log_odds"), self.number(equation.intercept));
        for (position, Term { coefficient, product, .. }) in equation.terms.iter().enumerate() {
            if position > 0 && position % TERMS_IN_A_LINE == 0 {
                self.add(&log_odds, std::mem::replace(&mut sum, log_odds.clone()), None);
            }
            sum += &self.signed(*coefficient);
            product
                .iter()
                .for_each(|&(factor, column)| sum += &format!(" * {}", bases[factor][column]));
        }
        self.add(&log_odds, sum, None);
        self.add(&self.unused("risk"), format!("1 / (1 + exp(-{log_odds}))"), None);
        self.lines
    }

    /// Each column of a factor's basis, as something to multiply by.
    fn basis(&mut self, position: usize) -> Vec<String> {
        let (factor, name) =
            (&self.model.equation.factors[position], self.model.factor_name(position));
        let mut x = self.model.expressions[position].bracketed();
        if let Some(rescaling) = factor.rescaling {
            x = self.define("f", self.rescaled(&x, rescaling), name.clone());
        }
        match &factor.basis {
            Basis::Line => vec![x],
            Basis::Powers(degree) => {
                (1..=*degree).map(|k| if k == 1 { x.clone() } else { format!("{x}^{k}") }).collect()
            }
            Basis::Spline(knots) => {
                let cubic = |j: usize| {
                    self.define("s", self.cubic(&x, knots, j), name.clone() + &"'".repeat(j + 1))
                };
                let cubics: Vec<String> = (0..knots.len() - 2).map(cubic).collect();
                [vec![x], cubics].concat()
            }
            Basis::Levels { reference, others } => {
                let named = [reference].into_iter().chain(others).filter(|level| *level != OTHER);
                let named: Vec<String> = named.map(|level| Formula::spell_label(level)).collect();
                let indicator = |level: &String| match level.as_str() {
                    OTHER => format!("({x} not in [{}])", named.join(", ")),
                    level => format!("({x} == {})", Formula::spell_label(level)),
                };
                others.iter().map(indicator).collect()
            }
        }
    }

    fn rescaled(&self, x: &str, Rescaling { low, high, bend }: Rescaling) -> String {
        let (least, most) = (self.number(low), self.number(high));
        let share = format!(
            "(min(max({x}, {least}), {most}){}) / {}",
            self.signed(-low),
            self.number(high - low)
        );
        if bend == 0.0 { share } else { format!("log(1 + {0} * {share}) / {0}", self.number(bend)) }
    }

    /// The cubic term of a [`Spline`](cp_stats::Spline) that starts at the `j`th knot.
    fn cubic(&self, x: &str, knots: &[f64], j: usize) -> String {
        let (knot, penultimate, last) = (knots[j], knots[knots.len() - 2], knots[knots.len() - 1]);
        let cube = |knot: f64| format!("max({x}{}, 0)^3", self.signed(-knot));
        let weight = |end: f64| self.number((end - knot) / (last - penultimate));
        format!(
            "({} - {} * {} + {} * {}) / {}",
            cube(knot),
            weight(last),
            cube(penultimate),
            weight(penultimate),
            cube(last),
            self.number((last - knots[0]).powi(2))
        )
    }

    /// Adds a line for a new symbol, such as `s1`, and gives the symbol.
    fn define(&mut self, letter: &str, formula: String, meaning: String) -> String {
        let earlier = self
            .lines
            .iter()
            .filter(|line| line.meaning.is_some() && line.name.starts_with(letter));
        let symbol = self.unused(&format!("{letter}{}", earlier.count() + 1));
        self.add(&symbol, formula, Some(meaning));
        symbol
    }

    fn add(&mut self, name: &str, formula: String, meaning: Option<String>) {
        self.lines.push(Line { name: name.into(), formula, meaning, example: None });
    }

    /// The name, lengthened until no variable has it.
    fn unused(&self, name: &str) -> String {
        let is_taken = self.variables.iter().any(|variable| variable.name == name);
        if is_taken { self.unused(&format!("{name}_")) } else { name.into() }
    }

    fn number(&self, x: f64) -> String {
        (format!("{x:.0$e}", self.digits - 1).parse().unwrap_or(x) + 0.0).to_string()
    }

    /// ` + 2` or ` - 2`.
    fn signed(&self, x: f64) -> String {
        format!(" {} {}", if x > 0.0 { '+' } else { '-' }, self.number(x.abs()))
    }
}
