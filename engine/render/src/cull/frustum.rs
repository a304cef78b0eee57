//! Testing boxes against the four sides of the view.

use glam::{Vec3A, Vec4};
use world::Bounds;

use crate::camera::View;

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
pub(crate) struct Frustum {
    eye: Vec3A,
    /// The x of each normal, then the y, then the z.
    normals: [Vec4; 3],
    reaches: [Vec4; 3],
}

impl Frustum {
    pub fn new(view: &View) -> Self {
        let normals = [view.to_clip.x_axis, view.to_clip.y_axis, view.to_clip.z_axis]
            .map(|clip| clip.z + Vec4::new(clip.x, -clip.x, clip.y, -clip.y));
        Self { eye: view.eye, normals, reaches: normals.map(Vec4::abs) }
    }

    #[inline]
    pub fn touches(&self, extent: &Extent) -> bool {
        let dot = |[x, y, z]: [Vec4; 3], v: Vec3A| x * v.x + y * v.y + z * v.z;
        let furthest_in =
            dot(self.normals, extent.center - self.eye) + dot(self.reaches, extent.half);
        furthest_in.cmpge(Vec4::ZERO).all()
    }
}
