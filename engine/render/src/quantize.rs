//! The 256-colour look: every colour becomes the nearest in the level's palette.

use fearless_simd::u32x16;
use rayon::prelude::*;
use world::Palette;

use crate::kernel::{Kernel, color};

/// The palette's colour for each of 64 × 64 × 64 others.
pub(crate) struct Quantizer(Vec<u32>);

impl Quantizer {
    pub fn new(palette: &Palette) -> Self {
        // Light never turns a texel into a colour that glows, so those only stand for themselves.
        let lit = &palette.colors[..usize::from(palette.first_fullbright).clamp(1, 256)];
        let nearest = |cell: u32| {
            let wanted = [12, 6, 0].map(|shift| (cell >> shift & 63) as i32 * 4 + 1);
            let distance = |color: &[u8; 3]| {
                let [r, g, b] = [0, 1, 2].map(|n| (i32::from(color[n]) - wanted[n]).pow(2));
                3 * r + 4 * g + 2 * b
            };
            lit.iter().copied().min_by_key(distance).map_or(0, color::pack)
        };
        let cell = |c: u32| ((c >> 6 & 0x3F000) | (c >> 4 & 0xFC0) | (c >> 2 & 0x3F)) as usize;
        let mut table: Vec<u32> = (0..1 << 18).into_par_iter().map(nearest).collect();
        for color in palette.colors.map(color::pack) {
            table[cell(color)] = color;
        }
        // Where two colours share a cell one stands for both, so that quantising twice changes nothing.
        Self(table.iter().map(|&color| table[cell(color)]).collect())
    }

    /// Keeps each colour's transparency.
    #[inline(always)]
    pub fn apply<K: Kernel>(&self, k: K, colors: u32x16<K>) -> u32x16<K> {
        let cell = ((colors >> 6) & 0x3F000) | ((colors >> 4) & 0xFC0) | ((colors >> 2) & 0x3F);
        k.gather(&self.0, cell) | (colors & !color::RGB)
    }
}
