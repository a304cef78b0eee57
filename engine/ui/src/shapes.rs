//! Lines, polygons and discs. A pixel's centre is at a half, and any coordinates are safe.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::canvas::{Canvas, Rect, mix};

/// How a line is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub color: u32,
    pub width: f32,
    pub alpha: u8,
    /// The length of a dash, and of a gap, in pixels; 0 for an unbroken line.
    pub dash: f32,
}

impl Stroke {
    pub const fn new(color: u32, width: f32) -> Self {
        Self { color, width, alpha: 255, dash: 0.0 }
    }

    pub const fn faded(self, alpha: u8) -> Self {
        Self { alpha, ..self }
    }

    pub const fn dashed(self) -> Self {
        Self { dash: 4.0 + 2.0 * self.width, ..self }
    }
}

impl Canvas<'_> {
    /// A line with smooth sides.
    pub fn line(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        self.shaded_line(from, to, stroke, |_, _| 1.0);
    }

    /// The same, as strong at each pixel as `shade` says, from 0 to 1. That is told how far along
    /// the line the pixel is, also from 0 to 1.
    pub fn shaded_line(
        &mut self,
        from: Vec2,
        to: Vec2,
        stroke: Stroke,
        shade: impl Fn(IVec2, f32) -> f32,
    ) {
        let run = to - from;
        if !run.is_finite() || run == Vec2::ZERO {
            return;
        }
        let along = usize::from(run.y.abs() > run.x.abs());
        let across = 1 - along;
        let (slope, length) = (run[across] / run[along], run.length());
        let half = 0.5 * stroke.width * length / run[along].abs();
        let (first, last) = (from[along].min(to[along]), from[along].max(to[along]));
        for step in self.clip.centers(along, first, last) {
            let offset = step as f32 + 0.5 - from[along];
            let (part, middle) = (offset / run[along], from[across] + offset * slope);
            if stroke.dash > 0.0 && (part * length / stroke.dash) as u32 % 2 == 1 {
                continue;
            }
            for side in self.clip.centers(across, middle - half - 0.5, middle + half + 0.5) {
                let cover =
                    (middle + half).min(side as f32 + 1.0) - (middle - half).max(side as f32);
                let at = if along == 0 { IVec2::new(step, side) } else { IVec2::new(side, step) };
                self.dab(at, stroke.color, f32::from(stroke.alpha) * cover * shade(at, part));
            }
        }
    }

    /// The edges of a polygon.
    pub fn outline(&mut self, corners: &[Vec2], stroke: Stroke) {
        edges(corners).for_each(|(from, to)| self.line(from, to, stroke));
    }

    /// A border of `width` pixels, just inside `rect`.
    pub fn border(&mut self, rect: Rect, width: i32, color: u32) {
        for axis in 0..2 {
            self.fill(rect.cut(axis, width)[0], color, 255);
            self.fill(rect.cut(axis, rect.size()[axis] - width)[1], color, 255);
        }
    }

    /// A line with a head at `to`.
    pub fn arrow(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        let back = (from - to).clamp_length_max(5.0 + 3.0 * stroke.width);
        self.line(from, to + back * 0.8, stroke);
        let head = [to, to + back + back.perp() * 0.45, to + back - back.perp() * 0.45];
        self.polygon(&head, stroke.color, stroke.alpha);
        self.outline(&head, Stroke { width: 1.0, dash: 0.0, ..stroke });
    }

    /// Fills a convex polygon. Two that share an edge share no pixel, and leave none out.
    pub fn polygon(&mut self, corners: &[Vec2], color: u32, alpha: u8) {
        self.spans(corners, |_, span| match alpha {
            255 => span.fill(color),
            _ => span.iter_mut().for_each(|pixel| *pixel = mix(*pixel, color, alpha)),
        });
    }

    /// Hands `paint` each row of a convex polygon, with the place of its first pixel.
    pub fn spans(&mut self, corners: &[Vec2], mut paint: impl FnMut(IVec2, &mut [u32])) {
        let top = corners.iter().fold(f32::INFINITY, |top, corner| top.min(corner.y));
        let bottom = corners.iter().fold(f32::NEG_INFINITY, |bottom, corner| bottom.max(corner.y));
        for row in self.clip.centers(1, top, bottom) {
            let (y, mut left, mut right) = (row as f32 + 0.5, f32::INFINITY, f32::NEG_INFINITY);
            for (a, b) in edges(corners).filter(|(a, b)| (a.y <= y) != (b.y <= y)) {
                let (a, b) = if a.y < b.y { (a, b) } else { (b, a) };
                let x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
                (left, right) = (left.min(x), right.max(x));
            }
            let columns = self.clip.centers(0, left, right);
            if !columns.is_empty() {
                let first = row as usize * self.width + columns.start as usize;
                paint(IVec2::new(columns.start, row), &mut self.pixels[first..][..columns.len()]);
            }
        }
    }

    pub fn disc(&mut self, center: Vec2, radius: f32, color: u32, alpha: u8) {
        self.ring(center, radius / 2.0 - 0.5, Stroke::new(color, radius + 1.0).faded(alpha));
    }

    pub fn ring(&mut self, center: Vec2, radius: f32, stroke: Stroke) {
        let reach = stroke.width / 2.0 + 0.5;
        let (min, max) = (center - (radius + reach), center + (radius + reach));
        for y in self.clip.centers(1, min.y, max.y) {
            for x in self.clip.centers(0, min.x, max.x) {
                let at = IVec2::new(x, y);
                let cover = reach - ((at.as_vec2() + 0.5).distance(center) - radius).abs();
                self.dab(at, stroke.color, f32::from(stroke.alpha) * cover.min(1.0));
            }
        }
    }

    #[inline]
    fn dab(&mut self, at: IVec2, color: u32, alpha: f32) {
        let pixel = &mut self.pixels[at.y as usize * self.width + at.x as usize];
        *pixel = mix(*pixel, color, alpha as u8);
    }
}

impl Rect {
    /// Its columns (`axis` 0) or rows (1) whose centres are from `low` up to but not at `high`.
    #[inline]
    fn centers(&self, axis: usize, low: f32, high: f32) -> Range<i32> {
        let next = |at: f32| {
            let at = (at - 0.5).max(self.min[axis] as f32).min(self.max[axis] as f32);
            at as i32 + i32::from((at as i32 as f32) < at)
        };
        next(low)..next(high)
    }
}

/// How far `point` is from the nearest point of a line.
pub fn gap(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-6);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.last().into_iter().chain(corners).copied().zip(corners.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ink(draw: impl FnOnce(&mut Canvas)) -> f32 {
        let mut pixels = vec![0; 100 * 100];
        draw(&mut Canvas::new(&mut pixels, 100));
        pixels.iter().map(|&pixel| pixel as f32 / 255.0).sum()
    }

    #[test]
    fn shapes_use_as_much_ink_as_their_area() {
        let (a, b, c) = (Vec2::new(10.3, 20.0), Vec2::new(70.3, 100.0), Vec2::new(90.0, 20.0));
        let line =
            ink(|canvas| canvas.line(a - Vec2::Y * 9.0, b - Vec2::Y * 9.0, Stroke::new(255, 3.0)));
        assert!((line - 300.0).abs() < 6.0, "{line}");
        let triangle = ink(|canvas| canvas.polygon(&[a, b, c], 255, 255));
        assert!((triangle - 79.7 * 40.0).abs() < 10.0, "{triangle}");
        let disc = ink(|canvas| canvas.disc(Vec2::splat(50.5), 20.0, 255, 255));
        assert!((disc - 1256.6).abs() < 6.0, "{disc}");
    }

    #[test]
    fn nothing_is_drawn_outside_the_clip_wherever_a_shape_lies() {
        let values = [f32::NAN, f32::INFINITY, -1e30, -3.0, 4.5, 7.0, 1e9];
        let points = values.map(|x| values.map(|y| Vec2::new(x, y)));
        let mut pixels = [0; 100];
        let mut canvas = Canvas::new(&mut pixels, 10);
        canvas.clip = Rect::new(IVec2::splat(3), IVec2::splat(4));
        for &a in points.as_flattened() {
            for &b in points.as_flattened() {
                canvas.arrow(a, b, Stroke::new(255, 2.0).dashed());
                canvas.polygon(&[a, b, Vec2::ZERO], 255, 255);
                canvas.disc(a, b.x, 255, 255);
            }
        }
        for (at, pixel) in pixels.into_iter().enumerate() {
            assert_eq!(pixel != 0, (3..7).contains(&(at % 10)) && (3..7).contains(&(at / 10)));
        }
    }
}
