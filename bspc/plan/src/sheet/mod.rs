//! A plan as it was drawn. Vector drawings are painted into pixels too, so that one method reads
//! them all: their walls are as often loose lines and overlapping shapes as a scan's are.

mod dxf;
mod svg;
mod svg_cost;

use formats::{Diagnostic, Log};
use glam::{DVec2, IVec2};
use image::{RgbImage, Rgba, RgbaImage};

use super::Stroke;
use super::raster::{Grid, centre, pixels_between};

pub(super) type Rgb = [u8; 3];

/// A larger picture is reduced. This is an A3 sheet at 180 dots an inch.
const MAX_PIXELS: i32 = 6_000_000;
/// A picture is worked on at twice its size, to tell widths to half a pixel, up to this many.
const MAX_DOUBLED: i32 = 3_000_000;
/// In a picture with no side longer than this, each pixel was put there on purpose.
const PIXEL_ART: i32 = 128;

/// From 0 for black to 1 for white.
pub(super) fn lightness([r, g, b]: Rgb) -> f32 {
    let luma = 0.3 * f32::from(r) + 0.59 * f32::from(g) + 0.11 * f32::from(b);
    // A strong colour stands out from white paper more than its luma says.
    (0.55 * luma + 0.45 * f32::from(r.min(g).min(b))).min(255.0) / 255.0
}

/// The drawing of one storey.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub(super) pixels: Grid<Rgb>,
    /// How many of `pixels` go to one pixel of the file, or to one unit of a DXF drawing.
    pub(super) density: f64,
    /// The length in metres of a unit of the drawing, if it says.
    pub(super) unit: Option<f64>,
    pub(super) strokes: Vec<Stroke>,
}

impl Sheet {
    /// Reads a picture, an SVG or a DXF drawing, known by its bytes. `layers` picks those of a
    /// DXF drawing; if it is empty, they are picked by their names.
    pub fn read(bytes: &[u8], layers: &[String], log: &mut Log) -> Result<Self, Diagnostic> {
        if let Some(error) = other_drawing(bytes) {
            Err(error)
        } else if formats::dxf::is_dxf(bytes) {
            dxf::paint(&formats::dxf::parse(bytes)?, layers, log)
        } else if svg::is_svg(bytes) {
            svg::paint(bytes, log)
        } else {
            Ok(Self::from_picture(&formats::picture::decode(bytes)?.into_rgba8()))
        }
    }

    /// Whether `bytes` start as a drawing does, and not as a map or a level.
    pub fn recognises(bytes: &[u8]) -> bool {
        image::guess_format(bytes).is_ok()
            || formats::dxf::is_dxf(bytes)
            || svg::is_svg(bytes)
            || other_drawing(bytes).is_some()
    }

    /// For a picture that is decoded already. A very large one is reduced.
    pub fn from_picture(picture: &RgbaImage) -> Self {
        let size = IVec2::new(picture.width() as i32, picture.height() as i32);
        let backdrop = backdrop(picture);
        let pixel = |at: IVec2| {
            let Some(&Rgba([r, g, b, alpha])) = picture.get_pixel_checked(at.x as u32, at.y as u32)
            else {
                return [backdrop; 3];
            };
            let (alpha, behind) = (u32::from(alpha), u32::from(backdrop));
            [r, g, b].map(|part| ((u32::from(part) * alpha + behind * (255 - alpha)) / 255) as u8)
        };
        let excess = size.as_dvec2().element_product() / f64::from(MAX_PIXELS);
        let step = excess.sqrt().ceil().max(1.0) as i32;
        let pixels = match step {
            1 => Grid::from_fn(size.max(IVec2::ONE), pixel),
            _ => Grid::from_fn((size + step - 1) / step, |at| {
                reduce(pixels_between(at * step, ((at + 1) * step).min(size)).map(pixel))
            }),
        };
        Self { pixels, density: 1.0 / f64::from(step), unit: None, strokes: Vec::new() }
    }

    /// The drawing, as it is read.
    pub fn picture(&self) -> RgbImage {
        let size = self.pixels.size.as_uvec2();
        RgbImage::from_fn(size.x, size.y, |x, y| self.pixels[IVec2::new(x as i32, y as i32)].into())
    }

    /// Its size, as a [`Stroke`] measures it.
    pub fn extent(&self) -> DVec2 {
        self.pixels.size.as_dvec2() / self.density
    }
}

/// The grey that shows through a transparent picture: black if all that is drawn on it is pale.
fn backdrop(picture: &RgbaImage) -> u8 {
    let (mut clear, mut pale, mut dark) = (0usize, 0usize, 0usize);
    for &Rgba([r, g, b, alpha]) in picture.pixels() {
        match alpha {
            0..128 => clear += 1,
            _ if lightness([r, g, b]) > 0.8 => pale += 1,
            _ => dark += 1,
        }
    }
    if clear > 0 && dark * 200 < pale { 0 } else { 255 }
}

/// The mean, drawn half way to the pixel that is least like it, so that a hairline survives.
fn reduce(pixels: impl Iterator<Item = Rgb>) -> Rgb {
    let pixels: smallvec::SmallVec<[glam::Vec3; 36]> =
        pixels.map(|pixel| pixel.map(f32::from).into()).collect();
    let mean = pixels.iter().sum::<glam::Vec3>() / pixels.len() as f32;
    let odd =
        pixels.iter().max_by(|a, b| a.distance_squared(mean).total_cmp(&b.distance_squared(mean)));
    mean.midpoint(*odd.unwrap_or(&mean)).to_array().map(|part| part.round() as u8)
}

/// The formats that plans come in but that cannot be read, and the way out of each.
fn other_drawing(bytes: &[u8]) -> Option<Diagnostic> {
    let holds = |name: &[u8]| bytes.windows(name.len()).any(|window| window == name);
    let is_dwfx = || bytes.starts_with(b"PK\x03\x04") && (holds(b"dwf/") || holds(b".dwfseq"));
    let (kind, help) = if bytes.starts_with(b"(DWF V") || bytes.starts_with(b"(W2D V") || is_dwfx()
    {
        (
            "DWF",
            "ask for the drawing as DXF (in AutoCAD: Save As, DXF), or open it in a DWF viewer and save the sheet as PNG",
        )
    } else if bytes.starts_with(b"AC10") {
        ("DWG", "save it as DXF: in AutoCAD with Save As, or with LibreDWG's dwg2dxf")
    } else if bytes.starts_with(b"%PDF") {
        ("PDF", "save the page as PNG or SVG, as `pdftoppm -png -r 150 plan.pdf plan` does")
    } else {
        return None;
    };
    Some(
        Diagnostic::error(
            "unread-drawing",
            format!("this is a {kind} drawing, which cannot be read"),
        )
        .with_help(help),
    )
}

/// A sheet as it is worked on. All masks and outlines are `zoom` times the size of `pixels`.
#[derive(Clone)]
pub(super) struct Page {
    pub pixels: Grid<Rgb>,
    pub zoom: i32,
    /// The size of the smallest detail that can be trusted, in working pixels.
    pub grain: f64,
    /// How many working pixels go to one pixel of the file.
    pub density: f64,
}

impl Page {
    /// Lays the sheets on pages of one size, with their top left corners together.
    pub fn stack(sheets: &[Sheet]) -> Vec<Self> {
        let Some(ground) = sheets.first() else { return Vec::new() };
        let ratio = |sheet: &Sheet| (sheet.density / ground.density).clamp(0.5, 2.0);
        let size_of = |sheet: &Sheet| (sheet.pixels.size.as_dvec2() / ratio(sheet)).as_ivec2();
        let size = sheets.iter().map(size_of).fold(IVec2::ONE, IVec2::max);
        let (zoom, grain) = match size.max_element() {
            side @ ..=PIXEL_ART => (4 * PIXEL_ART / side, 1.0),
            _ if size.element_product() <= MAX_DOUBLED / 4 => (2, 2.0),
            _ => (1, 1.0),
        };
        let page = |sheet: &Sheet| {
            let pixel = |at| sheet.pixels.clamped((centre(at) * ratio(sheet)).as_ivec2());
            let density = ground.density * f64::from(zoom);
            Self { pixels: Grid::from_fn(size, pixel), zoom, grain, density }
        };
        sheets.iter().map(page).collect()
    }

    pub fn is_pixel_art(&self) -> bool {
        self.pixels.size.max_element() <= PIXEL_ART
    }

    /// The size of a mask.
    pub fn size(&self) -> IVec2 {
        self.pixels.size * self.zoom
    }

    /// Brings a value for each of `pixels` to the working size.
    pub fn enlarge(&self, values: &Grid<f32>) -> Grid<f32> {
        match self.zoom {
            2 => Grid::from_fn(self.size(), |pixel| values.sample(centre(pixel) / 2.0)),
            zoom => values.enlarged(zoom),
        }
    }
}
