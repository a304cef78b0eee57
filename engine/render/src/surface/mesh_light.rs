//! The light on a mesh: that of the level's grid, or else, as in Quake, of the floor below it.

use glam::{Vec2, Vec3, Vec3A};
use world::{Child, Face, Id, Level, SurfaceFlags};

use super::Lighting;
use super::lighting::{HIGHLIGHT, Lightmaps, NORMAL, falloff, pack};
use crate::{Mesh, Shading};

pub(crate) struct MeshLight {
    /// On the side that faces away from `towards`, and on the side that faces it, as colours.
    pub shade: u32,
    pub full: u32,
    pub towards: Vec3A,
}

/// Lightmaps hold no direction, so their light is taken to come from above and a little aside.
const OVERHEAD: Vec3A = Vec3A::new(0.36, 0.48, 0.8);
/// Even in the dark a figure can just be made out.
const LEAST: f32 = 20.0;

impl Lighting<'_> {
    pub fn on_mesh(&self, level: &Level, mesh: &Mesh, center: Vec3) -> MeshLight {
        let extra = f32::from(mesh.highlight) * HIGHLIGHT;
        if mesh.fullbright {
            let light = pack(Vec3A::splat(NORMAL + extra));
            return MeshLight { shade: light, full: light, towards: OVERHEAD };
        }
        let fixed = self.in_grid(level, center).or_else(|| self.on_floor(level, center));
        let fixed = fixed.unwrap_or(Vec3A::splat(NORMAL));
        if let Shading::Quake { least } = mesh.shading {
            return self.as_quake(fixed, center, least);
        }
        let fixed = fixed.max(Vec3A::splat(LEAST));
        let (mut moving, mut towards) = (Vec3A::ZERO, OVERHEAD * fixed.element_sum());
        for light in self.lights {
            let offset = Vec3A::from(light.position - center);
            let strength = falloff(offset.length_squared() / light.radius.powi(2));
            let color = Vec3A::from(light.color) * NORMAL * strength;
            moving += color;
            towards += offset.normalize_or_zero() * color.element_sum() * 2.0;
        }
        MeshLight {
            shade: pack(fixed * 0.7 + moving * 0.3 + extra),
            full: pack((fixed + moving) * 1.5 + extra),
            towards: towards.normalize_or(OVERHEAD),
        }
    }

    /// The figures are those that make a frame match QuakeSpasm's.
    fn as_quake(&self, mut light: Vec3A, center: Vec3, least: f32) -> MeshLight {
        const MOST: f32 = 96.0;
        for moving in self.lights {
            let strength = (moving.radius - moving.position.distance(center)).max(0.0);
            light += Vec3A::from(moving.color) * strength;
        }
        light += (least - light.element_sum() / 3.0).max(0.0);
        light *= (3.0 * MOST / light.element_sum()).min(1.0);
        let towards = Vec3A::new(1.0, 0.0, 1.0).normalize();
        MeshLight { shade: pack(light * 0.9), full: pack(light * 2.56), towards }
    }

    fn in_grid(&self, level: &Level, point: Vec3) -> Option<Vec3A> {
        /// A grid has all the light that comes to a point. A face there would take about this much.
        const FACING: f32 = 0.75;
        let brightness = |style| f32::from(self.brightness([style; 4])[0]) / 256.0;
        let light = level.light_grid.as_ref()?.light_at(point, brightness)?;
        Some(Vec3A::from(light) * FACING)
    }

    fn on_floor(&self, level: &Level, point: Vec3) -> Option<Vec3A> {
        const REACH: f32 = 8192.0;
        if level.luxels.is_empty() {
            return None;
        }
        let root = Child::Node(level.world().root);
        let (face, point) = first_face(level, root, point, point - Vec3::Z * REACH)?;
        let face = &level.faces[face];
        let maps = Lightmaps::new(level, face, self.brightness(face.styles));
        Some(maps.map_or(Vec3A::ZERO, |maps| maps.blended(point.into())))
    }
}

/// The first lit face on the way from `from` to `to`, and where it is met.
fn first_face(level: &Level, child: Child, from: Vec3, to: Vec3) -> Option<(Id<Face>, Vec3)> {
    let Child::Node(node) = child else { return None };
    let node = &level.nodes[node];
    let [start, end] = [from, to].map(|point| level.planes[node.plane].distance(point));
    let near = usize::from(start < 0.0);
    if (start < 0.0) == (end < 0.0) {
        return first_face(level, node.children[near], from, to);
    }
    let middle = from.lerp(to, start / (start - end));
    let on_plane = || Some((node.faces.ids().find(|&face| is_on(level, face, middle))?, middle));
    first_face(level, node.children[near], from, middle)
        .or_else(on_plane)
        .or_else(|| first_face(level, node.children[1 - near], middle, to))
}

/// Whether `point` lies on a floor that is lit.
fn is_on(level: &Level, face: Id<Face>, point: Vec3) -> bool {
    /// So that no point falls between two faces.
    const MARGIN: f32 = 0.1;
    let face = &level.faces[face];
    let surface = &level.surfaces[face.surface];
    let unlit =
        SurfaceFlags::SKY | SurfaceFlags::WARP | SurfaceFlags::TRANS33 | SurfaceFlags::TRANS66;
    let corners = level.face_points(face).map(Vec3::truncate);
    let mut edges = corners.clone().zip(corners.cycle().skip(1));
    let within =
        |(a, b): (Vec2, Vec2)| (b - a).perp_dot(point.truncate() - a) <= MARGIN * a.distance(b);
    !surface.flags.intersects(unlit) && edges.all(within)
}
