//! Putting a mesh together.

use std::collections::HashMap;

use glam::{Quat, Vec2, Vec3};

use super::{Finish, MeshData, Part, Weights};

/// Of more faces than this at one point, the rest do not bend its normal. It bounds the work.
const MOST_AT_A_POINT: usize = 64;

/// Triangles as a file gives them. Any list but the positions may be empty.
#[derive(Clone, Debug, Default)]
pub struct Patch {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub weights: Vec<Weights>,
    /// Anticlockwise from the front. One that names a vertex that is not there is left out.
    pub triangles: Vec<[u32; 3]>,
    /// Where there are no normals, faces that meet at less than this many degrees are smooth.
    pub crease: f32,
}

impl MeshData {
    /// Adds a part to a mesh that has one keyframe. If it is to have a skeleton, give it that first.
    pub fn add(&mut self, mut patch: Patch, finish: Finish) {
        let count = patch.positions.len();
        patch.triangles.retain(|corners| corners.iter().all(|&corner| (corner as usize) < count));
        if patch.triangles.is_empty() {
            return;
        }
        let first = self.uvs.len();
        let has_normals = patch.normals.len() == count
            && patch.normals.iter().any(|normal| normal.length_squared() > 0.0);
        let vertices = match has_normals {
            true => patch.normals.iter().copied().enumerate().collect(),
            false => patch.find_normals(),
        };
        for (source, normal) in vertices {
            self.positions.push(patch.positions[source]);
            self.normals.push(normal.normalize_or(Vec3::Z));
            self.uvs.push(
                patch.uvs.get(source).copied().filter(|uv| uv.is_finite()).unwrap_or_default(),
            );
            if let Some(skeleton) = &mut self.skeleton {
                let weights = patch.weights.get(source).copied();
                skeleton.weights.push(weights.unwrap_or(Weights::only(0)));
            }
        }
        let vertices = first..self.uvs.len();
        self.parts.push(Part { vertices, triangles: patch.triangles, finish });
    }

    /// Turns it and changes its size, in every frame.
    pub fn transform(&mut self, rotation: Quat, scale: f32) {
        let Some(skeleton) = &mut self.skeleton else {
            self.positions.iter_mut().for_each(|at| *at = rotation * *at * scale);
            return self.normals.iter_mut().for_each(|normal| *normal = rotation * *normal);
        };
        let poses = skeleton.frames.iter_mut().zip(skeleton.parents.iter().cycle());
        for (root, _) in poses.filter(|(_, parent)| parent.is_none()) {
            root.translation = rotation * root.translation * scale;
            root.rotation = rotation * root.rotation;
            root.scale *= scale;
        }
    }
}

impl Patch {
    /// Gives each new vertex as an old one and a normal, and points the triangles at the new.
    fn find_normals(&mut self) -> Vec<(usize, Vec3)> {
        // Adding zero turns -0 into 0.
        let bits = |vector: Vec3| (vector + 0.0).to_array().map(f32::to_bits);
        let face = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
            (b - a).cross(c - a).normalize_or_zero()
        };
        let mut faces_at: HashMap<[u32; 3], Vec<Vec3>> = HashMap::new();
        for corners in &self.triangles {
            let normal = face(corners);
            for &corner in corners {
                let faces = faces_at.entry(bits(self.positions[corner as usize])).or_default();
                // A quad counts once, however it was cut.
                if faces.len() < MOST_AT_A_POINT && faces.iter().all(|it| it.dot(normal) < 0.9999) {
                    faces.push(normal);
                }
            }
        }
        let least = self.crease.to_radians().cos() - 1e-3;
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        for corners in &mut self.triangles {
            let own = face(corners);
            for corner in corners {
                let source = *corner as usize;
                let faces = faces_at[&bits(self.positions[source])].iter();
                let sum: Vec3 = faces.filter(|other| other.dot(own) >= least).sum();
                let normal = sum.normalize_or(own);
                *corner = *numbers.entry((source, bits(normal))).or_insert_with(|| {
                    vertices.push((source, normal));
                    vertices.len() as u32 - 1
                });
            }
        }
        vertices
    }
}
