//! What is done to a band once all is drawn.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::Band;
use crate::kernel::{self, Kernel, TILE, color, lanes, vectorized};
use crate::sky::Sky;

impl<K: Kernel> Band<'_, K> {
    pub fn finish(&mut self) {
        vectorized!(self.k, {
            self.quantize();
            self.tint();
            self.brighten();
        });
    }

    /// Walls come from the cache in the palette's colours; what is laid over them does not.
    #[inline(always)]
    fn quantize(&mut self) {
        let Some(quantizer) = &self.shared.assets.quantizer else { return };
        let is_foggy = self.shared.scene.fog.density > 0.0;
        let (k, all) = (self.k, is_foggy || matches!(self.shared.assets.sky, Sky::Box(_)));
        for tile in 0..self.canvas.width.div_ceil(TILE) {
            if all || self.tested.contains(tile) {
                for row in 0..self.canvas.height {
                    let run = self.canvas.run(tile * TILE, row);
                    kernel::store(k, lanes(k, !0), quantizer.apply(k, kernel::load(k, run)), run);
                }
            }
        }
    }

    #[inline(always)]
    fn brighten(&mut self) {
        let (k, amount) = (self.k, ((self.shared.scene.brightness * 256.0) as u16).min(256));
        if amount == 0 {
            return;
        }
        for run in self.canvas.pixels.chunks_mut(TILE) {
            kernel::store(k, lanes(k, !0), color::lifted(kernel::load(k, run), amount), run);
        }
    }

    #[inline(always)]
    fn tint(&mut self) {
        let (k, [red, green, blue, amount]) = (self.k, self.shared.scene.tint);
        if amount == 0 {
            return;
        }
        let tint = u32x16::splat(k, color::pack([red, green, blue]));
        let amount = u32x16::splat(k, u32::from(amount) + u32::from(amount >> 7));
        for run in self.canvas.pixels.chunks_mut(TILE) {
            kernel::store(k, lanes(k, !0), color::mix(kernel::load(k, run), tint, amount), run);
        }
    }
}
