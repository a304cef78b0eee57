//! Multiplying a texture by its lightmap, with the light blended smoothly between luxels.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u16x32, u32x16};
use glam::IVec2;
use world::LightmapExtent;

use super::material::surface_size;
use super::texture::{Expanded, UNLIT};
use super::{Mip, second_look};
use crate::Frame;
use crate::kernel::color::{self, Wide};
use crate::kernel::{Kernel, TILE, Texels, ramp, whole};
use crate::quantize::Quantizer;

/// The shape of a cached surface.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub extent: LightmapExtent,
    pub mip: Mip,
}

impl Shape {
    /// The points at which its light is taken: its luxels, each halved up to `fineness` times.
    #[inline]
    pub fn light_points(&self, fineness: u32) -> LightPoints {
        let halvings = fineness.min(self.mip.luxel_bits());
        let LightmapExtent { first, size } = self.extent;
        let extent =
            LightmapExtent { first: first << halvings, size: ((size - 1) << halvings) + 1 };
        LightPoints { extent, halvings }
    }
    /// The width and height of its buffer. Spare rows let a kernel load a window at the last texel.
    pub fn padded(&self) -> [usize; 2] {
        const SPARE_ROWS: usize = 4;
        let [width, height] = surface_size(self.extent, self.mip);
        [width.next_multiple_of(TILE), height + SPARE_ROWS]
    }

    #[inline]
    pub fn texels<'a>(&self, data: &'a Frame) -> Texels<'a> {
        let [width, height] = surface_size(self.extent, self.mip);
        Texels { data, stride: self.padded()[0], width, height }
    }
}

#[derive(Clone, Copy)]
pub(super) struct LightPoints {
    pub extent: LightmapExtent,
    pub halvings: u32,
}

pub(super) struct Ingredients<'a> {
    pub shape: Shape,
    pub points: LightPoints,
    pub texture: &'a Expanded,
    pub second: &'a Expanded,
    pub rim: u32,
    /// How far the texture has flowed, in full-size texels.
    pub scroll: i32,
    pub luxels: &'a [u32],
    pub quantizer: Option<&'a Quantizer>,
}

/// Works down one strip of 16 texels at a time, so that the light stays in registers.
#[inline(always)]
pub(super) fn build<K: Kernel, const CHANGING: bool>(
    k: K,
    with: &Ingredients,
    surface: &mut [u32],
) {
    let Ingredients { shape, points, texture, second, rim, scroll, luxels, quantizer } = *with;
    let stride = shape.padded()[0];
    let cell_bits = shape.mip.luxel_bits() - points.halvings;
    let corner = points.extent.first << cell_bits;
    for left in (0..stride).step_by(TILE) {
        let start = corner + IVec2::X * (left as i32 + shape.mip.of(scroll));
        let (mut strip, mut second_strip) = (Strip::new(texture, start), Strip::new(second, start));
        let mut to = left;
        let (top, rest) = luxels.split_at(points.extent.size.x as usize);
        let mut above = light_along(k, top, left, cell_bits);
        for luxel_row in rest.chunks_exact(top.len()) {
            let below = light_along(k, luxel_row, left, cell_bits);
            let mut red_blue = Slope::new(above.red_blue, below.red_blue, cell_bits);
            let mut green = Slope::new(above.green, below.green, cell_bits);
            for _ in 0..1 << cell_bits {
                let light = Wide { red_blue: red_blue.next(), green: green.next() };
                let texels = strip.next(k);
                let mut colors = shaded(texels, light);
                if CHANGING {
                    let creep = light.green.bitcast::<u32x16<K>>() >> 16;
                    let both = [colors, shaded(second_strip.next(k), light)];
                    colors = second_look::blend(texels, both, creep, rim);
                }
                if let Some(quantizer) = quantizer {
                    colors = quantizer.apply(k, colors);
                }
                colors.store_slice(&mut surface[to..to + TILE]);
                to += stride;
            }
            above = below;
        }
    }
}

#[inline(always)]
fn shaded<K: Kernel>(texels: u32x16<K>, light: Wide<K>) -> u32x16<K> {
    (texels & UNLIT).simd_eq(0).select(color::lit(texels, light), texels & !UNLIT)
}

/// A way down a texture, 16 texels wide, that goes round at its foot.
struct Strip<'a> {
    source: Texels<'a>,
    column: usize,
    at: usize,
}

impl<'a> Strip<'a> {
    #[inline(always)]
    fn new(texture: &'a Expanded, start: IVec2) -> Self {
        let wrap = |axis: usize| start[axis].rem_euclid(texture.period[axis] as i32) as usize;
        let source = texture.texels();
        Self { column: wrap(0), at: wrap(1) * source.stride + wrap(0), source }
    }

    #[inline(always)]
    fn next<K: Kernel>(&mut self, k: K) -> u32x16<K> {
        let texels = u32x16::from_slice(k, &self.source.data[self.at..self.at + TILE]);
        self.at += self.source.stride;
        if self.at >= self.source.data.len() {
            self.at = self.column;
        }
        texels
    }
}

/// The light × 128 at the 16 texels from `left` on, along a row of luxels.
#[inline(always)]
fn light_along<K: Kernel>(k: K, luxels: &[u32], left: usize, cell_bits: u32) -> Wide<K> {
    // The centre of each texel, in 128ths of a luxel.
    let place = (((whole(ramp(k)) + left as u32) << 7) + 64) >> cell_bits;
    let (before, after) = if 1 << cell_bits == TILE {
        (u32x16::splat(k, luxels[left / TILE]), u32x16::splat(k, luxels[left / TILE + 1]))
    } else {
        (k.gather(luxels, place >> 7), k.gather(luxels, (place >> 7) + 1))
    };
    Wide::with_top_byte(before).weigh(Wide::with_top_byte(after), place & 127, 128)
}

/// Steps light from one row of luxels to the next.
struct Slope<K: Kernel> {
    value: i16x32<K>,
    step: i16x32<K>,
}

impl<K: Kernel> Slope<K> {
    #[inline(always)]
    fn new(from: u16x32<K>, to: u16x32<K>, cell_bits: u32) -> Self {
        let step = (to - from).bitcast::<i16x32<K>>() >> cell_bits;
        // Adding a half rounds, and is more than the steps can lose: so it never falls below zero.
        Self { value: from.bitcast::<i16x32<K>>() + (step >> 1) + 64, step }
    }

    #[inline(always)]
    fn next(&mut self) -> u16x32<K> {
        let light = self.value >> 7;
        self.value += self.step;
        light.bitcast()
    }
}
