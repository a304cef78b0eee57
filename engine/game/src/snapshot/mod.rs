//! What any rules give to be seen and heard: our own, Quake's, or a recorded demo's.
//!
//! A snapshot is one instant, already blended between ticks. It names its models and sounds, and
//! holds none of them, so the rules need no pixels. Its lists are whole each time: a thing spawns by
//! being in one, and vanishes by being left out. Keep it from frame to frame, and filling it
//! allocates nothing.

mod audio;
mod hud;
mod instance;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;

pub use self::audio::{Audio, Channel, Sound, SoundEvent};
pub use self::hud::{Anchor, Art, Fight, Gauge, Hud, HudPiece, OwnHud, QuakeHud, Score};
pub use self::instance::{ClipCue, Instance, ModelRef, Posture};

/// The name of a model or a sound: a file of the game, such as `progs/ogre.mdl`, or one built in.
pub type Name = Arc<str>;

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Seconds since the level began.
    pub time: f64,
    pub eye: Eye,
    /// Doors, monsters, items, missiles, sprites, and each length of a beam.
    pub instances: Vec<Instance>,
    /// The weapon in hand, placed in the level as the others are.
    pub weapon: Option<Instance>,
    /// The player's, in units a second.
    pub speed: f32,
    pub avatars: Vec<Avatar>,
    pub lights: Vec<DynamicLight>,
    pub glows: Vec<Glow>,
    pub particles: Vec<Particle>,
    pub bursts: Vec<Burst>,
    /// The brightness of each light style. Normal is 1, Quake's `m`.
    pub styles: Vec<f32>,
    pub atmosphere: Atmosphere,
    /// The name of a sky box that has taken the place of the level's; empty for none.
    pub sky_box: Option<Name>,
    /// `None` where the rules spawn all that is shown, as Quake's do.
    pub decor: Option<Decor>,
    /// Mixed into the whole picture, for pain or a liquid: red, green, blue, how much.
    pub tint: [u8; 4],
    pub warp: Warp,
    pub audio: Audio,
    pub hud: Hud,
}

impl Snapshot {
    /// Empties the lists of what is seen, for the next instant.
    pub fn clear(&mut self) {
        self.instances.clear();
        self.weapon = None;
        self.avatars.clear();
        self.lights.clear();
        self.glows.clear();
        self.particles.clear();
        self.bursts.clear();
        self.styles.clear();
    }
}

/// Where the picture is taken from, with any bob, roll and kick in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Eye {
    pub position: Vec3,
    /// Pitch, yaw and roll in degrees. Yaw 0 looks along +x, and positive pitch looks down.
    pub angles: Vec3,
    /// Degrees across, if the rules overrule the player's setting, as a sniper's sight does.
    pub fov: Option<f32>,
}

impl Eye {
    pub fn new(position: Vec3, pitch: f32, yaw: f32) -> Self {
        Self { position, angles: Vec3::new(pitch, yaw, 0.0), fov: None }
    }
}

/// A light that casts no shadow, and fades to nothing at `radius`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DynamicLight {
    pub position: Vec3,
    pub radius: f32,
    /// At 1, it adds a texture's own brightness close by.
    pub color: Vec3,
}

/// One of our own small pictures, which faces the eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    pub shape: GlowShape,
    pub position: Vec3,
    pub width: f32,
    pub color: [u8; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlowShape {
    Bolt,
    Spark,
    Flash,
    Key,
}

/// A dot that the rules move themselves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub position: Vec3,
    pub radius: f32,
    pub color: [u8; 4],
}

/// A puff of particles, whose places follow from its age.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    pub effect: Effect,
    pub position: Vec3,
    /// Seconds since it began.
    pub age: f32,
    /// Sets its particles apart from any other's.
    pub seed: u32,
}

/// The kinds of [`Burst`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    Teleport,
    Splash,
    Pickup,
    Sparks,
    Blood,
    Bolt,
}

/// A player who is shown in our own figure.
#[derive(Clone, Debug, PartialEq)]
pub struct Avatar {
    /// Who it is; `None` for the one who plays here.
    pub player: Option<u16>,
    /// For the tag over another player's head, if that can be seen from the eye.
    pub name: Option<String>,
    pub origin: Vec3,
    pub yaw: f32,
    pub velocity: Vec3,
    pub is_airborne: bool,
    /// It has a weapon, and faces the way that it aims.
    pub aims: bool,
    pub is_down: bool,
    /// One's own is not, from inside its head.
    pub is_shown: bool,
}

/// What worldspawn or the rules ask of the air and the sky.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Atmosphere {
    pub fog: Fog,
    /// How much of the fog's colour the sky takes, from 0 to 1.
    pub sky_fog: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fog {
    /// As worldspawn's `fog` gives it. 0 is none.
    pub density: f32,
    /// From 0 to 1.
    pub color: Vec3,
}

/// The state of the props, billboards, emitters and speakers that a level's entities put on show
/// by themselves. Each is known by the number of its entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decor {
    /// In rising order.
    pub taken: Vec<usize>,
    /// Monsters and pickups are alive, as instances, and so are not shown as props.
    pub has_fight: bool,
    /// Set off an odd number of times.
    pub switched: BTreeSet<usize>,
    /// How far the level has changed to its second look, from 0 to 1.
    pub second_look: f32,
}

/// How the finished picture is bent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Warp {
    #[default]
    None,
    /// It ripples.
    Underwater,
    /// It sways and its colours come apart, by this much from 0 to 1.
    Deterioration(f32),
}
