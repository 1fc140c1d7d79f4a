//! Shapes and text as SVG.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};

use super::text::SIZE;
use super::{Anchor, Colour, LINE, Text};

/// A position in pixels, `y` downwards.
pub(crate) type Point = (f64, f64);

/// A finished figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    svg: String,
    size: (f64, f64),
    canvas: Canvas,
    title: String,
}

impl Figure {
    /// The figure as an SVG document, which is also valid inside HTML.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// Its width and height in pixels, 96 to the inch.
    pub fn size(&self) -> (f64, f64) {
        self.size
    }

    /// The figure under a line of text, such as a heading or a warning that its data is simulated.
    pub fn headed(&self, text: &str) -> Figure {
        let mut canvas = self.canvas.clone();
        let (low, high) = (canvas.low, canvas.high);
        let heading = Text::wrapped(text, (high.0 - low.0).max(200.0) / 1.12, 3).bold();
        let at = ((low.0 + high.0) / 2.0, low.1 - 6.0 - heading.height() / 2.0);
        canvas.text(at, Anchor::Middle, &heading);
        canvas.finish(&format!("{text}: {}", self.title))
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashes: Option<&'static str>,
}

impl Pen {
    pub const AXIS: Pen = Pen::solid(Colour::INK, 1.0);
    pub const GRID: Pen = Pen::solid(Colour::GRID, 1.0);
    /// A line to compare with, such as the diagonal.
    pub const GUIDE: Pen = Pen { colour: Colour::GREY, width: 1.0, dashes: Some("5 4") };

    pub const fn solid(colour: Colour, width: f64) -> Pen {
        Pen { colour, width, dashes: None }
    }

    /// The line of a series. Each colour of the palette has its own dashes, for print in grey.
    pub fn series(colour: Colour) -> Pen {
        const DASHES: [Option<&str>; 5] =
            [None, Some("8 3"), Some("2 2"), Some("9 3 2 3"), Some("4 3")];
        match (0..10).position(|index| Colour::series(index) == colour) {
            Some(index) => Pen { colour, width: 1.7, dashes: DASHES[index % DASHES.len()] },
            None => Pen::solid(colour, 2.2),
        }
    }
}

/// A drawing that grows to hold whatever is put on it, so that nothing is clipped.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Canvas {
    body: String,
    low: Point,
    high: Point,
}

impl Canvas {
    pub fn new() -> Canvas {
        Canvas { body: String::new(), low: (0.0, 0.0), high: (0.0, 0.0) }
    }

    /// The corner of everything drawn so far that is furthest right and down.
    pub fn far_corner(&self) -> Point {
        self.high
    }

    pub fn line(&mut self, points: &[Point], pen: Pen) {
        let path = self.path(points);
        self.add(html! {
            path d=(path) fill="none" stroke=(pen.colour) stroke-width=(pen.width)
                stroke-dasharray=[pen.dashes] stroke-linejoin="round" {}
        });
    }

    pub fn polygon(&mut self, points: &[Point], fill: Colour, opacity: f64) {
        let path = self.path(points);
        self.add(html! { path d=(path) fill=(fill) fill-opacity=[(opacity < 1.0).then_some(opacity)] {} });
    }

    pub fn rectangle(&mut self, a: Point, b: Point, fill: Colour) {
        self.polygon(&[a, (b.0, a.1), b, (a.0, b.1)], fill, 1.0);
    }

    pub fn frame(&mut self, a: Point, b: Point, pen: Pen) {
        self.line(&[a, (b.0, a.1), b, (a.0, b.1), a, (b.0, a.1)], pen);
    }

    /// Dots of one colour, as a single path of round caps: a dozen bytes each. Each has a little
    /// length, since PDF viewers drop a segment that has none.
    pub fn dots(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        radius: f64,
        colour: Colour,
        opacity: f64,
    ) {
        let mut path = String::new();
        for (x, y) in points.into_iter().filter(finite) {
            self.include((x - radius, y - radius));
            self.include((x + radius, y + radius));
            let _ = write!(path, "M{x:.1} {y:.1}h.1");
        }
        if !path.is_empty() {
            self.add(html! {
                path d=(path) stroke=(colour) stroke-width=(2.0 * radius) stroke-linecap="round"
                    stroke-opacity=(opacity) {}
            });
        }
    }

    pub fn text(&mut self, (x, y): Point, anchor: Anchor, text: &Text) {
        if !finite(&(x, y)) {
            return;
        }
        let (name, before) = match anchor {
            Anchor::Start => (None, 0.0),
            Anchor::Middle => (Some("middle"), 0.5),
            Anchor::End => (Some("end"), 1.0),
        };
        let (sin, cos) = (-text.turn).to_radians().sin_cos();
        for along in [-before * text.width(), (1.0 - before) * text.width()] {
            for across in [-text.height() / 2.0, text.height() / 2.0] {
                self.include((x + along * cos - across * sin, y + along * sin + across * cos));
            }
        }
        let turn = (text.turn != 0.0).then(|| format!("rotate({} {x:.1} {y:.1})", -text.turn));
        for (i, line) in text.lines.iter().enumerate() {
            let baseline = y - text.height() / 2.0 + (i as f64 + 0.5) * LINE + 0.35 * SIZE;
            self.add(html! {
                text x=(format!("{x:.1}")) y=(format!("{baseline:.1}")) text-anchor=[name] transform=[&turn]
                    fill=[(text.colour != Colour::INK).then_some(text.colour)]
                    font-weight=[text.bold.then_some("bold")] { (line) }
            });
        }
    }

    /// Draws another canvas on top of this one.
    pub fn overlay(&mut self, other: Canvas) {
        self.include(other.low);
        self.include(other.high);
        self.body += &other.body;
    }

    /// The figure, with a `title` for screen readers.
    pub fn finish(self, title: &str) -> Figure {
        const MARGIN: f64 = 8.0;
        let (left, top) = ((self.low.0 - MARGIN).floor(), (self.low.1 - MARGIN).floor());
        let (width, height) =
            ((self.high.0 + MARGIN - left).ceil(), (self.high.1 + MARGIN - top).ceil());
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
                viewBox={ (left) " " (top) " " (width) " " (height) } fill=(Colour::INK) font-size=(SIZE)
                font-family="Helvetica, Arial, sans-serif" {
                title { (Text::new(title).lines[0]) }
                rect x=(left) y=(top) width=(width) height=(height) fill=(Colour::WHITE) {}
                (PreEscaped(&self.body))
            }
        };
        Figure { svg: svg.into_string(), size: (width, height), canvas: self, title: title.into() }
    }

    /// Path data through the finite points, without those too near the last to be seen.
    fn path(&mut self, points: &[Point]) -> String {
        let (mut path, mut last) = (String::new(), (f64::MIN, f64::MIN));
        for (i, &(x, y)) in points.iter().enumerate().filter(|(_, point)| finite(point)) {
            if (x - last.0).hypot(y - last.1) >= 0.5 || i + 1 == points.len() {
                let _ = write!(path, "{}{x:.1} {y:.1}", if path.is_empty() { 'M' } else { ' ' });
                self.include((x, y));
                last = (x, y);
            }
        }
        path
    }

    fn include(&mut self, (x, y): Point) {
        self.low = (self.low.0.min(x), self.low.1.min(y));
        self.high = (self.high.0.max(x), self.high.1.max(y));
    }

    fn add(&mut self, markup: Markup) {
        self.body.push_str(&markup.0);
    }
}

fn finite(point: &Point) -> bool {
    point.0.is_finite() && point.1.is_finite()
}
