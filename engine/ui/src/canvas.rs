//! Borrowed pixels, and the clipped ways of colouring them.

use glam::{IVec2, Vec2};

/// A frame to draw on: `0RGB` pixels, row by row from the top.
pub struct Canvas<'a> {
    pub pixels: &'a mut [u32],
    pub width: usize,
    pub height: usize,
    /// Nothing is drawn outside this, which is within the frame.
    pub(super) clip: Rect,
}

/// The pixels from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub fn new(corner: IVec2, size: IVec2) -> Self {
        Self { min: corner, max: corner + size }
    }

    pub fn contains(&self, point: IVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn size(&self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn center(&self) -> Vec2 {
        (self.min + self.max).as_vec2() / 2.0
    }

    pub fn shrunk(&self, by: i32) -> Self {
        Self { min: self.min + by, max: self.max - by }
    }

    pub fn overlaps(&self, other: Self) -> bool {
        self.within(other).size().min_element() > 0
    }

    /// What is in both.
    pub fn within(&self, other: Self) -> Self {
        let [min, max] = [self.min, self.max].map(|end| end.min(other.max).max(other.min));
        Self { min, max: max.max(min) }
    }

    /// The parts before and after a cut, `length` pixels along `axis` (0 is x, 1 is y).
    pub fn cut(&self, axis: usize, length: i32) -> [Self; 2] {
        let (mut before, mut after) = (*self, *self);
        before.max[axis] = self.min[axis] + length.clamp(0, self.size()[axis]);
        after.min[axis] = before.max[axis];
        [before, after]
    }
}

impl<'a> Canvas<'a> {
    /// As many whole rows of `width` as `pixels` holds.
    pub fn new(pixels: &'a mut [u32], width: usize) -> Self {
        let height = pixels.len().checked_div(width).unwrap_or(0);
        let clip = Rect::new(IVec2::ZERO, IVec2::new(width as i32, height as i32));
        Self { pixels: &mut pixels[..width * height], width, height, clip }
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.width as i32, self.height as i32)
    }

    /// What can be drawn on now.
    pub fn clip(&self) -> Rect {
        self.clip
    }

    pub fn fill(&mut self, rect: Rect, color: u32, alpha: u8) {
        for (_, row) in self.rows(rect) {
            match alpha {
                u8::MAX => row.fill(color & 0xFF_FF_FF),
                _ => row.iter_mut().for_each(|pixel| *pixel = mix(*pixel, color, alpha)),
            }
        }
    }

    /// Copies in `pixels`, which are as many as those of `rect`.
    pub fn paste(&mut self, rect: Rect, pixels: &[u32]) {
        for (start, row) in self.rows(rect) {
            let inside = start - rect.min;
            let first = (inside.y * rect.size().x + inside.x) as usize;
            row.copy_from_slice(&pixels[first..][..row.len()]);
        }
    }

    /// Lays `color` on through `mask`, which has a byte for each pixel of `rect`.
    pub fn stencil(&mut self, rect: Rect, mask: &[u8], color: u32, alpha: u8) {
        let stride = rect.max.x - rect.min.x;
        for (start, row) in self.rows(rect) {
            let inside = start - rect.min;
            for (pixel, &cover) in
                row.iter_mut().zip(&mask[(inside.y * stride + inside.x) as usize..])
            {
                *pixel = mix(*pixel, color, (u32::from(cover) * u32::from(alpha) / 255) as u8);
            }
        }
    }

    /// The rows of `rect` that are on the canvas, each with the place of its first pixel.
    pub fn rows(&mut self, rect: Rect) -> impl Iterator<Item = (IVec2, &mut [u32])> {
        let Rect { min, max } = rect.within(self.clip);
        let last = if min.x < max.x { max.y } else { min.y };
        let rows = self.pixels.chunks_exact_mut(self.width.max(1)).skip(min.y as usize);
        (min.y..last)
            .zip(rows)
            .map(move |(y, row)| (IVec2::new(min.x, y), &mut row[min.x as usize..max.x as usize]))
    }
}

pub const fn pack([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

#[inline]
pub fn mix(under: u32, over: u32, alpha: u8) -> u32 {
    let weight = u32::from(alpha) + u32::from(alpha >> 7);
    let lanes = |mask: u32| ((under & mask) * (256 - weight) + (over & mask) * weight) >> 8 & mask;
    lanes(0xFF_00_FF) | lanes(0x00_FF_00)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stencil_is_clipped_at_every_edge() {
        let mask: Vec<u8> = (0..16).map(|at| if at == 6 { 255 } else { 0 }).collect();
        for corner in (-6..6).flat_map(|x| (-6..6).map(move |y| IVec2::new(x, y))) {
            let mut pixels = [0; 6];
            let rect = Rect::new(corner, IVec2::splat(4));
            Canvas::new(&mut pixels, 3).stencil(rect, &mask, 0x123456, 255);
            let lit =
                |at: usize| IVec2::new(at as i32 % 3, at as i32 / 3) == corner + IVec2::new(2, 1);
            assert_eq!(pixels, std::array::from_fn(|at| if lit(at) { 0x123456 } else { 0 }));
        }
    }
}
