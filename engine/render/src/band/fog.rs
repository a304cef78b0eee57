//! Fog, mixed into pixels that have just been painted and are still in the cache.
//!
//! As with texels, it is worked out only at the two ends of each run of 16 pixels, and is linear
//! between them. A scene with no fog has no [`Haze`], and pays one test for each batch of tiles.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u16x32, u32x16};

use super::cover::Piece;
use super::mapping::Rows;
use crate::Fog;
use crate::kernel::color::{self, Wide};
use crate::kernel::{Kernel, TILE, ramp, whole};

#[derive(Clone, Copy)]
pub(super) struct Haze {
    pub color: u32,
    /// In 256ths.
    pub on_sky: u32,
    /// A quarter of the density, for each unit of depth.
    rate: f32,
}

/// How much of its own colour is left along each row of a tile, in 32,768ths. Both halves of a word
/// hold the same, so that it multiplies two channels as it stands.
pub(super) struct Thickness<K: Kernel> {
    at_left: [u32; TILE],
    step: [u32; TILE],
    columns: u16x32<K>,
    fog: Wide<K>,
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
    pub fn over<K: Kernel>(&self, piece: &Piece<K>, nearness: &Rows<K>) -> Thickness<K> {
        let (left, [first, last]) = ((piece.tile * TILE) as i32 as f32, piece.columns);
        let k = first.simd;
        // The quarter is more than the rounding of the steps can lose.
        let from = self.at(nearness.at(first + left)) * -128.0 + 32800.0;
        let to = self.at(nearness.at(last + left)) * -128.0 + 32800.0;
        let step = whole((to - from) / (last - first).max(1.0));
        Thickness {
            at_left: doubled(whole(from) - step * whole(first)).to_array(),
            step: doubled(step).to_array(),
            columns: doubled(whole(ramp(k))).bitcast(),
            fog: Wide::new(u32x16::splat(k, self.color)),
        }
    }

    #[inline(always)]
    pub fn mix<K: Kernel>(&self, k: K, colors: u32x16<K>, thickness: u32x16<K>) -> u32x16<K> {
        color::mix(colors, u32x16::splat(k, self.color), thickness)
    }
}

#[inline(always)]
fn doubled<K: Kernel>(values: u32x16<K>) -> u32x16<K> {
    (values & 0xFFFF) | (values << 16)
}

impl<K: Kernel> Thickness<K> {
    /// The `colors` of one row, in the fog. Lanes outside the run hold nonsense.
    #[inline(always)]
    pub fn mix(&self, k: K, row: usize, colors: u32x16<K>) -> u32x16<K> {
        let at_left: u16x32<K> = u32x16::splat(k, self.at_left[row % TILE]).bitcast();
        let step: u16x32<K> = u32x16::splat(k, self.step[row % TILE]).bitcast();
        let left = (at_left + step * self.columns) >> 7;
        // `fog * 256 + (color - fog) * left` fits 16 bits, so its parts may wrap.
        let (colors, Wide { red_blue, green }): (u16x32<K>, _) = (colors.bitcast(), self.fog);
        let red_blue = ((colors & 0xFF) - red_blue) * left + (red_blue << 8);
        let green = ((colors >> 8) - green) * left + (green << 8);
        ((red_blue >> 8) | (green & 0xFF00)).bitcast()
    }
}
