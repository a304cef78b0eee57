//! One number for each source of a packet.
//!
//! Only sums, products and quotients are taken of them, which come out the same on every CPU.

use fearless_simd::prelude::*;

pub(super) type Lanes<S> = <S as Simd>::f32s;
pub(super) type Mask<S> = <S as Simd>::mask32s;

/// A set of lanes, one bit each.
pub(super) type LaneSet = u16;

/// A point of a side, as `[up, along]`.
pub(super) type Point<S> = [Lanes<S>; 2];

/// The slope of an upright line: across the largest level, it is off by less than 0.01 units.
pub(super) const STEEPEST: f32 = 1e7;

/// Beyond any level.
pub(super) const FAR: f32 = 1e12;

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, value: f32) -> Lanes<S> {
    Lanes::<S>::splat(simd, value)
}

#[inline(always)]
pub(super) fn to_mask<S: Simd>(simd: S, lanes: LaneSet) -> Mask<S> {
    Mask::<S>::from_bitmask(simd, u64::from(lanes))
}

#[inline(always)]
pub(super) fn to_set<S: Simd>(mask: impl SimdMask<S>) -> LaneSet {
    mask.to_bitmask() as LaneSet
}
