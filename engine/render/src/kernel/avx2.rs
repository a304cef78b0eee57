//! AVX2: the method of the AVX-512 kernel, half a run at a time and with smaller windows.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, f32x16, u32x8, u32x16};

use super::tile::{Permute, Tile};
use super::{Kernel, whole};

impl Kernel for Avx2 {
    #[inline(always)]
    fn paint(self, mut tile: Tile<Self>) {
        let permuted = tile.permute::<4, 2>()
            || tile.permute::<8, 2>()
            || tile.permute::<4, 4>()
            || tile.permute::<4, 8>()
            || tile.permute::<8, 4>()
            || tile.permute::<16, 2>();
        // A gather here made the heaviest frames a tenth slower on Zen 3, and larger windows gained nothing.
        if !permuted {
            tile.copy();
        }
    }

    #[inline(always)]
    fn power_of_two(self, exponent: f32x16<Self>) -> u32x16<Self> {
        u32x16::splat(self, 1) << whole(exponent)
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

impl Permute for Avx2 {
    #[inline(always)]
    unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
        self,
        window: *const u32,
        stride: usize,
        at: u32x16<Self>,
    ) -> u32x16<Self> {
        let (left, right) = at.split();
        // SAFETY: `self` proves that the CPU has AVX2, and the caller that the window is there.
        let (left, right): (u32x8<_>, u32x8<_>) = unsafe {
            (
                pick::<WIDTH, HEIGHT>(window, stride, left.into()).simd_into(self),
                pick::<WIDTH, HEIGHT>(window, stride, right.into()).simd_into(self),
            )
        };
        left.combine(right)
    }
}

/// One permute picks from 8 texels, and the higher bits of `at` choose between permutes.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
    window: *const u32,
    stride: usize,
    at: __m256i,
) -> __m256i {
    let texel = |n: usize| window.wrapping_add(n / WIDTH * stride + n % WIDTH).cast();
    // SAFETY: below, `n` never passes the window's last 8 texels.
    let load = |n: usize| unsafe {
        match WIDTH {
            4 => _mm256_loadu2_m128(texel(n + 4), texel(n)),
            _ => _mm256_loadu_ps(texel(n)),
        }
    };
    let by_sign = |sign, clear, set| _mm256_blendv_ps(clear, set, _mm256_castsi256_ps(sign));
    let of_8 = |n| _mm256_permutevar8x32_ps(load(n), at);
    let of_16 = |n| by_sign(_mm256_slli_epi32::<28>(at), of_8(n), of_8(n + 8));
    let of_32 = |n| by_sign(_mm256_slli_epi32::<27>(at), of_16(n), of_16(n + 16));
    _mm256_castps_si256(match WIDTH * HEIGHT {
        8 => of_8(0),
        16 => of_16(0),
        _ => of_32(0),
    })
}
