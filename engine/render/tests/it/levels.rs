//! Small levels, built from polygons by the plainest BSP that there is.

use fastrand::Rng;
use glam::{DQuat, DVec3, EulerRot, Vec3};
use render::Camera;
use world::*;

pub const GREY: u8 = 1;
pub const RED: u8 = 2;
pub const BLUE: u8 = 3;
pub const GLOWING: u8 = 250;

pub struct Builder {
    pub level: LevelData,
    /// The polygons of the model that is being built.
    pending: Vec<Polygon>,
}

#[derive(Clone)]
struct Polygon {
    winding: Winding,
    plane: DPlane,
    surface: Id<Surface>,
}

impl Builder {
    pub fn new() -> Self {
        let mut colors = std::array::from_fn(|n| [n as u8, (n * 7) as u8, (n * 29 + 100) as u8]);
        colors[usize::from(GREY)] = [100; 3];
        colors[usize::from(RED)] = [200, 0, 0];
        colors[usize::from(BLUE)] = [0, 0, 200];
        let palette = Palette { colors, first_fullbright: 224 };
        let mut level = LevelData { game: Game::Quake1, palette, ..LevelData::default() };
        level.entities.push(Entity::new("worldspawn"));
        level.leaves.push(leaf(None, Span::EMPTY));
        Self { level, pending: Vec::new() }
    }

    /// `texel` gives the index at a mip level, column and row.
    pub fn texture(
        &mut self,
        name: &str,
        texel: impl Fn(usize, usize, usize) -> u8,
    ) -> Id<Texture> {
        let (width, height) = if name.starts_with("sky") { (128, 64) } else { (48, 64) };
        let mips = std::array::from_fn(|mip| {
            let (width, height) = (width >> mip, height >> mip);
            (0..width * height).map(|n| texel(mip, n % width, n / width)).collect()
        });
        let (name, width, height) = (name.to_owned(), width as u32, height as u32);
        self.level.textures.push(Texture { name, width, height, mips, ..Texture::default() })
    }

    pub fn plain(&mut self, name: &str, index: u8) -> Id<Texture> {
        self.texture(name, |_, _, _| index)
    }

    /// Takes the corners clockwise.
    pub fn polygon(&mut self, corners: [DVec3; 4], texture: Id<Texture>) -> &mut Surface {
        let plane = DPlane::through([corners[0], corners[1], corners[2]]).unwrap();
        let along = (corners[1] - corners[0]).normalize();
        let axes = [along, along.cross(plane.normal)].map(|axis| axis.as_vec3().extend(3.25));
        let flags = SurfaceFlags::from_quake1_name(&self.level.textures[texture].name);
        let surface = self.level.surfaces.push(Surface { axes, texture, flags, value: 0 });
        self.pending.push(Polygon { winding: corners.into_iter().collect(), plane, surface });
        &mut self.level.surfaces[surface]
    }

    /// A square that faces an eye at the origin from `x`.
    pub fn pane(&mut self, x: f64, half: f64, texture: Id<Texture>) -> &mut Surface {
        let corners = [(1., 1.), (-1., 1.), (-1., -1.), (1., -1.)];
        self.polygon(corners.map(|(y, z)| DVec3::new(x, y * half, z * half)), texture)
    }

    /// Its faces look outwards, or inwards if `half` is negative.
    pub fn cuboid(&mut self, center: DVec3, half: DVec3, turn: DQuat, texture: Id<Texture>) {
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, a, b] = [0, 1, 2].map(|n| DVec3::AXES[(axis + n) % 3]);
            let corners = [-a - b * sign, b * sign - a, a + b * sign, a - b * sign];
            self.polygon(corners.map(|to| center + turn * ((out * sign + to) * half)), texture);
        }
    }

    /// 512 units each way, about the origin.
    pub fn room(&mut self, texture: Id<Texture>) {
        self.cuboid(DVec3::ZERO, DVec3::splat(-256.0), DQuat::IDENTITY, texture);
    }

    /// Boxes at all angles, which cut through each other.
    pub fn clutter(&mut self, count: usize, rng: &mut Rng, texture: Id<Texture>) {
        for _ in 0..count {
            let [center, half, angles] =
                [400.0, 100.0, 6.0].map(|size| spread(rng, size).as_dvec3());
            let turn = DQuat::from_euler(EulerRot::ZYX, angles.x, angles.y, angles.z);
            self.cuboid(center, half.abs() + 8.0, turn, texture);
        }
    }

    /// Makes a model of the polygons since the last. The first is the world.
    pub fn model(&mut self) -> Id<Model> {
        let (first, polygons) = (self.level.faces.len(), std::mem::take(&mut self.pending));
        let bounds =
            Bounds::around(polygons.iter().flat_map(|it| it.winding.iter()).map(|p| p.as_vec3()));
        let Child::Node(root) = self.split(polygons, bounds) else {
            panic!("a model needs a face")
        };
        let faces = self.level.faces.since(first);
        self.level.models.push(Model {
            bounds,
            root,
            faces,
            brushes: Span::EMPTY,
            hulls: Vec::new(),
        })
    }

    fn split(&mut self, polygons: Vec<Polygon>, bounds: Bounds) -> Child {
        let Some(splitter) = polygons.first().map(|it| it.plane) else {
            return Child::Leaf(Id::new(0));
        };
        let plane = self.level.planes.push(splitter.as_f32());
        let (first, mut sides) = (self.level.faces.len(), [Vec::new(), Vec::new()]);
        for polygon in polygons {
            match polygon.winding.split(&splitter, 1e-3) {
                Split::On => {
                    self.face(&polygon, plane, polygon.plane.normal.dot(splitter.normal) < 0.0)
                }
                Split::Front => sides[0].push(polygon),
                Split::Back => sides[1].push(polygon),
                Split::Both { front, back } => {
                    sides[0].push(Polygon { winding: front, ..polygon });
                    sides[1].push(Polygon { winding: back, ..polygon });
                }
            }
        }
        let faces = self.level.faces.since(first);
        let children = sides.map(|side| self.split(side, bounds));
        Child::Node(self.level.nodes.push(Node { plane, children, bounds, faces }))
    }

    fn face(&mut self, polygon: &Polygon, plane: Id<Plane>, back: bool) {
        let vertices = self.level.vertices.push_all(polygon.winding.iter().map(|p| p.as_vec3()));
        let (corners, surface) = (self.level.corners.push_all(vertices.ids()), polygon.surface);
        let styles = [NO_STYLE; 4];
        self.level.faces.push(Face {
            plane,
            back,
            corners,
            surface,
            styles,
            lightmap: None,
            own_lightmap: None,
            line: 0,
        });
    }

    pub fn finish(mut self) -> LevelData {
        self.model();
        self.level
    }
}

pub fn leaf(cluster: Option<u32>, faces: Span<Id<Face>>) -> Leaf {
    let (contents, bounds) = (Contents::empty(), Bounds::EMPTY);
    Leaf { contents, cluster, area: 0, bounds, faces, brushes: Span::EMPTY, ambient: [0; 4] }
}

/// Gives each face a lightmap for each of `styles`. `light` gets the style and the luxel's texel.
pub fn light_up(level: &mut LevelData, styles: &[u8], light: impl Fn(u8, i32, i32) -> [u8; 3]) {
    for id in level.faces.ids() {
        let extent = level.lightmap_extent(&level.faces[id]);
        level.faces[id].lightmap = Some(level.luxels.len() as u32);
        level.faces[id].styles[..styles.len()].copy_from_slice(styles);
        let (first, width) = (extent.first, extent.size.x as i32);
        for &style in styles {
            let luxel = |n| light(style, (first.x + n % width) * 16, (first.y + n / width) * 16);
            level.luxels.extend((0..extent.count() as i32).map(luxel));
        }
    }
}

/// An empty grey room, evenly lit.
pub fn lit_room(index: u8, light: [u8; 3]) -> LevelData {
    let mut builder = Builder::new();
    let wall = builder.plain("wall", index);
    builder.room(wall);
    let mut level = builder.finish();
    light_up(&mut level, &[0], |_, _, _| light);
    level
}

/// A lit room with some of every kind of face in it, and one brush model.
pub fn busy_room() -> LevelData {
    let (mut builder, mut rng) = (Builder::new(), Rng::with_seed(7));
    let speckled = |mip: usize, x: usize, y: usize| (x * 5 + y * y * 3 + mip) as u8;
    let [wall, water, fence, sky] =
        ["wall", "*water", "{fence", "sky"].map(|it| builder.texture(it, speckled));
    builder.room(wall);
    for texture in [wall, wall, water, fence, sky] {
        builder.clutter(2, &mut rng, texture);
    }
    builder.pane(90.0, 60.0, wall).flags = SurfaceFlags::TRANS33 | SurfaceFlags::FLOWING;
    builder.model();
    builder.clutter(2, &mut rng, wall);
    let mut level = builder.finish();
    light_up(&mut level, &[0, 1], |style, u, v| {
        [u / 3, v / 2, u + v].map(|it| it as u8 >> (1 + style))
    });
    level
}

/// Somewhere in a cube of this size about the origin.
pub fn spread(rng: &mut Rng, size: f32) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * size
}

pub fn random_camera(rng: &mut Rng) -> Camera {
    Camera {
        position: spread(rng, 500.0),
        angles: spread(rng, 360.0),
        fov: 50.0 + rng.f32() * 70.0,
    }
}
