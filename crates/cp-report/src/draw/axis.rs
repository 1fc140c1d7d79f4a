//! Scales and their ticks.

use super::{Anchor, Canvas, Pen, Text};
use crate::number;

/// A labelled range of values.
#[derive(Clone)]
pub(crate) struct Axis {
    pub title: String,
    pub low: f64,
    pub high: f64,
    log: bool,
    pub(super) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// Exactly `low` to `high`, with round ticks.
    pub fn between(title: &str, low: f64, high: f64) -> Axis {
        let rough = (high - low) / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().find(|&m| m * power >= rough).unwrap_or(10.0) * power;
        let decimals = (-(step * 1.001).log10().floor()).max(0.0) as usize;
        let label = |x| {
            if (1e-6..1e8).contains(&step) { number::fixed(x, decimals) } else { number::short(x) }
        };
        let ticks = (0..8).map(|i| ((low / step - 1e-9).ceil() + f64::from(i)) * step);
        let ticks = ticks.filter(|&x| x <= high + 1e-9 * step).map(|x| (x, label(x))).collect();
        Axis { title: title.into(), low, high, log: false, ticks }
    }

    /// From 0 to 1.
    pub fn unit(title: &str) -> Axis {
        Axis::between(title, 0.0, 1.0)
    }

    /// The finite `values`, with a little room at each end that is not zero.
    pub fn around(title: &str, values: impl IntoIterator<Item = f64>) -> Axis {
        let (low, high) = extent(values);
        let room = |end: f64| if end == 0.0 { 0.0 } else { 0.04 * (high - low) };
        Axis::between(title, low - room(low), high + room(high))
    }

    /// The positive `values`, on a log scale.
    pub fn log_around(title: &str, values: impl IntoIterator<Item = f64>) -> Axis {
        let logs = Axis::around(title, values.into_iter().map(f64::log10));
        let (low, high) = (10f64.powf(logs.low), 10f64.powf(logs.high));
        let decades = logs.high - logs.low;
        let multiples: &[f64] = if decades < 2.2 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (logs.low.floor() as i32..=logs.high as i32)
            .filter(|p| p % (1 + decades as i32 / 6) == 0);
        let ticks = powers.flat_map(|p| multiples.iter().map(move |m| m * 10f64.powi(p)));
        let ticks: Vec<_> =
            ticks.filter(|x| (low..=high).contains(x)).map(|x| (x, number::short(x))).collect();
        let linear = Axis::between(title, low, high);
        Axis {
            log: true,
            ticks: if ticks.len() < 3 && decades < 1.0 { linear.ticks.clone() } else { ticks },
            ..linear
        }
    }

    /// The same range with ticks of the caller's.
    pub fn with_ticks(self, ticks: impl IntoIterator<Item = (f64, String)>) -> Axis {
        Axis { ticks: ticks.into_iter().collect(), ..self }
    }

    /// The axis extended to a labelled place beyond its values.
    pub fn with_place(mut self, at: f64, label: &str) -> Axis {
        self.ticks.push((at, label.into()));
        Axis { high: at + (at - self.high) / 2.0, ..self }
    }

    /// The same axis with its ticks, which are shares, written as percentages.
    pub fn in_percent(mut self) -> Axis {
        self.ticks
            .iter_mut()
            .for_each(|(x, label)| *label = format!("{}%", number::short(100.0 * *x)));
        self
    }

    /// The same axis with ticks at whole numbers only.
    pub fn in_whole_numbers(mut self) -> Axis {
        self.ticks.retain(|(x, _)| (x - x.round()).abs() < 1e-9);
        self.ticks.iter_mut().for_each(|(x, label)| *label = number::fixed(*x, 0));
        self
    }

    /// How far along the axis `x` is, from 0 to 1 inside it.
    pub fn share(&self, x: f64) -> f64 {
        let scale = |x: f64| if self.log { x.ln() } else { x };
        (scale(x) - scale(self.low)) / (scale(self.high) - scale(self.low))
    }

    /// Draws it under an area `width` wide, from the origin down to `bottom`, with grid lines.
    pub(super) fn draw_below(&self, canvas: &mut Canvas, width: f64, bottom: f64) {
        let labels: Vec<Text> =
            self.ticks.iter().map(|(_, label)| Text::wrapped(label, 130.0, 1)).collect();
        let gap =
            |i: usize| (self.share(self.ticks[i].0) - self.share(self.ticks[i - 1].0)) * width;
        let crowded = (1..labels.len())
            .any(|i| (labels[i - 1].width() + labels[i].width()) / 2.0 > gap(i) - 2.0);
        for ((value, _), label) in self.ticks.iter().zip(labels) {
            let x = self.share(*value) * width;
            canvas.line(&[(x, 0.0), (x, bottom)], Pen::GRID);
            canvas.line(&[(x, bottom), (x, bottom + 5.0)], Pen::AXIS);
            if crowded {
                canvas.text((x, bottom + 11.0), Anchor::End, &label.turned(45.0));
            } else {
                canvas.text((x, bottom + 16.0), Anchor::Middle, &label);
            }
        }
        canvas.line(&[(0.0, bottom), (width, bottom)], Pen::AXIS);
        let title = Text::wrapped(&self.title, width + 40.0, 3);
        let below = canvas.far_corner().1 + 5.0 + title.height() / 2.0;
        canvas.text((width / 2.0, below), Anchor::Middle, &title);
    }
}

/// The lowest and highest finite values, moved apart if they are equal.
fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|x| x.is_finite());
    match finite.fold(None, |ends, x| {
        ends.map_or(Some((x, x)), |(low, high): (f64, f64)| Some((low.min(x), high.max(x))))
    }) {
        Some((low, high)) if high - low > 1e-9 * high.abs() => (low, high),
        Some((x, _)) if x != 0.0 => (x - 0.1 * x.abs(), x + 0.1 * x.abs()),
        _ => (0.0, 1.0),
    }
}
