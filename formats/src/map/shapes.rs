//! Brushes made by code, for generators and tests.

use glam::{DVec2, DVec3};
use world::DPlane;

use super::{MapBrush, MapFace, Projection};

/// A point this near a face is on it: far below any grid, and far above rounding noise.
const ON_FACE: f64 = 1e-6;

impl MapFace {
    /// A face through `points`, clockwise from outside, with its texture at the natural size.
    pub fn new(points: [DVec3; 3], texture: &str) -> Self {
        let projection = Projection::default();
        Self { points, texture: texture.to_owned(), projection, flags: None, line: 0 }
    }
}

impl MapBrush {
    /// A box, whose faces look to -y, +x, +y, -x, down and up, in that order.
    pub fn cuboid(min: DVec3, max: DVec3, texture: &str) -> Self {
        let outline = [(min.x, min.y), (max.x, min.y), (max.x, max.y), (min.x, max.y)];
        Self::prism(&outline.map(DVec2::from), min.z, max.z, texture)
    }

    /// A convex outline, wound either way, raised from `bottom` to `top`. The sides come first,
    /// in the outline's order, then the bottom, and the top is last.
    pub fn prism(outline: &[DVec2], bottom: f64, top: f64, texture: &str) -> Self {
        let edges = || outline.iter().copied().zip(outline.iter().copied().cycle().skip(1));
        let clockwise = edges().map(|(a, b)| a.perp_dot(b)).sum::<f64>() < 0.0;
        let mut brush = Self::default();
        for (a, b) in edges() {
            let (a, b) = if clockwise { (b, a) } else { (a, b) };
            brush.add_face([a.extend(bottom), a.extend(top), b.extend(top)], texture);
        }
        let corner = outline.first().map_or(DVec2::ZERO, |corner| corner.round());
        let level = |z: f64, first: DVec2, second: DVec2| {
            [corner, corner + first * 64.0, corner + second * 64.0].map(|point| point.extend(z))
        };
        brush.add_face(level(bottom, DVec2::X, DVec2::Y), texture);
        brush.add_face(level(top, DVec2::Y, DVec2::X), texture);
        brush
    }

    /// The convex hull of a few points (it tries every three), or `None` if they have no volume.
    pub fn hull(points: &[DVec3], texture: &str) -> Option<Self> {
        let mut brush = Self::default();
        for (i, &a) in points.iter().enumerate() {
            for (j, &b) in points[..i].iter().enumerate() {
                for corners in points[..j].iter().flat_map(|&c| [[a, b, c], [a, c, b]]) {
                    let bounds_all = |p: DPlane| points.iter().all(|&q| p.distance(q) < ON_FACE);
                    if DPlane::through(corners).is_some_and(bounds_all) {
                        brush.add_face(corners, texture);
                    }
                }
            }
        }
        (brush.faces.len() >= 4).then_some(brush)
    }

    /// Adds a face, unless it has no plane or one that the brush has already.
    fn add_face(&mut self, points: [DVec3; 3], texture: &str) {
        let Some(plane) = DPlane::through(points) else { return };
        let same = |known: DPlane| {
            known.normal.dot(plane.normal) > 0.0
                && points.iter().all(|&point| known.distance(point).abs() < ON_FACE)
        };
        if !self.faces.iter().filter_map(MapFace::plane).any(same) {
            self.faces.push(MapFace::new(points, texture));
        }
    }
}
