//! Loading each texel by itself. There is no gather, and a permute picks from only four texels:
//! splitting a window of 16 into a vector for each channel, to permute those, measured no faster.
//! Writing a tile's addresses out first was slower, and so were loads in the place of prefetches.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::hint::black_box;
use std::ptr::with_exposed_provenance;

use fearless_simd::WasmSimd128;

use super::{Runs, TILE, Tile, lanes, vector};

/// For each set of four pixels to draw, the lanes that are left as they are.
static KEPT: [[u32; 4]; 16] = {
    let (mut kept, mut at) = ([[0; 4]; 16], 0);
    while at < 64 {
        kept[at / 4][at % 4] = if (at / 4) >> (at % 4) & 1 == 0 { !0 } else { 0 };
        at += 1;
    }
    kept
};

#[inline(always)]
pub(super) fn gather(tile: Tile<WasmSimd128>, fraction_bits: u32) {
    let Tile { runs, texels, target, stride, .. } = tile;
    let Some(last) = texels.data.len().checked_sub(1) else { return };
    let (first, last) = (texels.data.as_ptr().expose_provenance() as u32, u32x4_splat(last as u32));
    let address = |texel| u32x4_add(u32x4_splat(first), u32x4_shl(u32x4_min(texel, last), 2));
    let (origins, end) = (runs.origin.as_chunks().0, address(last));
    let origins: [[u32; 4]; 4] = from_fn(|n| lanes(address(vector(origins[n]))));
    let weights = u32x4_splat(4 | (4 * texels.stride as u32) << 16);
    // Hidden from the optimiser, these stay in registers.
    let (columns, four) = (black_box(u16x8(0, 0, 1, 1, 2, 2, 3, 3)), black_box(u16x8_splat(4)));

    let source = Source { runs, origins: &origins, end, weights, columns, four, fraction_bits };
    let pixels = target.as_mut_ptr();
    // SAFETY: it is called for rows that have pixels, and `Tile::new` checked that those have room.
    let run = |row: usize| unsafe { &mut *pixels.add(row * stride).cast::<[[u32; 4]; 4]>() };

    let masks = runs.mask.as_chunks().0.iter().map(|&masks| vector(masks));
    if u32x4_all_true(u32x4_eq(
        masks.fold(u32x4_splat(!0), |a, b| v128_and(a, b)),
        u32x4_splat(0xFFFF),
    )) {
        for row in 0..TILE {
            let (run, colors) = (run(row), source.colors(row));
            (0..4).for_each(|n| run[n] = lanes(colors[n]));
        }
        return;
    }
    for row in crate::kernel::bits(runs.rows as u16).map(|row| row % TILE) {
        let (run, colors, mask) = (run(row), source.colors(row), runs.mask[row] as usize);
        if mask == 0xFFFF {
            (0..4).for_each(|n| run[n] = lanes(colors[n]));
        } else {
            let kept = |n: usize| vector(KEPT[mask >> (4 * n) & 15]);
            (0..4).for_each(|n| run[n] = lanes(v128_bitselect(vector(run[n]), colors[n], kept(n))));
        }
    }
}

/// What finds the texels of a tile.
struct Source<'a> {
    runs: &'a Runs,
    /// The address of each run's origin, and of the last texel there is.
    origins: &'a [[u32; 4]; 4],
    end: v128,
    /// The bytes in a column and in a row.
    weights: v128,
    columns: v128,
    four: v128,
    fraction_bits: u32,
}

impl Source<'_> {
    #[inline(always)]
    fn colors(&self, row: usize) -> [v128; 4] {
        let (start, step) = (u32x4_splat(self.runs.start[row]), u32x4_splat(self.runs.step[row]));
        let origin = u32x4_splat(self.origins.as_flattened()[row]);
        let mut pairs = u16x8_add(start, u16x8_mul(step, self.columns));
        let step = u16x8_mul(step, self.four);
        from_fn(
            #[inline(always)]
            |_| {
                let offsets = i32x4_dot_i16x8(u16x8_shr(pairs, self.fraction_bits), self.weights);
                pairs = u16x8_add(pairs, step);
                // SAFETY: a run has five bits of fraction or more, so no offset is negative or
                // over 2²⁵. Each address is thus that of a texel, from the origin to the last.
                unsafe { fetch(u32x4_min(u32x4_add(offsets, origin), self.end)) }
            },
        )
    }
}

/// # Safety
/// Each lane is the address of a texel.
#[inline(always)]
unsafe fn fetch(addresses: v128) -> v128 {
    let [a, b, c, d] = lanes(addresses);
    let at = |address: u32| with_exposed_provenance::<u32>(address as usize);
    // SAFETY: the caller says so.
    unsafe {
        let two = v128_load32_lane::<1>(v128_load32_zero(at(a)), at(b));
        v128_load32_lane::<3>(v128_load32_lane::<2>(two, at(c)), at(d))
    }
}
