//! What a kernel is given: 16 runs of up to 16 pixels, each a straight line through a texture.
//!
//! The ends of a run are exact, and the pixels between them step evenly, as Quake's do. From here
//! on all is integer, so every kernel reads the same texels.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u16x32, u32x16};

use super::{Kernel, TILE, whole};

/// Finished colours that runs are read from.
#[derive(Clone, Copy)]
pub(crate) struct Texels<'a> {
    pub data: &'a [u32],
    pub stride: usize,
    pub width: usize,
    pub height: usize,
}

impl Texels<'_> {
    /// A run counts texels in 16 bits, with a fraction, and their offsets in an `f32`.
    pub const MAX_SIDE: usize = 2048;
}

/// One lane for each row of a tile. A pair holds a column in its low half, and a row in its high.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Runs {
    /// The pixels to draw, the leftmost in bit 0.
    pub mask: [u32; TILE],
    /// The offset of the top left texel of the smallest box around the run.
    pub origin: [u32; TILE],
    /// The pair at the tile's left side, from `origin`, in fixed point. Each half wraps.
    pub start: [u32; TILE],
    /// The pair that each pixel adds.
    pub step: [u32; TILE],
    /// The pair of the box's bottom right texel, from `origin`. Only kernels that permute read it.
    pub reach: [u32; TILE],
    pub fraction_bits: u32,
    /// One bit for each row that has a pixel to draw.
    pub rows: u32,
    /// The column of the tile's left side.
    pub left: usize,
}

impl Runs {
    /// `columns` are the first and last pixel of each run in its tile, and `u` and `v` are the
    /// places in `texels` that those two show.
    #[inline(always)]
    pub fn new<K: Kernel>(
        k: K,
        left: usize,
        mask: u32x16<K>,
        columns: [f32x16<K>; 2],
        [u, v]: [[f32x16<K>; 2]; 2],
        texels: &Texels,
    ) -> Self {
        let drawn = mask.simd_ne(0);
        let (u, v) = (Axis::new(u, texels.width), Axis::new(v, texels.height));
        let reach = drawn.select(pair(u.reach, v.reach), u32x16::splat(k, 0));
        let fraction_bits = if (reach & !0x000F_000F).simd_eq(0).all_true() {
            12
        } else {
            (((reach >> 16) | (reach & 0xFFFF)).reduce_max() as u16).leading_zeros()
        };
        let scale = (1 << fraction_bits) as f32;
        let per_pixel = f32x16::splat(k, 1.0) / (columns[1] - columns[0]).max(1.0);
        let ((u_start, u_step), (v_start, v_step)) =
            (u.fixed(scale, per_pixel), v.fixed(scale, per_pixel));
        let step = pair(u_step & 0xFFFF, v_step);
        let first = columns[0].to_int();
        let skipped = step.bitcast::<u16x32<K>>() * pair(first, first).bitcast::<u16x32<K>>();
        let start = pair(u_start, v_start).bitcast::<u16x32<K>>() - skipped;
        let origin = whole(v.least * texels.stride as i32 as f32 + u.least);
        Self {
            mask: mask.to_array(),
            origin: drawn.select(origin, u32x16::splat(k, 0)).to_array(),
            start: start.bitcast::<u32x16<K>>().to_array(),
            step: step.to_array(),
            reach: reach.to_array(),
            fraction_bits,
            rows: drawn.to_bitmask() as u32,
            left,
        }
    }

    /// Asks for the texels ahead of painting, if the tile is dense enough to be waiting for them.
    #[inline(always)]
    pub fn prefetch<K: Kernel>(&self, k: K, texels: &Texels) {
        const FEW_ROWS: usize = 4;
        if self.origin[0].abs_diff(self.origin[TILE - 1]) as usize > FEW_ROWS * texels.stride {
            let firsts = self.origin.iter().filter_map(|&at| texels.data.get(at as usize));
            firsts.for_each(|texel| k.prefetch(texel));
        }
    }
}

/// The ends of the runs along one side of the texture.
struct Axis<K: Kernel> {
    /// The lowest texel that each run touches.
    least: f32x16<K>,
    /// Both ends, from `least`.
    ends: [f32x16<K>; 2],
    reach: i32x16<K>,
}

impl<K: Kernel> Axis<K> {
    #[inline(always)]
    fn new([first, last]: [f32x16<K>; 2], size: usize) -> Self {
        let limit = size as i32 as f32 - 1.0 / 256.0;
        let first = first.max_precise(0.0).min(limit);
        let last = last.max_precise(0.0).min(limit);
        let least: f32x16<K> = first.min(last).to_int::<i32x16<K>>().to_float();
        let ends = [first - least, last - least];
        Self { least, ends, reach: ends[0].max(ends[1]).to_int() }
    }

    /// The first end and the step. The step is rounded towards zero, so no run passes its end.
    #[inline(always)]
    fn fixed(&self, scale: f32, per_pixel: f32x16<K>) -> (i32x16<K>, i32x16<K>) {
        let first: i32x16<K> = (self.ends[0] * scale).to_int();
        let last: i32x16<K> = (self.ends[1] * scale).to_int();
        (first, ((last - first).to_float::<f32x16<K>>() * per_pixel).to_int())
    }
}

#[inline(always)]
fn pair<K: Kernel>(low: i32x16<K>, high: i32x16<K>) -> u32x16<K> {
    (low | (high << 16)).bitcast()
}
