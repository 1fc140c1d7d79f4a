//! Grids of coloured cells.

use cp_metrics::Confusion;

use crate::draw::{Anchor, Canvas, Point, Text};
use crate::{Colour, Figure, number};

/// The widest that a row or column's label gets.
const LABEL: f64 = 270.0;

/// Correlations between the named variables, on a scale centred on zero; `r(i, j)` may be NaN.
pub fn correlation_map(names: &[&str], r: impl Fn(usize, usize) -> f64) -> Figure {
    let numbered = names.len() <= 10;
    let cell = if numbered { (44.0, 36.0) } else { (18.0, 18.0) };
    let mut canvas = grid(names, names, cell, |i, j| match r(i, j) {
        r if r.is_nan() => (Colour::GRID, String::new()),
        r => (
            Colour::diverging((r + 1.0) / 2.0),
            if numbered { number::fixed(r, 2) } else { String::new() },
        ),
    });
    let (x, height) =
        (names.len() as f64 * cell.0 + 14.0, (names.len() as f64 * cell.1).clamp(90.0, 200.0));
    canvas.colour_bar((x, 0.0), height, Colour::diverging, &["\u{2212}1", "0", "1"], "Correlation");
    canvas.finish("Correlations between predictors")
}

/// Each model's `points(model, metric)` in a rank-sum score, and their total.
pub fn rank_map(models: &[&str], metrics: &[&str], points: impl Fn(usize, usize) -> f64) -> Figure {
    let columns = [metrics, &["Total"]].concat();
    let canvas = grid(models, &columns, (44.0, 36.0), |i, j| match metrics.get(j) {
        Some(_) => (
            Colour::WHITE.towards(Colour::BLUE, points(i, j) / models.len() as f64),
            number::short(points(i, j)),
        ),
        None => (Colour::GRID, number::short((0..j).map(|j| points(i, j)).sum())),
    });
    canvas.finish("Rank-sum scores of the models")
}

/// Calls against outcomes, shaded by their share of each observed outcome.
pub fn confusion_matrix(calls: Confusion, colour: Colour) -> Figure {
    let counts = [
        [calls.true_positives, calls.false_negatives],
        [calls.false_positives, calls.true_negatives],
    ];
    let (observed, predicted) = (["Event", "No event"], ["Called positive", "Called negative"]);
    let canvas = grid(&observed, &predicted, (112.0, 60.0), |i, j| {
        let share = counts[i][j] as f64 / (counts[i][0] + counts[i][1]).max(1) as f64;
        let label = format!("{} ({})", number::count(counts[i][j]), number::percent(share));
        (Colour::WHITE.towards(colour, 0.08 + 0.92 * share), label)
    });
    canvas.finish("Confusion matrix")
}

fn grid(
    rows: &[&str],
    columns: &[&str],
    (width, height): Point,
    cell: impl Fn(usize, usize) -> (Colour, String),
) -> Canvas {
    let mut canvas = Canvas::new();
    let lines = if height > 32.0 { 2 } else { 1 };
    for (i, name) in rows.iter().enumerate() {
        let y = i as f64 * height;
        canvas.text((-6.0, y + height / 2.0), Anchor::End, &Text::wrapped(name, LABEL, lines));
        for j in 0..columns.len() {
            let (x, (colour, label)) = (j as f64 * width, cell(i, j));
            canvas.rectangle((x + 0.5, y + 0.5), (x + width - 0.5, y + height - 0.5), colour);
            if !label.is_empty() {
                let label = Text::new(&label).colour(colour.contrast());
                canvas.text((x + width / 2.0, y + height / 2.0), Anchor::Middle, &label);
            }
        }
    }
    let labels: Vec<Text> = columns.iter().map(|name| Text::wrapped(name, LABEL, lines)).collect();
    let crowded = labels.iter().any(|label| label.width() > width);
    for (j, label) in labels.into_iter().enumerate() {
        let (x, y) = ((j as f64 + 0.5) * width, rows.len() as f64 * height);
        if crowded {
            let degrees = if lines > 1 { 50.0 } else { 90.0 };
            canvas.text((x, y + 7.0), Anchor::End, &label.turned(degrees));
        } else {
            canvas.text((x, y + 14.0), Anchor::Middle, &label);
        }
    }
    canvas
}
