//! A figure as PNG.

use resvg::tiny_skia::{Pixmap, Transform};

use super::tree::{PIXELS_PER_INCH, tree};
use crate::{Error, Figure, Result};

const DOTS_PER_INCH: f32 = 300.0;
const INCHES_PER_METRE: f32 = 39.37;

pub(super) fn encode(figure: &Figure) -> Result<Vec<u8>> {
    let (tree, scale) = (tree(figure)?, DOTS_PER_INCH / PIXELS_PER_INCH);
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * scale) as u32);
    let pixels = Pixmap::new(width, height).ok_or("the figure is too large");
    let mut pixels = pixels.map_err(Error::encoding("PNG"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    let dots = (DOTS_PER_INCH * INCHES_PER_METRE).round() as u32;
    let resolution = png::PixelDimensions { xppu: dots, yppu: dots, unit: png::Unit::Meter };
    encoder.set_pixel_dims(Some(resolution));
    // The background is opaque, so premultiplied colours are the colours themselves.
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels.data())?;
        writer.finish()
    });
    written.map(|()| bytes).map_err(Error::encoding("PNG"))
}
