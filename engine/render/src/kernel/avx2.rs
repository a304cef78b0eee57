//! AVX2: the method of the AVX-512 kernel, half a run at a time and with smaller windows.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, mask32x16, u32x8, u32x16};

use super::{Kernel, Runs, TILE, Texels, bits, store};

impl Kernel for Avx2 {
    #[inline(always)]
    fn paint(self, runs: &Runs, texels: Texels, target: &mut [u32], stride: usize) {
        let mut tile = Tile { k: self, runs, texels, target, stride };
        let permuted = tile.permute::<8, 2>()
            || tile.permute::<8, 4>()
            || tile.permute::<16, 2>()
            || tile.permute::<16, 4>()
            || tile.permute::<8, 8>();
        if !permuted {
            tile.gather();
        }
    }

    #[inline(always)]
    fn gather(self, table: &[u32], at: u32x16<Self>) -> u32x16<Self> {
        let Some(last) = table.len().checked_sub(1) else { return at };
        let (left, right) = at.min(last.min(i32::MAX as usize) as u32).split();
        // SAFETY: `self` proves that the CPU has AVX2, and no lane is past the last of `table`.
        let (left, right): (u32x8<_>, u32x8<_>) = unsafe {
            (
                _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), left.into()).simd_into(self),
                _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), right.into()).simd_into(self),
            )
        };
        left.combine(right)
    }
}

struct Tile<'a> {
    k: Avx2,
    runs: &'a Runs,
    texels: Texels<'a>,
    target: &'a mut [u32],
    stride: usize,
}

impl Tile<'_> {
    /// Draws the tile if its runs fit in windows of this size, and says whether they did.
    #[inline(always)]
    fn permute<const WIDTH: usize, const HEIGHT: usize>(&mut self) -> bool {
        let (k, runs, texels) = (self.k, self.runs, self.texels);
        if !runs.fit(k, WIDTH, HEIGHT, &texels) {
            return false;
        }
        for row in bits(runs.rows).map(|row| row % TILE) {
            let (left, right) = runs.offsets(k, row, WIDTH).split();
            // SAFETY: `k` proves that the CPU has AVX2, and `fit` that the window is in `data`.
            let (left, right): (u32x8<_>, u32x8<_>) = unsafe {
                let window = texels.data.as_ptr().add(runs.origin[row] as usize);
                (
                    pick::<WIDTH, HEIGHT>(window, texels.stride, left.into()).simd_into(k),
                    pick::<WIDTH, HEIGHT>(window, texels.stride, right.into()).simd_into(k),
                )
            };
            self.store(row, left.combine(right));
        }
        true
    }

    #[inline(always)]
    fn gather(&mut self) {
        let (k, runs, texels) = (self.k, self.runs, self.texels);
        for row in bits(runs.rows).map(|row| row % TILE) {
            let at = runs.offsets(k, row, texels.stride) + runs.origin[row];
            self.store(row, k.gather(texels.data, at));
        }
    }

    #[inline(always)]
    fn store(&mut self, row: usize, colors: u32x16<Avx2>) {
        let target = &mut self.target[row * self.stride..];
        match (self.runs.mask[row], target.first_chunk_mut()) {
            (0xFFFF, Some(run)) => colors.store_array(run),
            (mask, _) => {
                store(self.k, mask32x16::from_bitmask(self.k, mask.into()), colors, target)
            }
        }
    }
}

/// The texels at `row * WIDTH + column` of a window. One permute picks from 8 of them, and the
/// higher bits of `at` choose between permutes.
///
/// # Safety
/// The CPU has AVX2, and `HEIGHT` rows of `WIDTH` texels, `stride` apart, can be read.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
    window: *const u32,
    stride: usize,
    at: __m256i,
) -> __m256i {
    let of_8 = |n: usize| {
        // SAFETY: `n` never passes the window's last 8 texels, which the caller says can be read.
        let eight =
            unsafe { _mm256_loadu_ps(window.add(8 * n / WIDTH * stride + 8 * n % WIDTH).cast()) };
        _mm256_permutevar8x32_ps(eight, at)
    };
    let by_sign = |sign, clear, set| _mm256_blendv_ps(clear, set, _mm256_castsi256_ps(sign));
    let of_16 = |n: usize| by_sign(_mm256_slli_epi32::<28>(at), of_8(2 * n), of_8(2 * n + 1));
    let of_32 = |n: usize| by_sign(_mm256_slli_epi32::<27>(at), of_16(2 * n), of_16(2 * n + 1));
    _mm256_castps_si256(match WIDTH * HEIGHT {
        16 => of_16(0),
        32 => of_32(0),
        _ => by_sign(_mm256_slli_epi32::<26>(at), of_32(0), of_32(1)),
    })
}
