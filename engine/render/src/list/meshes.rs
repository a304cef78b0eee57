//! Turning meshes into triangles in the frame.
//!
//! A triangle is little more than the numbers of its corners. Each band works out the rest, which is
//! quicker than storing it, and is shared among the threads.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3A, Vec4};
use world::Bounds;

use super::{Bins, Sources};
use crate::Mesh;
use crate::camera::View;
use crate::clip::{Clipper, Corner, outside};
use crate::outline::pixels;
use crate::surface::{Lighting, MeshLight};

/// The vertices and triangles of all the meshes in a frame. Past it, the furthest are left out.
const MAX_PARTS: usize = 8_000_000;

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    /// Its place in the frame, and 1 / depth.
    pub pixel: Vec3A,
    /// The skin's u and v, how squarely it faces the light from 0 to 1, and 1: all over depth.
    pub values: Vec4,
}

pub(crate) struct Triangle {
    /// Clockwise.
    pub corners: [u32; 3],
    /// Its place in [`Meshes::shown`].
    pub mesh: u32,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

/// A mesh that is in view.
pub(crate) struct Shown {
    /// Its place in the scene.
    pub index: usize,
    pub light: MeshLight,
    pub mip: usize,
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Meshes {
    pub shown: Vec<Shown>,
    pub vertices: Vec<Vertex>,
    /// Mesh by mesh.
    pub triangles: Bins<Triangle>,
    /// The meshes in view, nearest first, so that few pixels are coloured twice.
    order: Vec<(usize, Bounds)>,
    /// The vertices of one mesh, and those of its triangles that face the eye, turned clockwise.
    posed: Vec<Posed>,
    facing: Vec<[u32; 3]>,
    clipper: Clipper<Posed>,
}

/// A vertex in clip space.
#[derive(Clone, Copy, Default)]
struct Posed {
    point: Vec3A,
    values: Vec4,
}

impl Corner for Posed {
    fn point(self) -> Vec3A {
        self.point
    }

    fn towards(self, other: Self, part: f32, point: Vec3A) -> Self {
        Self { point, values: self.values.lerp(other.values, part) }
    }
}

impl Posed {
    #[inline]
    fn project(&self, view: &View) -> Vertex {
        let pixel = view.project(self.point);
        Vertex { pixel, values: self.values * pixel.z }
    }
}

/// What the triangles of a mesh add up to.
struct Tally {
    min: Vec3A,
    max: Vec3A,
    /// Twice their area, in pixels and in whole skins.
    pixels: f32,
    skins: f32,
}

impl Meshes {
    pub fn fill(&mut self, from: &Sources) {
        self.shown.clear();
        self.vertices.clear();
        self.triangles.reset(from.view.size.y as usize);
        self.order.clear();
        self.order.extend(from.scene.meshes.iter().map(bounds).enumerate());
        self.order.retain(|&(_, bounds)| from.frustum.touches(&bounds.into()));
        let depth = |bounds: &Bounds| from.view.clip(bounds.center().into()).z;
        // Those that can be seen through come last, and furthest first.
        let rank = |&(index, ref bounds): &(usize, Bounds)| match from.scene.meshes[index].alpha {
            ..1.0 => (true, -depth(bounds)),
            _ => (false, depth(bounds)),
        };
        self.order.sort_unstable_by(|a, b| {
            let (a, b) = (rank(a), rank(b));
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        let mut parts = 0;
        for place in 0..self.order.len() {
            let (index, bounds) = self.order[place];
            let mesh = &from.scene.meshes[index];
            parts += mesh.positions.len() + mesh.triangles.len();
            if parts > MAX_PARTS {
                break;
            }
            let light =
                Lighting::new(from.scene).on_mesh(&from.assets.level, mesh, bounds.center());
            self.add(from.view, mesh, index, light);
        }
    }

    fn add(&mut self, view: &View, mesh: &Mesh, index: usize, light: MeshLight) {
        let is_cut = self.pose(view, mesh, light.towards);
        self.pick_facing(mesh);
        let first = self.vertices.len() as u32;
        self.vertices.extend(self.posed.iter().map(|posed| posed.project(view)));
        let mut tally =
            Tally { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, pixels: 0.0, skins: 0.0 };
        for number in 0..self.facing.len() {
            let corners = self.facing[number];
            let posed = corners.map(|corner| self.posed[corner as usize]);
            if !is_cut || posed.iter().all(|corner| outside(corner.point) == 0) {
                self.file(view, corners.map(|corner| first + corner), &mut tally);
                continue;
            }
            let fan = self.vertices.len() as u32;
            self.vertices
                .extend(self.clipper.clip(posed).iter().map(|corner| corner.project(view)));
            for last in fan + 2..self.vertices.len() as u32 {
                self.file(view, [fan, last - 1, last], &mut tally);
            }
        }
        let (columns, rows) = pixels(tally.min, tally.max, view);
        let skin = mesh.skin.texels(0);
        let texels_a_pixel = tally.skins * (skin.width * skin.height) as f32 / tally.pixels;
        // Each mip level has a quarter of the texels of the one before.
        let mip = (texels_a_pixel as u32 | 1).ilog2() as usize / 2;
        self.shown.push(Shown { index, light, mip, columns, rows });
    }

    /// Returns whether any vertex is out of view.
    fn pose(&mut self, view: &View, mesh: &Mesh, towards_light: Vec3A) -> bool {
        let to_clip = view.to_clip * mesh.transform.matrix3;
        let origin = view.clip(mesh.transform.translation);
        let towards_light = (mesh.transform.matrix3.inverse() * towards_light).normalize_or_zero();
        let (given, mut sides) = (mesh.positions.iter().zip(mesh.normals).zip(mesh.uvs), 0);
        self.posed.clear();
        self.posed.extend(given.map(|((&position, &normal), uv)| {
            let point = to_clip * Vec3A::from(position) + origin;
            let facing = Vec3::from(towards_light).dot(normal) * 0.5 + 0.5;
            sides |= outside(point);
            Posed { point, values: Vec4::new(uv.x, uv.y, (facing * facing).min(1.0), 1.0) }
        }));
        sides != 0
    }

    /// Half of a mesh faces away, in no order that a CPU can foresee: so this has no branch on it.
    fn pick_facing(&mut self, mesh: &Mesh) {
        let mirrored = mesh.transform.matrix3.determinant() < 0.0;
        self.facing.resize(mesh.triangles.len(), [0; 3]);
        let (posed, facing, mut count) = (&self.posed[..], &mut self.facing[..], 0);
        for &[a, b, c] in mesh.triangles {
            let point = |corner: u32| posed.get(corner as usize).map(|it| it.point);
            let (Some(p), Some(q), Some(r)) = (point(a), point(b), point(c)) else { continue };
            let clockwise = (q - p).cross(r - p).dot(p) > 0.0;
            let swap = (b ^ c) * u32::from(!clockwise);
            facing[count] = [a, b ^ swap, c ^ swap];
            count += usize::from(mesh.two_sided | (clockwise == mirrored));
        }
        self.facing.truncate(count);
    }

    #[inline(always)]
    fn file(&mut self, view: &View, corners: [u32; 3], tally: &mut Tally) {
        /// One triangle in so many is enough to pick the mip level by.
        const SAMPLED: usize = 7;
        let [p, q, r] = corners.map(|corner| &self.vertices[corner as usize]);
        let (min, max) = (p.pixel.min(q.pixel).min(r.pixel), p.pixel.max(q.pixel).max(r.pixel));
        let (columns, rows) = pixels(min, max, view);
        if columns.is_empty() | rows.is_empty() {
            return;
        }
        if tally.pixels == 0.0 || self.triangles.len().is_multiple_of(SAMPLED) {
            let area = |[p, q, r]: [Vec2; 3]| (q - p).perp_dot(r - p).abs();
            tally.pixels += area([p, q, r].map(|it| it.pixel.truncate()));
            tally.skins +=
                area([p, q, r].map(|it| (it.values / it.values.w).truncate().truncate()));
        }
        (tally.min, tally.max) = (tally.min.min(min), tally.max.max(max));
        let mesh = self.shown.len() as u32;
        self.triangles.push(rows.clone(), Triangle { corners, mesh, columns, rows });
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
