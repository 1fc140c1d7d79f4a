//! Keys to lines, marks and colour scales. They go outside the data, so they hide none.

use super::{Anchor, Canvas, Colour, Pen, Point, Text};

/// The sample beside a legend's label.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    Line(Pen),
    Dot(Colour),
    Block(Colour),
}

impl Canvas {
    /// Lists the entries under everything drawn so far, in as many columns as fit in `width`.
    pub fn legend(&mut self, entries: &[(Key, String)], width: f64) {
        const SAMPLE: f64 = 28.0;
        let labels: Vec<Text> =
            entries.iter().map(|(_, label)| Text::wrapped(label, width - SAMPLE, 3)).collect();
        let column = labels.iter().map(Text::width).fold(0.0, f64::max) + SAMPLE + 12.0;
        let columns = ((width / column) as usize).max(1);
        let mut top = self.far_corner().1 + 8.0;
        for (entries, labels) in entries.chunks(columns).zip(labels.chunks(columns)) {
            let height = labels.iter().map(Text::height).fold(0.0, f64::max) + 2.0;
            for (i, ((key, _), label)) in entries.iter().zip(labels).enumerate() {
                let (x, y) = (i as f64 * column, top + height / 2.0);
                match *key {
                    Key::Line(pen) => self.line(&[(x, y), (x + 22.0, y)], pen),
                    Key::Dot(colour) => self.dots([(x + 11.0, y)], 4.0, colour, 1.0),
                    Key::Block(colour) => {
                        self.rectangle((x + 5.0, y - 6.0), (x + 17.0, y + 6.0), colour)
                    }
                }
                self.text((x + SAMPLE, y), Anchor::Start, label);
            }
            top += height;
        }
    }

    /// An upright colour scale whose top left corner is `at`, with labels from bottom to top.
    pub fn colour_bar(
        &mut self,
        at: Point,
        height: f64,
        colour: fn(f64) -> Colour,
        labels: &[&str],
        title: &str,
    ) {
        const STEPS: u32 = 32;
        let y = |share: f64| at.1 + height * (1.0 - share);
        for step in 0..STEPS {
            let share = |offset: f64| (f64::from(step) + offset) / f64::from(STEPS);
            let (from, to) = ((at.0, y(share(0.0))), (at.0 + 12.0, y(share(1.0)) - 0.5));
            self.rectangle(from, to, colour(share(0.5)));
        }
        for (i, label) in labels.iter().enumerate() {
            let level = y(i as f64 / (labels.len() - 1) as f64);
            self.text((at.0 + 17.0, level), Anchor::Start, &Text::new(label));
        }
        let title = Text::new(title).turned(90.0);
        self.text((self.far_corner().0 + 10.0, y(0.5)), Anchor::Middle, &title);
    }
}
