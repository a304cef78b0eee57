//! What a level sounds like: the game's events, and the speakers that its entities are.

mod mixer;
mod synth;
#[cfg(test)]
mod tests;
mod voices;

use std::collections::HashMap;
use std::sync::Arc;

use formats::Log;
use formats::search::TextureSearch;
use formats::sound::{self, Recording};
use game::cast::{Keys, takes_part};
use game::{Event, Simulation, Sound};
use glam::Vec3;
use world::{Entity, Level};

pub use self::mixer::Mixer;
use self::mixer::{Listener, Source};
use crate::scenery::about;

/// How far a sound carries, at an `attenuation` of 1.
const REACH: f32 = 1000.0;
/// Spawn flags of a `target_speaker`, as in Quake 2.
const LOOPED_ON: u32 = 1;
const LOOPED_OFF: u32 = 2;

/// The name of each event's sound. A file of that name in `sound/` takes the place of our own.
const EVENTS: [(Sound, &str); 35] = [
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

struct Speaker {
    entity: usize,
    source: Source,
    /// If not, it plays once each time that it is set off.
    loops: bool,
    starts_on: bool,
}

#[derive(Default)]
pub struct Soundscape {
    /// Those from files; and ours, each made when it is first heard.
    events: HashMap<Sound, Arc<Recording>>,
    speakers: Vec<Speaker>,
}

impl Soundscape {
    /// A file that is missing or damaged is only a warning.
    pub fn new(level: &Level, search: &mut TextureSearch, log: &mut Log) -> Self {
        let mut library = Library { search, log, known: HashMap::new() };
        let events =
            EVENTS.iter().filter_map(|&(event, name)| Some((event, library.load(name)?.into())));
        let events = events.collect();
        let entities = level.entities.iter().enumerate().filter(|it| takes_part(it.1));
        let speakers = entities.filter_map(|(number, entity)| library.speaker(number, entity));
        Self { events, speakers: speakers.collect() }
    }

    /// Plays the game's events, as the player hears them when the picture looks along `yaw`.
    pub fn advance(&mut self, game: &Simulation, yaw: f32, mixer: &Mixer) {
        let tick = game.state.tick;
        for event in &game.events {
            match *event {
                Event::Sound(sound, place) => self.play(sound, place, tick, mixer),
                Event::Exit(..) => {
                    self.play(Sound::Victory, game.state.player.eye(1.0), tick, mixer)
                }
                Event::Triggered(entity) => {
                    let once = self.speakers.iter().filter(|it| it.entity == entity && !it.loops);
                    once.for_each(|speaker| mixer.play(speaker.source.clone()));
                }
                _ => {}
            }
        }
        let loops = self
            .speakers
            .iter()
            .filter(|it| it.loops && it.starts_on != game.state.switched.contains(&it.entity));
        let listener = Listener { place: game.state.player.eye(1.0), yaw };
        mixer.listen(listener, loops.map(|speaker| (speaker.entity, &speaker.source)));
    }

    fn play(&mut self, sound: Sound, place: Vec3, tick: u32, mixer: &Mixer) {
        let Some(&(_, name)) = EVENTS.iter().find(|event| event.0 == sound) else { return };
        let known = self.events.get(&sound).cloned();
        let Some(recording) = known.or_else(|| voices::make(name).map(Arc::new)) else { return };
        self.events.insert(sound, recording.clone());
        let pitch =
            if VARIED.contains(&name) { 0.88 + (tick * 7 % 11) as f32 * 0.024 } else { 1.0 };
        mixer.play(Source { recording, place, reach: REACH, volume: 1.0, pitch });
    }
}

struct Library<'a> {
    search: &'a mut TextureSearch,
    log: &'a mut Log,
    known: HashMap<String, Option<Arc<Recording>>>,
}

impl Library<'_> {
    fn find(&mut self, name: &str) -> Option<Arc<Recording>> {
        if !self.known.contains_key(name) {
            let found = self.load(name).or_else(|| voices::make(name));
            self.known.insert(name.to_owned(), found.map(Arc::new));
        }
        self.known[name].clone()
    }

    fn load(&mut self, name: &str) -> Option<Recording> {
        let paths =
            ["sound/", ""].map(|at| ["", ".wav", ".ogg"].map(|end| [at, name, end].concat()));
        let mut paths = paths.into_iter().flatten().filter(|path| path.contains('.'));
        let (bytes, path) =
            paths.find_map(|path| Some((self.search.file(&path, self.log)?, path)))?;
        let warn = |error: formats::Diagnostic| {
            let message = format!("this sound is left out: {}", error.message);
            self.log.push(formats::Diagnostic::warning(error.code, message).in_file(path));
        };
        sound::decode(&bytes).map_err(warn).ok()
    }

    fn speaker(&mut self, number: usize, entity: &Entity) -> Option<Speaker> {
        let (class, noise) = (entity.classname(), entity.text("noise"));
        let is_speaker = class == "target_speaker";
        let name = match stock_ambience(class) {
            Some(stock) => noise.unwrap_or(stock),
            None => noise.filter(|_| is_speaker || class.starts_with("ambient_"))?,
        };
        let is_new = !self.known.contains_key(name);
        let Some(recording) = self.find(name) else {
            if is_new {
                self.log.push(about(
                    entity,
                    "missing-sound",
                    format!("the sound `{name}` is not to be had"),
                ));
            }
            return None;
        };
        // Torches and lamps are many, and each is heard only close by.
        let usual = if class.starts_with("light") {
            3.0
        } else if is_speaker {
            1.0
        } else {
            2.0
        };
        let reach = REACH / entity.nonzero("attenuation").unwrap_or(usual).max(0.0);
        let volume = entity.positive("volume").unwrap_or(1.0).min(1.0);
        let source = Source { recording, place: entity.place(), reach, volume, pitch: 1.0 };
        let starts_on = !is_speaker || entity.flag(LOOPED_ON);
        let loops = starts_on || entity.flag(LOOPED_OFF);
        Some(Speaker { entity: number, source, loops, starts_on })
    }
}

/// Our sound for one of Quake's classes.
fn stock_ambience(class: &str) -> Option<&'static str> {
    Some(match class {
        "ambient_drip" => "drip",
        "ambient_suck_wind" | "ambient_thunder" => "wind",
        "ambient_swamp1" | "ambient_swamp2" => "water",
        "ambient_comp_hum" | "ambient_drone" | "ambient_flouro_buzz" | "ambient_light_buzz" => {
            "hum"
        }
        "light_fluoro" | "light_fluorospark" => "hum",
        _ if class.starts_with("light_torch") || class.starts_with("light_flame") => "fire",
        _ => return None,
    })
}
