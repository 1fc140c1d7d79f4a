//! A figure as PDF and PNG.

use std::sync::{Arc, LazyLock};

use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Family, Query, Weight};
use resvg::usvg::{FontResolver, Options, Tree};

use crate::{Error, Figure, Result};

const PIXELS_PER_INCH: f32 = 96.0;
const POINTS_PER_INCH: f32 = 72.0;
const DOTS_PER_INCH: f32 = 300.0;
const INCHES_PER_METRE: f32 = 39.37;

/// The built-in font first, and then the system's, for characters that it lacks.
static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_font_data(dejavu::sans::regular().to_vec());
    fonts.load_font_data(dejavu::sans::bold().to_vec());
    fonts.load_system_fonts();
    Arc::new(fonts)
});

impl Figure {
    /// The figure as a one-page vector PDF, with its font embedded.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        let (tree, scale) = (self.tree()?, POINTS_PER_INCH / PIXELS_PER_INCH);
        let size = Size::from_wh(tree.size().width() * scale, tree.size().height() * scale);
        let size = size.ok_or("the figure has no size").map_err(Error::encoding("PDF"))?;
        let mut document = krilla::Document::new();
        let mut page = document.start_page_with(PageSettings::new(size));
        page.surface().draw_svg(&tree, size, SvgSettings::default());
        page.finish();
        document.finish().map_err(|error| format!("{error:?}")).map_err(Error::encoding("PDF"))
    }

    /// The figure as a PNG of 300 dots per inch.
    pub fn png(&self) -> Result<Vec<u8>> {
        let (tree, scale) = (self.tree()?, DOTS_PER_INCH / PIXELS_PER_INCH);
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|side| (side * scale) as u32);
        let pixels = Pixmap::new(width, height).ok_or("the figure is too large");
        let mut pixels = pixels.map_err(Error::encoding("PNG"))?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        let dots = (DOTS_PER_INCH * INCHES_PER_METRE).round() as u32;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: dots,
            yppu: dots,
            unit: png::Unit::Meter,
        }));
        // The background is opaque, so premultiplied colours are the colours themselves.
        encoder.set_color(png::ColorType::Rgba);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(pixels.data())?;
            writer.finish()
        });
        written.map(|()| bytes).map_err(Error::encoding("PNG"))
    }

    /// All text is set in the built-in font, so that a figure looks the same on every machine.
    fn tree(&self) -> Result<Tree> {
        let font_resolver = FontResolver {
            select_font: Box::new(|font, fonts| {
                let families = &[Family::Name("DejaVu Sans")];
                fonts.query(&Query { families, weight: Weight(font.weight()), ..Query::default() })
            }),
            ..FontResolver::default()
        };
        let options = Options { fontdb: FONTS.clone(), font_resolver, ..Options::default() };
        Tree::from_str(self.svg(), &options).map_err(Error::encoding("SVG"))
    }
}
