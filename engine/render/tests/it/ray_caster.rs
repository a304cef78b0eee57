//! What each pixel should show, found by trying its ray against every face. It uses no tree.

use glam::{DQuat, DVec2, DVec3, EulerRot};
use render::{BrushModel, Camera};
use world::{Face, Id, LevelData, Surface, SurfaceFlags, Texture};

pub struct RayCaster {
    eye: DVec3,
    turn: DQuat,
    size: DVec2,
    focal_length: f64,
    targets: Vec<Target>,
}

/// A face that looks at the eye, with its corners from the eye.
struct Target {
    face: Id<Face>,
    normal: DVec3,
    dist: f64,
    /// A ray that meets it is in front of each of these.
    sides: Vec<DVec3>,
}

fn turn(angles: glam::Vec3) -> DQuat {
    let [pitch, yaw, roll] = angles.as_dvec3().to_array().map(f64::to_radians);
    DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll)
}

impl RayCaster {
    pub fn new(
        level: &LevelData,
        models: &[BrushModel],
        camera: &Camera,
        size: (usize, usize),
    ) -> Self {
        let (eye, mut targets) = (camera.position.as_dvec3(), Vec::new());
        for placed in [BrushModel::new(Id::new(0))].iter().chain(models) {
            for id in level.models[placed.model].faces.ids() {
                let (face, turn) = (&level.faces[id], turn(placed.angles));
                let place =
                    |point: glam::Vec3| turn * point.as_dvec3() + placed.origin.as_dvec3() - eye;
                let corners: Vec<_> = level.face_points(face).map(place).collect();
                let normal = turn * level.face_plane(face).normal.as_dvec3();
                let dist = normal.dot(corners[0]);
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                let hidden = level.surfaces[face.surface].flags.contains(SurfaceFlags::NO_DRAW);
                if dist < 0.0 && !hidden {
                    targets.push(Target {
                        face: id,
                        normal,
                        dist,
                        sides: edges.map(|(a, b)| a.cross(*b)).collect(),
                    });
                }
            }
        }
        let size = DVec2::new(size.0 as f64, size.1 as f64);
        let focal_length = size.x / 2.0 / (f64::from(camera.fov) / 2.0).to_radians().tan();
        Self { eye, turn: turn(camera.angles), size, focal_length, targets }
    }

    /// The nearest face at a place in the frame, whose corner is (0, 0), and the point on it.
    pub fn cast(&self, at: DVec2) -> Option<(Id<Face>, DVec3)> {
        let aside = (self.size / 2.0 - at) / self.focal_length;
        let ray = self.turn * DVec3::new(1.0, aside.x, aside.y);
        let met = self.targets.iter().filter(|it| it.sides.iter().all(|side| side.dot(ray) >= 0.0));
        let hits = met.map(|it| (it.face, it.dist / it.normal.dot(ray))).filter(|hit| hit.1 > 0.0);
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(face, depth)| (face, self.eye + ray * depth))
    }

    /// The pixels whose colour is not `expected` anywhere within `slack` of their centre.
    pub fn faults(
        &self,
        pixels: &[u32],
        slack: f64,
        expected: impl Fn(Option<(Id<Face>, DVec3)>) -> u32,
    ) -> usize {
        let width = self.size.x as usize;
        let is_right = |n: usize| {
            let center = DVec2::new((n % width) as f64, (n / width) as f64) + 0.5;
            let steps = [0.0, -1.0, 1.0, -0.5, 0.5];
            let mut around = steps.iter().flat_map(|&x| steps.map(|y| DVec2::new(x, y) * slack));
            around.any(|offset| expected(self.cast(center + offset)) == pixels[n])
        };
        (0..pixels.len()).filter(|&n| !is_right(n)).count()
    }

    /// The pixels of a level made by [`color_by_face`] that show the wrong face, edges aside.
    pub fn wrong_faces(&self, level: &LevelData, pixels: &[u32]) -> usize {
        self.faults(pixels, 0.05, |hit| {
            hit.map_or(VOID, |(face, _)| color(level, face.index() as u8))
        })
    }
}

pub const VOID: u32 = 0x1F_1F1F;

pub fn color(level: &LevelData, index: u8) -> u32 {
    let [red, green, blue] = level.palette.colors[usize::from(index)];
    u32::from_be_bytes([0, red, green, blue])
}

/// Makes each face one plain, unlit colour, which tells its number.
pub fn color_by_face(level: &mut LevelData) {
    level.palette.colors = std::array::from_fn(|n| [n as u8, 255 - n as u8, 0]);
    level.luxels.clear();
    let first = level.textures.len();
    level.textures.push_all((0..=255).map(|index| Texture {
        name: String::new(),
        width: 8,
        height: 8,
        mips: [64, 16, 4, 1].map(|len| vec![index; len]),
        ..Texture::default()
    }));
    for (number, face) in level.faces.iter_mut().enumerate() {
        let old = level.surfaces[face.surface].clone();
        let flags = if old.flags.contains(SurfaceFlags::SKY) {
            SurfaceFlags::empty()
        } else {
            old.flags & SurfaceFlags::NO_DRAW
        };
        face.surface =
            level.surfaces.push(Surface { texture: Id::new(first + number % 256), flags, ..old });
        face.lightmap = None;
    }
}
