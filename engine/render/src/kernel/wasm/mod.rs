//! WebAssembly, with its vectors of four lanes.
//!
//! The portable code runs here too, at half the speed. WebAssembly defines every corner case, so on
//! x86 its `min` takes eight instructions and its conversion to an integer seven. And a browser
//! builds a vector constant afresh wherever it is used. This kernel goes round all three.
#![allow(unsafe_code)]

mod paint;
mod runs;

use std::arch::wasm32::{f32x4_pmax, f32x4_pmin, v128};
use std::array::from_fn;
use std::mem::transmute;

use fearless_simd::prelude::*;
use fearless_simd::{WasmSimd128, f32x16, u32x16};

use super::tile::Tile;
use super::{Kernel, Runs, TILE, Texels};

type Floats = f32x16<WasmSimd128>;
type Wholes = u32x16<WasmSimd128>;

/// Added to a whole number within 2²² of zero, this leaves it in the low bits of the sum.
const MAGIC: f32 = (3 << 22) as f32;
/// Those of a run that crosses fewer than 16 texels, as nearly all do.
const FRACTION_BITS: u32 = 12;

impl Kernel for WasmSimd128 {
    #[inline(always)]
    fn paint(self, tile: Tile<Self>) {
        // A shift by a constant is one instruction, and any other is four.
        match tile.runs.fraction_bits {
            FRACTION_BITS => paint::gather(tile, FRACTION_BITS),
            bits => paint::gather(tile, bits),
        }
    }

    #[inline(always)]
    fn lesser(self, a: Floats, b: impl SimdInto<Floats, Self>) -> Floats {
        let (a, b) = (fours(a), fours(b.simd_into(self)));
        floats(self, from_fn(|n| f32x4_pmin(a[n], b[n])))
    }

    #[inline(always)]
    fn greater(self, a: Floats, b: impl SimdInto<Floats, Self>) -> Floats {
        let (a, b) = (fours(a), fours(b.simd_into(self)));
        floats(self, from_fn(|n| f32x4_pmax(a[n], b[n])))
    }

    #[inline(always)]
    fn power_of_two(self, exponent: Floats) -> Wholes {
        let float: Floats = ((exponent + (MAGIC + 127.0)).bitcast::<Wholes>() << 23).bitcast();
        (float + MAGIC).bitcast::<Wholes>() - MAGIC.to_bits()
    }

    #[inline(always)]
    fn set_runs(
        self,
        runs: &mut Runs,
        left: usize,
        mask: Wholes,
        columns: [Floats; 2],
        ends: [[Floats; 2]; 2],
        texels: &Texels,
    ) {
        (runs.mask, runs.left) = (mask.to_array(), left);
        let both = |[first, last]: [Floats; 2]| [fours(first), fours(last)];
        let ends = runs::Ends { columns: both(columns), u: both(ends[0]), v: both(ends[1]) };
        if !runs::set_short(runs, &ends, texels) {
            runs::set_long(self, runs, &ends, texels);
        }
    }
}

#[inline(always)]
fn vector(lanes: [u32; 4]) -> v128 {
    // SAFETY: any 16 bytes are both.
    unsafe { transmute(lanes) }
}

#[inline(always)]
fn lanes(vector: v128) -> [u32; 4] {
    // SAFETY: any 16 bytes are both.
    unsafe { transmute(vector) }
}

#[inline(always)]
fn fours(floats: Floats) -> [v128; 4] {
    // SAFETY: any 64 bytes are both.
    unsafe { transmute(floats.to_array()) }
}

#[inline(always)]
fn floats(k: WasmSimd128, fours: [v128; 4]) -> Floats {
    // SAFETY: any 64 bytes are both.
    unsafe { transmute::<[v128; 4], [f32; TILE]>(fours) }.simd_into(k)
}
