//! A small U-Net that says of each pixel whether it is floor, wall, door, window or stairs, and how
//! wide a door is in the picture. training/ draws the plans that it learnt from, and trains it.

mod layer;

use std::sync::LazyLock;

use glam::{DVec2, IVec2};

use self::layer::{Features, Layer, Then};
use crate::raster::{Grid, pixels_between};
use crate::sheet::Rgb;

/// The width of a door, in pixels, at which it sees best.
pub(crate) const USUAL_DOOR: f64 = 24.0;
/// A class is in doubt where its log odds fall short of the likeliest's by less than this.
pub(crate) const DOUBT: f32 = 1.2;
/// It halves a picture five times.
const DEPTH: usize = 5;
/// A larger picture is read in tiles, to bound the memory, with this much more around each.
const TILE: i32 = 1024;
const OVERLAP: i32 = 64;
/// A plan that is cropped to its walls needs some paper around it.
const MARGIN: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Floor,
    Wall,
    Door,
    Window,
    Stairs,
}

const CLASSES: [Class; 5] = [Class::Floor, Class::Wall, Class::Door, Class::Window, Class::Stairs];

static LAYERS: LazyLock<Vec<Layer>> = LazyLock::new(|| {
    let mut bytes = &include_bytes!("plans.weights")[..];
    std::iter::from_fn(|| Layer::read(&mut bytes)).collect()
});

pub(crate) struct Labelling {
    /// How far the log odds of each class fall short of the likeliest's, in sixteenths.
    shortfalls: Grid<[u8; 5]>,
    /// The logarithm of how much wider than usual its doors seem. It says about half of the truth.
    pub excess: f64,
    /// The share of what it takes for doors that it is sure of, which is most at the right size.
    pub sureness: f64,
}

impl Labelling {
    /// Beyond the picture it sees `paper`.
    pub fn of(picture: &Grid<Rgb>, paper: Rgb) -> Self {
        let mut shortfalls = Grid::new(picture.size);
        let (mut widths, mut weight) = (0.0, 1.0);
        let tiles = (picture.size + TILE - 1) / TILE;
        let side = (picture.size + tiles - 1) / tiles;
        for tile in pixels_between(IVec2::ZERO, tiles) {
            let (min, max) = (tile * side, ((tile + 1) * side).min(picture.size));
            let (from, to) = (
                (min - OVERLAP).max(IVec2::splat(-MARGIN)),
                (max + OVERLAP).min(picture.size + MARGIN),
            );
            let scores = scores(
                &|at| if picture.contains(from + at) { picture[from + at] } else { paper },
                to - from,
            );
            for pixel in pixels_between(min, max) {
                let at = (pixel - from).as_uvec2();
                let cell = scores.at(at.x as usize / 2, at.y as usize / 2);
                let own = &cell[(at.y % 2 * 2 + at.x % 2) as usize * 5..][..5];
                let best = own.iter().copied().fold(f32::MIN, f32::max);
                shortfalls[pixel] =
                    std::array::from_fn(|class| ((best - own[class]) * 16.0).ceil() as u8);
                if shortfalls[pixel][Class::Floor as usize] > 16 {
                    let trust = if own[Class::Door as usize] == best { 4.0 } else { 1.0 };
                    widths += trust * f64::from(cell[20]);
                    weight += trust;
                }
            }
        }
        let doors = || shortfalls.cells.iter().filter(|all| all[Class::Door as usize] == 0);
        let sure = doors().filter(|all| all.iter().filter(|&&it| it <= 32).count() == 1).count();
        Self {
            excess: widths / weight,
            sureness: sure as f64 / (doors().count() + 120) as f64,
            shortfalls,
        }
    }

    /// How far the log odds of `class` at a point fall short of the likeliest's.
    pub fn shortfall(&self, class: Class, point: DVec2) -> f32 {
        self.shortfalls.sample_by(point, |all| f32::from(all[class as usize]) / 16.0)
    }

    pub fn class(&self, point: DVec2) -> Class {
        // Most of a plan is plainly floor.
        let [floor, rest @ ..] = self.shortfalls.clamped(point.as_ivec2());
        if floor == 0 && rest.iter().all(|&it| it > 100) {
            return Class::Floor;
        }
        let all = CLASSES.map(|class| (class, self.shortfall(class, point)));
        all.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Class::Floor, |best| best.0)
    }
}

/// At half size: the five scores of each of four pixels, and the logarithm of a door's width.
fn scores(picture: &(dyn Fn(IVec2) -> Rgb + Sync), size: IVec2) -> Features {
    let half = ((size + 31) / 32 * 16).max(IVec2::splat(64)).as_uvec2();
    let mut values = Features::new(half.x as usize, half.y as usize, 12);
    values.each_row(|y, row| {
        for (x, cell) in row.chunks_mut(12).enumerate() {
            for corner in 0..4 {
                let colour =
                    picture(IVec2::new((2 * x + corner % 2) as i32, (2 * y + corner / 2) as i32));
                (0..3).for_each(|part| {
                    cell[4 * part + corner] = 1.0 - f32::from(colour[part]) / 255.0
                });
            }
        }
    });
    let mut layers = LAYERS.iter();
    let mut next = |input: &Features, then| {
        layers.next().expect("the weights have every layer").apply(input, then)
    };
    let mut skipped: Vec<Features> = Vec::new();
    for _ in 0..DEPTH {
        let first = next(skipped.last().unwrap_or(&values), Then::Rectify);
        skipped.push(next(&first, Then::AddAndRectify));
    }
    values = next(&skipped.remove(DEPTH - 1), Then::AddAndRectify);
    while let Some(mut fine) = skipped.pop() {
        fine.absorb(&next(&values, Then::Keep));
        values = next(&fine, Then::AddAndRectify);
    }
    next(&values, Then::Keep)
}
