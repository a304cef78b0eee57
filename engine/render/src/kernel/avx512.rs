//! AVX-512: a whole run in one register.
//!
//! In a large frame most texels cover several pixels, so a run lies within a small window of the
//! texture. Loading that window and permuting it is several times as fast as a gather.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, f32x16, mask32x16, u32x16};

use super::tile::{Permute, Tile};
use super::{Kernel, TILE, lanes, whole};

impl Kernel for Avx512 {
    #[inline(always)]
    fn paint(self, mut tile: Tile<Self>) {
        let permuted = tile.permute::<8, 2>()
            || tile.permute::<16, 2>()
            || tile.permute::<8, 4>()
            || tile.permute::<16, 4>()
            || tile.permute::<8, 8>()
            || tile.permute::<16, 8>()
            || tile.permute::<32, 4>()
            || tile.permute::<8, 16>()
            || tile.permute::<16, 16>();
        if !permuted {
            tile.gather();
        }
    }

    #[inline(always)]
    fn put(self, mask: u32, colors: u32x16<Self>, run: &mut [u32; TILE]) {
        self.merge(lanes(self, mask), colors, run);
    }

    #[inline(always)]
    fn merge(self, mask: mask32x16<Self>, colors: u32x16<Self>, run: &mut [u32; TILE]) {
        // SAFETY: `self` proves that the CPU has AVX-512, and `run` holds all 16 lanes.
        unsafe { _mm512_mask_storeu_epi32(run.as_mut_ptr().cast(), mask.into(), colors.into()) }
    }

    #[inline(always)]
    fn power_of_two(self, exponent: f32x16<Self>) -> u32x16<Self> {
        u32x16::splat(self, 1) << whole(exponent)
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

impl Permute for Avx512 {
    #[inline(always)]
    unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
        self,
        window: *const u32,
        stride: usize,
        at: u32x16<Self>,
    ) -> u32x16<Self> {
        // SAFETY: `self` proves that the CPU has AVX-512, and the caller that the window is there.
        unsafe { pick::<WIDTH, HEIGHT>(window, stride, at.into()).simd_into(self) }
    }
}

/// One permute picks from 32 texels, and the higher bits of `at` choose between permutes.
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
    window: *const u32,
    stride: usize,
    at: __m512i,
) -> __m512i {
    let texel = |n: usize| window.wrapping_add(n / WIDTH * stride + n % WIDTH);
    // SAFETY: below, `n` never passes the window's last 16 texels.
    let load = |n: usize| unsafe {
        match WIDTH {
            8 => {
                let upper = _mm512_castsi256_si512(_mm256_loadu_si256(texel(n).cast()));
                _mm512_inserti64x4::<1>(upper, _mm256_loadu_si256(texel(n + 8).cast()))
            }
            _ => _mm512_loadu_si512(texel(n).cast()),
        }
    };
    let by_bit = |bit: i32, clear, set| {
        _mm512_mask_blend_epi32(_mm512_test_epi32_mask(at, _mm512_set1_epi32(bit)), clear, set)
    };
    let of_32 = |n| _mm512_permutex2var_epi32(load(n), at, load(n + 16));
    let of_64 = |n| by_bit(32, of_32(n), of_32(n + 32));
    let of_128 = |n| by_bit(64, of_64(n), of_64(n + 64));
    match WIDTH * HEIGHT {
        16 => _mm512_permutexvar_epi32(at, load(0)),
        32 => of_32(0),
        64 => of_64(0),
        128 => of_128(0),
        _ => by_bit(128, of_128(0), of_128(128)),
    }
}
