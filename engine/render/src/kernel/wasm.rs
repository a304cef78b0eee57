//! WebAssembly, which has no gather, and whose permute picks from only four texels.
//!
//! So each texel is loaded by itself. The addresses of a whole tile are worked out first, into
//! memory: loading one from there is much cheaper than taking it out of a vector.
#![allow(unsafe_code)]

use std::arch::wasm32::*;
use std::mem::MaybeUninit;

use fearless_simd::WasmSimd128;

use super::tile::Tile;
use super::{Kernel, Runs, TILE, Texels, bits};

/// Where the texels of four pixels are.
type Quad = [*const u32; 4];

impl Kernel for WasmSimd128 {
    #[inline(always)]
    fn paint(self, tile: Tile<Self>) {
        let Tile { runs, texels, target, stride, .. } = tile;
        let Some(places) = Places::new(&texels) else { return };
        let mut quads = [MaybeUninit::<[Quad; 4]>::uninit(); TILE];
        let rows = runs.rows as u16;
        // A browser compiles a shift by a constant to one instruction, and any other to four.
        match runs.fraction_bits {
            12 => bits(rows).for_each(|row| _ = quads[row % TILE].write(places.of(runs, row, 12))),
            n => bits(rows).for_each(|row| _ = quads[row % TILE].write(places.of(runs, row, n))),
        }
        let is_whole = runs.mask.iter().fold(0xFFFF, |all, mask| all & mask) == 0xFFFF;
        let pixels = target.as_mut_ptr();
        // SAFETY: each of `rows` has its quads written above, and they point into `texels`.
        // `Tile::new` checked that the last of `rows` has room for all 16 pixels.
        unsafe {
            if is_whole {
                for (row, quads) in quads.iter().enumerate() {
                    let run = pixels.add(row * stride).cast::<v128>();
                    for (n, quad) in quads.assume_init_ref().iter().enumerate() {
                        v128_store(run.add(n), fetch(quad));
                    }
                }
                return;
            }
            for row in bits(rows) {
                let run = pixels.add(row * stride).cast::<v128>();
                let mask = u32x4_splat(runs.mask[row % TILE]);
                for (n, quad) in quads[row % TILE].assume_init_ref().iter().enumerate() {
                    let lanes = u32x4_shl(u32x4(1, 2, 4, 8), 4 * n as u32);
                    let drawn = u32x4_eq(v128_and(mask, lanes), lanes);
                    let old = v128_load(run.add(n));
                    v128_store(run.add(n), v128_bitselect(fetch(quad), old, drawn));
                }
            }
        }
    }
}

/// Turns runs into the addresses of their texels.
struct Places {
    first: u32,
    /// The bytes from the first texel to the last.
    extent: v128,
    /// The bytes in a column and in a row.
    weights: v128,
}

impl Places {
    #[inline(always)]
    fn new(texels: &Texels) -> Option<Self> {
        Some(Self {
            first: texels.data.as_ptr().expose_provenance() as u32,
            extent: u32x4_splat(4 * texels.data.len().checked_sub(1)? as u32),
            weights: u32x4_splat(4 | (4 * texels.stride as u32) << 16),
        })
    }

    /// Each is that of one of the texels, whatever the run holds.
    #[inline(always)]
    fn of(&self, runs: &Runs, row: usize, fraction_bits: u32) -> [Quad; 4] {
        let [start, step] = [runs.start, runs.step].map(|pairs| u32x4_splat(pairs[row % TILE]));
        let origin = u32x4_splat(runs.origin[row % TILE].wrapping_mul(4));
        let mut pairs = u16x8_add(start, u16x8_mul(step, u16x8(0, 0, 1, 1, 2, 2, 3, 3)));
        std::array::from_fn(|_| {
            let offsets = i32x4_dot_i16x8(u16x8_shr(pairs, fraction_bits), self.weights);
            pairs = u16x8_add(pairs, u16x8_shl(step, 2));
            let offsets = u32x4_min(u32x4_add(offsets, origin), self.extent);
            // SAFETY: both are 16 bytes, and any bits are a pointer.
            unsafe {
                std::mem::transmute::<v128, Quad>(u32x4_add(offsets, u32x4_splat(self.first)))
            }
        })
    }
}

/// # Safety
/// All four can be read.
#[inline(always)]
unsafe fn fetch(&[a, b, c, d]: &Quad) -> v128 {
    // SAFETY: the caller says so.
    unsafe {
        let two = v128_load32_lane::<1>(v128_load32_zero(a), b);
        v128_load32_lane::<3>(v128_load32_lane::<2>(two, c), d)
    }
}
