//! The participant flow diagram.

use crate::draw::{Anchor, Canvas, Pen, Point, Text};
use crate::{Colour, Figure, number};

const WIDTH: f64 = 220.0;
const GAP: f64 = 24.0;

/// One exclusion.
#[derive(Clone, Copy, Debug)]
pub struct FlowStep<'a> {
    /// Why rows were excluded.
    pub reason: &'a str,
    /// How many.
    pub excluded: usize,
}

/// From the `rows` in the file, through each exclusion, to the `sets` that the rest were divided
/// into, each with its description.
pub fn flow(rows: usize, steps: &[FlowStep], sets: &[String]) -> Figure {
    let mut canvas = Canvas::new();
    let middle = WIDTH / 2.0;
    let mut left = rows;
    let mut y = boxed(&mut canvas, (0.0, 0.0), WIDTH, &format!("{} records", number::count(rows)));
    for step in steps {
        left = left.saturating_sub(step.excluded);
        let reason = format!("{} excluded: {}", number::count(step.excluded), step.reason);
        let below = boxed(&mut canvas, (middle + 50.0, y + 12.0), WIDTH + 40.0, &reason);
        let branch = (y + 12.0 + below) / 2.0;
        arrow(&mut canvas, (middle, branch), (middle + 50.0, branch));
        arrow(&mut canvas, (middle, y), (middle, below + 12.0));
        let remaining = format!("{} remaining", number::count(left));
        y = boxed(&mut canvas, (0.0, below + 12.0), WIDTH, &remaining);
    }
    let width = if sets.len() > 2 { 160.0 } else { WIDTH };
    for (i, set) in sets.iter().enumerate() {
        let centre = middle + (i as f64 - (sets.len() - 1) as f64 / 2.0) * (width + 14.0);
        canvas.line(&[(middle, y), (middle, y + GAP / 2.0), (centre, y + GAP / 2.0)], Pen::AXIS);
        arrow(&mut canvas, (centre, y + GAP / 2.0), (centre, y + 1.4 * GAP));
        boxed(&mut canvas, (centre - width / 2.0, y + 1.4 * GAP), width, set);
    }
    canvas.finish("Participant flow")
}

/// Draws text in a box, and returns where the box ends.
fn boxed(canvas: &mut Canvas, (x, y): Point, width: f64, text: &str) -> f64 {
    let text = Text::wrapped(text, width - 12.0, 8);
    let bottom = y + text.height() + 16.0;
    canvas.frame((x, y), (x + width, bottom), Pen::AXIS);
    canvas.text((x + width / 2.0, (y + bottom) / 2.0), Anchor::Middle, &text);
    bottom
}

/// An arrow that points right or down.
fn arrow(canvas: &mut Canvas, from: Point, (x, y): Point) {
    canvas.line(&[from, (x, y)], Pen::AXIS);
    let back = if from.0 == x {
        [(x - 4.0, y - 8.0), (x + 4.0, y - 8.0)]
    } else {
        [(x - 8.0, y - 4.0), (x - 8.0, y + 4.0)]
    };
    canvas.polygon(&[(x, y), back[0], back[1]], Colour::INK, 1.0);
}
