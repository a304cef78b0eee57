//! From the corners of a polygon to its edges in the frame.
//!
//! Two faces that share an edge work it out from the same numbers in the same order, whichever
//! way round they list it. So they agree on every pixel along it, and there are no cracks.

use std::ops::Range;

use glam::{Vec2, Vec2Swizzles, Vec3A, Vec3Swizzles, Vec4};

use crate::camera::View;
use crate::clip::Clipper;

/// An edge of a polygon that is seen clockwise: so one that runs down is on its right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// The row at which it ends, and the next edge starts.
    pub end: f32,
    /// Its upper end, and the columns that each row adds.
    pub top: Vec2,
    pub slope: f32,
}

impl Edge {
    #[inline(always)]
    pub fn new(from: Vec3A, to: Vec3A) -> Self {
        let (top, run) = (Vec3A::select(to.yyy().cmpgt(from.yyy()), from, to), to - from);
        Self { end: to.y, top: top.truncate(), slope: run.x / run.y }
    }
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
    clipper: Clipper<Vec3A>,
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
        let corners = self.clipper.clip(corners);
        let last = view.project(*corners.last()?);
        join(&mut self.edges, view, last, corners.iter().map(|&corner| view.project(corner)))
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
        Edge::new(std::mem::replace(&mut from, to), to)
    }));
    let (columns, rows) = pixels(min, max, view);
    if columns.is_empty() || rows.is_empty() {
        edges.truncate(first);
        return None;
    }
    Some(Outline { edges: first as u32..edges.len() as u32, columns, rows, nearest: max.z })
}

/// The columns and the rows of the frame whose centres are from `min` up to but not including `max`.
#[inline]
pub(crate) fn pixels(min: Vec3A, max: Vec3A, view: &View) -> (Range<u32>, Range<u32>) {
    /// Rounding can put a span's end a hair beyond the corners.
    const SLACK: Vec4 = Vec4::new(-1.0 / 64.0, 1.0 / 64.0, 0.0, 0.0);
    let ends =
        (Vec4::new(min.x, max.x, min.y, max.y) + SLACK).max(Vec4::ZERO).min(view.size.xxyy());
    // Adding 2²³ leaves a whole number in a float's low bits. That is far quicker than `as`.
    const WHOLE: f32 = (1 << 23) as f32;
    let rounded = ends + WHOLE;
    let ceiling = Vec4::select((rounded - WHOLE).cmplt(ends), rounded + 1.0, rounded);
    let [left, right, top, bottom] = ceiling.to_array().map(|end| end.to_bits() & 0x3F_FFFF);
    (left..right, top..bottom)
}
