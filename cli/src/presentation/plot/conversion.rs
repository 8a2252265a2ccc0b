//! A plot as PDF or PNG. Its font comes with the program, so it looks the same on every machine.

use std::error::Error;
use std::path::Path;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

/// Pixels for each unit: 300 to the inch, across the text of a page.
const SCALE: f32 = 2.0;
/// A plot of thousands of boards is made smaller to stay within this.
const MAX_PIXELS: f32 = 1e8;

#[derive(Clone, Copy)]
pub enum ImageFormat {
    Svg,
    Pdf,
    Png,
}

impl ImageFormat {
    pub fn of(path: &Path) -> Option<Self> {
        let (extension, formats) =
            (path.extension()?, [("svg", Self::Svg), ("pdf", Self::Pdf), ("png", Self::Png)]);
        formats.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|it| it.1)
    }

    pub fn convert(self, svg: &str) -> Result<Vec<u8>, Box<dyn Error>> {
        Ok(match self {
            Self::Svg => svg.into(),
            Self::Pdf => svg2pdf::to_pdf(&tree(svg)?, Default::default(), Default::default())
                .map_err(|error| error.to_string())?,
            Self::Png => {
                let tree = tree(svg)?;
                let (width, height) = (tree.size().width(), tree.size().height());
                let scale = SCALE.min((MAX_PIXELS / (width * height)).sqrt());
                let image = Pixmap::new((width * scale) as u32, (height * scale) as u32);
                let mut image = image.ok_or("it has no size")?;
                resvg::render(&tree, Transform::from_scale(scale, scale), &mut image.as_mut());
                image.encode_png()?
            }
        })
    }
}

fn tree(svg: &str) -> Result<Tree, resvg::usvg::Error> {
    let mut options = Options::default();
    let fonts = options.fontdb_mut();
    // It is about as wide as Helvetica, for which plots are laid out.
    for font in [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()] {
        fonts.load_font_data(font.into());
    }
    let family = fonts.faces().next().map(|face| face.families[0].0.clone());
    fonts.set_sans_serif_family(family.unwrap_or_default());
    Tree::from_str(svg, &options)
}
