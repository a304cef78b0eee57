//! A texture that a lamp projects, as a slide projector does.

use glam::{Vec2, Vec3};
use world::{Id, LevelData, Texture};

#[derive(Clone, Copy)]
pub struct Projector {
    texture: Id<Texture>,
    forward: Vec3,
    /// Right and down, scaled so that the picture runs from -1 to 1 at one unit forward.
    axes: [Vec3; 2],
}

impl Projector {
    /// `angles` are yaw, pitch and roll. `field` is the angle across the picture's longer side.
    pub fn new(level: &LevelData, texture: Id<Texture>, angles: Vec3, field: f32) -> Self {
        let [yaw, pitch, roll] =
            angles.to_array().map(|angle| Vec2::from_angle(angle.to_radians()));
        let forward = (yaw * pitch.x).extend(pitch.y);
        let right = -yaw.perp().extend(0.0);
        let down = forward.cross(right);
        let (right, down) = (right * roll.x + down * roll.y, down * roll.x - right * roll.y);
        let picture = &level.textures[texture];
        let size = Vec2::new(picture.width as f32, picture.height as f32);
        let half = size / size.max_element() * (0.5 * field).to_radians().tan();
        Self { texture, forward, axes: [right / half.x, down / half.y] }
    }

    /// What it does to the light that leaves the lamp along `way`. Middle grey changes nothing.
    pub fn tint(&self, level: &LevelData, way: Vec3) -> Vec3 {
        let depth = way.dot(self.forward);
        let place = Vec2::from(self.axes.map(|axis| axis.dot(way))) / depth;
        if depth <= 0.0 || place.abs().max_element() >= 1.0 {
            return Vec3::ZERO;
        }
        let picture = &level.textures[self.texture];
        let last = glam::UVec2::new(picture.width, picture.height) - 1;
        let texel = (place * 0.5 + 0.5) * last.as_vec2();
        let color = |step: [u32; 2]| {
            let at = (texel.as_uvec2() + glam::UVec2::from(step)).min(last);
            let index = picture.mips[0][at.y as usize * picture.width as usize + at.x as usize];
            Vec3::from(level.palette_of(picture).colors[usize::from(index)].map(f32::from))
        };
        let blend = texel.fract();
        let [upper, lower] = [0, 1].map(|row| color([0, row]).lerp(color([1, row]), blend.x));
        upper.lerp(lower, blend.y) * (2.0 / 255.0)
    }
}
