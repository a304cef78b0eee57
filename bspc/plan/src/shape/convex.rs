//! Cutting polygons with holes into few convex parts, after Hertel and Mehlhorn: triangulate, then
//! take out the diagonals that are not needed. Taking the longest first leaves the cuts that a
//! mapper would make: a mitre at a corner, and a wall that runs on past those that abut it.

use glam::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::{Ring, area, depth_in, edges, hull, middle};
use crate::raster::Sets;

/// Corners on the grid are up to this many units out of line, and may still be in one part.
const ROUNDING: f64 = 1.0;
/// Old editors and compilers take no more sides than this on a brush.
const MAX_SIDES: usize = 30;

#[derive(Default)]
struct Part {
    corners: Vec<DVec2>,
    area: f64,
}

/// Convex rings that cover what more of `rings` wind around than wind against.
pub(crate) fn convex_parts(rings: &[Ring]) -> Vec<Ring> {
    let mesh = triangulate(rings);
    let winding = Winding::new(rings);
    let mut parts: Vec<Part> = (0..mesh.num_all_faces()).map(|_| Part::default()).collect();
    for face in mesh.inner_faces() {
        let corners = face.positions().map(|point| DVec2::new(point.x, point.y));
        if winding.at(middle(&corners)) > 0 {
            parts[face.index()] = Part { area: area(&corners), corners: corners.to_vec() };
        }
    }
    let mut diagonals: Vec<(f64, [usize; 2])> = (mesh.undirected_edges())
        .map(|edge| edge.as_directed())
        .map(|edge| (edge.length_2(), [edge.face().index(), edge.rev().face().index()]))
        .filter(|(_, faces)| faces.iter().all(|&face| parts[face].area > 0.0))
        .collect();
    diagonals.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut sets = Sets::new(parts.len());
    for (_, faces) in diagonals {
        let [a, b] = faces.map(|face| sets.root(face));
        if let Some(both) = (a != b).then(|| merged(&parts[a], &parts[b])).flatten() {
            sets.join(a, b);
            parts[a.max(b)] = Part::default();
            parts[a.min(b)] = both;
        }
    }
    let rings = parts.into_iter().filter(|part| part.area > 0.0).map(|part| hull(part.corners));
    // A sliver would only give the compiler trouble.
    rings.filter(|ring| area(ring) >= 0.25 * diameter(ring).max(4.0)).collect()
}

fn triangulate(rings: &[Ring]) -> ConstrainedDelaunayTriangulation<Point2<f64>> {
    let mut mesh = ConstrainedDelaunayTriangulation::new();
    for (a, b) in rings.iter().flat_map(|ring| edges(ring)) {
        if let [Ok(a), Ok(b)] = [a, b].map(|point| mesh.insert(Point2::new(point.x, point.y)))
            && a != b
        {
            // Where two edges cross, which fitting rarely makes them do, one gives way.
            mesh.try_add_constraint(a, b);
        }
    }
    mesh
}

fn diameter(ring: &[DVec2]) -> f64 {
    let distances = ring.iter().flat_map(|a| ring.iter().map(|b| a.distance(*b)));
    distances.fold(0.0, f64::max)
}

fn merged(a: &Part, b: &Part) -> Option<Part> {
    let mut corners = a.corners.clone();
    corners.extend(b.corners.iter().filter(|corner| !a.corners.contains(corner)));
    let (hull, covered) = (hull(corners.clone()), a.area + b.area);
    let convex = hull.len() <= MAX_SIDES
        && area(&hull) - covered <= 0.5 * ROUNDING * diameter(&hull)
        && corners.iter().all(|&corner| depth_in(&hull, corner) <= ROUNDING);
    convex.then_some(Part { corners, area: covered })
}

/// The edges of some rings, sorted into rows, to tell how often they wind around a point.
struct Winding(rustc_hash::FxHashMap<i64, Vec<(DVec2, DVec2)>>);

impl Winding {
    fn row(y: f64) -> i64 {
        (y / 32.0).floor() as i64
    }

    fn new(rings: &[Ring]) -> Self {
        let mut rows = rustc_hash::FxHashMap::<_, Vec<_>>::default();
        for (a, b) in rings.iter().flat_map(|ring| edges(ring)) {
            for row in Self::row(a.y.min(b.y))..=Self::row(a.y.max(b.y)) {
                rows.entry(row).or_default().push((a, b));
            }
        }
        Self(rows)
    }

    fn at(&self, point: DVec2) -> i32 {
        let crossing = |&(a, b): &(DVec2, DVec2)| {
            let side = (b - a).perp_dot(point - a);
            i32::from(a.y <= point.y && b.y > point.y && side > 0.0)
                - i32::from(b.y <= point.y && a.y > point.y && side < 0.0)
        };
        self.0.get(&Self::row(point.y)).into_iter().flatten().map(crossing).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::rectangle;

    #[test]
    fn two_rooms_are_five_walls() {
        let hole = |x: f64| {
            let ring = rectangle(DVec2::new(x, 8.0), DVec2::new(x + 100.0, 92.0));
            ring.into_iter().rev().collect()
        };
        let rings = [rectangle(DVec2::ZERO, DVec2::new(224.0, 100.0)), hole(8.0), hole(116.0)];
        let parts = convex_parts(&rings);
        assert_eq!(parts.len(), 5, "{parts:?}");
        assert_eq!(parts.iter().map(|part| area(part)).sum::<f64>(), 22400.0 - 2.0 * 8400.0);
    }
}
