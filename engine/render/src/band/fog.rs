//! Fog, mixed into pixels that have just been painted and are still in the cache.
//!
//! As with texels, it is worked out only at the two ends of each run of 16 pixels, and is linear
//! between them. A scene with no fog has no [`Haze`], and pays one test for each batch of tiles.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use super::cover::Piece;
use super::mapping::Rows;
use crate::Fog;
use crate::kernel::{Kernel, TILE, color, ramp, whole};

#[derive(Clone, Copy)]
pub(super) struct Haze {
    pub color: u32,
    /// In 256ths.
    pub on_sky: u32,
    /// A quarter of the density, for each unit of depth.
    rate: f32,
}

/// How thick the fog is along each row of a tile, in 256ths.
pub(super) struct Thickness {
    at_left: [f32; TILE],
    step: [f32; TILE],
}

impl Haze {
    pub fn of(fog: &Fog) -> Option<Self> {
        (fog.density > 0.0).then(|| Self {
            color: color::pack(fog.color.to_array().map(|part| (part * 255.0 + 0.5) as u8)),
            on_sky: ((fog.on_sky * 256.0) as u32).min(256),
            rate: fog.density / 64.0 / 4.0,
        })
    }

    /// In 256ths. `exp(-x²)` is taken as `(1 - x² / 16)¹⁶`, which is never 2% out.
    #[inline(always)]
    pub fn at<K: Kernel>(&self, nearness: f32x16<K>) -> f32x16<K> {
        let quarter = nearness.max(1e-9).recip() * self.rate;
        let mut left = (-(quarter * quarter) + 1.0).max(0.0);
        for _ in 0..4 {
            left *= left;
        }
        left * -256.0 + 256.0
    }

    #[inline(always)]
    pub fn over<K: Kernel>(&self, piece: &Piece<K>, nearness: &Rows<K>) -> Thickness {
        let (left, [first, last]) = ((piece.tile * TILE) as i32 as f32, piece.columns);
        let (from, to) = (self.at(nearness.at(first + left)), self.at(nearness.at(last + left)));
        let step = (to - from) / (last - first).max(1.0);
        Thickness { at_left: (from - step * first).to_array(), step: step.to_array() }
    }

    #[inline(always)]
    pub fn mix<K: Kernel>(&self, k: K, colors: u32x16<K>, thickness: u32x16<K>) -> u32x16<K> {
        color::mix(colors, u32x16::splat(k, self.color), thickness)
    }
}

impl Thickness {
    /// Lanes outside the run hold nonsense.
    #[inline(always)]
    pub fn row<K: Kernel>(&self, k: K, row: usize) -> u32x16<K> {
        whole(ramp(k) * self.step[row % TILE] + self.at_left[row % TILE]) & 0x1FF
    }
}
