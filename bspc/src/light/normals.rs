//! The normals that the light was baked with, for engines that add light of their own.

use glam::Vec3;

use super::Scene;

/// For each corner of the level: its normal, and the texture's right and down across that.
pub fn of_corners(scene: &Scene) -> Vec<[Vec3; 3]> {
    let level = scene.level;
    let mut curves = vec![None; level.faces.len()];
    for (facet, curve) in scene.facets.iter().zip(&scene.curves) {
        curves[facet.id.index()] = curve.as_deref();
    }
    let mut frames = vec![[Vec3::ZERO; 3]; level.corners.len()];
    for (face, curve) in level.faces.iter().zip(curves) {
        let axes = level.surfaces[face.surface].axes;
        for (corner, frame) in frames[face.corners.range()].iter_mut().enumerate() {
            let normal = curve.map_or(level.face_plane(face).normal, |it| it.corners[corner].1);
            let [right, down] =
                axes.map(|it| it.truncate().reject_from(normal).normalize_or_zero());
            *frame = [normal, right, down].map(|vector| vector + 0.0);
        }
    }
    frames
}
