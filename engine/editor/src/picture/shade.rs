//! The colour of each pixel: its texture or the lit level, then the grid, edges and selection.

use glam::{UVec4, Vec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;
use ui::mix;

use super::facets::Facet;
use super::raster::{HAUNTED, NOTHING, Raster};
use crate::scene::Lighting;

pub(super) const VOID: u32 = 0x1C_1F_26;
const SELECTED: u32 = 0xFF_38_28;
/// The mean lightness, out of 255, that a texture is brought towards: unlit, and in the dark.
const FLAT_LEVEL: f32 = 90.0;
const GLOOM_LEVEL: f32 = 24.0;
const GRID_ALPHA: f32 = 48.0;
/// Pixels from one exact division to the next.
const STRETCH: usize = 16;

/// What is drawn beside the textures.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The pixels hold the compiled level's picture.
    pub is_lit: bool,
    pub has_lines: bool,
}

pub(super) fn shade(raster: &Raster, facets: &[Facet], style: Style, pixels: &mut [u32]) {
    let width = raster.size.x as usize;
    let facet = |number: u32| facets.get((number & !HAUNTED).wrapping_sub(1) as usize);
    pixels.par_chunks_mut(width).enumerate().with_min_len(16).for_each(|(y, row)| {
        let [numbers, above] =
            [y, y.saturating_sub(1)].map(|y| &raster.numbers[y * width..][..width]);
        let mut x = 0;
        for run in numbers.chunk_by(|a, b| a == b) {
            let pixels = &mut row[x..x + run.len()];
            match facet(run[0]) {
                None => pixels.fill(VOID),
                Some(facet) => {
                    let style = Style { is_lit: style.is_lit && run[0] < HAUNTED, ..style };
                    facet.paint(Vec2::new(x as f32, y as f32) + 0.5, style, pixels);
                }
            }
            if style.has_lines && facet(run[0]).is_none_or(|facet| facet.is_face) {
                let is_edge = |other: u32| {
                    (other ^ run[0]) & !HAUNTED != NOTHING
                        && facet(other).is_none_or(|it| it.is_face)
                };
                // Most runs lie under the same facet all the way, and have an edge only at their start.
                let reach = if above[x..x + run.len()] == *run { 1 } else { run.len() };
                for (step, pixel) in pixels[..reach].iter_mut().enumerate() {
                    if is_edge(above[x + step]) || step == 0 && is_edge(numbers[x.max(1) - 1]) {
                        *pixel =
                            mix(*pixel, facet(run[0]).map_or(0xFF_FF_FF, Facet::line_color), 72);
                    }
                }
            }
            x += run.len();
        }
    });
}

/// A facet's four values along a few pixels, over which they are taken to be linear, as in Quake.
/// One whole is 2³², so they repeat by overflowing.
struct Stretch {
    first: UVec4,
    step: UVec4,
    /// How much each changes from one pixel to the next, across or down, in wholes.
    widths: Vec4,
}

impl Facet<'_> {
    /// Paints a run of pixels, of which the first has its centre at `start`.
    fn paint(&self, mut start: Vec2, style: Style, pixels: &mut [u32]) {
        let lighting = if style.is_lit { self.lighting } else { Lighting::Flat };
        // Quake's textures are dark and ours are light, and both must be easy to see.
        let gain = match lighting {
            Lighting::Flat => (FLAT_LEVEL / self.swatch.lightness).clamp(0.85, 1.25),
            _ => (GLOOM_LEVEL / self.swatch.lightness).clamp(0.2, 0.8),
        };
        let brightness = (self.brightness * gain * 256.0) as u32;
        let mut texels = [0; STRETCH];
        for pixels in pixels.chunks_mut(STRETCH) {
            let stretch = self.stretch(start, pixels.len());
            start.x += STRETCH as f32;
            if lighting != Lighting::Own {
                let width = (stretch.widths.xy() * self.swatch.size().as_vec2()).max_element();
                self.swatch.sample(stretch.first.xy(), stretch.step.xy(), width, &mut texels);
                let kept = if lighting == Lighting::Lit { u32::MAX } else { 0 };
                for (pixel, texel) in pixels.iter_mut().zip(&texels) {
                    *pixel = lighter(*pixel & kept, scaled(*texel, brightness));
                }
            }
            if style.has_lines && self.is_face {
                stretch.draw_grid(self.line_color(), pixels);
            }
        }
        if self.is_selected {
            pixels.iter_mut().for_each(|pixel| *pixel = mix(*pixel, SELECTED, 56));
        }
    }

    fn line_color(&self) -> u32 {
        if self.swatch.lightness > 120.0 { 0 } else { 0xFF_FF_FF }
    }

    #[inline]
    fn stretch(&self, start: Vec2, len: usize) -> Stretch {
        let ([across, down, corner], near) = (self.slopes, self.outline.nearness);
        let (values, nearness) =
            (across * start.x + down * start.y + corner, near.dot(start.extend(1.0)));
        let (depth, steps) = (nearness.recip(), (len as f32 - 1.0).max(1.0));
        let first = values * depth;
        let last = (values + across * steps) / (nearness + near.x * steps);
        let fixed = |wholes: Vec4| (wholes.fract_gl() * 16_777_216.0).as_ivec4().as_uvec4() << 8;
        Stretch {
            first: fixed(first + self.at_eye),
            step: fixed((last - first) / steps),
            widths: (across - first * near.x).abs().max((down - first * near.y).abs()) * depth,
        }
    }
}

impl Stretch {
    /// The grid fades away before its lines run together.
    #[inline]
    fn draw_grid(&self, color: u32, pixels: &mut [u32]) {
        for axis in 2..4 {
            let (first, step, width) = (self.first[axis], self.step[axis], self.widths[axis]);
            let strength = GRID_ALPHA * (1.0 - width * 7.0);
            let line = (width * 4_294_967_296.0) as u32;
            let reach = (step as i32).unsigned_abs().saturating_mul(STRETCH as u32);
            if strength <= 0.0 || (first as i32).unsigned_abs() > line.saturating_add(reach) {
                continue;
            }
            for (number, pixel) in (0..).zip(pixels.iter_mut()) {
                let gap = (first.wrapping_add(step.wrapping_mul(number)) as i32).unsigned_abs();
                if gap < line {
                    let cover = 1.0 - gap as f32 / line as f32;
                    *pixel = mix(*pixel, color, (strength * cover) as u8);
                }
            }
        }
    }
}

/// `color` times `by` 256ths.
#[inline]
fn scaled(color: u32, by: u32) -> u32 {
    let channel = |shift: u32| (((color >> shift & 0xFF) * by) >> 8).min(0xFF) << shift;
    channel(16) | channel(8) | channel(0)
}

#[inline]
fn lighter(a: u32, b: u32) -> u32 {
    let channel = |mask: u32| (a & mask).max(b & mask);
    channel(0xFF_00_00) | channel(0xFF_00) | channel(0xFF)
}
