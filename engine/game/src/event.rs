//! What a tick tells to those who show it. Nothing in the game depends on an event being heard.

use glam::Vec3;

use super::{Effect, Simulation};

/// Something that happened in the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Sound(Sound, Vec3),
    Effect(Effect, Vec3),
    /// Words for the player.
    Message(String),
    /// The entity with this number in the level was the target of another.
    Triggered(usize),
    /// The player has reached an exit, which leads to the level of this name.
    Exit(String),
}

/// The sounds that the rules make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sound {
    Footstep,
    Jump,
    Land,
    Splash,
    Hurt,
    Death,
    Teleport,
    Launch,
    Pickup,
    Secret,
    Message,
    Locked,
    Button,
    MoverStart,
    MoverStop,
    Creak,
    Swish,
    Scrape,
    Focus,
    Heartbeat,
    Lost,
    Shot,
    Empty,
    Swing,
    Hit,
    Ricochet,
    Bolt,
    Alert,
    Growl,
    Pain,
    Fall,
    Heal,
    Ammo,
    Checkpoint,
    Victory,
}

impl Simulation {
    /// A sound at the player's place.
    pub(super) fn sound(&mut self, sound: Sound) {
        self.events.push(Event::Sound(sound, self.state.player.walker.origin));
    }

    /// A sound and an effect together, at the player's place.
    pub(super) fn flourish(&mut self, sound: Sound, effect: Effect) {
        self.sound(sound);
        self.events.push(Event::Effect(effect, self.state.player.walker.origin));
    }

    pub(super) fn say(&mut self, sound: Sound, words: impl Into<String>) {
        self.sound(sound);
        self.events.push(Event::Message(words.into()));
    }

    /// Says what stands in the player's way, but not at every tick that they lean on it.
    pub(super) fn hint(&mut self, words: impl Into<String>) {
        if self.state.tick >= self.state.player.next_hint {
            self.state.player.next_hint = self.state.tick + super::ticks(2.0);
            self.say(Sound::Locked, words);
        }
    }
}
