//! What is seen through sky faces: Quake 1's two layers of cloud, or a box of six pictures.

use glam::{Vec2, Vec3, Vec3A};
use rayon::prelude::*;
use world::{Id, Level, SurfaceFlags, Texture};

use crate::Picture;

pub(crate) enum Sky {
    /// The level has no sky faces.
    None,
    Layers(Id<Texture>),
    Box(Box<[Picture; 6]>),
}

/// For each side of a box, in the order rt, lf, bk, ft, up, dn: out, to the right, and down.
pub(crate) const SIDES: [[Vec3A; 3]; 6] = [
    [Vec3A::X, Vec3A::NEG_Y, Vec3A::NEG_Z],
    [Vec3A::NEG_X, Vec3A::Y, Vec3A::NEG_Z],
    [Vec3A::Y, Vec3A::X, Vec3A::NEG_Z],
    [Vec3A::NEG_Y, Vec3A::NEG_X, Vec3A::NEG_Z],
    [Vec3A::Z, Vec3A::NEG_Y, Vec3A::X],
    [Vec3A::NEG_Z, Vec3A::NEG_Y, Vec3A::NEG_X],
];

impl Sky {
    /// The sky of a level that is given no box: its own layers if it has them, else a fair day.
    pub fn of(level: &Level) -> Self {
        let surfaces = level.faces.iter().map(|face| &level.surfaces[face.surface]);
        let mut skies =
            surfaces.filter(|surface| surface.flags.contains(SurfaceFlags::SKY)).peekable();
        if skies.peek().is_none() {
            return Self::None;
        }
        let layered = skies.map(|surface| surface.texture).find(|&id| {
            let texture = &level.textures[id];
            !texture.placeholder && texture.width / 2 == texture.height
        });
        layered.map_or_else(|| Self::Box(Box::new(SIDES.map(paint_side))), Self::Layers)
    }
}

fn paint_side([out, right, down]: [Vec3A; 3]) -> Picture {
    const SIZE: usize = 384;
    let mut pixels = vec![[0; 4]; SIZE * SIZE];
    pixels.par_iter_mut().enumerate().for_each(|(n, pixel)| {
        let [x, y] = [n % SIZE, n / SIZE].map(|at| (2 * at + 1) as f32 / SIZE as f32 - 1.0);
        let color = fair_day((out + right * x + down * y).normalize().into());
        *pixel = color.extend(255.0).to_array().map(|channel| channel as u8);
    });
    Picture::new(SIZE as u32, SIZE as u32, pixels.as_flattened())
}

/// Blue overhead, haze at the horizon, and a flat layer of cloud between.
fn fair_day(towards: Vec3) -> Vec3 {
    const ZENITH: Vec3 = Vec3::new(52.0, 96.0, 168.0);
    const HAZE: Vec3 = Vec3::new(178.0, 190.0, 204.0);
    const GROUND: Vec3 = Vec3::new(84.0, 88.0, 92.0);
    const CLOUD_RIM: Vec3 = Vec3::new(238.0, 236.0, 232.0);
    const CLOUD_BASE: Vec3 = Vec3::new(168.0, 174.0, 190.0);
    if towards.z <= 0.0 {
        return GROUND.lerp(HAZE, (1.0 + towards.z).powi(6));
    }
    let clear = ZENITH.lerp(HAZE, (1.0 - towards.z).powi(3));
    let place = towards.truncate() / (towards.z + 0.2) * 2.0 + 64.0;
    let octaves = [1.0, 2.1, 4.3, 8.9, 17.3].map(|scale| noise(place * scale) / scale);
    let thickness = octaves.iter().sum::<f32>() - 0.95;
    let cloud = CLOUD_RIM.lerp(CLOUD_BASE, smooth(thickness * 1.6));
    clear.lerp(cloud, smooth(thickness * 3.0) * smooth(towards.z * 4.0))
}

/// Smooth noise from 0 to 1, for positive coordinates.
fn noise(place: Vec2) -> f32 {
    let cell = place.as_uvec2();
    let corner = |x: u32, y: u32| {
        let hash = (cell.x + x).wrapping_mul(0x9E37_79B1) ^ (cell.y + y).wrapping_mul(0x85EB_CA77);
        ((hash ^ hash >> 15).wrapping_mul(0x2C1B_3C6D) >> 16) as f32 / 65536.0
    };
    let part = (place - cell.as_vec2()).map(smooth);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * part.x;
    row(0) + (row(1) - row(0)) * part.y
}

fn smooth(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
