//! Testing boxes against the four sides of the view.

use glam::{Vec3A, Vec4};
use world::{Bounds, Plane};

use crate::camera::{Camera, View};

/// A box, as the frustum wants it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    center: Vec3A,
    half: Vec3A,
}

impl From<Bounds> for Extent {
    fn from(bounds: Bounds) -> Self {
        Self { center: bounds.center().into(), half: (bounds.size() * 0.5).into() }
    }
}

/// Four planes through the eye, one in each lane.
pub struct Frustum {
    eye: Vec3A,
    /// The x of each normal, then the y, then the z.
    normals: [Vec4; 3],
    reaches: [Vec4; 3],
}

impl Frustum {
    /// What `camera` sees in a frame of this size.
    pub fn of(camera: &Camera, width: usize, height: usize) -> Self {
        Self::new(&View::new(camera, width, height))
    }

    /// Each faces inwards.
    pub fn sides(&self) -> [Plane; 4] {
        std::array::from_fn(|side| {
            let normal = Vec3A::from(self.normals.map(|part| part[side])).normalize();
            Plane::new(normal.into(), normal.dot(self.eye))
        })
    }

    pub fn may_hold(&self, bounds: Bounds) -> bool {
        self.touches(&bounds.into())
    }

    pub(crate) fn new(view: &View) -> Self {
        let normals = [view.to_clip.x_axis, view.to_clip.y_axis, view.to_clip.z_axis]
            .map(|clip| clip.z + Vec4::new(clip.x, -clip.x, clip.y, -clip.y));
        Self { eye: view.eye, normals, reaches: normals.map(Vec4::abs) }
    }

    #[inline]
    pub(crate) fn touches(&self, extent: &Extent) -> bool {
        let dot = |[x, y, z]: [Vec4; 3], v: Vec3A| x * v.x + y * v.y + z * v.z;
        let furthest_in =
            dot(self.normals, extent.center - self.eye) + dot(self.reaches, extent.half);
        furthest_in.cmpge(Vec4::ZERO).all()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_wide_frame_sees_further_to_the_side_than_up() {
        let frustum = Frustum::of(&Camera::new(Vec3::X * 500.0, 0.0, 90.0), 200, 100);
        let sees = |x: f32, y, z| frustum.may_hold(Bounds::around([Vec3::new(500.0 + x, y, z)]));
        assert!(sees(99.0, 100.0, 49.0) && sees(-99.0, 100.0, -49.0));
        assert!(!sees(101.0, 100.0, 0.0) && !sees(0.0, 100.0, 51.0) && !sees(0.0, -100.0, 0.0));
    }
}
