//! The game's events, as sounds.

use glam::Vec3;

use crate::snapshot::{self, Audio, SoundEvent};
use crate::{Event, Simulation, Sound};

/// The name of each event's sound. A file of that name in `sound/` takes the place of our own.
pub const SOUNDS: [(Sound, &str); 35] = [
    (Sound::Footstep, "step"),
    (Sound::Jump, "jump"),
    (Sound::Land, "land"),
    (Sound::Splash, "splash"),
    (Sound::Hurt, "hurt"),
    (Sound::Death, "death"),
    (Sound::Teleport, "teleport"),
    (Sound::Launch, "launch"),
    (Sound::Pickup, "pickup"),
    (Sound::Secret, "secret"),
    (Sound::Message, "message"),
    (Sound::Locked, "locked"),
    (Sound::Button, "button"),
    (Sound::MoverStart, "start"),
    (Sound::MoverStop, "stop"),
    (Sound::Creak, "creak"),
    (Sound::Swish, "swish"),
    (Sound::Scrape, "scrape"),
    (Sound::Focus, "focus"),
    (Sound::Heartbeat, "heartbeat"),
    (Sound::Lost, "lost"),
    (Sound::Shot, "shot"),
    (Sound::Empty, "empty"),
    (Sound::Swing, "swing"),
    (Sound::Hit, "hit"),
    (Sound::Ricochet, "ricochet"),
    (Sound::Bolt, "bolt"),
    (Sound::Alert, "alert"),
    (Sound::Growl, "growl"),
    (Sound::Pain, "pain"),
    (Sound::Fall, "fall"),
    (Sound::Heal, "heal"),
    (Sound::Ammo, "ammo"),
    (Sound::Checkpoint, "checkpoint"),
    (Sound::Victory, "victory"),
];

/// These come so often that no two should be quite alike.
const VARIED: [&str; 8] = ["step", "hit", "ricochet", "alert", "growl", "pain", "fall", "scrape"];

pub(super) fn note_events(game: &Simulation, audio: &mut Audio) {
    let start = |sound: Sound, position: Vec3| {
        let &(_, name) = SOUNDS.iter().find(|known| known.0 == sound)?;
        let step = (game.state.tick * 7 % 11) as f32;
        let pitch = if VARIED.contains(&name) { 0.88 + step * 0.024 } else { 1.0 };
        let sound = snapshot::Sound { pitch, ..snapshot::Sound::new(name.into(), Some(position)) };
        Some(SoundEvent::Start(sound, None))
    };
    audio.events.extend(game.events.iter().filter_map(|event| match *event {
        Event::Sound(sound, place) => start(sound, place),
        Event::Exit(..) => start(Sound::Victory, game.state.player.eye(1.0)),
        Event::Triggered(entity) => Some(SoundEvent::Speaker(entity)),
        _ => None,
    }));
}
