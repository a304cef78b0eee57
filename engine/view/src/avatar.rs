//! The players' figures: which clips each plays, how fast, and which way it faces.

use glam::{Affine3A, Quat, Vec3};
use world::PLAYER_BOX;
use world::mesh::Cue;

use crate::scenery::Outfit;

const CLIPS: [&str; 4] = ["idle", "walk", "run", "jump"];
/// Units that the figure covers in two steps, at a walk and at a run.
const STRIDES: [f32; 2] = [56.0, 176.0];
/// The speeds between which a walk becomes a run.
const RUN_FROM: [f32; 2] = [70.0, 170.0];
/// How quickly it takes up a new clip or heading, in parts a second.
const EASE_RATE: f32 = 12.0;

/// Where a player is and how they move: all that their avatar is told.
#[derive(Clone, Copy, Debug)]
pub(super) struct Walking {
    /// Who it is; `None` for the one who plays here.
    pub key: Option<u16>,
    pub origin: Vec3,
    pub yaw: f32,
    pub velocity: Vec3,
    pub airborne: bool,
    /// It has a weapon, and faces the way that it aims.
    pub aims: bool,
    /// The colour of the jacket, from 0 to 1. It is read only when the avatar first appears.
    pub tint: Option<Vec3>,
}

pub(super) struct Avatar {
    pub outfit: Outfit,
    pub walking: Walking,
    /// It has been told of its player since this was last cleared.
    pub is_current: bool,
    /// The share of each of the clips.
    weights: [f32; 4],
    seconds: f64,
    strides: f32,
    seconds_aloft: f32,
    heading: f32,
}

impl Avatar {
    pub fn new(usual: &Outfit, walking: Walking) -> Self {
        Self {
            outfit: Outfit::new(usual.figure.clone(), 0, walking.tint),
            walking,
            is_current: true,
            weights: [1.0, 0.0, 0.0, 0.0],
            seconds: 0.0,
            strides: 0.0,
            seconds_aloft: 0.0,
            heading: walking.yaw,
        }
    }

    /// It faces the way that it goes. At rest another player's turns to where they look, but one's
    /// own stays, so that the camera can go round it.
    pub fn advance(&mut self, walking: Walking, seconds: f32) {
        let Walking { key, yaw, velocity, airborne, aims, .. } = walking;
        let speed = velocity.truncate().length();
        let moving = (speed / 30.0).min(1.0);
        let running = ((speed - RUN_FROM[0]) / (RUN_FROM[1] - RUN_FROM[0])).clamp(0.0, 1.0);
        let goals = match airborne {
            false => [1.0 - moving, moving * (1.0 - running), moving * running, 0.0],
            true => [0.0, 0.0, 0.0, 1.0],
        };
        let ease = 1.0 - (-EASE_RATE * seconds).exp();
        self.weights.iter_mut().zip(goals).for_each(|(now, goal)| *now += (goal - *now) * ease);
        self.seconds += f64::from(seconds);
        let stride = STRIDES[0] + (STRIDES[1] - STRIDES[0]) * running;
        self.strides = (self.strides + speed * seconds / stride).fract();
        let takes_off = airborne && !self.walking.airborne;
        self.seconds_aloft = if takes_off { 0.0 } else { self.seconds_aloft + seconds };
        let at_rest = if key.is_some() || aims { yaw } else { self.heading };
        let goal = if moving > 0.5 && !aims {
            velocity.truncate().to_angle().to_degrees()
        } else {
            at_rest
        };
        self.heading += ((goal - self.heading + 180.0).rem_euclid(360.0) - 180.0) * ease;
        (self.walking, self.is_current) = (walking, true);
    }

    pub fn cues(&self) -> [Cue; 4] {
        let mesh = &self.outfit.figure.mesh;
        std::array::from_fn(|n| {
            let clip = mesh.clip(CLIPS[n]).unwrap_or(usize::MAX);
            let stepping = mesh.clips.get(clip).map_or(0.0, |it| it.seconds * self.strides).into();
            let seconds = [self.seconds, stepping, stepping, self.seconds_aloft.into()][n];
            Cue { clip, seconds, looping: CLIPS[n] != "jump", weight: self.weights[n] }
        })
    }

    /// Stands it in the box of a player at `origin`.
    pub fn transform(&self, origin: Vec3) -> Affine3A {
        let turn = Quat::from_rotation_z(self.heading.to_radians());
        Affine3A::from_rotation_translation(turn, origin + Vec3::Z * PLAYER_BOX.min.z)
    }
}

/// Hues go round by the golden angle, so that those who join one after another differ most.
pub(super) fn jacket_color(player: u16) -> Vec3 {
    let hue = f32::from(player) * 2.4;
    Vec3::from([0.0, 2.1, 4.2].map(|channel: f32| 0.52 + 0.38 * (hue - channel).cos()))
}
