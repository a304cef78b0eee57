//! Joins polygons that lie in one plane.

use glam::{DVec2, DVec3, IVec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use world::Winding;

use crate::epsilon::ON_PLANE;

/// The smallest convex polygon around `points`, which lie in a plane with this `normal`.
/// A corner that sticks out by less than `flatness` is left out.
pub fn convex_hull(points: &mut [DVec3], normal: DVec3, flatness: f64) -> Winding {
    // Andrew's monotone chain, seen along the axis nearest to the normal.
    let axis = normal.abs().max_position();
    let flat = |point: &DVec3| DVec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]);
    points.sort_unstable_by(|a, b| {
        flat(a).x.total_cmp(&flat(b).x).then(flat(a).y.total_cmp(&flat(b).y))
    });
    let mut hull: Vec<DVec3> = Vec::with_capacity(points.len() + 1);
    for _ in ["there", "back"] {
        let floor = hull.len();
        for point in points.iter() {
            while let [.., a, b] = &hull[floor..]
                && (flat(b) - flat(a)).perp_dot(flat(point) - flat(b)) * normal[axis] >= 0.0
            {
                hull.pop();
            }
            hull.push(*point);
        }
        hull.pop();
        points.reverse();
    }
    let mut at = 0;
    while at < hull.len() && hull.len() > 3 {
        let (before, after) =
            (hull[(at + hull.len() - 1) % hull.len()], hull[(at + 1) % hull.len()]);
        let chord = after - before;
        if (hull[at] - before).cross(chord).length() <= flatness * chord.length() {
            hull.remove(at);
        } else {
            at += 1;
        }
    }
    hull.into_iter().collect()
}

/// The union of `pieces`, which do not overlap, if it is convex.
fn union<'a>(pieces: impl Iterator<Item = &'a Winding> + Clone, normal: DVec3) -> Option<Winding> {
    let mut points: Vec<_> = pieces.clone().flat_map(|piece| piece.iter().copied()).collect();
    let hull = convex_hull(&mut points, normal, ON_PLANE);
    let gained = hull.area() - pieces.map(Winding::area).sum::<f64>();
    (hull.len() >= 3 && gained.abs() < ON_PLANE * hull.bounds().size().length()).then_some(hull)
}

/// Two convex polygons can only have a convex union if they have two corners in common.
fn share_an_edge(a: &Winding, b: &Winding) -> bool {
    let in_b = |point: &&DVec3| b.iter().any(|other| other.abs_diff_eq(**point, 4.0 * ON_PLANE));
    a.iter().filter(in_b).count() >= 2
}

/// Joins `pieces` wherever the result is still convex.
pub fn merge(pieces: Vec<Winding>, normal: DVec3) -> Vec<Winding> {
    if pieces.len() < 2 {
        return pieces;
    }
    if let Some(whole) = union(pieces.iter(), normal) {
        return vec![whole];
    }
    merge_if(pieces, normal, |_| true)
}

/// Joins `pieces`, two at a time, wherever the result is convex and `allowed`.
pub fn merge_if(
    pieces: Vec<Winding>,
    normal: DVec3,
    allowed: impl Fn(&Winding) -> bool,
) -> Vec<Winding> {
    let mut merged: Vec<Option<Winding>> = Vec::with_capacity(pieces.len());
    // The pieces that have a corner in each unit of space. Its walls are off the grid.
    let mut at_corner: FxHashMap<IVec3, SmallVec<[usize; 4]>> = FxHashMap::default();
    let place = |corner: &DVec3| (corner + 0.3).floor().as_ivec3();
    for mut piece in pieces {
        loop {
            let near = piece.iter().filter_map(|corner| at_corner.get(&place(corner))).flatten();
            let joined = near.copied().find_map(|at| {
                let other = merged[at].as_ref().filter(|other| share_an_edge(&piece, other))?;
                Some((at, union([&piece, other].into_iter(), normal).filter(&allowed)?))
            });
            let Some((at, joined)) = joined else { break };
            (merged[at], piece) = (None, joined);
        }
        piece
            .iter()
            .for_each(|corner| at_corner.entry(place(corner)).or_default().push(merged.len()));
        merged.push(Some(piece));
    }
    merged.into_iter().flatten().collect()
}
