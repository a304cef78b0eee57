//! A texture is a function from a spot to a colour and a height. The heights are lit from above and
//! to the left, and shade their own hollows, which is what gives a flat picture its relief.

use formats::indexed::{LinearPicture, to_linear};
use glam::{UVec2, Vec3, Vec4, vec2};
use rayon::prelude::*;

use super::noise::Spot;

pub type Painter = fn(Spot) -> Paint;

#[derive(Clone, Copy)]
pub struct Paint {
    /// In linear light.
    pub color: Vec3,
    /// In texels of the plain size.
    pub height: f32,
    pub opacity: f32,
}

impl Paint {
    pub const HOLE: Self = Self { color: Vec3::ZERO, height: -1.0, opacity: 0.0 };

    pub fn new(color: Vec3, height: f32) -> Self {
        Self { color, height, opacity: 1.0 }
    }

    pub fn flat(color: Vec3) -> Self {
        Self::new(color, 0.0)
    }

    /// With `other` laid on, as far as `cover` goes from 0 to 1.
    pub fn under(self, other: Self, cover: f32) -> Self {
        Self {
            color: self.color.lerp(other.color, cover),
            height: self.height + (other.height - self.height) * cover,
            opacity: self.opacity + (other.opacity - self.opacity) * cover,
        }
    }

    pub fn stained(self, color: Vec3, cover: f32) -> Self {
        Self { color: self.color.lerp(color, cover), ..self }
    }

    /// Lighter by the share `more`, or darker if that is negative.
    pub fn shaded(self, more: f32) -> Self {
        Self { color: self.color * (1.0 + more).max(0.0), ..self }
    }

    pub fn raised(self, by: f32) -> Self {
        Self { height: self.height + by, ..self }
    }
}

/// A colour as a style sheet writes it.
#[inline]
pub fn rgb(hex: u32) -> Vec3 {
    let [_, r, g, b] = hex.to_be_bytes();
    to_linear([r, g, b])
}

/// Along a row of colours, as `at` goes from -1 to 1.
#[inline]
pub fn ramp(colors: &[u32], at: f32) -> Vec3 {
    let along = (at * 0.5 + 0.5).clamp(0.0, 0.9999) * (colors.len() - 1) as f32;
    let below = along as usize;
    rgb(colors[below]).lerp(rgb(colors[below + 1]), along - below as f32)
}

/// Eases from 0 at `from` to 1 at `to`, which may be the lesser.
#[inline]
pub fn ease(from: f32, to: f32, at: f32) -> f32 {
    let along = ((at - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

/// 1 within `half_width` of 0 and 0 beyond, with an edge soft enough not to alias.
#[inline]
pub fn line(at: f32, half_width: f32) -> f32 {
    ease(half_width + 0.45, half_width - 0.45, at.abs())
}

/// Draws a texture of the plain `size`, with `fineness` texels across each of its own.
pub fn draw(size: UVec2, fineness: u32, painter: impl Fn(Spot) -> Paint + Sync) -> LinearPicture {
    let [width, height] = (size * fineness).to_array().map(|side| side as usize);
    let paint_at = |i: usize| {
        let at = (vec2((i % width) as f32, (i / width) as f32) + 0.5) / fineness as f32;
        painter(Spot { at, size: size.as_vec2() })
    };
    let paints: Vec<Paint> = (0..width * height).into_par_iter().map(paint_at).collect();
    let reach = 2 * fineness as isize;
    LinearPicture::from_fn(width, height, |x, y| {
        let Paint { color, height: own, opacity } = paints[y * width + x];
        // Every side is a power of two.
        let rise = |dx: isize, dy: isize| {
            let (x, y) = (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
            paints[(y & (height - 1)) * width + (x & (width - 1))].height - own
        };
        let slope = 0.45 * (rise(1, 0) - rise(-1, 0)) + 0.9 * (rise(0, 1) - rise(0, -1));
        let lit = (1.0 + 0.4 * slope * fineness as f32).clamp(0.45, 1.55);
        let around = [(-reach, 0), (reach, 0), (0, reach), (0, -reach), (-reach, -reach)];
        let hollow: f32 = around.iter().map(|&(dx, dy)| rise(dx, dy).max(0.0)).sum();
        Vec4::from((color * lit / (1.0 + 0.09 * hollow), 1.0)) * opacity
    })
}
