//! A plan as it was drawn. Vector drawings are painted into pixels too, so that one method reads
//! them all: their walls are as often loose lines and overlapping shapes as a scan's are.

mod dxf;
mod page;
mod pdf;
mod photo;
mod ruling;
mod svg;
mod svg_cost;

use std::path::Path;

use formats::hgts::Settings;
use formats::{Diagnostic, Log};
use glam::{DVec2, IVec2};
use image::{RgbImage, Rgba, RgbaImage};

pub(crate) use self::page::Page;
use super::raster::{Grid, pixels_between};

pub(super) type Rgb = [u8; 3];

/// A larger picture is reduced. This is an A3 sheet at 180 dots an inch.
const MAX_PIXELS: i32 = 6_000_000;

/// From 0 for black to 1 for white.
pub(super) fn lightness([r, g, b]: Rgb) -> f32 {
    let luma = 0.3 * f32::from(r) + 0.59 * f32::from(g) + 0.11 * f32::from(b);
    // A strong colour stands out from white paper more than its luma says.
    (0.55 * luma + 0.45 * f32::from(r.min(g).min(b))).min(255.0) / 255.0
}

/// The drawing of one storey, or of several side by side.
#[derive(Clone)]
pub struct Sheet {
    pub(super) pixels: Grid<Rgb>,
    /// How many of `pixels` go to one pixel of the file, or to one unit of a DXF drawing.
    pub(super) density: f64,
    /// The length in metres of a unit of the drawing, if it says.
    pub(super) unit: Option<f64>,
    /// Where its top left corner is in the file, which may have been cropped.
    corner: DVec2,
    /// What is written on it as text, with a point of each piece in the file.
    pub(super) texts: Vec<(DVec2, String)>,
    /// Whether the names of layers have told the walls from the rest already.
    pub(super) is_sorted: bool,
}

impl Sheet {
    /// Reads the storeys of one building: pictures, or SVG, PDF or DXF drawings, known by their bytes.
    pub fn read(
        files: &[(&Path, &[u8])],
        settings: &Settings,
        log: &mut Log,
    ) -> Result<Vec<Self>, Diagnostic> {
        let mut lines = Vec::new();
        for &(path, bytes) in files {
            let read = |log: &mut Log| {
                dxf::Lines::choose(formats::dxf::parse(bytes)?, &settings.layers, log)
            };
            lines.push(formats::dxf::is_dxf(bytes).then(|| log.in_file(path, read)).transpose()?);
        }
        dxf::align(lines.iter_mut().flatten().collect());
        let read = |(&(path, bytes), lines): (&(&Path, &[u8]), Option<dxf::Lines>)| {
            log.in_file(path, |log| {
                let sheet = match lines {
                    Some(lines) => lines.paint(),
                    None => Self::decode(bytes, settings, log)?,
                };
                sheet.cropped(settings.crop)
            })
        };
        files.iter().zip(lines).map(read).collect()
    }

    fn decode(bytes: &[u8], settings: &Settings, log: &mut Log) -> Result<Self, Diagnostic> {
        if let Some(error) = other_drawing(bytes) {
            Err(error)
        } else if pdf::is_pdf(bytes) {
            pdf::paint(bytes, settings.page, log)
        } else if svg::is_svg(bytes) {
            svg::paint(bytes, log)
        } else {
            let sheet = Self::from_picture(&formats::picture::decode(bytes)?.into_rgba8());
            if sheet.is_pixel_art() {
                return Ok(sheet);
            }
            // A crop is measured on the picture as it is.
            let mut sheet =
                if settings.crop.is_some() { sheet } else { photo::straighten(sheet, log) };
            ruling::rub_out(&mut sheet.pixels);
            Ok(sheet)
        }
    }

    fn cropped(self, crop: Option<[f64; 4]>) -> Result<Self, Diagnostic> {
        let Some([left, top, width, height]) = crop else { return Ok(self) };
        let on_sheet = |x, y| {
            (DVec2::new(x, y) * self.density)
                .round()
                .as_ivec2()
                .clamp(IVec2::ZERO, self.pixels.size)
        };
        let (min, max) = (on_sheet(left, top), on_sheet(left + width, top + height));
        if (max - min).min_element() < 1 {
            let DVec2 { x, y } = self.extent().round();
            return Err(Diagnostic::error(
                "bad-setting",
                format!("the crop lies outside the plan, which is {x}x{y}"),
            ));
        }
        let pixels = Grid::from_fn(max - min, |at| self.pixels[min + at]);
        Ok(Self { pixels, corner: min.as_dvec2() / self.density, ..self })
    }

    /// Whether `bytes` start as a drawing does, and not as a map or a level.
    pub fn recognises(bytes: &[u8]) -> bool {
        image::guess_format(bytes).is_ok()
            || formats::dxf::is_dxf(bytes)
            || svg::is_svg(bytes)
            || pdf::is_pdf(bytes)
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
        let (density, corner) = (1.0 / f64::from(step), DVec2::ZERO);
        Self { pixels, density, unit: None, corner, texts: Vec::new(), is_sorted: false }
    }

    /// The drawing, as it is read.
    pub fn picture(&self) -> RgbImage {
        let size = self.pixels.size.as_uvec2();
        RgbImage::from_fn(size.x, size.y, |x, y| self.pixels[IVec2::new(x as i32, y as i32)].into())
    }

    /// Where its top left corner is in the file.
    pub fn corner(&self) -> DVec2 {
        self.corner
    }

    /// Its size, in pixels of the file or units of a DXF drawing.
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
