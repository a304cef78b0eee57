//! Cutting a polygon down to the frustum.
//!
//! Its four sides together leave nothing behind the eye, so no near plane is needed.

use glam::{Vec3A, Vec3Swizzles, Vec4};

use crate::kernel::bits;

/// How far inside the left, right, top and bottom of the frustum a point of clip space is.
#[inline]
pub(crate) fn sides(point: Vec3A) -> Vec4 {
    point.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0) + point.zzzz()
}

/// One bit for each of the [`sides`] that a point is outside.
#[inline]
pub(crate) fn outside(point: Vec3A) -> u32 {
    sides(point).cmplt(Vec4::ZERO).bitmask()
}

/// A point of clip space, with whatever else varies along an edge.
pub(crate) trait Corner: Copy {
    fn point(self) -> Vec3A;
    /// The corner at `point`, which is `part` of the way to `other`.
    fn towards(self, other: Self, part: f32, point: Vec3A) -> Self;
}

impl Corner for Vec3A {
    fn point(self) -> Vec3A {
        self
    }

    fn towards(self, _: Self, _: f32, point: Vec3A) -> Self {
        point
    }
}

#[derive(Default)]
pub(crate) struct Clipper<C> {
    corners: Vec<C>,
    spare: Vec<C>,
}

impl<C: Corner> Clipper<C> {
    /// What is in view of a convex polygon.
    #[inline]
    pub fn clip(&mut self, corners: impl IntoIterator<Item = C>) -> &[C] {
        let (mut some_outside, mut all_outside) = (0, 0b1111);
        self.corners.clear();
        self.corners.extend(corners.into_iter().inspect(|corner| {
            let outside = outside(corner.point());
            (some_outside, all_outside) = (some_outside | outside, all_outside & outside);
        }));
        if all_outside != 0 {
            return &[];
        }
        bits(some_outside).for_each(|side| self.cut(side));
        &self.corners
    }

    fn cut(&mut self, side: usize) {
        let Some(&last) = self.corners.last() else { return };
        self.spare.clear();
        let mut from = (last, sides(last.point())[side]);
        for &corner in &self.corners {
            let to = (corner, sides(corner.point())[side]);
            if (from.1 < 0.0) != (to.1 < 0.0) {
                // Always from the inside out, so that both faces on an edge get the same point.
                let (inner, outer) = if to.1 < 0.0 { (from, to) } else { (to, from) };
                let part = inner.1 / (inner.1 - outer.1);
                let mut point = inner.0.point() + (outer.0.point() - inner.0.point()) * part;
                // Close to the eye, rounding would move it by whole pixels.
                point[side / 2] = if side.is_multiple_of(2) { -point.z } else { point.z };
                self.spare.push(inner.0.towards(outer.0, part, point));
            }
            if to.1 >= 0.0 {
                self.spare.push(corner);
            }
            from = to;
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
    }
}
