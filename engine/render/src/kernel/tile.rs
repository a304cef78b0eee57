//! The loop over the rows of a tile, which every vector kernel shares.
#![allow(unsafe_code)]

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u16x32, u32x16};

use super::{Kernel, Runs, TILE, Texels, bits, ramp, whole};

/// A tile's runs, and pixels in which each of them has room for all 16 lanes.
pub(crate) struct Tile<'a, K> {
    k: K,
    pub(super) runs: &'a Runs,
    pub(super) texels: Texels<'a>,
    pub(super) target: &'a mut [u32],
    pub(super) stride: usize,
}

/// A kernel that can pick texels out of a small window without loading each by itself.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) trait Permute: Kernel {
    /// The texels at `row * WIDTH + column`.
    ///
    /// # Safety
    /// `HEIGHT` rows of `WIDTH` texels, `stride` apart, can be read from `window` on.
    unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
        self,
        window: *const u32,
        stride: usize,
        at: u32x16<Self>,
    ) -> u32x16<Self>;
}

impl<'a, K: Kernel> Tile<'a, K> {
    #[inline(always)]
    pub(super) fn new(
        k: K,
        runs: &'a Runs,
        texels: Texels<'a>,
        target: &'a mut [u32],
        stride: usize,
    ) -> Option<Self> {
        let last_row = (runs.rows as u16 | 1).ilog2() as usize;
        let end = last_row.checked_mul(stride)?.checked_add(TILE)?;
        (end <= target.len()).then_some(Self { k, runs, texels, target, stride })
    }

    /// Calls `draw` with each row that has pixels, its run, and the offset of each of its texels
    /// from its origin, if rows of texels were `texel_stride` apart.
    #[inline(always)]
    fn each_row(
        &mut self,
        texel_stride: usize,
        mut draw: impl FnMut(usize, &mut [u32; TILE], u32x16<K>),
    ) {
        let (k, runs, stride, pixels) = (self.k, self.runs, self.stride, self.target.as_mut_ptr());
        let columns: u16x32<K> = (whole(ramp(k)) | (whole(ramp(k)) << 16)).bitcast();
        let weights: i16x32<K> = u32x16::splat(k, 1 | (texel_stride as u32) << 16).bitcast();
        let fraction_bits = runs.fraction_bits;
        for row in bits(runs.rows as u16) {
            let start: u16x32<K> = u32x16::splat(k, runs.start[row % TILE]).bitcast();
            let step: u16x32<K> = u32x16::splat(k, runs.step[row % TILE]).bitcast();
            let pairs = (start + step * columns) >> fraction_bits;
            let offsets = k.pairwise_dot_product_i16x32(pairs.bitcast(), weights);
            // SAFETY: `new` checked that the last of these rows has room.
            let run = unsafe { &mut *pixels.add(row * stride).cast() };
            draw(row % TILE, run, offsets.bitcast());
        }
    }

    /// Loads each texel by itself.
    #[inline(always)]
    pub(super) fn copy(&mut self) {
        let (runs, texels) = (self.runs, self.texels);
        self.each_row(
            texels.stride,
            #[inline(always)]
            |row, run, offsets| {
                let window = &texels.data[runs.origin[row] as usize..];
                match runs.mask[row] {
                    0xFFFF => {
                        for (pixel, offset) in run.iter_mut().zip(offsets.to_array()) {
                            *pixel = window[offset as usize];
                        }
                    }
                    mask => bits(mask as u16).for_each(|x| run[x] = window[offsets[x] as usize]),
                }
            },
        );
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn gather(&mut self) {
        let (k, runs, texels) = (self.k, self.runs, self.texels);
        self.each_row(
            texels.stride,
            #[inline(always)]
            |row, run, offsets| {
                k.put(runs.mask[row], k.gather(texels.data, offsets + runs.origin[row]), run);
            },
        );
    }

    /// Draws the tile if each run fits in a window of this size, and says whether they did.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    #[inline(always)]
    pub(super) fn permute<const WIDTH: usize, const HEIGHT: usize>(&mut self) -> bool
    where
        K: Permute,
    {
        let (k, runs, Texels { data, stride, .. }) = (self.k, self.runs, self.texels);
        let outside = !((WIDTH - 1) | (HEIGHT - 1) << 16) as u32;
        let room = (data.len() + 1).saturating_sub((HEIGHT - 1) * stride + WIDTH);
        let fit = (u32x16::load_array_ref(k, &runs.reach) & outside).simd_eq(0)
            & u32x16::load_array_ref(k, &runs.origin).simd_lt(room as u32);
        if fit.all_true() {
            self.each_row(
                WIDTH,
                #[inline(always)]
                |row, run, at| {
                    // SAFETY: each origin is less than `room`, so its window ends within `data`.
                    let colors = unsafe {
                        k.pick::<WIDTH, HEIGHT>(
                            data.as_ptr().add(runs.origin[row] as usize),
                            stride,
                            at,
                        )
                    };
                    k.put(runs.mask[row], colors, run);
                },
            );
        }
        fit.all_true()
    }
}
