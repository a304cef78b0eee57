//! [`Runs::new`] again, to the same bits, with no conversion of a float to an integer.

use std::arch::wasm32::*;

use fearless_simd::WasmSimd128;
use fearless_simd::prelude::*;

use super::{FRACTION_BITS, MAGIC, Runs, Texels, floats, lanes, vector};

const ONE_TEXEL: u32 = 1 << FRACTION_BITS;

/// The first and the last pixel of each run, four rows to a vector.
pub(super) struct Ends {
    pub columns: [[v128; 4]; 2],
    pub u: [[v128; 4]; 2],
    pub v: [[v128; 4]; 2],
}

/// Completes `runs`, which have their mask, and says whether all are short enough for that to hold.
#[inline(never)]
pub(super) fn set_short(runs: &mut Runs, ends: &Ends, texels: &Texels) -> bool {
    let limit =
        |size: usize| f32x4_splat((size as u32 * ONE_TEXEL - ONE_TEXEL / 256) as i32 as f32);
    let (width, height) = (limit(texels.width), limit(texels.height));
    let weights = u32x4_splat(1 | (texels.stride as u32) << 16);
    let (mut reach, mut empty_rows) = (u32x4_splat(0), 0);
    for n in 0..4 {
        let empty = u32x4_eq(vector(runs.mask.as_chunks().0[n]), u32x4_splat(0));
        let (first, last, one) = (ends.columns[0][n], ends.columns[1][n], f32x4_splat(1.0));
        let per_pixel = f32x4_div(one, f32x4_pmax(one, f32x4_sub(last, first)));
        let u = Axis::new(ends.u[0][n], ends.u[1][n], width, per_pixel);
        let v = Axis::new(ends.v[0][n], ends.v[1][n], height, per_pixel);

        let (step, skipped) = (pair(u.step, v.step), f32x4_add(first, f32x4_splat(MAGIC)));
        let start = u16x8_sub(pair(u.start, v.start), u16x8_mul(step, pair(skipped, skipped)));
        let least =
            halves(u32x4_shr(u.least, FRACTION_BITS), u32x4_shl(v.least, 16 - FRACTION_BITS));
        let origin = i32x4_dot_i16x8(v128_and(least, u16x8_splat(0xFFF)), weights);
        runs.origin.as_chunks_mut().0[n] = lanes(v128_andnot(origin, empty));
        runs.start.as_chunks_mut().0[n] = lanes(start);
        runs.step.as_chunks_mut().0[n] = lanes(step);
        reach = v128_or(reach, v128_andnot(v128_or(u.reach, v.reach), empty));
        empty_rows |= u32::from(u32x4_bitmask(empty)) << (4 * n);
    }
    (runs.rows, runs.fraction_bits) = (!empty_rows & 0xFFFF, FRACTION_BITS);
    !v128_any_true(u32x4_shr(reach, 16))
}

#[cold]
#[inline(never)]
pub(super) fn set_long(k: WasmSimd128, runs: &mut Runs, ends: &Ends, texels: &Texels) {
    let [columns, u, v] = [ends.columns, ends.u, ends.v].map(|both| both.map(|it| floats(k, it)));
    *runs = Runs::new(k, runs.left, runs.mask.simd_into(k), columns, [u, v], texels);
}

/// Four runs along one side of the texture, in fixed point, in the low bits of each lane.
struct Axis {
    /// The lowest texel that each touches.
    least: v128,
    /// The first end and the farther one, from `least`.
    start: v128,
    reach: v128,
    step: v128,
}

impl Axis {
    #[inline(always)]
    fn new(first: v128, last: v128, limit: v128, per_pixel: v128) -> Self {
        let fixed = |end| {
            let end = f32x4_mul(end, f32x4_splat(ONE_TEXEL as f32));
            f32x4_floor(f32x4_pmin(f32x4_pmax(f32x4_splat(0.0), end), limit))
        };
        let (first, last) = (fixed(first), fixed(last));
        let step = f32x4_trunc(f32x4_mul(f32x4_sub(last, first), per_pixel));
        // These are from 0 to 2²³, so they have a magic number of their own.
        let whole = |end| f32x4_add(end, f32x4_splat((1 << 23) as f32));
        let (first, last) = (whole(first), whole(last));
        let least = v128_and(u32x4_min(first, last), u32x4_splat(!(ONE_TEXEL - 1)));
        Self {
            least,
            start: u32x4_sub(first, least),
            reach: u32x4_sub(u32x4_max(first, last), least),
            step: f32x4_add(step, f32x4_splat(MAGIC)),
        }
    }
}

/// The low half of each lane of both.
#[inline(always)]
fn pair(low: v128, high: v128) -> v128 {
    halves(low, u32x4_shl(high, 16))
}

/// The low half of each lane of one, and the high half of the other.
#[inline(always)]
fn halves(low: v128, high: v128) -> v128 {
    u16x8_shuffle::<0, 9, 2, 11, 4, 13, 6, 15>(low, high)
}
