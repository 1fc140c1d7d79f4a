//! A layout with two axes.

use cp_stats::Estimate;

use super::{Anchor, Axis, Canvas, Colour, Figure, Key, Pen, Point, Text};

/// Axes, a grid and a legend. Its methods take data values and stay inside the axes.
pub(crate) struct Plot {
    pub canvas: Canvas,
    pub x: Axis,
    pub y: Axis,
    size: Point,
    legend: Vec<(Key, String)>,
}

impl Plot {
    /// For axes in the same units.
    pub const SQUARE: Point = (340.0, 340.0);
    pub const WIDE: Point = (380.0, 270.0);

    pub fn new(x: Axis, y: Axis, size: Point) -> Plot {
        let (mut canvas, (width, height)) = (Canvas::new(), size);
        let mut widest: f64 = 0.0;
        for (value, label) in &y.ticks {
            let (at, label) = (height * (1.0 - y.share(*value)), Text::new(label));
            canvas.line(&[(0.0, at), (width, at)], Pen::GRID);
            canvas.line(&[(-5.0, at), (0.0, at)], Pen::AXIS);
            canvas.text((-8.0, at), Anchor::End, &label);
            widest = widest.max(label.width());
        }
        let title = Text::wrapped(&y.title, height + 30.0, 3).turned(90.0);
        canvas.text((-widest - 12.0 - title.height() / 2.0, height / 2.0), Anchor::Middle, &title);
        x.draw_below(&mut canvas, width, height);
        canvas.line(&[(0.0, 0.0), (0.0, height)], Pen::AXIS);
        Plot { canvas, x, y, size, legend: Vec::new() }
    }

    /// Where a data point is drawn; one outside the axes moves to their edge.
    pub fn at(&self, (x, y): Point) -> Point {
        let (across, up) = (self.x.share(x).clamp(0.0, 1.0), self.y.share(y).clamp(0.0, 1.0));
        (self.size.0 * across, self.size.1 * (1.0 - up))
    }

    /// A line, broken where it leaves the vertical axis's range.
    pub fn line(&mut self, points: &[Point], pen: Pen) {
        let inside = |y: f64| y.clamp(self.y.low, self.y.high);
        // The point at which the segment from `a` towards `b` is first inside.
        let entry = |a: Point, b: Point| match inside(a.1) {
            y if y == a.1 => a,
            y => (a.0 + (b.0 - a.0) * (y - a.1) / (b.1 - a.1), y),
        };
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        for pair in points.windows(2) {
            let (a, b) = (pair[0], pair[1]);
            if inside(a.1) == inside(b.1) && inside(a.1) != a.1 && inside(b.1) != b.1 {
                continue;
            }
            let (from, to) = (self.at(entry(a, b)), self.at(entry(b, a)));
            match pieces.last_mut() {
                Some(piece) if piece.last() == Some(&from) => piece.push(to),
                _ => pieces.push(vec![from, to]),
            }
        }
        pieces.iter().for_each(|piece| self.canvas.line(piece, pen));
    }

    /// A series's line, with its entry in the legend.
    pub fn series(&mut self, name: &str, colour: Colour, points: impl IntoIterator<Item = Point>) {
        let pen = Pen::series(colour);
        self.line(&points.into_iter().collect::<Vec<_>>(), pen);
        self.key(Key::Line(pen), name);
    }

    /// A pale band through the intervals at each `x`.
    pub fn band(&mut self, intervals: impl IntoIterator<Item = (f64, Estimate)>, colour: Colour) {
        let limits =
            |(x, y): (f64, Estimate)| Some((self.at((x, y.lower?)), self.at((x, y.upper?))));
        let (mut outline, upper): (Vec<Point>, Vec<Point>) =
            intervals.into_iter().filter_map(limits).unzip();
        outline.extend(upper.iter().rev());
        self.canvas.polygon(&outline, colour, 0.14);
    }

    /// A dot for the estimate at each `x`, on a line through its interval.
    pub fn estimates(&mut self, values: impl IntoIterator<Item = (f64, Estimate)>, colour: Colour) {
        for (x, y) in values {
            if let (Some(lower), Some(upper)) = (y.lower, y.upper) {
                self.line(&[(x, lower), (x, upper)], Pen::solid(colour, 1.0));
            }
            self.dots(&[(x, y.estimate.unwrap_or(f64::NAN))], 3.0, colour, 1.0);
        }
    }

    pub fn dots(&mut self, points: &[Point], radius: f64, colour: Colour, opacity: f64) {
        let points: Vec<Point> = points.iter().map(|&point| self.at(point)).collect();
        self.canvas.dots(points, radius, colour, opacity);
    }

    /// Adds an entry to the legend.
    pub fn key(&mut self, key: Key, label: &str) {
        self.legend.push((key, label.into()));
    }

    pub fn finish(mut self, title: &str) -> Figure {
        self.canvas.legend(&self.legend, self.size.0 + 20.0);
        self.canvas.finish(title)
    }
}
