//! What it takes to compute a regression's risks by hand.

use cp_regression::{PrintedModel, PrintedVariable, Value};

use super::Words;
use crate::document::{Blocks, Style, Table};
use crate::number::{ABSENT, fixed, p_value, percent, significant};

pub(super) fn write(words: &Words, text: &mut Blocks) {
    let printed = &words.regression.printed;
    if let Some(factor) = words.regression.shrinkage {
        text.paragraph(format!(
            "All coefficients were multiplied by {}, and the intercept was then estimated again. \
             Standard errors are those before shrinkage.",
            fixed(factor, 3)
        ));
    }
    let has_caps = printed.variables.iter().any(|variable| variable.caps.is_some());
    let mut note =
        String::from("A prime marks a cubic term of a spline, which means nothing singly. ");
    note.truncate(if printed.variables.iter().all(|v| v.knots.is_empty()) {
        0
    } else {
        note.len()
    });
    if has_caps {
        note += "f() is the variable capped and rescaled, as in the equation. ";
    }
    note += uncertainty(printed);
    note += " The last two columns work the example: each term's value, and that times its coefficient.";
    text.table(words.title("Coefficients"), note, coefficients(printed));

    let note = "Beyond its caps a variable's effect is level. A level that is not listed in the \
        coefficients counts as (other) if there is one. Plots and odds ratios hold the other \
        variables where the last column says.";
    text.table(words.title("How each variable enters the model"), note, variables(words));
    text.table(
        words.title("The equation, with a worked example"),
        how_to_read(words),
        equation(words),
    );
}

fn uncertainty(printed: &PrintedModel) -> &'static str {
    match printed.coefficients[0].standard_error {
        None => {
            "There are no standard errors for this way of fitting, or for so many coefficients."
        }
        Some(_) if printed.robust => {
            "SE: standard error, robust to patients' having several records. \
            It allows for no selection or tuning, and under a penalty it is approximate."
        }
        Some(_) => {
            "SE: standard error. It allows for no selection or tuning, and under a penalty \
            it is approximate."
        }
    }
}

fn coefficients(printed: &PrintedModel) -> Table {
    let mut table =
        Table::new(["Term", "Coefficient", "SE", "p", "Example: value", "Example: product"]);
    let has_errors = printed.coefficients[0].standard_error.is_some();
    for term in &printed.coefficients {
        let error = term.standard_error.map_or(ABSENT.into(), |error| significant(error, 3));
        let uncertainty =
            [error, p_value(term.p)].map(|cell| if has_errors { cell } else { String::new() });
        let example = term.example.map(|x| [significant(x, 5), fixed(x * term.estimate, 4)]);
        let cells = [significant(term.estimate, printed.digits)].into_iter().chain(uncertainty);
        table.row(Style::Plain, &term.name, cells.chain(example.unwrap_or_default()));
    }
    table.without_blank_columns()
}

fn variables(words: &Words) -> Table {
    let printed = &words.regression.printed;
    let header = ["Variable", "Reference", "Knots", "Caps", "If missing", "Held at"];
    let mut table = Table::new(header).with_word_columns(header.len());
    let list = |numbers: &[f64], by| {
        numbers.iter().map(|&x| significant(x, printed.digits)).collect::<Vec<_>>().join(by)
    };
    for PrintedVariable { name, reference, knots, caps, fill, held_at, .. } in &printed.variables {
        let of = |(spline, knots): &(String, Vec<f64>)| match spline == name {
            true => list(knots, ", "),
            false => format!("{spline}: {}", list(knots, ", ")),
        };
        let cells = [
            reference.clone().unwrap_or_default(),
            knots.iter().map(of).collect::<Vec<_>>().join("; "),
            caps.map(|caps| list(&caps, " to ")).unwrap_or_default(),
            fill.as_ref().map(|fill| shown(fill, printed)).unwrap_or_default(),
            shown(held_at, printed),
        ];
        table.row(Style::Plain, &words.variable(name), cells);
    }
    table.without_blank_columns()
}

fn equation(words: &Words) -> Table {
    let printed = &words.regression.printed;
    let mut table = Table::new(["Name", "Formula", "Is", "Example"]).with_word_columns(3);
    let is_computed = |name: &String| printed.equation.iter().any(|line| line.name == *name);
    for variable in printed.variables.iter().filter(|variable| !is_computed(&variable.name)) {
        table.row(
            Style::Plain,
            &variable.name,
            [String::new(), String::new(), shown(&variable.example, printed)],
        );
    }
    for line in &printed.equation {
        let example = line.example.as_ref().map_or(ABSENT.into(), |value| shown(value, printed));
        table.row(
            Style::Plain,
            &line.name,
            [line.formula.clone(), line.meaning.clone().unwrap_or_default(), example],
        );
    }
    table.without_blank_columns()
}

fn how_to_read(words: &Words) -> String {
    let printed = &words.regression.printed;
    let mut note = String::from(
        "Work from the top. A condition is 1 if it holds and otherwise 0, and log is the natural \
         logarithm. Each row is also a valid derived column of a study file.",
    );
    if !words.study.protocol.cohort.derive.is_empty() {
        note += " The study's own derived columns come first.";
    }
    if !printed.covers_missing {
        note += " It is for patients without missing values; the saved model fills those in.";
    }
    if let Some(Value::Number(risk)) =
        printed.equation.last().and_then(|line| line.example.as_ref())
    {
        note += &format!(" The example is an invented patient, whose risk is {}.", percent(*risk));
    }
    note
}

fn shown(value: &Value, printed: &PrintedModel) -> String {
    match value {
        Value::Number(x) => significant(*x, printed.digits),
        Value::Level(level) => level.clone(),
    }
}
