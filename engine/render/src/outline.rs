//! From the corners of a polygon to its edges in the frame.
//!
//! Two faces that share an edge work it out from the same numbers in the same order, whichever
//! way round they list it. So they agree on every pixel along it, and there are no cracks.

use std::ops::Range;

use glam::{BVec3A, Vec2Swizzles, Vec3A, Vec3Swizzles, Vec4};

use crate::camera::View;
use crate::kernel::bits;

/// An edge, which bounds the rows from `top` up to but not including `bottom`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub top: f32,
    pub bottom: f32,
    /// The column at `top`, and what each row adds to it.
    pub x: f32,
    pub slope: f32,
    pub is_right: bool,
}

/// A polygon in the frame.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub edges: Range<u32>,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// 1 / depth of its nearest corner.
    pub nearest: f32,
}

/// The edges of all the outlines of a frame.
#[derive(Default)]
pub(crate) struct Outlines {
    edges: Vec<Edge>,
    corners: Vec<Vec3A>,
    spare: Vec<Vec3A>,
}

impl Outlines {
    pub fn clear(&mut self) {
        self.edges.clear();
    }

    #[inline]
    pub fn edges(&self, outline: &Outline) -> &[Edge] {
        &self.edges[outline.edges.start as usize..outline.edges.end as usize]
    }

    /// Adds a convex polygon of clip space that is seen clockwise, unless it falls on no pixel.
    #[inline]
    pub fn add_clipped(
        &mut self,
        view: &View,
        corners: impl IntoIterator<Item = Vec3A>,
    ) -> Option<Outline> {
        let (mut some_outside, mut all_outside) = (0, 0b1111);
        self.corners.clear();
        self.corners.extend(corners.into_iter().inspect(|&corner| {
            let outside = sides(corner).cmplt(Vec4::ZERO).bitmask();
            (some_outside, all_outside) = (some_outside | outside, all_outside & outside);
        }));
        if all_outside != 0 {
            return None;
        }
        bits(some_outside).for_each(|side| self.cut(side));
        let last = view.project(*self.corners.last()?);
        join(&mut self.edges, view, last, self.corners.iter().map(|&corner| view.project(corner)))
    }

    /// The same for one that is in pixels already.
    #[inline]
    pub fn add_projected<const N: usize>(
        &mut self,
        view: &View,
        corners: [Vec3A; N],
    ) -> Option<Outline> {
        join(&mut self.edges, view, corners[N - 1], corners.iter().copied())
    }

    /// Cuts away what is outside one side of the frustum. The four together leave nothing behind
    /// the eye, so no near plane is needed.
    fn cut(&mut self, side: usize) {
        let Some(&last) = self.corners.last() else { return };
        self.spare.clear();
        let mut from = (last, sides(last)[side]);
        for &corner in &self.corners {
            let to = (corner, sides(corner)[side]);
            if (from.1 < 0.0) != (to.1 < 0.0) {
                let (inner, outer) = if to.1 < 0.0 { (from, to) } else { (to, from) };
                let mut crossing = inner.0 + (outer.0 - inner.0) * (inner.1 / (inner.1 - outer.1));
                // Close to the eye, rounding would move it by whole pixels.
                crossing[side / 2] = if side.is_multiple_of(2) { -crossing.z } else { crossing.z };
                self.spare.push(crossing);
            }
            if to.1 >= 0.0 {
                self.spare.push(corner);
            }
            from = to;
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
    }
}

/// Adds an edge up to each corner, starting from the last.
#[inline(always)]
fn join(
    edges: &mut Vec<Edge>,
    view: &View,
    mut from: Vec3A,
    corners: impl Iterator<Item = Vec3A>,
) -> Option<Outline> {
    let (first, mut min, mut max) = (edges.len(), from, from);
    edges.extend(corners.map(|to| {
        (min, max) = (min.min(to), max.max(to));
        let is_right = to.y > from.y;
        let top = Vec3A::select(BVec3A::splat(is_right), from, to);
        let run = to - from;
        let edge =
            Edge { top: top.y, bottom: from.max(to).y, x: top.x, slope: run.x / run.y, is_right };
        from = to;
        edge
    }));
    let (columns, rows) = pixels(min, max, view);
    if columns.is_empty() || rows.is_empty() {
        edges.truncate(first);
        return None;
    }
    Some(Outline { edges: first as u32..edges.len() as u32, columns, rows, nearest: max.z })
}

/// How far inside the left, right, top and bottom of the frustum a point of clip space is.
#[inline]
pub(crate) fn sides(clip: Vec3A) -> Vec4 {
    clip.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0) + clip.zzzz()
}

/// The columns and the rows of the frame whose centres are from `min` up to but not including `max`.
#[inline]
pub(crate) fn pixels(min: Vec3A, max: Vec3A, view: &View) -> (Range<u32>, Range<u32>) {
    let ends = Vec4::new(min.x, max.x, min.y, max.y).max(Vec4::ZERO).min(view.size.xxyy());
    // Adding 2²³ leaves a whole number in a float's low bits. That is far quicker than `as`.
    const WHOLE: f32 = (1 << 23) as f32;
    let rounded = ends + WHOLE;
    let ceiling = Vec4::select((rounded - WHOLE).cmplt(ends), rounded + 1.0, rounded);
    let [left, right, top, bottom] = ceiling.to_array().map(|end| end.to_bits() & 0x3F_FFFF);
    (left..right, top..bottom)
}
