//! Colours that stay distinct for colour-blind readers.

use std::fmt;

/// A colour as red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    pub(crate) const INK: Colour = Colour(0x22, 0x22, 0x22);
    pub(crate) const GREY: Colour = Colour(0x80, 0x80, 0x80);
    pub(crate) const PALE: Colour = Colour(0xb4, 0xb4, 0xb4);
    pub(crate) const GRID: Colour = Colour(0xe6, 0xe6, 0xe6);
    pub(crate) const WHITE: Colour = Colour(0xff, 0xff, 0xff);
    /// Low values, and whatever lowers the risk.
    pub(crate) const BLUE: Colour = Colour(0x00, 0x72, 0xb2);
    /// High values, and whatever raises the risk.
    pub(crate) const RED: Colour = Colour(0xd5, 0x5e, 0x00);

    /// The colour of the `index`th series: Okabe and Ito's palette without its yellow, then four
    /// of Paul Tol's muted colours, and round again.
    pub fn series(index: usize) -> Colour {
        const PALETTE: [Colour; 10] = [
            Colour::BLUE,
            Colour::RED,
            Colour(0x00, 0x9e, 0x73),
            Colour(0xcc, 0x79, 0xa7),
            Colour(0xe6, 0x9f, 0x00),
            Colour(0x56, 0xb4, 0xe9),
            Colour(0x33, 0x22, 0x88),
            Colour(0x99, 0x99, 0x33),
            Colour(0x88, 0x22, 0x55),
            Colour(0x11, 0x77, 0x33),
        ];
        PALETTE[index % PALETTE.len()]
    }

    /// The colour a `share` of the way from this one to `other`.
    pub(crate) fn towards(self, other: Colour, share: f64) -> Colour {
        let mix = |a: u8, b: u8| {
            (f64::from(a) + (f64::from(b) - f64::from(a)) * share.clamp(0.0, 1.0)).round() as u8
        };
        Colour(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2))
    }

    /// Blue at 0, through white, to red at 1.
    pub(crate) fn diverging(share: f64) -> Colour {
        let end = if share < 0.5 { Colour::BLUE } else { Colour::RED };
        Colour::WHITE.towards(end, (2.0 * share - 1.0).abs())
    }

    /// Blue at 0 to red at 1, never pale, for dots.
    pub(crate) fn low_to_high(share: f64) -> Colour {
        const MIDDLE: Colour = Colour(0xb0, 0x8f, 0xc0);
        let end = if share < 0.5 { Colour::BLUE } else { Colour::RED };
        MIDDLE.towards(end, (2.0 * share - 1.0).abs())
    }

    /// The text colour that reads best on this one.
    pub(crate) fn contrast(self) -> Colour {
        let brightness =
            0.299 * f64::from(self.0) + 0.587 * f64::from(self.1) + 0.114 * f64::from(self.2);
        if brightness < 135.0 { Colour::WHITE } else { Colour::INK }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
