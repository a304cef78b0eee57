//! A level's second look, which creeps over the first.
//!
//! Each luxel notes in its spare byte how far the creep has come there, and that is blended with
//! the light for nothing. A texel changes once the creep passes its own brightness, so the second
//! look runs ahead along mortar and cracks. All this is done as a surface is built: the span loop
//! knows nothing of it.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use glam::{Vec3, Vec3A, Vec3Swizzles};

use world::Texture;

use crate::kernel::{Kernel, color};

/// What a level turns into, as [`Scene::second_look`](crate::Scene::second_look) rises.
#[derive(Clone, Debug)]
pub struct SecondLook {
    /// For the level's textures in order, and in its palette.
    pub textures: Vec<Option<Texture>>,
    /// Makes the look of a texture that is given none, colour by colour.
    pub recolor: fn([u8; 3]) -> [u8; 3],
    /// Light leans to this colour.
    pub light: Vec3,
    /// The glow at the edge of the creep.
    pub rim: [u8; 3],
    /// The sky's green becomes red, its blue green, and its red blue.
    pub turns_sky: bool,
}

impl Default for SecondLook {
    fn default() -> Self {
        let textures = Vec::new();
        Self { textures, recolor: |same| same, light: Vec3::ONE, rim: [0; 3], turns_sky: false }
    }
}

/// The part of the whole change in which the creep passes over any one point.
const FRONT: f32 = 0.3;

/// How far the creep has come at `point`, from 0 to 1.
#[inline]
pub(super) fn creep(point: Vec3A, amount: u8) -> f32 {
    let waves = |turns: Vec3A| ((turns - turns.floor()) * 2.0 - 1.0).abs();
    let bent = point / 410.0 + waves(point.yzx() / 270.0) * 0.3 + waves(point.zxy() / 95.0) * 0.12;
    let lateness = ((waves(bent).element_sum() - 0.5) / 2.0).clamp(0.0, 1.0);
    ((f32::from(amount) / 255.0 * (1.0 + FRONT) - lateness) / FRONT).clamp(0.0, 1.0)
}

/// A luxel, with the creep in its top byte.
#[inline]
pub(super) fn luxel(light: Vec3A, cast: Vec3, creep: f32) -> u32 {
    let leaning = Vec3A::from(cast) * light.element_sum() / 3.0;
    super::lighting::pack(light.lerp(leaning, creep * 0.5)) | ((creep * 255.0) as u32) << 24
}

/// Of two lit texels, what shows where the creep is `creep` 255ths along. `plain` is the first
/// before it was lit.
#[inline(always)]
pub(super) fn blend<K: Kernel>(
    plain: u32x16<K>,
    [first, second]: [u32x16<K>; 2],
    creep: u32x16<K>,
    rim_color: u32,
) -> u32x16<K> {
    let threshold = ((plain >> 9) & 0x7F) + 48;
    let depth = creep.max(threshold) - threshold;
    let rim = (depth << 4).min((u32x16::splat(plain.simd, 40) - depth.min(40)) << 3).min(256);
    let mixed = color::mix(first, second, (depth << 4).min(256));
    let mixed = color::add(mixed, u32x16::splat(plain.simd, rim_color), rim);
    ((first | second) >> 24).simd_eq(0).select(mixed, first)
}

/// The sky's colours, `amount` 255ths of the way to having their channels turned round.
#[inline(always)]
pub(crate) fn turned_sky<K: Kernel>(colors: u32x16<K>, amount: u8) -> u32x16<K> {
    let turned = ((colors << 8) | (colors >> 16)) & color::RGB;
    color::mix(colors, turned, u32x16::splat(colors.simd, amount.into()))
}
