//! The radar chart.

use std::f64::consts::TAU;

use super::Series;
use crate::draw::{Anchor, Canvas, Key, Pen, Point, Text};
use crate::{Colour, Figure, number};

const RADIUS: f64 = 140.0;

/// Each model's value, from 0 at the centre to 1 at the rim, on a spoke for each metric.
pub fn radar(metrics: &[&str], models: &[Series<Vec<f64>>]) -> Figure {
    let direction = |spoke: usize| (TAU * spoke as f64 / metrics.len() as f64).sin_cos();
    let at = |spoke: usize, value: f64| -> Point {
        let (sin, cos) = direction(spoke);
        (RADIUS * (1.0 + value * sin), RADIUS * (1.0 - value * cos))
    };
    let ring = |value: &dyn Fn(usize) -> f64| -> Vec<Point> {
        let full_circle = (0..metrics.len()).cycle().take(metrics.len() + 1);
        full_circle.map(|spoke| at(spoke, value(spoke))).collect()
    };
    let levels = [0.2, 0.4, 0.6, 0.8, 1.0];
    let mut canvas = Canvas::new();
    levels.iter().for_each(|&level| canvas.line(&ring(&|_| level), Pen::GRID));
    for (spoke, metric) in metrics.iter().enumerate() {
        canvas.line(&[at(spoke, 0.0), at(spoke, 1.0)], Pen::GRID);
        let anchor = match direction(spoke).0 {
            sin if sin > 0.1 => Anchor::Start,
            sin if sin < -0.1 => Anchor::End,
            _ => Anchor::Middle,
        };
        canvas.text(at(spoke, 1.12), anchor, &Text::wrapped(metric, 110.0, 2));
    }
    let mut legend = Vec::new();
    for model in models {
        let pen = Pen::series(model.colour);
        let outline =
            ring(&|spoke| model.data.get(spoke).map_or(f64::NAN, |value| value.clamp(0.0, 1.0)));
        canvas.line(&outline, pen);
        canvas.dots(outline, 2.5, model.colour, 1.0);
        legend.push((Key::Line(pen), model.name.into()));
    }
    for level in levels {
        let label = Text::new(&number::fixed(level, 1)).colour(Colour::GREY);
        canvas.text((RADIUS + 4.0, RADIUS * (1.0 - level) + 4.0), Anchor::Start, &label);
    }
    canvas.legend(&legend, 2.4 * RADIUS);
    canvas.finish("Metrics of each model")
}
