//! What a level sounds like: a snapshot's sounds, and the speakers that its entities are.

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
use game::Snapshot;
use game::cast::{Keys, takes_part};
use game::show::SOUNDS;
use game::snapshot::{Name, Sound, SoundEvent};
use world::{Entity, Level};

pub use self::mixer::Mixer;
use self::mixer::{Listener, Source};
use crate::scenery::about;

/// How far a sound carries, at an `attenuation` of 1.
const REACH: f32 = 1000.0;
/// Spawn flags of a `target_speaker`, as in Quake 2.
const LOOPED_ON: u32 = 1;
const LOOPED_OFF: u32 = 2;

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
    recordings: HashMap<Name, Arc<Recording>>,
    speakers: Vec<Speaker>,
    falloff: i32,
}

impl Soundscape {
    /// A file that is missing or damaged is only a warning.
    pub fn new(level: &Level, search: &mut TextureSearch, log: &mut Log) -> Self {
        let mut library = Library { search, log, known: HashMap::new() };
        let replaced =
            SOUNDS.iter().filter_map(|&(_, name)| Some((name.into(), library.load(name)?.into())));
        let recordings = replaced.collect();
        let entities = level.entities.iter().enumerate().filter(|it| takes_part(it.1));
        let speakers = entities.filter_map(|(number, entity)| library.speaker(number, entity));
        Self { recordings, speakers: speakers.collect(), falloff: 2 }
    }

    /// For a game whose rules make every sound, of those that have these `names`.
    pub fn of_game(names: &[Name], search: &mut TextureSearch, log: &mut Log) -> Self {
        let mut library = Library { search, log, known: HashMap::new() };
        let found =
            names.iter().filter_map(|name| Some((name.clone(), library.load(name)?.into())));
        Self { recordings: found.collect(), speakers: Vec::new(), falloff: 1 }
    }

    /// Plays what has begun since the last call, and takes that out of `snapshot`.
    pub fn advance(&mut self, snapshot: &mut Snapshot, mixer: &Mixer) {
        let audio = &mut snapshot.audio;
        for event in audio.events.drain(..) {
            match event {
                SoundEvent::Start(sound, channel) => {
                    if let Some(source) = self.source(&sound) {
                        mixer.play(source, channel);
                    }
                }
                SoundEvent::Stop(channel) => mixer.stop(channel),
                SoundEvent::Speaker(entity) => {
                    for speaker in
                        self.speakers.iter().filter(|it| it.entity == entity && !it.loops)
                    {
                        mixer.play(speaker.source.clone(), None);
                    }
                }
            }
        }
        let mut loops: Vec<(usize, Source)> = Vec::new();
        loops.extend(audio.loops.iter().filter_map(|(key, it)| Some((*key, self.source(it)?))));
        let speakers = snapshot.decor.iter().flat_map(|decor| {
            let is_on =
                |it: &&Speaker| it.loops && it.starts_on != decor.switched.contains(&it.entity);
            self.speakers.iter().filter(is_on).map(|speaker| (speaker.entity, &speaker.source))
        });
        let listener = Listener { place: audio.listener, yaw: audio.yaw };
        mixer.listen(listener, speakers.chain(loops.iter().map(|(key, source)| (*key, source))));
    }

    fn source(&mut self, sound: &Sound) -> Option<Source> {
        if !self.recordings.contains_key(&sound.name) {
            self.recordings.insert(sound.name.clone(), Arc::new(voices::make(&sound.name)?));
        }
        Some(Source {
            recording: self.recordings[&sound.name].clone(),
            place: sound.position.unwrap_or_default(),
            reach: if sound.position.is_some() { REACH / sound.attenuation } else { f32::INFINITY },
            volume: sound.volume,
            pitch: sound.pitch,
            falloff: self.falloff,
        })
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
        let (bytes, path) = self.search.sound(name, self.log)?;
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
            None if is_speaker || class.starts_with("ambient_") => noise?,
            None => return None,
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
        let source =
            Source { recording, place: entity.place(), reach, volume, pitch: 1.0, falloff: 2 };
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
