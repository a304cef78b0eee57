//! A level's second look, which creeps over the first.
//!
//! Each luxel notes in its spare byte how far the creep has come there, and that is blended with
//! the light for nothing. A texel changes once the creep passes its own brightness, so the second
//! look runs ahead along mortar and cracks. All this is done as a surface is built: the span loop
//! knows nothing of it.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::{Vec3, Vec3A, Vec3Swizzles};

use crate::kernel::{Kernel, color};

/// The part of the whole change in which the creep passes over any one point.
const FRONT: f32 = 0.3;
/// Light on the second look leans to this colour.
const CAST: Vec3A = Vec3A::new(1.05, 0.95, 1.35);
/// The glow at the edge of the creep.
const RIM: u32 = 0x58_18_90;

/// How far the creep has come at `point`, from 0 to 1.
#[inline]
pub(super) fn creep(point: Vec3A, shift: u8) -> f32 {
    let waves = |turns: Vec3A| ((turns - turns.floor()) * 2.0 - 1.0).abs();
    let bent = point / 410.0 + waves(point.yzx() / 270.0) * 0.3 + waves(point.zxy() / 95.0) * 0.12;
    let lateness = ((waves(bent).element_sum() - 0.5) / 2.0).clamp(0.0, 1.0);
    ((f32::from(shift) / 255.0 * (1.0 + FRONT) - lateness) / FRONT).clamp(0.0, 1.0)
}

/// A luxel, with the creep in its top byte.
#[inline]
pub(super) fn luxel(light: Vec3A, creep: f32) -> u32 {
    let strange = CAST * light.element_sum() / 3.0;
    super::lighting::pack(light.lerp(strange, creep * 0.5)) | ((creep * 255.0) as u32) << 24
}

/// Of two lit texels, what shows where the creep is `creep` 255ths along. `plain` is the first
/// before it was lit.
#[inline(always)]
pub(super) fn blend<K: Kernel>(
    plain: u32x16<K>,
    [first, second]: [u32x16<K>; 2],
    creep: u32x16<K>,
) -> u32x16<K> {
    let threshold = ((plain >> 9) & 0x7F) + 48;
    let depth = creep.max(threshold) - threshold;
    let rim = (depth << 4).min((u32x16::splat(plain.simd, 40) - depth.min(40)) << 3).min(256);
    let mixed = color::mix(first, second, (depth << 4).min(256));
    let mixed = color::add(mixed, u32x16::splat(plain.simd, RIM), rim);
    ((first | second) >> 24).simd_eq(0).select(mixed, first)
}

/// The second look of a colour in a texture that has none drawn: darks go to plum, lights to jade.
pub(super) fn estranged(color: [u8; 3]) -> [u8; 3] {
    const RAMP: [Vec3; 4] = [
        Vec3::new(12.0, 2.0, 24.0),
        Vec3::new(104.0, 24.0, 104.0),
        Vec3::new(60.0, 150.0, 140.0),
        Vec3::new(190.0, 255.0, 200.0),
    ];
    let grey = Vec3::from(color.map(f32::from)).dot(Vec3::new(0.3, 0.6, 0.1)) / 256.0;
    let along = grey.powf(0.75) * 3.0;
    RAMP[along as usize].lerp(RAMP[along as usize + 1], along.fract()).to_array().map(|it| it as u8)
}

/// The sky's colours, `shift` 255ths of the way to having their channels turned round.
#[inline(always)]
pub(crate) fn strange_sky<K: Kernel>(colors: u32x16<K>, shift: u8) -> u32x16<K> {
    let turned = ((colors << 8) | (colors >> 16)) & color::RGB;
    color::mix(colors, turned, u32x16::splat(colors.simd, shift.into()))
}
