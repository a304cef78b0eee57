//! Between places in the level and pixels, for what is drawn over a frame or picked in it.

use glam::{DVec3, Mat3, Vec2, Vec3};
use render::{Camera, Frustum};
use smallvec::SmallVec;
use world::{Bounds, Placement, Plane, Winding};

use crate::Rect;

/// Nothing closer to the eye than this is drawn.
const NEAR: f32 = 0.25;

/// A camera whose picture fills `rect`. It agrees with the renderer, but a pixel's centre is at a
/// half, as on a canvas. A projected point is its pixel and, as z, 1 / depth.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub eye: Vec3,
    pub rect: Rect,
    /// The directions of right, down and forward.
    pub axes: Mat3,
    /// The pixels that one unit covers at a depth of one.
    pub focal_length: f32,
    /// They face inwards.
    sides: [Plane; 5],
}

impl Lens {
    pub fn new(camera: &Camera, rect: Rect) -> Self {
        let turn = Mat3::from_quat(Placement::new(Vec3::ZERO, camera.angles).rotation);
        let size = rect.size().as_vec2().max(Vec2::ONE);
        let [a, b, c, d] = Frustum::of(camera, size.x as usize, size.y as usize).sides();
        let near = Plane::new(turn.x_axis, turn.x_axis.dot(camera.position) + NEAR);
        Self {
            eye: camera.position,
            rect,
            axes: Mat3::from_cols(-turn.y_axis, -turn.z_axis, turn.x_axis),
            focal_length: 0.5 * size.x / (0.5 * camera.fov).to_radians().tan(),
            sides: [near, a, b, c, d],
        }
    }

    /// The way from the eye through `pixel`, one unit of depth long.
    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        self.axes * ((pixel - self.rect.center()) / self.focal_length).extend(1.0)
    }

    /// Whether any of `bounds` may be in view.
    pub fn may_show(&self, bounds: Bounds) -> bool {
        self.sides.iter().all(|side| side.distances(bounds).1 >= 0.0)
    }

    /// Where `point` is seen, unless it is behind the eye. It may be outside `rect`.
    pub fn project(&self, point: Vec3) -> Option<Vec3> {
        (self.sides[0].distance(point) >= 0.0).then(|| self.place(point))
    }

    fn place(&self, point: Vec3) -> Vec3 {
        let seen = self.axes.transpose() * (point - self.eye);
        let nearness = seen.z.max(NEAR / 2.0).recip();
        (self.rect.center() + seen.truncate() * self.focal_length * nearness).extend(nearness)
    }

    /// The ends of what is in view of a line.
    pub fn segment(&self, mut from: Vec3, mut to: Vec3) -> Option<[Vec3; 2]> {
        for side in &self.sides {
            let (a, b) = (side.distance(from), side.distance(to));
            match (a < 0.0, b < 0.0) {
                (true, true) => return None,
                (true, false) => from = to.lerp(from, b / (b - a)),
                (false, true) => to = from.lerp(to, a / (a - b)),
                (false, false) => {}
            }
        }
        Some([self.place(from), self.place(to)])
    }

    /// The corners of what is in view of a convex polygon.
    pub fn polygon(&self, polygon: &Winding) -> SmallVec<[Vec2; 12]> {
        let mut seen = polygon.clone();
        self.sides.iter().all(|side| seen.keep_behind(&side.flipped().as_f64(), 0.0));
        seen.iter().map(|corner| self.place(corner.as_vec3()).truncate()).collect()
    }
}

/// Each edge of a solid, once. Two sides share it, and run along it in opposite ways.
pub fn edges_of<'a>(
    sides: impl IntoIterator<Item = &'a Winding>,
) -> impl Iterator<Item = (DVec3, DVec3)> {
    /// No edge that a mapper makes is at right angles to this.
    const ASKEW: DVec3 = DVec3::new(1.0, 0.37, 0.11);
    sides.into_iter().flat_map(Winding::edges).filter(|(from, to)| (to - from).dot(ASKEW) > 0.0)
}

#[cfg(test)]
mod tests {
    use glam::IVec2;

    use super::*;

    #[test]
    fn points_go_to_pixels_and_back() {
        let rect = Rect::new(IVec2::new(10, 20), IVec2::new(200, 100));
        let lens = Lens::new(&Camera::new(Vec3::Z * 5.0, 0.0, 90.0), rect);
        let point = Vec3::new(25.0, 50.0, 15.0);
        assert!(lens.project(point).unwrap().abs_diff_eq(Vec3::new(160.0, 50.0, 0.02), 1e-3));
        assert!((lens.eye + lens.ray(Vec2::new(160.0, 50.0)) * 50.0).abs_diff_eq(point, 1e-3));
        assert_eq!(lens.project(-point), None);
        let [_, end] = lens.segment(point, point.with_y(-50.0)).unwrap();
        assert!(end.abs_diff_eq(Vec3::new(210.0, 30.0, 0.04), 1e-3));
    }
}
