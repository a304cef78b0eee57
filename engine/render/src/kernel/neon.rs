//! NEON: the method of the AVX-512 kernel, with a table lookup as the permute.
//!
//! `tbl` picks bytes from four registers, so from 16 texels, for four pixels at a time. There is no
//! gather: a tile that fits no window has each texel loaded by itself.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Neon, f32x16, u32x16};

use super::tile::{Permute, Tile};
use super::{Kernel, whole};

impl Kernel for Neon {
    #[inline(always)]
    fn paint(self, mut tile: Tile<Self>) {
        let permuted = tile.permute::<8, 2>() || tile.permute::<8, 4>() || tile.permute::<16, 2>();
        if !permuted {
            tile.copy();
        }
    }

    #[inline(always)]
    fn power_of_two(self, exponent: f32x16<Self>) -> u32x16<Self> {
        u32x16::splat(self, 1) << whole(exponent)
    }
}

impl Permute for Neon {
    #[inline(always)]
    unsafe fn pick<const WIDTH: usize, const HEIGHT: usize>(
        self,
        window: *const u32,
        stride: usize,
        at: u32x16<Self>,
    ) -> u32x16<Self> {
        // Texel n is the bytes 4n to 4n + 3.
        let bytes: uint8x16x4_t = (at * 0x0404_0404 + 0x0302_0100).to_bytes().into();
        // SAFETY: `self` proves that the CPU has NEON. `n` never passes the window's last 8 texels,
        // which the caller says can be read.
        let colors = unsafe {
            let eight = |n: usize| vld1q_u8_x2(window.add(n / WIDTH * stride + n % WIDTH).cast());
            let sixteen = |n: usize| {
                let (low, high) = (eight(n), eight(n + 8));
                uint8x16x4_t(low.0, low.1, high.0, high.1)
            };
            let four = |bytes| {
                let first = vqtbl4q_u8(sixteen(0), bytes);
                vreinterpretq_u32_u8(match WIDTH * HEIGHT {
                    16 => first,
                    // `tbx` leaves alone each byte whose index is outside its table.
                    _ => vqtbx4q_u8(first, sixteen(16), vsubq_u8(bytes, vdupq_n_u8(64))),
                })
            };
            uint32x4x4_t(four(bytes.0), four(bytes.1), four(bytes.2), four(bytes.3))
        };
        colors.simd_into(self)
    }
}
