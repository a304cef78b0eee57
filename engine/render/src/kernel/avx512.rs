//! AVX-512: a whole run in one register.
//!
//! In a large frame most texels cover several pixels, so a run lies within a small window of the
//! texture. Loading that window and permuting it is several times as fast as a gather.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, u32x16};

use super::{Kernel, Runs, TILE, Texels, bits, store_short};

impl Kernel for Avx512 {
    #[inline(always)]
    fn paint(self, runs: &Runs, texels: Texels, target: &mut [u32], stride: usize) {
        let mut tile = Tile { k: self, runs, texels, target, stride };
        let permuted = tile.permute::<16, 2>()
            || tile.permute::<8, 4>()
            || tile.permute::<16, 4>()
            || tile.permute::<8, 8>()
            || tile.permute::<16, 8>();
        if !permuted {
            tile.gather();
        }
    }

    #[inline(always)]
    fn gather(self, table: &[u32], at: u32x16<Self>) -> u32x16<Self> {
        let inside = at.simd_lt(table.len().min(i32::MAX as usize) as u32);
        // SAFETY: `self` proves that the CPU has AVX-512, and only lanes inside `table` are read.
        unsafe {
            let zero = _mm512_setzero_si512();
            _mm512_mask_i32gather_epi32::<4>(zero, inside.into(), at.into(), table.as_ptr().cast())
                .simd_into(self)
        }
    }
}

struct Tile<'a> {
    k: Avx512,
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
            let at = runs.offsets(k, row, WIDTH).into();
            // SAFETY: `k` proves that the CPU has AVX-512, and `fit` that the window is in `data`.
            let colors = unsafe {
                let window = texels.data.as_ptr().add(runs.origin[row] as usize);
                pick::<WIDTH, HEIGHT>(window, texels.stride, at)
            };
            self.store(row, colors.simd_into(k));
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
    fn store(&mut self, row: usize, colors: u32x16<Avx512>) {
        let (mask, at) = (self.runs.mask[row], row * self.stride);
        match self.target.get_mut(at..at + TILE) {
            // SAFETY: `k` proves that the CPU has AVX-512, and `run` holds all 16 lanes.
            Some(run) => unsafe {
                _mm512_mask_storeu_epi32(run.as_mut_ptr().cast(), mask as u16, colors.into());
            },
            None => store_short(mask, colors.to_array(), &mut self.target[at..]),
        }
    }
}

/// The texels at `row * WIDTH + column` of a window. One permute picks from 32 of them, and the
/// higher bits of `at` choose between permutes.
///
/// # Safety
/// The CPU has AVX-512, and `HEIGHT` rows of `WIDTH` texels, `stride` apart, can be read.
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
    window: *const u32,
    stride: usize,
    at: __m512i,
) -> __m512i {
    // SAFETY: `n` never passes the window's last 16 texels; the rest is the caller's promise.
    unsafe {
        let sixteen = |n: usize| match WIDTH {
            16 => _mm512_loadu_si512(window.add(n * stride).cast()),
            _ => {
                let upper = _mm256_loadu_si256(window.add(2 * n * stride).cast());
                let lower = _mm256_loadu_si256(window.add((2 * n + 1) * stride).cast());
                _mm512_inserti64x4::<1>(_mm512_castsi256_si512(upper), lower)
            }
        };
        let of_32 = |n: usize| _mm512_permutex2var_epi32(sixteen(2 * n), at, sixteen(2 * n + 1));
        let by_bit = |bit: i32, clear, set| {
            _mm512_mask_blend_epi32(_mm512_test_epi32_mask(at, _mm512_set1_epi32(bit)), clear, set)
        };
        match WIDTH * HEIGHT {
            32 => of_32(0),
            64 => by_bit(32, of_32(0), of_32(1)),
            _ => by_bit(64, by_bit(32, of_32(0), of_32(1)), by_bit(32, of_32(2), of_32(3))),
        }
    }
}
