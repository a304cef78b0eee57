//! A way to watch a frame being culled, sorted and projected.

use std::ops::Range;

use glam::Vec3;
use world::{Face, Id, Node};

use crate::list::{Paint, Polygon};
use crate::outline::Edge;
use crate::surface::Opacity;

/// Is told of each step of the walk through the world's tree. `()` is no observer, and costs nothing.
pub trait Observer {
    /// A node is reached. Those with nothing of the PVS on or below them never are, nor are those
    /// that only lead to one child. If it is not `in_view`, nothing below it is reached.
    fn node(&mut self, _node: Id<Node>, _in_view: bool) {}

    /// A face of the PVS that looks at the eye is reached, front to back. Returns whether to draw it.
    fn face(&mut self, _face: Id<Face>, in_view: bool) -> bool {
        in_view
    }

    /// After the walk: one of those faces falls on the frame, and goes to the bands. Front to back.
    fn polygon(&mut self, _face: Id<Face>, _polygon: Projected) {}
}

impl Observer for () {}

/// A face as the bands get it.
#[derive(Clone, Copy)]
pub struct Projected<'a> {
    pub(crate) polygon: &'a Polygon,
    pub(crate) edges: &'a [Edge],
}

impl Projected<'_> {
    /// Whether it hides all that is behind it, as water and fences may not.
    pub fn is_solid(&self) -> bool {
        self.polygon.opacity == Opacity::Solid
    }

    /// The mip level of its lit surface. The sky has none, and nor has a face with no light.
    pub fn mip(&self) -> Option<u8> {
        match self.polygon.paint {
            Paint::Cached { mip, .. } => Some(mip.halvings() as u8),
            _ => None,
        }
    }

    /// 1 / depth at a pixel is the dot product of this and (column, row, 1).
    pub fn nearness(&self) -> Vec3 {
        self.polygon.nearness.into()
    }

    /// Each row that it falls on, with its columns there, whether or not something hides them.
    /// These are the sums that a band does for 16 rows at once.
    pub fn spans(&self) -> impl Iterator<Item = (u32, Range<u32>)> {
        let (edges, outline) = (self.edges, &self.polygon.outline);
        let Range { start, end } = outline.columns;
        outline.rows.clone().filter_map(move |row| {
            let (y, mut left, mut right) = (row as f32, end as f32, start as f32);
            let mut below_start = y >= edges.last()?.end;
            for edge in edges {
                let (below_end, x) = (y >= edge.end, (y - edge.top.y) * edge.slope + edge.top.x);
                match (std::mem::replace(&mut below_start, below_end), below_end) {
                    (false, true) => left = left.min(x),
                    (true, false) => right = right.max(x),
                    _ => {}
                }
            }
            let columns = (left.ceil() as u32).max(start)..(right.ceil() as u32).min(end);
            (!columns.is_empty()).then_some((row, columns))
        })
    }
}
