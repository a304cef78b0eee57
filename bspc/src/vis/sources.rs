//! The clusters that a packet looks out from, one in each lane.
//!
//! A source is the convex hull of the passages out of its cluster. Against axial passages, the corners of
//! its box say all that matters; its true corners are for tilted passages and slanted edges.

use fearless_simd::prelude::*;
use glam::{BVec3, Vec3};
use smallvec::SmallVec;
use world::{Bounds, Plane};

use super::lanes::{FAR, Lanes, Mask, Point, splat};
use super::octant::Octant;
use super::passage::{Passage, SIDES, Sides};

/// A source with more corners is taken for its box.
const MAX_CORNERS: usize = 24;

/// A corner that is less far behind a passage gives too steep a separator to trust.
const CLEAR: f32 = 1.0;

pub(super) struct Sources<S: Simd> {
    /// For each side, a point that all lines pass above. See [`Passage::sill`].
    pub sill: Sides<Point<S>>,
    /// A source with fewer than the others repeats its own.
    corners: Vec<[Lanes<S>; 3]>,
    /// How far rounding can move a point of any passage or source.
    slack: f32,
}

/// A plane that all lines are behind, once they are through a passage.
pub(super) struct Separator<S: Simd> {
    pub normal: [Lanes<S>; 3],
    pub dist: Lanes<S>,
}

impl<S: Simd> Sources<S> {
    #[inline(always)]
    pub fn new(simd: S, octant: &Octant, clusters: std::ops::Range<u32>) -> Self {
        let far = splat(simd, FAR);
        let mut sill = [[[far, -far]; 3]; 3];
        let mut outlines = Vec::new();
        for (lane, cluster) in clusters.enumerate() {
            let exits = octant.exits.get(cluster).iter().map(|&id| &octant.passages[id as usize]);
            for passage in exits.clone() {
                for side @ (i, j, _) in SIDES {
                    let ([up, along], own) = (&mut sill[i][j], passage.sill(side));
                    (up[lane], along[lane]) = (up[lane].min(own[0]), along[lane].max(own[1]));
                }
            }
            outlines.push(outline(exits.flat_map(|passage| octant.corners(passage))));
        }
        let mut corners = vec![[far; 3]; outlines.iter().map(SmallVec::len).max().unwrap_or(0)];
        for (lane, outline) in outlines.iter().enumerate() {
            for (corner, own) in corners.iter_mut().zip(outline.iter().cycle()) {
                (corner[0][lane], corner[1][lane], corner[2][lane]) = (own.x, own.y, own.z);
            }
        }
        Self { sill, corners, slack: octant.slack }
    }

    /// The lanes whose source reaches behind `passage`, so that lines from it can go through.
    #[inline(always)]
    pub fn behind(&self, simd: S, passage: &Passage) -> Mask<S> {
        let mut farthest = splat(simd, -FAR);
        for corner in &self.corners {
            farthest = farthest.max(depth::<S>(&passage.plane, corner));
        }
        farthest.simd_gt(-self.slack)
    }

    /// The plane through `edge` of `passage` that leans out as far as any line from the source can.
    #[inline(always)]
    pub fn separator(&self, simd: S, passage: &Passage, edge: &Plane) -> Separator<S> {
        let (zero, slack) = (splat(simd, 0.0), self.slack);
        let (mut lean, mut nearest) = (splat(simd, -FAR), splat(simd, FAR));
        // From each corner, the line over the edge leans out by `inside` for each `behind` that it
        // goes. Rounding is always taken the way that leans further.
        for corner in &self.corners {
            let (inside, behind) =
                (depth::<S>(edge, corner) + slack, depth::<S>(&passage.plane, corner));
            nearest = nearest.min(behind);
            let behind = behind.max(CLEAR + slack) - splat(simd, slack).copysign(inside);
            lean = lean.max(inside / behind);
        }
        // A source that reaches the passage's plane inside the edge sends lines out at every angle.
        let bounded = nearest.simd_ge(CLEAR + slack) | lean.simd_lt(0.0);
        let mut normal = [zero; 3];
        for (axis, normal) in normal.iter_mut().enumerate() {
            *normal = bounded.select(-lean * passage.plane.normal[axis] + edge.normal[axis], zero);
        }
        let dist = -lean * passage.plane.dist + lean.abs() * slack + edge.dist;
        Separator { normal, dist }
    }
}

/// How far behind `plane` each point is.
#[inline(always)]
fn depth<S: Simd>(plane: &Plane, [x, y, z]: &[Lanes<S>; 3]) -> Lanes<S> {
    -(*x * plane.normal.x + *y * plane.normal.y + *z * plane.normal.z - plane.dist)
}

/// A few points whose convex hull holds all of `points`.
fn outline(points: impl Iterator<Item = Vec3> + Clone) -> SmallVec<[Vec3; MAX_CORNERS]> {
    let mut distinct = SmallVec::new();
    for point in points.clone() {
        if distinct.contains(&point) {
            continue;
        }
        if distinct.len() == MAX_CORNERS {
            let Bounds { min, max } = Bounds::around(points);
            let corner =
                |n: u8| Vec3::select(BVec3::new(n & 1 != 0, n & 2 != 0, n & 4 != 0), max, min);
            return (0..8).map(corner).collect();
        }
        distinct.push(point);
    }
    distinct
}
