//! Texture lock: moving a face so that each of its points keeps its texel, in the face's own dialect.
//!
//! A texture axis is a function of place. After a move `T` it is the old function of `T⁻¹`, so it
//! goes by the inverse transpose, as a normal does. What is left is to say so in the editor's terms.

use glam::{DAffine3, DVec2, DVec3, DVec4, UVec2};

use super::projection::{primitive_basis, world_axes};
use super::{MapFace, Projection};

/// Axes that differ by less than this share of their length are the same.
const SAME: f64 = 1e-7;

impl MapFace {
    /// The face where `by` puts it, with its texture carried along. The standard dialect cannot shear
    /// a texture: where that is needed it gets the nearest look, which is exact at `anchor`, a point
    /// of the face before the move.
    pub fn transformed(&self, by: DAffine3, anchor: DVec3) -> Self {
        let mut moved = self.clone();
        moved.points = self.points.map(|point| by.transform_point3(point));
        let mirrors = by.matrix3.determinant() < 0.0;
        if mirrors {
            moved.points.swap(1, 2);
        }
        let (old, carry) = (self.texture_axes(UVec2::ONE), by.matrix3.inverse().transpose());
        let wanted = old.map(|axis| carry * axis.truncate());
        let normal = moved.normal();
        // First all but the shift.
        moved.projection = match self.projection {
            Projection::Quark { swapped } => Projection::Quark { swapped: swapped != mirrors },
            Projection::Standard { rotation, scale, .. } => {
                standard(wanted, normal, rotation, scale)
            }
            Projection::Valve { axes, rotation, scale } => {
                let turned = axes.map(|axis| carry * axis.truncate());
                let stretch = [0, 1].map(|i| axes[i].truncate().length() / turned[i].length());
                let axes = [0, 1].map(|i| (turned[i] * stretch[i]).extend(0.0));
                Projection::Valve { axes, rotation, scale: scale * DVec2::from(stretch) }
            }
            Projection::Primitive { .. } => {
                let [across, down] = primitive_basis(normal);
                let row = |axis: DVec3| DVec3::new(axis.dot(across), axis.dot(down), 0.0);
                Projection::Primitive { rows: wanted.map(row) }
            }
        };
        let texel = |axes: [DVec4; 2], at: DVec3| DVec2::from(axes.map(|a| a.dot(at.extend(1.0))));
        let unshifted = texel(moved.texture_axes(UVec2::ONE), by.transform_point3(anchor));
        let missing = texel(old, anchor) - unshifted;
        match &mut moved.projection {
            Projection::Quark { .. } => {}
            Projection::Standard { shift, .. } => *shift = missing,
            Projection::Valve { axes: [s, t], .. } => (s.w, t.w) = missing.into(),
            Projection::Primitive { rows: [s, t] } => (s.z, t.z) = missing.into(),
        }
        moved
    }
}

/// The rotation and scales that come nearest to `axes` on a face that looks along `normal`. Of the
/// two answers, half a turn apart, it is the one that is more like the old.
fn standard(axes: [DVec3; 2], normal: DVec3, old_rotation: f64, old_scale: DVec2) -> Projection {
    let [right, down] = world_axes(normal);
    let depth = right.cross(down);
    // A step along a world axis, and from there back onto the face.
    let on_face = |step: DVec3| step - depth * step.dot(normal) / depth.dot(normal);
    let [s, t] = axes.map(|axis| DVec2::new(axis.dot(on_face(right)), axis.dot(on_face(down))));
    // Unturned, s runs along (1, 0) and t along (0, 1). Each votes for the way that s runs.
    let handed = s.perp_dot(t).signum();
    let way = (s.normalize() - t.normalize().perp() * handed).normalize();
    let old_way = DVec2::from_angle(-old_rotation.to_radians());
    let way = match way.perp_dot(old_way).abs() < SAME {
        true => way * way.dot(old_way).signum(),
        false => way * old_scale.x.signum(),
    };
    let rotation = match way.abs_diff_eq(old_way, SAME) {
        true => old_rotation,
        false => ((-way.to_angle().to_degrees() / SAME).round() * SAME).rem_euclid(360.0),
    };
    let scale = DVec2::new(s.dot(way), t.dot(way.perp())).recip();
    Projection::Standard { shift: DVec2::ZERO, rotation, scale }
}
