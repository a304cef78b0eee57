//! From the corners of a polygon to its edges in the frame.
//!
//! Two faces that share an edge work it out from the same numbers in the same order, whichever
//! way round they list it. So they agree on every pixel along it, and there are no cracks.

use std::ops::Range;

use glam::{Vec3A, Vec3Swizzles, Vec4};

use crate::camera::View;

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

    /// Adds a convex polygon that is seen clockwise, unless it falls on no pixel.
    #[inline]
    pub fn add(&mut self, view: &View, corners: &[Vec3A]) -> Option<Outline> {
        let (mut some_outside, mut all_outside) = (0, 0b1111);
        self.corners.clear();
        self.corners.extend(corners.iter().map(|&corner| {
            let clip = view.clip(corner);
            let outside = sides(clip).cmplt(Vec4::ZERO).bitmask();
            (some_outside, all_outside) = (some_outside | outside, all_outside & outside);
            clip
        }));
        if all_outside != 0 {
            return None;
        }
        crate::kernel::bits(some_outside).for_each(|side| self.cut(side));
        self.project(view)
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

    #[inline]
    fn project(&mut self, view: &View) -> Option<Outline> {
        let first = self.edges.len();
        let mut from = view.project(*self.corners.last()?);
        let (mut min, mut max) = (from, from);
        self.edges.extend(self.corners.iter().map(|&corner| {
            let to = view.project(corner);
            (min, max) = (min.min(to), max.max(to));
            let is_right = to.y > from.y;
            let (top, bottom) = std::hint::select_unpredictable(is_right, (from, to), (to, from));
            from = to;
            let slope = (bottom.x - top.x) / (bottom.y - top.y);
            Edge { top: top.y, bottom: bottom.y, x: top.x, slope, is_right }
        }));
        let columns = pixels(min.x, max.x, view.size.x);
        let rows = pixels(min.y, max.y, view.size.y);
        if columns.is_empty() || rows.is_empty() {
            self.edges.truncate(first);
            return None;
        }
        Some(Outline {
            edges: first as u32..self.edges.len() as u32,
            columns,
            rows,
            nearest: max.z,
        })
    }
}

/// How far inside the left, right, top and bottom of the frustum a point of clip space is.
#[inline]
pub(crate) fn sides(clip: Vec3A) -> Vec4 {
    clip.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0) + clip.zzzz()
}

/// The pixels of `0..size` whose centres are in `from..to`.
#[inline]
pub(crate) fn pixels(from: f32, to: f32, size: f32) -> Range<u32> {
    // `ceil` is a call into the C library on the x86-64 baseline.
    let ceil = |at: f32| {
        let at = at.min(size);
        let below = at as u32;
        below + u32::from((below as f32) < at)
    };
    ceil(from)..ceil(to)
}
