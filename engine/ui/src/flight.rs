//! A camera that flies where it likes, with no body and no inertia.

use glam::{Quat, Vec2, Vec3};
use render::Camera;
use world::{Bounds, Placement};

/// Units a second.
const SPEED: f32 = 400.0;
const HASTE: f32 = 3.5;
/// Degrees for each pixel that the pointer is dragged.
const TURN: f32 = 0.22;
const MAX_PITCH: f32 = 89.5;
/// Well outside any level, and near enough for an `f32` to tell a unit from the next.
const REACH: f32 = 262_144.0;

#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub camera: Camera,
}

impl Flight {
    pub fn new(camera: Camera) -> Self {
        Self { camera: Camera { angles: camera.angles.with_z(0.0), ..camera } }
    }

    /// Takes +x to the way ahead, +y to the left and +z to the top of the picture.
    pub fn rotation(&self) -> Quat {
        Placement::new(Vec3::ZERO, self.camera.angles).rotation
    }

    /// Turns on the spot, for a drag of so many pixels to the right and down.
    pub fn look(&mut self, pixels: Vec2) {
        let angles = &mut self.camera.angles;
        angles.x = (angles.x + pixels.y * TURN).clamp(-MAX_PITCH, MAX_PITCH);
        angles.y = (angles.y - pixels.x * TURN).rem_euclid(360.0);
    }

    /// Turns as [`Self::look`] does, but about `center`, which keeps its place in the picture.
    pub fn orbit(&mut self, center: Vec3, pixels: Vec2) {
        let offset = self.rotation().inverse() * (self.camera.position - center);
        self.look(pixels);
        self.shift(center + self.rotation() * offset - self.camera.position);
    }

    /// `wish` is ahead, to the right and straight up, each from -1 to 1.
    pub fn fly(&mut self, wish: Vec3, fast: bool, seconds: f32) {
        let way = self.rotation() * Vec3::new(wish.x, -wish.y, 0.0) + Vec3::Z * wish.z;
        self.shift(way.normalize_or_zero() * SPEED * if fast { HASTE } else { 1.0 } * seconds);
    }

    pub fn shift(&mut self, by: Vec3) {
        if by.is_finite() {
            let limit = Vec3::splat(REACH);
            self.camera.position = (self.camera.position + by).clamp(-limit, limit);
        }
    }

    /// Moves, without turning, to where all of `bounds` is in the middle of a wide picture.
    pub fn frame(&mut self, bounds: Bounds) {
        let distance = (bounds.size().length() * 1.1).max(96.0);
        self.shift(bounds.center() - self.rotation() * Vec3::X * distance - self.camera.position);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quarter_orbit_ends_at_the_side_and_still_faces_the_centre() {
        let mut flight = Flight::new(Camera::new(Vec3::new(-100.0, 0.0, 8.0), 0.0, 0.0));
        flight.orbit(Vec3::Z * 8.0, Vec2::X * -90.0 / TURN);
        assert!(flight.camera.position.abs_diff_eq(Vec3::new(0.0, -100.0, 8.0), 0.01));
        assert!((flight.rotation() * Vec3::X).abs_diff_eq(Vec3::Y, 1e-4));
    }
}
