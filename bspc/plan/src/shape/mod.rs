//! From pixels to polygons: trace the outline of a mask, fit lines to it, cut it into convex parts.

mod convex;
mod fit;
mod trace;

use glam::DVec2;

pub(super) use convex::convex_parts;
pub(super) use fit::{corners, outlines};
pub(super) use trace::trace;

/// A closed outline. Its [`area`] is positive around a solid and negative around a hole.
pub(super) type Ring = Vec<DVec2>;

pub(super) fn edges(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    (0..ring.len()).map(|index| (ring[index], ring[(index + 1) % ring.len()]))
}

pub(super) fn area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|(a, b)| a.perp_dot(b)).sum::<f64>() / 2.0
}

/// The mean of its corners.
pub(super) fn middle(ring: &[DVec2]) -> DVec2 {
    ring.iter().sum::<DVec2>() / ring.len() as f64
}

/// The rectangle from `a` to `b` that reaches `reach` to each side.
pub(super) fn band(a: DVec2, b: DVec2, reach: f64) -> Ring {
    let across = (b - a).perp().normalize_or_zero() * reach;
    vec![a - across, b - across, b + across, a + across]
}

pub(super) fn rectangle(min: DVec2, max: DVec2) -> Ring {
    vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// How far `point` is inside a convex ring of positive area; negative outside.
pub(super) fn depth_in(convex: &[DVec2], point: DVec2) -> f64 {
    let depths = edges(convex).map(|(a, b)| (b - a).normalize_or_zero().perp_dot(point - a));
    depths.reduce(f64::min).unwrap_or(f64::MIN)
}

pub(super) fn convex_contains(convex: &[DVec2], point: DVec2) -> bool {
    convex.len() > 2 && edges(convex).all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0)
}

/// The convex hull, with no three corners in a line, by the monotone chain.
pub(super) fn hull(mut points: Vec<DVec2>) -> Ring {
    points.sort_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull = Ring::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// The least and the greatest position of `points` along `direction`.
pub(super) fn extent(points: &[DVec2], direction: DVec2) -> (f64, f64) {
    let along = points.iter().map(|point| point.dot(direction));
    along.fold((f64::MAX, f64::MIN), |(min, max), at| (min.min(at), max.max(at)))
}

/// The smallest rectangle around a convex ring, as the [`band`] along its longer axis.
pub(super) fn enclosing_band(convex: &[DVec2]) -> (DVec2, DVec2, f64) {
    let length = |axis| {
        let (min, max) = extent(convex, axis);
        max - min
    };
    let axes = edges(convex).filter_map(|(a, b)| (b - a).try_normalize());
    let area = |axis: &DVec2| length(*axis) * length(axis.perp());
    let axis = axes.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(DVec2::X);
    let axis = if length(axis) < length(axis.perp()) { axis.perp() } else { axis };
    let (along, across) = (extent(convex, axis), extent(convex, axis.perp()));
    let middle = axis.perp() * (across.0 + across.1) / 2.0;
    (middle + axis * along.0, middle + axis * along.1, (across.1 - across.0) / 2.0)
}
