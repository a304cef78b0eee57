//! Brush entities and moving lights. Whatever its class, each is a track of stops.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use world::{Bounds, Entity, Id, Model, Placement};

use super::puzzles::{Hinge, Pendulum};
use super::{Guise, Key};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    #[serde(with = "crate::save::triple")]
    pub origin: Vec3,
    /// Pitch, yaw and roll, in degrees.
    #[serde(with = "crate::save::triple")]
    pub angles: Vec3,
}

impl Pose {
    pub fn placement(self) -> Placement {
        Placement::new(self.origin, self.angles)
    }

    pub fn lerp(self, to: Self, part: f32) -> Self {
        Self {
            origin: self.origin + (to.origin - self.origin) * part,
            angles: self.angles + (to.angles - self.angles) * part,
        }
    }

    /// Goes at most `step` units, or degrees, on the way to `goal`.
    pub fn towards(self, goal: Self, step: f32) -> Self {
        let left = self.origin.distance(goal.origin).max(self.angles.distance(goal.angles));
        if left <= step { goal } else { self.lerp(goal, step / left) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub pose: Pose,
    /// The ticks that it stays here; `None` until it is set off again.
    pub wait: Option<u32>,
    pub next: Option<usize>,
    /// It gets here at once.
    pub jump: bool,
    /// The entity whose signal is sent on arrival.
    pub fires: Option<Id<Entity>>,
}

impl Stop {
    pub(super) fn new(pose: Pose, wait: Option<u32>, next: usize) -> Self {
        Self { pose, wait, next: Some(next), jump: false, fires: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MoverKind {
    Door,
    SecretDoor,
    Button,
    Lift,
    Train,
    /// It turns for ever: the part of its speed that goes to pitch, to yaw and to roll.
    Spinner(Vec3),
    Pendulum(Pendulum),
    /// One that hangs stays where it is until it is set off.
    Crate {
        hangs: bool,
    },
    Wall,
    Breakable,
    Light,
}

/// What sets a mover off, beside a signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Opener {
    /// Coming near or walking into it, and the use key.
    Touch,
    /// Standing on it.
    Weight,
    UseKey,
    Signal,
    Shot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenBlocked {
    TurnBack,
    PressOn,
}

/// The light that a mover gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    pub radius: f32,
    pub color: Vec3,
    pub style: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mover {
    pub entity: Id<Entity>,
    pub kind: MoverKind,
    pub model: Option<Id<Model>>,
    pub glow: Option<Glow>,
    /// About its origin.
    pub bounds: Bounds,
    pub solid: bool,
    pub alpha: f32,
    pub additive: bool,
    pub guise: Guise,
    /// What a trapdoor turns about.
    pub hinge: Option<Hinge>,
    /// The ticks for which a door creaks before it opens.
    pub pause: u32,
    pub stops: Vec<Stop>,
    /// For a train, the `path_corner` of each stop.
    pub corners: Vec<Id<Entity>>,
    pub first_stop: usize,
    /// Units or degrees a second.
    pub speed: f32,
    pub starts_moving: bool,
    pub starts_absent: bool,
    /// A second signal undoes the first.
    pub toggles: bool,
    pub opener: Opener,
    pub key: Option<Key>,
    /// What it says to one who walks into it.
    pub notice: Option<String>,
    pub when_blocked: WhenBlocked,
    pub damage: i32,
    pub leader: Id<Mover>,
    pub next_in_team: Option<Id<Mover>>,
}

impl Mover {
    pub fn bounds_at(&self, pose: Pose) -> Bounds {
        match pose.angles == Vec3::ZERO {
            true => self.bounds.moved(pose.origin),
            false => pose.placement().bounds(self.bounds),
        }
    }
}
