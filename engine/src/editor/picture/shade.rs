//! The colour of each pixel: its texture or the lit level, then the grid, edges and selection.

use glam::{Vec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::facets::Facet;
use super::raster::{HAUNTED, NOTHING, Raster};
use crate::editor::scene::Lighting;
use crate::ui::mix;

pub(super) const VOID: u32 = 0x1C_1F_26;
const SELECTED: u32 = 0xFF_38_28;
/// The part of its flat brightness that a face keeps in the dark.
const GLOOM: f32 = 0.3;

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
                for (step, pixel) in pixels.iter_mut().enumerate() {
                    if is_edge(above[x + step]) || step == 0 && is_edge(numbers[x.max(1) - 1]) {
                        *pixel = mix(*pixel, 0xFF_FF_FF, 56);
                    }
                }
            }
            x += run.len();
        }
    });
}

impl Facet<'_> {
    /// Paints a run of pixels, of which the first has its centre at `start`.
    fn paint(&self, start: Vec2, style: Style, pixels: &mut [u32]) {
        let lighting = if style.is_lit { self.lighting } else { Lighting::Flat };
        let dimmed = if lighting == Lighting::Flat { 1.0 } else { GLOOM };
        let brightness = (self.brightness * dimmed * 256.0) as u32;
        let ([across, down, corner], near) = (self.slopes, self.outline.nearness);
        let (first, first_near) =
            (across * start.x + down * start.y + corner, near.dot(start.extend(1.0)));
        let texels = self.swatch.size().as_vec2();
        for (step, pixel) in pixels.iter_mut().enumerate() {
            let step = step as i32 as f32;
            let depth = (first_near + near.x * step).recip();
            let offset = (first + across * step) * depth;
            // How much each value changes from this pixel to the next.
            let widths =
                (across - offset * near.x).abs().max((down - offset * near.y).abs()) * depth;
            let values = offset + self.at_eye;
            let parts = values - values.floor();
            let flat = self.swatch.sample(parts.xy(), (widths.xy() * texels).max_element());
            *pixel = match lighting {
                Lighting::Flat => scaled(flat, brightness),
                Lighting::Lit => lighter(*pixel, scaled(flat, brightness)),
                Lighting::Own => *pixel,
            };
            if style.has_lines && self.is_face {
                *pixel = mix(*pixel, 0xFF_FF_FF, grid_line(parts, widths));
            }
            if self.is_selected {
                *pixel = mix(*pixel, SELECTED, 56);
            }
        }
    }
}

/// The strength of the grid in a pixel. It fades away before its lines run together.
#[inline]
fn grid_line(parts: Vec4, widths: Vec4) -> u8 {
    let cover = (1.0 - parts.min(1.0 - parts) / widths).max(Vec4::ZERO);
    let fade = (1.0 - widths * 7.0).max(Vec4::ZERO);
    ((cover * fade).zw().max_element() * 34.0) as u8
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
