//! Where the camera is: in the player's head, behind them, or to their side.

use glam::{Vec2, Vec3};
use world::{Contents, Placement, Sweep};

use super::Viewer;
use crate::Simulation;
use crate::cast::CameraWish;
use crate::snapshot::Eye;

const NEAREST: f32 = 48.0;
const FARTHEST: f32 = 640.0;
/// The camera keeps this far from walls, so that none cuts into the picture.
const ELBOW_ROOM: f32 = 6.0;
/// Closer than this, the avatar would fill the frame.
const INSIDE_AVATAR: f32 = 24.0;
/// The part of the way that a camera goes back out in a second, once a wall has gone.
const EASE_RATE: f32 = 6.0;

pub struct Rig {
    mode: CameraWish,
    /// What the level asked for last. The player's choice holds until that changes.
    level_wish: Option<CameraWish>,
    /// How far behind the player the third-person camera would like to be.
    orbit: f32,
    /// How far from the player it is.
    boom: f32,
}

impl Default for Rig {
    fn default() -> Self {
        Self { mode: CameraWish::FirstPerson, level_wish: None, orbit: 128.0, boom: 0.0 }
    }
}

impl Rig {
    /// The way that the camera looks, if it is the side-scrolling one.
    pub fn side_yaw(&self) -> Option<f32> {
        match self.mode {
            CameraWish::Side { yaw, .. } => Some(yaw),
            _ => None,
        }
    }

    /// Changes to the next camera, and names it.
    pub fn cycle(&mut self, player_yaw: f32) -> &'static str {
        // Unless the level has a side of its own, the player is seen facing right.
        let yaw = (player_yaw / 90.0).round() * 90.0 + 90.0;
        let asked = self.level_wish.filter(|wish| matches!(wish, CameraWish::Side { .. }));
        let side = asked.unwrap_or(CameraWish::Side { yaw, distance: CameraWish::SIDE_DISTANCE });
        let name;
        (self.mode, name) = match self.mode {
            CameraWish::FirstPerson => (CameraWish::ThirdPerson, "Third person"),
            CameraWish::ThirdPerson => (side, "Side view"),
            CameraWish::Side { .. } => (CameraWish::FirstPerson, "First person"),
        };
        name
    }

    /// Moves closer by `notches` of a mouse wheel.
    pub fn zoom(&mut self, notches: f32) {
        let distance = match &mut self.mode {
            CameraWish::FirstPerson => return,
            CameraWish::ThirdPerson => &mut self.orbit,
            CameraWish::Side { distance, .. } => distance,
        };
        *distance = (*distance * 0.85f32.powf(notches)).clamp(NEAREST, FARTHEST);
    }

    pub fn advance(&mut self, game: &Simulation, seconds: f32) {
        let wish = game.camera_wish();
        if wish != self.level_wish {
            (self.level_wish, self.mode) = (wish, wish.unwrap_or(CameraWish::FirstPerson));
        }
        let goal = match self.mode {
            CameraWish::FirstPerson => 0.0,
            CameraWish::ThirdPerson => self.orbit,
            CameraWish::Side { distance, .. } => distance,
        };
        self.boom = goal + (self.boom - goal) * (-EASE_RATE * seconds).exp();
    }

    /// The camera for a player who looks along `gaze`: pitch, then yaw.
    pub fn eye(&mut self, game: &Simulation, blend: f32, gaze: Vec2) -> (Eye, Viewer) {
        let player = &game.state.player;
        let eye = player.eye(blend);
        let angles = match self.mode {
            CameraWish::FirstPerson => {
                return (Eye::new(eye, gaze.x, gaze.y), Viewer::Player);
            }
            CameraWish::ThirdPerson => gaze.extend(0.0),
            CameraWish::Side { yaw, .. } => Vec3::new(6.0, yaw, 0.0),
        };
        // It rises as it goes back, to look over the player's head.
        let back = Placement::new(Vec3::ZERO, angles).rotation * Vec3::new(-1.0, 0.0, 0.14);
        self.boom *= free_part(game, eye, back * self.boom);
        let viewer = if self.boom < INSIDE_AVATAR { Viewer::Player } else { Viewer::Follower };
        (Eye::new(eye + back * self.boom, angles.x, angles.y), viewer)
    }
}

/// How much of `boom` a camera can travel from `eye`. The camera is a box, which Quake 1 levels
/// cannot trace, so its corners are traced.
fn free_part(game: &Simulation, eye: Vec3, boom: Vec3) -> f32 {
    let opaque = Contents::SOLID | Contents::SKY | Contents::WINDOW;
    let corners = (0..8).map(|corner| {
        Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -ELBOW_ROOM } else { ELBOW_ROOM }))
    });
    let starts = corners.chain([Vec3::ZERO]).map(|corner| eye + corner);
    let traces =
        starts.map(|start| game.solids().trace(&Sweep::ray(start, start + boom, opaque)).0);
    traces.map(|trace| trace.fraction).fold(1.0, f32::min)
}
