//! What the player's side knows: it hears a server or a demo, and makes a [`Snapshot`] of it.

mod effects;
mod entities;
mod eye;
mod fog;
mod particles;
mod screen;
mod status_bar;

use std::collections::VecDeque;
use std::sync::Arc;

use formats::model::AliasHeader;
use game::Snapshot;
use game::snapshot::{self, Channel, Hud, ModelRef, Name, SoundEvent};
use glam::Vec3;
use world::{Id, Level};

use self::effects::Effects;
use self::entities::Entities;
use self::eye::Feelings;
use self::fog::FadingFog;
use crate::GameFiles;
use crate::console::Console;
use crate::error::{Error, Result};
use crate::protocol::{ClientData, Decoder, Message, ServerInfo};

/// The sounds that no server names: those of effects, and then of water and of the sky.
const OWN_SOUNDS: [&str; 9] = [
    "wizard/hit.wav",
    "hknight/hit.wav",
    "weapons/tink1.wav",
    "weapons/ric1.wav",
    "weapons/ric2.wav",
    "weapons/ric3.wav",
    "weapons/r_exp3.wav",
    "ambience/water1.wav",
    "ambience/wind2.wav",
];
const MAX_LINES: usize = 1000;

/// The mission packs each have a status bar of their own, and number their weapons differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pack {
    #[default]
    Standard,
    Hipnotic,
    Rogue,
}

/// A model as the server numbers it.
struct Model {
    reference: ModelRef,
    /// `None` unless it is an .mdl.
    header: Option<AliasHeader>,
}

/// What is on the screen between levels.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Interlude {
    Scores,
    Finale,
    Cutscene,
}

/// All that is forgotten when a new level starts.
pub(crate) struct Visit {
    pub level: Arc<Level>,
    /// The level's file.
    pub path: Name,
    pub sky_box: Option<Name>,
    /// The files that it needs.
    pub model_names: Vec<Name>,
    pub sound_names: Vec<Name>,
    title: Vec<u8>,
    models: Vec<Model>,
    /// Of the last message but one, and of the last.
    pub times: [f64; 2],
    /// Of the last snapshot.
    shown_at: f64,
    pub has_begun: bool,
    viewer: u16,
    player: ClientData,
    earlier_player: ClientData,
    stats: [i32; 32],
    /// When the player got each item.
    got_at: [f64; 32],
    light_styles: Vec<Vec<u8>>,
    entities: Entities,
    effects: Effects,
    feelings: Feelings,
    pub fog: FadingFog,
    /// With the time at which it began.
    interlude: Option<(Interlude, f64)>,
    center_print: (Vec<u8>, f64),
    is_paused: bool,
    sounds: Vec<SoundEvent>,
    static_sounds: Vec<snapshot::Sound>,
    /// Of water, and of the sky.
    ambience: [f32; 2],
    music: Option<Name>,
}

pub(crate) struct Client {
    /// Pitch, yaw and roll.
    pub gaze: Vec3,
    pub visit: Option<Visit>,
    /// Counts the levels that have begun.
    pub visits: u32,
    /// The console's lines, each with the level's time. The last may be unfinished.
    pub lines: VecDeque<(Vec<u8>, f64)>,
    pub pack: Pack,
    pub shows_scores: bool,
    pub is_disconnected: bool,
    decoder: Decoder,
    files: Arc<dyn GameFiles>,
}

impl Client {
    pub fn new(files: Arc<dyn GameFiles>, pack: Pack) -> Self {
        Self {
            gaze: Vec3::ZERO,
            visit: None,
            visits: 0,
            lines: VecDeque::new(),
            pack,
            shows_scores: false,
            is_disconnected: false,
            decoder: Decoder::default().numbering_weapons(pack != Pack::Standard),
            files,
        }
    }

    /// Commands that the server gives go to `console`.
    pub fn hear(&mut self, packet: &[u8], console: &mut Console) -> Result {
        let mut messages = Vec::new();
        let decoded = self.decoder.decode(packet, &mut messages);
        for message in messages {
            match message {
                Message::ServerInfo(info) => {
                    self.visit = Some(Visit::new(*info, &*self.files)?);
                    (self.visits, self.is_disconnected) = (self.visits + 1, false);
                    self.lines.iter_mut().for_each(|line| line.1 = f64::NEG_INFINITY);
                }
                Message::Disconnect => self.is_disconnected = true,
                Message::SetAngles(angles) => self.gaze = angles,
                Message::Print(text) => self.print(&text),
                Message::StuffText(text) => console.add_from_game(&text),
                other => self.visit.iter_mut().for_each(|visit| visit.hear(&other, self.gaze)),
            }
        }
        decoded.map_err(|cause| Error::new(cause.to_string()))
    }

    pub fn print(&mut self, text: &[u8]) {
        let now = self.visit.as_ref().map_or(0.0, |visit| visit.times[1]);
        // These two ask for the other colour.
        let (text, color) = if let [1 | 2, rest @ ..] = text { (rest, 0x80) } else { (text, 0) };
        for &letter in text {
            if self.lines.back().is_none_or(|(line, _)| line.ends_with(b"\n") || line.len() > 250) {
                self.lines.push_back((Vec::new(), now));
            }
            if let Some((line, time)) = self.lines.back_mut() {
                line.push(if letter == b'\n' { letter } else { letter | color });
                *time = now;
            }
        }
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    /// `blend` goes from the last message but one, at 0, to the last.
    pub fn show(&mut self, blend: f32, console: &Console, snapshot: &mut Snapshot) {
        snapshot.clear();
        let Some(visit) = &mut self.visit else { return };
        // After a gap, it is only the last tenth of a second that is blended over.
        let [before, last] = [visit.times[0].max(visit.times[1] - 0.1), visit.times[1]];
        let time = before + (last - before) * f64::from(blend);
        let seconds = (time - std::mem::replace(&mut visit.shown_at, time)).clamp(0.0, 0.1) as f32;
        (snapshot.time, snapshot.decor) = (time, None);
        visit.show_styles(snapshot);
        let origin = visit.show_entities(blend, seconds, snapshot);
        visit.show_eye(origin, self.gaze, blend, seconds, console, snapshot);
        visit.effects.show(
            origin,
            visit.viewer,
            seconds,
            console.number("sv_gravity"),
            &visit.level.palette,
            snapshot,
        );
        visit.fog.show(console.number("r_skyfog"), snapshot);
        snapshot.sky_box.clone_from(&visit.sky_box);
        visit.sound(seconds, snapshot);
        snapshot.hud = Hud::Quake(self.screen(time, console));
    }
}

impl Visit {
    fn new(info: ServerInfo, files: &dyn GameFiles) -> Result<Self> {
        let path = info.models.first().ok_or_else(|| Error::new("the server names no level"))?;
        let level = files.level(path).map_err(|cause| Error::new(cause).within(path))?;
        let model = |(number, name): (usize, &String)| match name
            .strip_prefix('*')
            .map(str::parse::<u16>)
        {
            _ if number == 0 => Model { reference: ModelRef::Brush(Id::new(0)), header: None },
            Some(Ok(number)) => {
                Model { reference: ModelRef::Brush(Id::new(number.into())), header: None }
            }
            _ => {
                let bytes = name.ends_with(".mdl").then(|| files.file(name)).flatten();
                let header = bytes.and_then(|bytes| AliasHeader::read(&bytes).ok());
                Model { reference: ModelRef::Named(name.as_str().into()), header }
            }
        };
        let models: Vec<_> = info.models.iter().enumerate().map(model).collect();
        let named = models.iter().filter_map(|model| match &model.reference {
            ModelRef::Named(name) => Some(name.clone()),
            _ => None,
        });
        let beams = effects::BEAMS.into_iter().filter(|name| files.file(name).is_some());
        let mut model_names: Vec<Name> = named.chain(beams.map(Name::from)).collect();
        model_names.sort();
        model_names.dedup();
        let sound_names = info.sounds.iter().map(String::as_str).chain(OWN_SOUNDS);
        Ok(Self {
            path: info.models.first().map_or("", String::as_str).into(),
            sky_box: None,
            model_names,
            sound_names: sound_names.map(Name::from).collect(),
            title: info.title,
            models,
            times: [0.0; 2],
            shown_at: 0.0,
            has_begun: false,
            viewer: 1,
            player: ClientData::default(),
            earlier_player: ClientData::default(),
            stats: [0; 32],
            got_at: [f64::NEG_INFINITY; 32],
            light_styles: Vec::new(),
            entities: Entities::default(),
            effects: Effects::default(),
            feelings: Feelings::default(),
            fog: FadingFog::of(&level),
            interlude: None,
            center_print: (Vec::new(), 0.0),
            is_paused: false,
            sounds: Vec::new(),
            static_sounds: Vec::new(),
            ambience: [0.0; 2],
            music: None,
            level,
        })
    }

    pub fn is_between_levels(&self) -> bool {
        self.interlude.is_some()
    }

    pub fn flash_bonus(&mut self) {
        self.feelings.bonus = 50.0;
    }

    fn hear(&mut self, message: &Message, gaze: Vec3) {
        use crate::protocol::Stat;
        let now = self.times[1];
        match *message {
            Message::Time(time) if time.is_finite() => {
                self.times = [now.min(time.into()), time.into()];
                self.entities.begin_frame();
            }
            Message::SetView(entity) => self.viewer = entity,
            Message::Pause(is_paused) => self.is_paused = is_paused,
            Message::ClientData(data) => {
                let new_items = if self.has_begun { data.items & !self.player.items } else { 0 };
                (0..32)
                    .filter(|bit| new_items >> bit & 1 != 0)
                    .for_each(|bit| self.got_at[bit] = now);
                self.earlier_player = std::mem::replace(&mut self.player, data);
            }
            Message::Entity(ref update) => {
                self.has_begun = true;
                self.entities.update(update, now);
            }
            Message::Static(state) => self.entities.add_static(state),
            Message::LightStyle { style, ref pattern } => {
                self.light_styles
                    .resize(self.light_styles.len().max(usize::from(style) + 1), Vec::new());
                self.light_styles[usize::from(style)].clone_from(pattern);
            }
            Message::Stat { stat, value } if stat < 32 => self.stats[usize::from(stat)] = value,
            Message::KilledMonster | Message::FoundSecret => {
                let stat = if *message == Message::FoundSecret {
                    Stat::FoundSecrets
                } else {
                    Stat::KilledMonsters
                };
                self.stats[stat as usize] = self.stats[stat as usize].saturating_add(1);
            }
            Message::CenterPrint(ref text) => self.center_print = (text.clone(), now),
            Message::Sound(sound) => {
                // The player's own are heard from no side.
                let position = (sound.entity != self.viewer).then_some(sound.origin);
                let channel = (sound.channel != 0)
                    .then_some(Channel { entity: sound.entity.into(), number: sound.channel });
                let heard =
                    self.numbered_sound(sound.sound, position, sound.volume, sound.attenuation);
                self.sounds.extend(heard.map(|sound| SoundEvent::Start(sound, channel)));
            }
            Message::LocalSound(sound) => {
                self.sounds.extend(
                    self.numbered_sound(sound, None, 1.0, 0.0)
                        .map(|sound| SoundEvent::Start(sound, None)),
                );
            }
            Message::StopSound { entity, channel } => {
                self.sounds
                    .push(SoundEvent::Stop(Channel { entity: entity.into(), number: channel }));
            }
            Message::StaticSound { origin, sound, volume, attenuation }
                if self.static_sounds.len() < 4096 =>
            {
                self.static_sounds.extend(self.numbered_sound(
                    sound,
                    Some(origin),
                    volume,
                    attenuation,
                ));
            }
            Message::Music { track, .. } => {
                self.music = (track > 1).then(|| format!("track{track:02}").into())
            }
            Message::Particles { origin, direction, count, color } => match count {
                255 => self.effects.particles.explosion(origin),
                _ => self.effects.particles.puff(origin, direction, color, count.into()),
            },
            Message::TempEntity(effect) => {
                let sound = self.effects.begin(effect, now);
                self.sounds.extend(sound.map(|(name, at)| {
                    SoundEvent::Start(snapshot::Sound::new(name.into(), Some(at)), None)
                }));
            }
            Message::Damage { armor, blood, from } => {
                let way = from - self.entities.origin_of(self.viewer);
                self.feelings.hurt(armor, blood, way, gaze, now);
            }
            Message::BonusFlash => self.flash_bonus(),
            Message::Intermission => self.interlude = Some((Interlude::Scores, now)),
            Message::Finale(ref text) | Message::Cutscene(ref text) => {
                let kind = if matches!(message, Message::Finale(_)) {
                    Interlude::Finale
                } else {
                    Interlude::Cutscene
                };
                (self.interlude, self.center_print) = (Some((kind, now)), (text.clone(), now));
            }
            Message::SkyBox(ref name) => self.sky_box = Some(name.as_str().into()),
            Message::Fog { density, color, seconds } => {
                self.fog.change(snapshot::Fog { density, color }, now, seconds)
            }
            _ => {}
        }
        // With no one to listen, as in a replay, they would pile up.
        self.sounds.drain(..self.sounds.len().saturating_sub(256));
    }

    fn numbered_sound(
        &self,
        number: u16,
        position: Option<Vec3>,
        volume: f32,
        attenuation: f32,
    ) -> Option<snapshot::Sound> {
        let name = self.sound_names.get(usize::from(number).checked_sub(1)?)?.clone();
        Some(snapshot::Sound {
            volume,
            attenuation,
            ..snapshot::Sound::new(name, position.filter(|it| it.is_finite()))
        })
    }

    fn show_styles(&self, snapshot: &mut Snapshot) {
        let step = (snapshot.time * 10.0) as usize;
        snapshot.styles.extend(self.light_styles.iter().map(|pattern| match pattern.len() {
            0 => 1.0,
            len => f32::from(pattern[step % len].saturating_sub(b'a')) / 12.0,
        }));
    }

    fn sound(&mut self, seconds: f32, snapshot: &mut Snapshot) {
        /// Of full volume, and of that in a second.
        const AMBIENT_LEVEL: f32 = 0.3;
        const AMBIENT_FADE: f32 = 0.4;
        let (audio, eye) = (&mut snapshot.audio, snapshot.eye);
        (audio.listener, audio.yaw) = (eye.position, eye.angles.y);
        audio.events.append(&mut self.sounds);
        audio.music.clone_from(&self.music);
        audio.loops.clear();
        let leaf = &self.level.leaves[self.level.leaf_at(eye.position)];
        let names = &self.sound_names[self.sound_names.len() - 2..];
        for (key, (volume, name)) in self.ambience.iter_mut().zip(names).enumerate() {
            let goal = AMBIENT_LEVEL * f32::from(leaf.ambient[key]) / 255.0;
            *volume += (goal - *volume).clamp(-AMBIENT_FADE * seconds, AMBIENT_FADE * seconds);
            audio.loops.push((
                key,
                snapshot::Sound { volume: *volume, ..snapshot::Sound::new(name.clone(), None) },
            ));
        }
        let is_heard = |sound: &snapshot::Sound| {
            sound.position.is_none_or(|at| at.distance(eye.position) * sound.attenuation < 1100.0)
        };
        let statics = (2..).zip(&self.static_sounds).filter(|(_, sound)| is_heard(sound));
        audio.loops.extend(statics.map(|(key, sound)| (key, sound.clone())));
    }
}
