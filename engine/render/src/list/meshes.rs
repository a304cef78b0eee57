//! Turning meshes into triangles in the frame.

use std::ops::Range;

use glam::{Mat3A, Vec3, Vec3A, Vec4};
use world::Bounds;

use super::Bins;
use crate::Mesh;
use crate::camera::{Gradient, View};
use crate::cull::Frustum;
use crate::outline::{Outline, Outlines, sides};
use crate::renderer::Assets;
use crate::surface::{Lighting, MeshLight};

pub(crate) struct Triangle {
    /// 1 / depth.
    pub nearness: Gradient,
    /// The skin's u and v, and how squarely it faces the light from 0 to 1, each times `nearness`.
    pub values: [Gradient; 3],
    pub outline: Outline,
    /// Its place in [`Meshes::shown`].
    pub mesh: u32,
    pub mip: u32,
}

/// A mesh that is in view.
pub(crate) struct Shown {
    /// Its place in the scene.
    pub index: usize,
    pub light: MeshLight,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Meshes {
    pub shown: Vec<Shown>,
    /// Mesh by mesh.
    pub triangles: Bins<Triangle>,
    vertices: Vec<Vertex>,
    /// The triangles of one mesh that face the eye, each turned clockwise.
    facing: Vec<[u32; 3]>,
}

#[derive(Clone, Copy)]
struct Vertex {
    clip: Vec3A,
    pixel: Vec3A,
    values: Vec3A,
    /// One bit for each side of the frustum that it is outside.
    outside: u32,
}

pub(crate) struct MeshLister<'a> {
    pub assets: &'a Assets,
    pub view: &'a View,
    pub frustum: &'a Frustum,
    pub lighting: Lighting<'a>,
    pub outlines: &'a mut Outlines,
}

impl Meshes {
    pub fn reset(&mut self, height: usize) {
        self.shown.clear();
        self.triangles.reset(height);
    }

    pub fn add(&mut self, lister: &mut MeshLister, index: usize, mesh: &Mesh) {
        let bounds = bounds(mesh);
        if !lister.frustum.touches(&bounds.into()) {
            return;
        }
        let light = lister.lighting.on_mesh(lister.assets, mesh, bounds.center());
        self.place_vertices(lister.view, mesh, light.towards);
        self.pick_facing(mesh);
        let (mut columns, mut rows) = (None, None);
        for &corners in &self.facing {
            let corners = corners.map(|corner| &self.vertices[corner as usize]);
            if let Some(triangle) = lister.triangle(mesh, corners, self.shown.len() as u32) {
                widen(&mut columns, &triangle.outline.columns);
                widen(&mut rows, &triangle.outline.rows);
                self.triangles.push(triangle.outline.rows.clone(), triangle);
            }
        }
        if let (Some(columns), Some(rows)) = (columns, rows) {
            self.shown.push(Shown { index, light, columns, rows });
        }
    }

    fn place_vertices(&mut self, view: &View, mesh: &Mesh, towards_light: Vec3A) {
        let to_clip = view.to_clip * mesh.transform.matrix3;
        let origin = view.clip(mesh.transform.translation);
        let towards_light = (mesh.transform.matrix3.inverse() * towards_light).normalize_or_zero();
        let given = mesh.positions.iter().zip(mesh.normals).zip(mesh.uvs);
        self.vertices.clear();
        self.vertices.extend(given.map(|((&position, &normal), uv)| {
            let clip = to_clip * Vec3A::from(position) + origin;
            let facing = towards_light.dot(normal.into()) * 0.5 + 0.5;
            Vertex {
                clip,
                pixel: view.project(clip),
                values: Vec3A::new(uv.x, uv.y, facing * facing),
                outside: sides(clip).cmplt(Vec4::ZERO).bitmask(),
            }
        }));
    }

    /// Half of a mesh faces away, in no order that a CPU can foresee: so this has no branch on it.
    fn pick_facing(&mut self, mesh: &Mesh) {
        let mirrored = mesh.transform.matrix3.determinant() < 0.0;
        self.facing.resize(mesh.triangles.len(), [0; 3]);
        let mut count = 0;
        for &[a, b, c] in mesh.triangles {
            let vertex = |corner: u32| self.vertices.get(corner as usize);
            let (Some(p), Some(q), Some(r)) = (vertex(a), vertex(b), vertex(c)) else { continue };
            let clockwise = (q.clip - p.clip).cross(r.clip - p.clip).dot(p.clip) > 0.0;
            self.facing[count] = std::hint::select_unpredictable(clockwise, [a, b, c], [a, c, b]);
            let in_view = p.outside & q.outside & r.outside == 0;
            count += usize::from(in_view & (mesh.two_sided | (clockwise == mirrored)));
        }
        self.facing.truncate(count);
    }
}

impl MeshLister<'_> {
    #[inline(always)]
    fn triangle(&mut self, mesh: &Mesh, [p, q, r]: [&Vertex; 3], number: u32) -> Option<Triangle> {
        let outline = match p.outside | q.outside | r.outside {
            0 => self.outlines.add_projected(self.view, [p.pixel, q.pixel, r.pixel])?,
            _ => self.outlines.add_clipped(self.view, [p.clip, q.clip, r.clip])?,
        };
        // A pixel's ray is `nearness * p + along_q * (q - p) + along_r * (r - p)`. Cramer's rule
        // gives the three, whether or not the triangle was clipped.
        let origin = self.view.unclip(p.clip);
        let (to_q, to_r) = (self.view.unclip(q.clip - p.clip), self.view.unclip(r.clip - p.clip));
        let normal = to_q.cross(to_r);
        let volume = normal.dot(origin);
        let weights =
            Mat3A::from_cols(normal, to_r.cross(origin), origin.cross(to_q)) * volume.recip();
        let (by_q, by_r) = (q.values - p.values, r.values - p.values);
        let values = [0, 1, 2].map(|n| {
            weights.x_axis * p.values[n] + weights.y_axis * by_q[n] + weights.z_axis * by_r[n]
        });
        let skin = mesh.skin.level(0);
        let texels =
            by_q.truncate().perp_dot(by_r.truncate()).abs() * (skin.width * skin.height) as f32;
        let pixels = volume * outline.nearest.powi(3);
        // Each mip level has a quarter of the texels. Up to two for each pixel do not sparkle.
        let mip = (((texels / pixels) as u32) | 1).ilog2() / 2;
        Some(Triangle { nearness: weights.x_axis, values, outline, mesh: number, mip })
    }
}

fn bounds(mesh: &Mesh) -> Bounds {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for &position in mesh.positions {
        (min, max) = (min.min(position.into()), max.max(position.into()));
    }
    let center = Vec3::from(mesh.transform.transform_point3a((min + max) * 0.5));
    let half = Vec3::from(mesh.transform.matrix3.abs() * (max - min) * 0.5);
    Bounds::new(center - half, center + half)
}

#[inline]
fn widen(all: &mut Option<Range<u32>>, by: &Range<u32>) {
    let all = all.get_or_insert(by.clone());
    *all = all.start.min(by.start)..all.end.max(by.end);
}
