//! The four sides of what a camera sees.

use glam::Vec3;
use render::Camera;
use world::{Bounds, Placement, Plane};

pub struct Frustum(pub [Plane; 4]);

impl Frustum {
    /// `aspect` is the frame's width over its height.
    pub fn new(camera: &Camera, aspect: f32) -> Self {
        let rotation = Placement::new(camera.position, camera.angles).rotation;
        let across = (camera.fov.to_radians() / 2.0).tan();
        let up = across / aspect;
        let inwards = [[across, 1.0, 0.0], [across, -1.0, 0.0], [up, 0.0, 1.0], [up, 0.0, -1.0]];
        Self(inwards.map(|normal| {
            let normal = rotation * Vec3::from(normal).normalize();
            Plane::new(normal, normal.dot(camera.position))
        }))
    }

    pub fn may_hold(&self, bounds: Bounds) -> bool {
        self.0.iter().all(|side| side.distances(bounds).1 >= 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_frame_sees_further_to_the_side_than_up() {
        let frustum = Frustum::new(&Camera::new(Vec3::X * 500.0, 0.0, 90.0), 2.0);
        let sees = |x: f32, y, z| frustum.may_hold(Bounds::around([Vec3::new(500.0 + x, y, z)]));
        assert!(sees(99.0, 100.0, 49.0) && sees(-99.0, 100.0, -49.0));
        assert!(!sees(101.0, 100.0, 0.0) && !sees(0.0, 100.0, 51.0) && !sees(0.0, -100.0, 0.0));
    }
}
