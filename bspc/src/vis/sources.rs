//! The clusters that a packet looks out from, one in each lane.
//!
//! A source is the convex hull of the gates out of its cluster. Against axial gates, the corners of
//! its box say all that matters; its true corners are for tilted gates and slanted edges.

use fearless_simd::prelude::*;
use glam::{BVec3, Vec3};
use smallvec::SmallVec;
use world::{Bounds, Plane};

use super::gate::{Gate, SIDES, Sides};
use super::lanes::{FAR, Lanes, Mask, Point, splat};
use super::octant::Octant;

/// A source with more corners is taken for its box.
const MAX_CORNERS: usize = 24;

/// A corner that is less far behind a gate gives too steep a separator to trust.
const CLEAR: f32 = 1.0;

pub(super) struct Sources<S: Simd> {
    /// For each side, a point that all lines pass above. See [`Gate::sill`].
    pub sill: Sides<Point<S>>,
    /// A source with fewer than the others repeats its own.
    corners: Vec<[Lanes<S>; 3]>,
    /// How far rounding can move a point of any gate or source.
    slack: f32,
}

/// A plane that all lines are behind, once they are through a gate.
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
            let exits = octant.exits.get(cluster).iter().map(|&id| &octant.gates[id as usize]);
            for gate in exits.clone() {
                for side @ (i, j, _) in SIDES {
                    let ([up, along], own) = (&mut sill[i][j], gate.sill(side));
                    (up[lane], along[lane]) = (up[lane].min(own[0]), along[lane].max(own[1]));
                }
            }
            outlines.push(outline(exits.flat_map(|gate| octant.corners(gate))));
        }
        let mut corners = vec![[far; 3]; outlines.iter().map(SmallVec::len).max().unwrap_or(0)];
        for (lane, outline) in outlines.iter().enumerate() {
            for (corner, own) in corners.iter_mut().zip(outline.iter().cycle()) {
                (corner[0][lane], corner[1][lane], corner[2][lane]) = (own.x, own.y, own.z);
            }
        }
        Self { sill, corners, slack: octant.slack }
    }

    /// The lanes whose source reaches behind `gate`, so that lines from it can go through.
    #[inline(always)]
    pub fn behind(&self, simd: S, gate: &Gate) -> Mask<S> {
        let mut farthest = splat(simd, -FAR);
        for corner in &self.corners {
            farthest = farthest.max(depth::<S>(&gate.plane, corner));
        }
        farthest.simd_gt(-self.slack)
    }

    /// The plane through `edge` of `gate` that leans out as far as any line from the source can.
    #[inline(always)]
    pub fn separator(&self, simd: S, gate: &Gate, edge: &Plane) -> Separator<S> {
        let (zero, slack) = (splat(simd, 0.0), self.slack);
        let (mut lean, mut nearest) = (splat(simd, -FAR), splat(simd, FAR));
        for corner in &self.corners {
            let (inside, behind) =
                (depth::<S>(edge, corner) + slack, depth::<S>(&gate.plane, corner));
            nearest = nearest.min(behind);
            let behind = behind.max(CLEAR + slack) - splat(simd, slack).copysign(inside);
            lean = lean.max(inside / behind);
        }
        // A source that reaches the gate's plane inside the edge sends lines out at every angle.
        let bounded = nearest.simd_ge(CLEAR + slack) | lean.simd_lt(0.0);
        let mut normal = [zero; 3];
        for (axis, normal) in normal.iter_mut().enumerate() {
            *normal = bounded.select(-lean * gate.plane.normal[axis] + edge.normal[axis], zero);
        }
        let dist = -lean * gate.plane.dist + lean.abs() * slack + edge.dist;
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
