//! Which facet each pixel shows, and how near it is.
//!
//! A map that is being edited has no tree and no PVS, so this is a plain depth buffer. Facets are
//! drawn nearest first, and most of a large map is then dismissed a tile at a time.

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use smallvec::SmallVec;
use ui::Canvas;

/// The rows of a band, and the columns of a tile.
const TILE: usize = 32;
/// Two facets lie on each other if their depths differ by less than this part.
const TIE: f32 = 2e-5;

pub(super) const NOTHING: u32 = 0;
/// Added to a pixel's number where a ghost is in front of what it shows.
pub(super) const HAUNTED: u32 = 1 << 31;

/// A convex polygon in the picture.
pub(super) struct Outline {
    pub corners: SmallVec<[Vec2; 12]>,
    /// 1 / depth: its dot product with a pixel's (x, y, 1).
    pub nearness: Vec3,
}

#[derive(Default)]
pub(super) struct Raster {
    pub size: IVec2,
    /// For each pixel: [`NOTHING`], or one more than the place of its facet in the list.
    pub numbers: Vec<u32>,
    pub nearness: Vec<f32>,
    /// The least nearness in each tile.
    farthest: Vec<f32>,
}

/// An outline's place in the list, its box and the nearness of its nearest corner.
struct Entry {
    number: u32,
    min: Vec2,
    max: Vec2,
    nearest: f32,
}

impl Raster {
    /// Of facets that lie on each other, the later wins. Ghosts only leave their mark.
    pub fn fill(&mut self, size: IVec2, facets: &[&Outline], ghosts: &[Outline]) {
        let (width, area) = (size.x as usize, size.element_product() as usize);
        self.size = size;
        self.numbers.resize(area, NOTHING);
        self.nearness.resize(area, 0.0);
        let mut order: Vec<Entry> = facets.iter().zip(1..).map(|(it, n)| it.entry(n)).collect();
        order.par_sort_unstable_by(|a, b| b.nearest.total_cmp(&a.nearest));
        let ghosts: Vec<_> = ghosts.iter().map(|ghost| (ghost, ghost.entry(0))).collect();
        let bands = self.numbers.par_chunks_mut(width * TILE);
        let bands = bands.zip(self.nearness.par_chunks_mut(width * TILE));
        let across = width.div_ceil(TILE);
        self.farthest.resize(across * (size.y as usize).div_ceil(TILE), 0.0);
        let bands = bands.zip(self.farthest.par_chunks_mut(across)).enumerate();
        bands.for_each(|(index, ((numbers, nearness), farthest))| {
            numbers.fill(NOTHING);
            nearness.fill(0.0);
            let top = (index * TILE) as f32;
            let is_here = |entry: &Entry| entry.max.y > top && entry.min.y < top + TILE as f32;
            let mut band = Band { canvas: Canvas::new(numbers, width), nearness, top };
            band.draw(order.iter().filter(|entry| is_here(entry)), facets, farthest);
            for (ghost, _) in ghosts.iter().filter(|(_, entry)| is_here(entry)) {
                band.cover(ghost, |near, number, old| {
                    *number |= if near >= *old * (1.0 - 16.0 * TIE) { HAUNTED } else { 0 };
                });
            }
        });
    }

    /// Whether all that is shown from `min` to `max` is nearer than `nearest`.
    pub fn hides(&self, min: Vec2, max: Vec2, nearest: f32) -> bool {
        let last = (self.size - 1).max(IVec2::ZERO);
        let tile = |end: Vec2| {
            end.as_ivec2().clamp(IVec2::ZERO, last).to_array().map(|it| it as usize / TILE)
        };
        let ([left, top], [right, bottom]) = (tile(min), tile(max));
        let rows = self.farthest.chunks_exact(last.x as usize / TILE + 1);
        let mut tiles = rows.take(bottom + 1).skip(top).flat_map(|row| &row[left..=right]);
        tiles.all(|&far| far > nearest)
    }
}

impl Outline {
    fn entry(&self, number: u32) -> Entry {
        let corners = self.corners.iter().copied();
        Entry {
            number,
            min: corners.clone().fold(Vec2::INFINITY, Vec2::min),
            max: corners.clone().fold(Vec2::NEG_INFINITY, Vec2::max),
            nearest: corners.map(|at| self.nearness.dot(at.extend(1.0))).fold(0.0, f32::max),
        }
    }
}

struct Band<'a> {
    canvas: Canvas<'a>,
    nearness: &'a mut [f32],
    top: f32,
}

impl Band<'_> {
    fn draw<'e>(
        &mut self,
        order: impl Iterator<Item = &'e Entry>,
        facets: &[&Outline],
        farthest: &mut [f32],
    ) {
        farthest.fill(0.0);
        let (last_tile, mut drawn) = (farthest.len() - 1, 0_usize);
        for entry in order {
            let [first, last] = [entry.min, entry.max].map(|end| end.x as usize / TILE);
            let tiles = &farthest[first.min(last_tile)..=last.min(last_tile)];
            if tiles.iter().all(|&far| far * (1.0 - 16.0 * TIE) > entry.nearest) {
                continue;
            }
            let own = entry.number;
            self.cover(facets[own as usize - 1], move |near, number, old| {
                let margin = if own > *number { 1.0 - TIE } else { 1.0 + TIE };
                // A mask, where a branch would keep the loop from being vectorised.
                let wins = u32::from(near > *old * margin).wrapping_neg();
                *number = own & wins | *number & !wins;
                *old = f32::from_bits(near.to_bits() & wins | old.to_bits() & !wins);
            });
            drawn += 1;
            // Measuring the tiles costs as much as one facet that fills the band.
            if drawn >= 16 && drawn.is_power_of_two() {
                self.measure(farthest);
            }
        }
        self.measure(farthest);
    }

    fn measure(&self, farthest: &mut [f32]) {
        for (tile, far) in farthest.iter_mut().enumerate() {
            let rows = self.nearness.chunks_exact(self.canvas.width);
            let runs = rows.map(|row| &row[tile * TILE..row.len().min((tile + 1) * TILE)]);
            // Positive numbers are in the order of their bits, which are quicker to compare.
            let least = runs.filter_map(|run| run.iter().map(|near| near.to_bits() as i32).min());
            *far = f32::from_bits(least.min().unwrap_or(0) as u32);
        }
    }

    /// Hands `visit` the nearness of `outline` at each of its pixels, and what the pixel holds.
    #[inline]
    fn cover(&mut self, outline: &Outline, visit: impl Fn(f32, &mut u32, &mut f32)) {
        let corners: SmallVec<[Vec2; 12]> =
            outline.corners.iter().map(|&corner| corner - Vec2::Y * self.top).collect();
        let (width, slope) = (self.canvas.width, outline.nearness.x);
        self.canvas.spans(&corners, |start, numbers| {
            let place = start.as_vec2() + Vec2::new(0.5, self.top + 0.5);
            let first = outline.nearness.dot(place.extend(1.0));
            let old = &mut self.nearness[start.y as usize * width + start.x as usize..];
            for (step, (number, old)) in numbers.iter_mut().zip(old).enumerate() {
                visit(first + slope * step as i32 as f32, number, old);
            }
        });
    }
}
