//! Extra planes that make a brush fit for box collision.
//!
//! A box touches a brush where its centre is inside the brush grown by the box. Moving the brush's
//! own planes outwards overshoots at sharp edges; the true shape also has the faces of the box,
//! and a face for each pair of a brush edge and a box edge.

use glam::DVec3;
use world::DPlane;

use crate::epsilon::{AXIAL, ON_PLANE};
use crate::input::brush::Brush;

/// The six planes of the brush's box (-x, +x, -y, +y, -z, +z), its other sides, and the bevels
/// along its edges. Each comes with the side of the brush that it is, or that it lies against.
pub fn planes(brush: &Brush) -> Vec<(DPlane, usize)> {
    let nearest_side = |normal: DVec3| {
        let likeness = |side: &usize| brush.sides[*side].plane.normal.dot(normal);
        (0..brush.sides.len()).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(0)
    };
    let mut planes = Vec::with_capacity(brush.sides.len() + 6);
    for (axis, along) in DVec3::AXES.into_iter().enumerate() {
        planes.push((DPlane::new(-along, -brush.bounds.min[axis]), nearest_side(-along)));
        planes.push((DPlane::new(along, brush.bounds.max[axis]), nearest_side(along)));
    }
    let slanted = || brush.sides.iter().enumerate().filter(|(_, side)| side.plane.axis().is_none());
    planes.extend(slanted().map(|(index, side)| (side.plane, index)));

    for (index, side) in slanted() {
        for (from, to) in side.winding.edges().filter(|(a, b)| a.distance(*b) > ON_PLANE) {
            let edge = (to - from).normalize();
            let normals = DVec3::AXES.map(|axis| edge.cross(axis)).into_iter();
            let normals = normals.filter(|normal| normal.length() > AXIAL).map(DVec3::normalize);
            for normal in normals.flat_map(|normal| [normal, -normal]) {
                let bevel = DPlane::new(normal, normal.dot(from));
                let touches = |point| bevel.distance(point) < ON_PLANE;
                let known =
                    |(plane, _): &(DPlane, _)| plane.normal.abs_diff_eq(normal, 100.0 * AXIAL);
                // Most candidates cut the edge's own side, which is the quickest thing to try.
                if side.winding.iter().copied().all(touches)
                    && !planes.iter().any(known)
                    && brush.points().all(touches)
                {
                    planes.push((bevel, index));
                }
            }
        }
    }
    planes
}
