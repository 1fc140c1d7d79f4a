//! A regression as scales that can be read with a ruler.

use cp_regression::{Nomogram, NomogramAxis, Value};

use crate::draw::{Anchor, Axis, Canvas, LINE, Pen, Text};
use crate::number::short;
use crate::{Colour, Figure};

/// The length of the scale of 100 points.
const WIDTH: f64 = 560.0;
/// The room for each axis's title, and the gap from it to the scales.
const TITLE_WIDTH: f64 = 210.0;
const MARGIN: f64 = 34.0;
const TICK: f64 = 5.0;
/// The least gap between two labels.
const GAP: f64 = 5.0;

/// A place along a scale, and its label.
type Mark = (f64, String);

/// The scale of points, each variable's axis under one of the `titles`, the total and the risk.
///
/// An effect that turns back continues on a line below. Crowded numbers keep only their ticks.
pub fn nomogram(nomogram: &Nomogram, titles: &[String]) -> Figure {
    let mut sheet = Sheet { canvas: Canvas::new(), bottom: 0.0 };
    let tens = (0..=10).map(|i| (WIDTH * f64::from(i) / 10.0, (10 * i).to_string()));
    sheet.row(Text::new("Points").bold(), |sheet| sheet.numbers(&tens.collect::<Vec<_>>()));
    let top = sheet.bottom;
    for (axis, title) in nomogram.axes.iter().zip(titles) {
        sheet.row(Text::wrapped(title, TITLE_WIDTH, 5), |sheet| sheet.axis(axis));
    }
    let bottom = sheet.bottom;

    // Totals that nobody would reach would only crowd the risks together.
    let last = nomogram.risks.last().filter(|(_, risk)| *risk > 0.99);
    let highest = last.map_or(nomogram.highest, |(total, _)| (1.05 * total).min(nomogram.highest));
    let totals = Axis::between("", 0.0, highest);
    let step = cp_data::disclosure::Step::within(highest / 7.0);
    let rounds = (0..).map(|i| step.times(f64::from(i))).take_while(|&total| total < highest);
    let mut marks: Vec<Mark> =
        rounds.map(|total| (WIDTH * totals.share(total), short(total))).collect();
    marks.push((WIDTH, String::new()));
    sheet.bottom += LINE / 2.0;
    sheet.row(Text::new("Total points").bold(), |sheet| sheet.numbers(&marks));
    let risk = |&(total, risk): &(f64, f64)| {
        (WIDTH * totals.share(total), format!("{}%", short(100.0 * risk)))
    };
    let marks: Vec<Mark> = nomogram.risks.iter().map(risk).collect();
    sheet.row(Text::new("Risk").bold(), |sheet| sheet.levels(&marks));

    let mut canvas = Canvas::new();
    for x in (0..=10).map(|i| WIDTH * f64::from(i) / 10.0) {
        canvas.line(&[(x, top - LINE), (x, bottom)], Pen::GRID);
    }
    canvas.overlay(sheet.canvas);
    canvas.finish("Nomogram")
}

/// A canvas that is filled from the top.
struct Sheet {
    canvas: Canvas,
    bottom: f64,
}

impl Sheet {
    /// Draws a row's scales with its title beside them.
    fn row(&mut self, title: Text, draw: impl FnOnce(&mut Sheet)) {
        let top = self.bottom;
        // A tall title is centred on the first scale.
        self.bottom += (title.height() / 2.0 - LINE - TICK).max(0.0);
        let middle = self.bottom + LINE + TICK;
        draw(self);
        self.canvas.text((-MARGIN, middle), Anchor::End, &title);
        self.bottom =
            self.bottom.max(top + title.height()).max(middle + title.height() / 2.0) + 12.0;
    }

    fn axis(&mut self, axis: &NomogramAxis) {
        let mark = |(value, points): &(Value, f64)| {
            (WIDTH * points / 100.0, value.to_string().replacen('-', minus(value), 1))
        };
        let marks: Vec<Mark> = axis.points.iter().map(mark).collect();
        if axis.is_discrete {
            return self.levels(&marks);
        }
        for (index, run) in runs(&marks).into_iter().enumerate() {
            if index > 0 {
                let turn = run[0].0;
                self.canvas
                    .line(&[(turn, self.bottom), (turn, self.bottom + LINE + TICK)], Pen::AXIS);
            }
            // The value at a turn was labelled on the line above.
            let mut run = run.to_vec();
            run.iter_mut().take(usize::from(index > 0)).for_each(|(_, label)| label.clear());
            self.numbers(&run);
        }
    }

    /// A line with its labels above it: the two ends, and then the shortest that there is room for.
    fn numbers(&mut self, marks: &[Mark]) {
        let y = self.line(marks);
        let mut order: Vec<usize> = (0..marks.len()).collect();
        let digits = |label: &str| label.trim_matches(['0', '.']).len();
        order.sort_by_key(|&i| (i != 0 && i + 1 != marks.len(), digits(&marks[i].1)));
        // A first mark without a label is a turn, whose line no label may cover.
        let turn = marks.first().filter(|mark| mark.1.is_empty()).map(|mark| (mark.0, 0.0));
        let mut tiers = [Vec::from_iter(turn), Vec::new()];
        for i in order.into_iter().filter(|&i| !marks[i].1.is_empty()) {
            let (x, label) = (marks[i].0, Text::new(&marks[i].1));
            let is_last = i + 1 == marks.len();
            // Only an end may go under the line, so that a short axis still shows its direction.
            let mut places = tiers.iter_mut().take(1 + usize::from(is_last));
            match places.position(|taken| claim(taken, x, label.width())) {
                Some(tier) => self.label(x, y, tier, &label),
                None => self.canvas.line(&[(x, y), (x, y - TICK / 2.0)], Pen::AXIS),
            }
        }
    }

    /// A line on which every mark is labelled: above it, or else as far below as it takes.
    fn levels(&mut self, marks: &[Mark]) {
        let (y, mut marks) = (self.line(marks), marks.to_vec());
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut tiers = vec![Vec::new(); marks.len()];
        for (x, label) in marks {
            let label = Text::wrapped(&label, 260.0, 1);
            // A long label near the start would run into the titles.
            let middle = x.max(label.width() / 2.0 - MARGIN + 8.0);
            let tier = tiers.iter_mut().position(|taken| claim(taken, middle, label.width()));
            self.tick(x, y, tier.unwrap_or(0));
            self.text(middle, y, tier.unwrap_or(0), &label);
        }
    }

    /// Draws the line that spans some marks, and gives its height.
    fn line(&mut self, marks: &[Mark]) -> f64 {
        self.bottom += LINE + TICK;
        let places = || marks.iter().map(|mark| mark.0);
        if let Some((from, to)) = places().reduce(f64::min).zip(places().reduce(f64::max)) {
            self.canvas
                .line(&[(from, self.bottom), (to, self.bottom)], Pen::solid(Colour::INK, 1.4));
        }
        self.bottom
    }

    fn label(&mut self, x: f64, y: f64, tier: usize, label: &Text) {
        self.tick(x, y, tier);
        self.text(x, y, tier, label);
    }

    fn tick(&mut self, x: f64, y: f64, tier: usize) {
        self.canvas.line(&[(x, y), (x, y + if tier == 0 { -TICK } else { TICK })], Pen::AXIS);
    }

    /// Tier 0 is above the line at `y`, and the others follow each other below it.
    fn text(&mut self, x: f64, y: f64, tier: usize, label: &Text) {
        let offset = TICK + LINE * (tier.max(1) as f64 - 0.5);
        let middle = if tier == 0 { y - offset } else { y + offset };
        self.canvas.text((x, middle), Anchor::Middle, label);
        self.bottom = self.bottom.max(middle + LINE / 2.0);
    }
}

fn minus(value: &Value) -> &'static str {
    if matches!(value, Value::Number(_)) { "\u{2212}" } else { "-" }
}

/// Takes the room for a label around `middle`, if it is free.
fn claim(taken: &mut Vec<(f64, f64)>, middle: f64, width: f64) -> bool {
    let is_free = taken.iter().all(|(x, other)| (x - middle).abs() >= (width + other) / 2.0 + GAP);
    taken.extend(is_free.then_some((middle, width)));
    is_free
}

/// The stretches over which the marks move one way. Each starts where the last ended, and a turn of
/// under two pixels is none.
fn runs(marks: &[Mark]) -> Vec<&[Mark]> {
    let (mut runs, mut start, mut furthest, mut direction) = (Vec::new(), 0, 0, 0.0);
    for i in 1..marks.len() {
        let moved = marks[i].0 - marks[furthest].0;
        if moved * direction < -2.0 {
            runs.push(&marks[start..=furthest]);
            (start, furthest, direction) = (furthest, i, -direction);
        } else if moved * direction > 0.0 || (direction == 0.0 && moved.abs() > 2.0) {
            (furthest, direction) = (i, moved.signum());
        }
    }
    runs.push(&marks[start..]);
    runs
}
