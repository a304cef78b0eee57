//! A sheet at the size at which it is worked on.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use image::RgbImage;
use image::imageops::{self, FilterType};

use super::{Rgb, Sheet, lightness};
use crate::network::{Labelling, USUAL_DOOR};
use crate::raster::{Grid, centre, pixels_between, quantile};

/// A picture is worked on at twice its size, to tell widths to half a pixel, up to this many.
const MAX_DOUBLED: i32 = 3_000_000;
/// In a picture with no side longer than this, each pixel was put there on purpose.
const PIXEL_ART: i32 = 128;
/// To find how large its doors are, the network glances at the middle of a picture at these sizes.
const GLANCES: [f64; 6] = [256.0, 400.0, 640.0, 1024.0, 1640.0, 2620.0];
const GLANCE: f64 = 384.0;
/// The most pixels that it looks at, and the longest side.
const MAX_LOOK: f64 = 3.6e6;
const MAX_SIDE: f64 = 4096.0;

/// All masks and outlines are `zoom` times the size of `pixels`.
#[derive(Clone)]
pub(crate) struct Page {
    pub pixels: Grid<Rgb>,
    pub zoom: i32,
    /// The size of the smallest detail that can be trusted, in working pixels.
    pub grain: f64,
    /// How many working pixels go to one pixel of the file.
    pub density: f64,
    /// Where its top left corner is in the file.
    pub corner: DVec2,
    /// What the network makes of `pixels`, if it is to be asked.
    pub labelling: Option<Arc<Labelling>>,
    /// About how wide its doors are, if so.
    pub door: f64,
    /// The size of the sheet, or a multiple of it.
    pub preview_size: IVec2,
}

/// A sheet at one size, and what the network made of it.
struct Look {
    density: f64,
    door: f64,
    pixels: Grid<Rgb>,
    labelling: Arc<Labelling>,
}

impl Sheet {
    pub(crate) fn is_pixel_art(&self) -> bool {
        self.pixels.size.max_element() <= PIXEL_ART
    }

    /// The part between two corners, in its own pixels, at `zoom` times their size.
    fn resized(&self, min: IVec2, max: IVec2, zoom: f64) -> Grid<Rgb> {
        let (whole, size) = (
            (max - min).as_uvec2(),
            ((max - min).as_dvec2() * zoom).round().max(DVec2::ONE).as_uvec2(),
        );
        let part = RgbImage::from_fn(whole.x, whole.y, |x, y| {
            self.pixels[min + IVec2::new(x as i32, y as i32)].into()
        });
        let filter = if zoom > 1.0 { FilterType::CatmullRom } else { FilterType::Triangle };
        let resized = imageops::resize(&part, size.x, size.y, filter);
        Grid { size: size.as_ivec2(), cells: resized.pixels().map(|pixel| pixel.0).collect() }
    }

    /// The middling colour of the sheet's edge, unless that is a dark wall or frame around it.
    fn paper(&self) -> Rgb {
        let middling = |mut colours: Vec<Rgb>| {
            let middle = colours.len() / 2;
            *colours.select_nth_unstable_by_key(middle, |&it| ((lightness(it) * 255.0) as u8, it)).1
        };
        let edge = self
            .pixels
            .pixels()
            .filter(|&at| self.pixels.is_on_border(at))
            .map(|at| self.pixels[at]);
        let (edge, all) = (
            middling(edge.collect()),
            middling(self.pixels.cells.iter().step_by(37).copied().collect()),
        );
        if (lightness(edge) - lightness(all)).abs() > 0.5 && lightness(edge) < 0.5 {
            all
        } else {
            edge
        }
    }

    /// At `wanted` pixels to one of the file's, or as near as it can afford. Its doors are of the usual
    /// width there.
    fn look_at(&self, wanted: f64) -> Look {
        let most = (MAX_LOOK / self.extent().element_product())
            .sqrt()
            .min(MAX_SIDE / self.extent().max_element());
        let density = wanted.min(most);
        let pixels = self.resized(IVec2::ZERO, self.pixels.size, density / self.density);
        let labelling = Arc::new(Labelling::of(&pixels, self.paper()));
        Look { density, door: USUAL_DOOR * density / wanted, labelling, pixels }
    }

    /// The density at which its doors have the usual width. Each glance says what it makes of their
    /// size, and the surer it is of its doors the more it counts. The glances are of fixed sizes, so
    /// a picture gives the same building at any size of its own.
    fn best_density(&self) -> f64 {
        let (size, paper) = (self.pixels.size, self.paper());
        let step = size.max_element() / 200 + 1;
        let differs = |at: &IVec2| {
            [IVec2::X, IVec2::Y].iter().any(|&way| {
                (lightness(self.pixels[*at]) - lightness(self.pixels.clamped(at + way * step)))
                    .abs()
                    > 0.08
            })
        };
        let marks: Vec<IVec2> =
            pixels_between(IVec2::ZERO, size / step).map(|it| it * step).filter(differs).collect();
        let middle =
            DVec2::from([0, 1].map(|axis| {
                quantile(marks.iter().map(|it| f64::from(it[axis])), 0.5).unwrap_or(0.0)
            }));
        let glances = GLANCES.map(|side| {
            let zoom = side / f64::from(size.max_element());
            // Much enlarged, a picture has nothing more to show.
            if zoom > 4.5 && side > GLANCES[0] {
                return DVec2::ZERO;
            }
            let part = DVec2::splat(GLANCE / zoom).ceil().as_ivec2().min(size);
            let min = (middle.as_ivec2() - part / 2).clamp(IVec2::ZERO, size - part);
            let labelling = Labelling::of(&self.resized(min, min + part, zoom), paper);
            let weight =
                (7.0 * (labelling.sureness - labelling.excess.abs()) - zoom.max(1.0).ln()).exp();
            DVec2::new(weight * (side.ln() - 1.5 * labelling.excess), weight)
        });
        let sum: DVec2 = glances.iter().sum();
        let side = ((sum.x / sum.y - 0.06).exp() / 16.0).round().max(12.0) * 16.0;
        side / self.extent().max_element()
    }
}

impl Page {
    /// Lays the sheets on pages of one size, with their top left corners together.
    pub fn stack(sheets: &[Sheet]) -> Vec<Self> {
        let Some(ground) = sheets.first() else { return Vec::new() };
        let ratio = |sheet: &Sheet| (sheet.density / ground.density).clamp(0.5, 2.0);
        let size_of = |sheet: &Sheet| (sheet.pixels.size.as_dvec2() / ratio(sheet)).as_ivec2();
        let size = sheets.iter().map(size_of).fold(IVec2::ONE, IVec2::max);
        let page = |sheet: &Sheet| {
            let pixel = |at| sheet.pixels.clamped((centre(at) * ratio(sheet)).as_ivec2());
            Self::new(Grid::from_fn(size, pixel), ground.density, ground.corner)
        };
        sheets.iter().map(page).collect()
    }

    /// The same, as the network has seen them.
    pub fn stack_labelled(sheets: &[Sheet], preview_size: IVec2) -> Vec<Self> {
        let Some(first) = sheets.first() else { return Vec::new() };
        let ground = first.look_at(first.best_density());
        let (density, door) = (ground.density, ground.door);
        let looks: Vec<Look> = [ground]
            .into_iter()
            .chain(sheets[1..].iter().map(|sheet| sheet.look_at(density)))
            .collect();
        let size = looks.iter().map(|look| look.pixels.size).fold(IVec2::ONE, IVec2::max);
        let page = |look: Look| {
            let pixels = Grid::from_fn(size, |at| look.pixels.clamped(at));
            let page = Self::new(pixels, density, first.corner);
            Self {
                labelling: Some(look.labelling),
                preview_size,
                door: door * f64::from(page.zoom),
                ..page
            }
        };
        looks.into_iter().map(page).collect()
    }

    fn new(pixels: Grid<Rgb>, density: f64, corner: DVec2) -> Self {
        let (zoom, grain) = match pixels.size.max_element() {
            side @ ..=PIXEL_ART => (4 * PIXEL_ART / side, 1.0),
            _ if pixels.size.element_product() <= MAX_DOUBLED / 4 => (2, 2.0),
            _ => (1, 1.0),
        };
        Self {
            preview_size: pixels.size * zoom,
            pixels,
            zoom,
            grain,
            density: density * f64::from(zoom),
            corner,
            labelling: None,
            door: 0.0,
        }
    }

    pub fn is_pixel_art(&self) -> bool {
        self.pixels.size.max_element() <= PIXEL_ART
    }

    /// The size of a mask.
    pub fn size(&self) -> IVec2 {
        self.pixels.size * self.zoom
    }

    /// Where a point of the file is on the page.
    pub fn place(&self, point: DVec2) -> DVec2 {
        (point - self.corner) * self.density
    }

    pub fn in_file(&self, place: DVec2) -> DVec2 {
        place / self.density + self.corner
    }

    /// Brings a value for each of `pixels` to the working size.
    pub fn enlarge(&self, values: &Grid<f32>) -> Grid<f32> {
        match self.zoom {
            2 => Grid::from_fn(self.size(), |pixel| values.sample(centre(pixel) / 2.0)),
            zoom => values.enlarged(zoom),
        }
    }
}
