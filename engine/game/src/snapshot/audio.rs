//! What is heard.

use glam::Vec3;

use super::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audio {
    /// Where the ears are, which in a side view is not where the picture is taken from.
    pub listener: Vec3,
    /// Left and right are those of one who looks along this.
    pub yaw: f32,
    /// What has begun or stopped. The rules add to it, and whoever plays it empties it.
    pub events: Vec<SoundEvent>,
    /// All that sounds for ever, each with a number that tells it from the others.
    pub loops: Vec<(usize, Sound)>,
    /// Such as `track02`, in the game's `music/`.
    pub music: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SoundEvent {
    /// It cuts off what was playing on its channel, if it has one.
    Start(Sound, Option<Channel>),
    Stop(Channel),
    /// The entity of this number was set off, which plays it once if it is a speaker.
    Speaker(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// Under `sound/`, such as `weapons/guncock.wav`; or one of ours, such as `step`.
    pub name: Name,
    /// `None` for one that moves with the listener.
    pub position: Option<Vec3>,
    /// From 0 to 1.
    pub volume: f32,
    /// It fades to nothing over 1000 units divided by this. At 0 it is heard everywhere.
    pub attenuation: f32,
    pub pitch: f32,
}

impl Sound {
    pub fn new(name: Name, position: Option<Vec3>) -> Self {
        Self { name, position, volume: 1.0, attenuation: 1.0, pitch: 1.0 }
    }
}

/// One voice of one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub entity: u32,
    pub number: u8,
}
