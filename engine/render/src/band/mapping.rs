//! From a pixel to its place in a texture. This runs only at the ends of runs, so perspective,
//! ripples and the dome of the sky all cost the kernel nothing.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3A};

use super::Shared;
use super::cover::Piece;
use crate::camera::Gradient;
use crate::kernel::{Kernel, Runs, TILE, Texels};
use crate::list::{Paint, Polygon};
use crate::sky::Sky;
use crate::surface::{Layout, Mip};

/// A [`Gradient`] over the 16 rows of a band.
#[derive(Clone, Copy)]
pub(super) struct Rows<K: Kernel> {
    at_left: f32x16<K>,
    per_column: f32,
}

impl<K: Kernel> Rows<K> {
    #[inline(always)]
    pub fn new(gradient: Gradient, rows: f32x16<K>) -> Self {
        Self { at_left: rows * gradient.y + gradient.z, per_column: gradient.x }
    }

    #[inline(always)]
    pub fn at(&self, columns: f32x16<K>) -> f32x16<K> {
        columns * self.per_column + self.at_left
    }
}

/// Texels, and how they lie over a band.
pub(super) struct Mapping<'a, K: Kernel> {
    pub texels: Texels<'a>,
    /// The first two over the third are the texel; for a dome, they are the direction.
    gradients: [Rows<K>; 3],
    bend: Bend,
    /// The size after which the texels repeat, if they do.
    period: Option<[usize; 2]>,
}

#[derive(Clone, Copy)]
enum Bend {
    None,
    /// `phase` is that of texel (0, 0), in turns, and `scale` is the size of the mip level.
    Ripples {
        phase: Vec2,
        scale: f32,
    },
    /// Texels from the zenith to the horizon, and those that the wind has added.
    Dome {
        radius: f32,
        drift: f32,
    },
}

/// Quake's liquids sway by up to 8 texels, in waves of 128, about every six seconds.
const RIPPLE_HEIGHT: f32 = 8.0;
const RIPPLE_LENGTH: f32 = 128.0;
const RIPPLE_SECONDS: f64 = 6.4;

impl<'a, K: Kernel> Mapping<'a, K> {
    /// `None` for a sky face, which has no texels of its own. `luxels` is room to work in.
    #[inline(always)]
    pub fn of_polygon(
        k: K,
        shared: &'a Shared,
        polygon: &Polygon,
        rows: f32x16<K>,
        luxels: &mut Vec<u32>,
    ) -> Option<Self> {
        let (assets, [mut u, mut v]) = (shared.assets, polygon.texel);
        let (texels, mip, corner, period) = match (polygon.paint, &assets.sky) {
            (Paint::Cached { slot, mip, corner }, _) => {
                let surface = shared.cache.get(k, slot, assets, &shared.lighting, luxels);
                (surface, mip, corner, None)
            }
            (Paint::Tiled { texture, texel_size }, _) => {
                let nearest = nearest_in_band(polygon, rows[0]);
                let mip = Mip::for_scale(texel_size * shared.view.focal_length * nearest)
                    .max(assets.textures.finest_mip(&assets.level, texture));
                let tiled = assets.textures.get(&assets.level, texture, Layout::Tiled, mip);
                (u, v) = (u * mip.scale(), v * mip.scale());
                (tiled.texels(), mip, Vec2::ZERO, Some(tiled.period))
            }
            (Paint::SkySide { side, mip }, Sky::Box(sides)) => {
                (sides[usize::from(side)].texels(mip.into()), Mip::OWN, Vec2::ZERO, None)
            }
            _ => return None,
        };
        let bend = if polygon.ripples {
            let scale = mip.scale();
            let turns = (shared.scene.time / RIPPLE_SECONDS).fract() as f32;
            Bend::Ripples { phase: corner / (scale * RIPPLE_LENGTH) + turns, scale }
        } else {
            Bend::None
        };
        let gradients = [Rows::new(u, rows), Rows::new(v, rows), Rows::new(polygon.nearness, rows)];
        Some(Self { texels, gradients, bend, period })
    }

    /// One layer of a Quake 1 sky: a dome, squashed to a third of its height.
    #[inline(always)]
    pub fn of_sky_layer(shared: &'a Shared, layout: Layout, rows: f32x16<K>) -> Option<Self> {
        const RADIUS_IN_TILES: f32 = 2.95;
        let (assets, view) = (shared.assets, shared.view);
        let Sky::Layers(texture) = assets.sky else { return None };
        let layer = assets.textures.get(&assets.level, texture, layout, Mip::OWN);
        let seconds_a_tile = if layout == Layout::SkyFront { 8.0 } else { 16.0 };
        let size = layer.period[0] as f32;
        let drift = (shared.scene.time / seconds_a_tile).fract() as f32 * size;
        Some(Self {
            texels: layer.texels(),
            gradients: [
                Rows::new(view.gradient(Vec3A::X), rows),
                Rows::new(view.gradient(Vec3A::Y), rows),
                Rows::new(view.gradient(Vec3A::Z * 3.0), rows),
            ],
            bend: Bend::Dome { radius: size * RADIUS_IN_TILES, drift },
            period: Some(layer.period),
        })
    }

    #[inline(always)]
    pub fn runs(&self, k: K, piece: &Piece<K>) -> Runs {
        let mut runs = Runs::default();
        self.set_runs(k, &mut runs, piece);
        runs
    }

    #[inline(always)]
    pub fn set_runs(&self, k: K, runs: &mut Runs, piece: &Piece<K>) {
        let left = (piece.tile * TILE) as i32 as f32;
        let (first, last) =
            (self.texel(piece.columns[0] + left), self.texel(piece.columns[1] + left));
        let (mut u, mut v) = ([first[0], last[0]], [first[1], last[1]]);
        if let Some([width, height]) = self.period {
            (u, v) = (wrapped(u, width as f32), wrapped(v, height as f32));
        }
        k.set_runs(runs, piece.tile * TILE, piece.mask, piece.columns, [u, v], &self.texels);
    }

    #[inline(always)]
    fn texel(&self, columns: f32x16<K>) -> [f32x16<K>; 2] {
        let [x, y, z] = &self.gradients;
        let (x, y, z) = (x.at(columns), y.at(columns), z.at(columns));
        match self.bend {
            Bend::None => {
                let depth = z.recip();
                [x * depth, y * depth]
            }
            Bend::Ripples { phase, scale } => {
                let depth = z.recip();
                let (u, v) = (x * depth, y * depth);
                let (per_texel, height) = (1.0 / (scale * RIPPLE_LENGTH), scale * RIPPLE_HEIGHT);
                [
                    u + sine(v * per_texel + phase.y) * height,
                    v + sine(u * per_texel + phase.x) * height,
                ]
            }
            Bend::Dome { radius, drift } => {
                let scale = (x * x + y * y + z * z).sqrt().recip() * radius;
                [x * scale + drift, y * scale + drift]
            }
        }
    }
}

/// No less than 1 / depth of any pixel of `polygon` in the band that starts at row `top`.
#[inline(always)]
fn nearest_in_band(polygon: &Polygon, top: f32) -> f32 {
    let (nearness, columns) = (polygon.nearness, &polygon.outline.columns);
    let x = if nearness.x > 0.0 { columns.end } else { columns.start } as f32;
    let y = if nearness.y > 0.0 { top + TILE as f32 } else { top };
    nearness.dot(Vec3A::new(x, y, 1.0)).min(polygon.outline.nearest)
}

/// Moves both ends of each run by whole periods, until the lower lies in the first.
#[inline(always)]
fn wrapped<K: Kernel>([first, last]: [f32x16<K>; 2], period: f32) -> [f32x16<K>; 2] {
    let whole = (first.min(last) * (1.0 / period)).floor() * period;
    [first - whole, last - whole]
}

/// Two parabolas a turn, which the eye cannot tell from a sine.
#[inline(always)]
fn sine<K: Kernel>(turns: f32x16<K>) -> f32x16<K> {
    let part = turns - turns.floor() - 0.5;
    part * (part.abs() - 0.5) * 16.0
}
