//! A points score: its card, and the risk at each total.

use cp_study::ObservedTotals;

use crate::draw::{Anchor, Axis, Canvas, Key, Pen, Plot, Text};
use crate::{Colour, Figure, number};

/// The room for a variable's name, and for its bands.
const NAMES: f64 = 190.0;
const BANDS: f64 = 480.0;
const PADDING: f64 = 5.0;
/// The most totals, and the most bands, side by side.
const TOTALS_ACROSS: usize = 10;
const BANDS_ACROSS: usize = 5;

/// One variable of a [`score_chart`].
#[derive(Clone, Debug)]
pub struct ChartRow {
    /// Its name.
    pub name: String,
    /// Each band in words, and its points.
    pub bands: Vec<(String, u32)>,
}

/// A card to fill in: the points of each variable's bands and, below, the risk at each total.
pub fn score_chart(variables: &[ChartRow], risks: &[(u32, f64)]) -> Figure {
    let (mut canvas, mut y) = (Canvas::new(), 0.0);
    let bands = variables.iter().flat_map(|variable| &variable.bands);
    let most = bands.map(|(_, points)| *points).max().unwrap_or(1).max(1);
    for ChartRow { name, bands } in variables {
        let cell = |(words, points): &(String, u32)| Cell {
            above: words.clone(),
            below: if *points == 0 { "0".into() } else { format!("+{points}") },
            depth: f64::from(*points) / f64::from(most),
        };
        let cells: Vec<Cell> = bands.iter().map(cell).collect();
        let across = cells.len().div_ceil(cells.len().div_ceil(BANDS_ACROSS).max(1));
        y = row(&mut canvas, y, name, &cells, across) + 6.0;
    }
    let cell = |&(total, risk): &(u32, f64)| Cell {
        above: total.to_string(),
        below: rough_percent(risk),
        depth: risk,
    };
    let cells: Vec<Cell> = risks.iter().map(cell).collect();
    y += 8.0;
    canvas.line(&[(-NAMES, y), (BANDS, y)], Pen::AXIS);
    let across = cells.len().div_ceil(cells.len().div_ceil(TOTALS_ACROSS).max(1));
    row(&mut canvas, y + 14.0, "Total points, and the risk", &cells, across);
    canvas.finish("Score chart")
}

/// The risk that a score gives each total, and the share of events that was observed there.
pub fn risk_by_total(risks: &[(u32, f64)], observed: &[ObservedTotals], colour: Colour) -> Figure {
    let points: Vec<(f64, f64)> = risks.iter().map(|&(total, risk)| (total.into(), risk)).collect();
    let last = points.last().map_or(1.0, |point| point.0);
    let x = Axis::between("Total points", -0.5, last + 0.5).in_whole_numbers();
    let uppers = observed.iter().filter_map(|group| group.share.upper);
    let top = points.iter().map(|point| point.1).chain(uppers).fold(0.1, f64::max);
    let y = Axis::between("Risk", 0.0, (top * 10.0).ceil() / 10.0).in_percent();
    let (mut plot, pen) = (Plot::new(x, y, Plot::WIDE), Pen::solid(colour, 2.2));
    plot.line(&points, pen);
    plot.key(Key::Line(pen), "The score");
    if !observed.is_empty() {
        plot.estimates(observed.iter().map(|group| (group.mean_total, group.share)), Colour::INK);
        plot.key(Key::Dot(Colour::INK), "Observed");
    }
    plot.finish("Risk by total points")
}

/// A box with words above a number, shaded to a depth from 0 to 1.
struct Cell {
    above: String,
    below: String,
    depth: f64,
}

/// Draws a name beside cells, so many `across`, and returns where they end.
fn row(canvas: &mut Canvas, top: f64, name: &str, cells: &[Cell], across: usize) -> f64 {
    let (name, width) = (Text::wrapped(name, NAMES / 1.12, 4).bold(), BANDS / across.max(1) as f64);
    let mut y = top;
    for line in cells.chunks(across.max(1)) {
        let wrapped = |cell: &Cell| Text::wrapped(&cell.above, width - 2.0 * PADDING, 8);
        let words: Vec<Text> = line.iter().map(wrapped).collect();
        let number = Text::new("0").height();
        let tallest = words.iter().map(Text::height).fold(0.0, f64::max);
        let height = (tallest + number).max(name.height()) + 2.0 * PADDING;
        for ((cell, words), left) in
            line.iter().zip(&words).zip((0..).map(|at| f64::from(at) * width))
        {
            let (corner, middle) = ((left + width, y + height), left + width / 2.0);
            let outline = [(left, y), (corner.0, y), corner, (left, corner.1)];
            canvas.polygon(&outline, Colour::RED, (cell.depth * 50.0).round() / 100.0);
            canvas.frame((left, y), corner, Pen::solid(Colour::GREY, 0.8));
            canvas.text((middle, y + (height - number) / 2.0), Anchor::Middle, words);
            let below = Text::new(&cell.below).bold();
            canvas.text((middle, corner.1 - PADDING - number / 2.0), Anchor::Middle, &below);
        }
        y += height;
    }
    canvas.text((-10.0, top.midpoint(y)), Anchor::End, &name);
    y
}

/// A risk as it is told to a patient: in whole percent, but for the smallest.
fn rough_percent(risk: f64) -> String {
    match risk {
        0.995.. => ">99%".into(),
        0.0995.. => format!("{}%", number::fixed(100.0 * risk, 0)),
        _ => number::risk(risk),
    }
}
