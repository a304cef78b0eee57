//! The eye that the tools are about, and a second camera that can fly out and look at it.

use glam::{BVec3, Vec2, Vec3};
use render::Camera;
use ui::Flight;
use world::Bounds;

/// A narrow view from outside bends the level less.
const OUTSIDE_FOV: f32 = 60.0;
const OUTSIDE_PITCH: f32 = 48.0;
/// The part of the way that a glide goes in a second, as a rate.
const GLIDE_RATE: f32 = 7.0;

pub(super) struct Cameras {
    pub you: Flight,
    /// While there is one, it is what the keys and the mouse move, and the eye is frozen.
    outside: Option<Flight>,
    /// Where the camera in use is gliding to.
    goal: Option<Camera>,
    /// How far ahead of the outside camera the thing is that it turns about.
    reach: f32,
}

impl Cameras {
    pub fn new(eye: Camera) -> Self {
        Self { you: Flight::new(eye), outside: None, goal: None, reach: 512.0 }
    }

    pub fn eye(&self) -> Camera {
        self.you.camera
    }

    pub fn is_outside(&self) -> bool {
        self.outside.is_some()
    }

    pub fn is_gliding(&self) -> bool {
        self.goal.is_some()
    }

    /// The one that the 3D view is drawn with.
    pub fn in_use(&self) -> Camera {
        self.outside.unwrap_or(self.you).camera
    }

    /// The one in use, for a person to move.
    pub fn steer(&mut self) -> &mut Flight {
        self.goal = None;
        self.outside.as_mut().unwrap_or(&mut self.you)
    }

    /// Leaves the eye, to look down on it along `yaw`.
    pub fn fly_out(&mut self, yaw: f32) {
        let outside = self.outside.get_or_insert(self.you).camera;
        let angles = Vec3::new(OUTSIDE_PITCH, yaw, 0.0);
        self.goal = Some(Camera { angles, fov: OUTSIDE_FOV, ..outside });
    }

    pub fn fly_in(&mut self) {
        (self.outside, self.goal) = (None, None);
    }

    /// Turns for a drag: on the spot, or from outside about what is in the middle of the view.
    pub fn turn(&mut self, pixels: Vec2, on_the_spot: bool) {
        let reach = if on_the_spot || !self.is_outside() { 0.0 } else { self.reach };
        let flight = self.steer();
        flight.orbit(flight.camera.position + flight.rotation() * Vec3::X * reach, pixels);
    }

    /// Moves ahead by so many notches of a wheel.
    pub fn zoom(&mut self, notches: f32) {
        let mut way = 32.0 * notches;
        if self.is_outside() {
            let before = self.reach;
            self.reach = (before * 0.85f32.powf(notches)).clamp(64.0, 65536.0);
            way = before - self.reach;
        }
        let flight = self.steer();
        flight.shift(flight.rotation() * Vec3::X * way);
    }

    /// From outside, glides to where `bounds` just fit a picture with this `aspect`. They are
    /// set `aside`, down and to the right, if a table is in the way.
    pub fn frame(&mut self, bounds: Bounds, aspect: f32, aside: bool) {
        let Some(outside) = self.outside else { return };
        let goal = Flight::new(self.goal.unwrap_or(outside.camera));
        let across = (goal.camera.fov.to_radians() / 2.0).tan();
        let needs = (0..8).map(|corner| {
            let is_high = BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            let offset = Vec3::select(is_high, bounds.max, bounds.min) - bounds.center();
            let seen = goal.rotation().inverse() * offset;
            seen.y.abs().max(seen.z.abs() * aspect) / across - seen.x
        });
        self.reach = needs.fold(64.0, f32::max);
        let back =
            if aside { Vec3::new(-1.06, 0.09 * across, 0.15 * across) } else { Vec3::NEG_X * 0.94 };
        let position = bounds.center() + goal.rotation() * back * self.reach;
        self.goal = position.is_finite().then_some(Camera { position, ..goal.camera });
    }

    /// Turns the eye, where it stands, to look at `point`.
    pub fn face(&mut self, point: Vec3) {
        let way = point - self.eye().position;
        let angles = Vec3::new((-way.z).atan2(way.truncate().length()), way.y.atan2(way.x), 0.0);
        self.goal = Some(Camera { angles: angles.map(f32::to_degrees), ..self.eye() });
    }

    pub fn advance(&mut self, seconds: f32) {
        let Some(goal) = self.goal else { return };
        let camera = &mut self.outside.as_mut().unwrap_or(&mut self.you).camera;
        let turn = (goal.angles - camera.angles + 180.0).rem_euclid(Vec3::splat(360.0)) - 180.0;
        let part = 1.0 - (-GLIDE_RATE * seconds).exp();
        camera.position = camera.position.lerp(goal.position, part);
        camera.angles += turn * part;
        camera.fov += (goal.fov - camera.fov) * part;
        if part == 1.0 || camera.position.distance(goal.position) < 0.5 && turn.length() < 0.1 {
            (*camera, self.goal) = (goal, None);
        }
    }
}
