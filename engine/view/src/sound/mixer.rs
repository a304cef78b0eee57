//! From sounds at places to stereo samples. It has no clock: time passes as samples are asked for.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use formats::sound::{Music, Recording};
use game::snapshot::Channel;
use glam::{Vec2, Vec3};

/// Of those that play once. The oldest gives way.
const MAX_EFFECTS: usize = 64;
const MUSIC_VOLUME: f32 = 0.6;
/// A change of loudness is spread over about this many samples, so that it makes no click.
const GLIDE: f32 = 256.0;
/// A sound this close is in the listener's own body, and has no side.
const CLOSE: f32 = 64.0;
/// The far ear hears at least this part less.
const SEPARATION: f32 = 0.8;

#[derive(Clone)]
pub(super) struct Source {
    pub recording: Arc<Recording>,
    pub place: Vec3,
    /// It fades to nothing over this distance. If that is infinite, it has no side either.
    pub reach: f32,
    pub volume: f32,
    pub pitch: f32,
    /// Its loudness goes as its nearness to this power. Quake's sounds were made for 1.
    pub falloff: i32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Listener {
    pub place: Vec3,
    pub yaw: f32,
}

struct Voice {
    source: Source,
    /// What tells a loop from the others; `None` for a sound that plays once.
    key: Option<usize>,
    channel: Option<Channel>,
    is_wanted: bool,
    /// In samples of its recording.
    position: f64,
    /// Left and right. `None` until it is first heard.
    gains: Option<Vec2>,
}

#[derive(Default)]
struct Voices {
    voices: Vec<Voice>,
    listener: Listener,
    volume: f32,
    music: Option<Track>,
}

struct Track {
    music: Music,
    /// The two frames that it is between, and how far from the first.
    frames: [Vec2; 2],
    along: f32,
}

impl Track {
    /// Adds itself to `frames`. `None` if it cannot go on.
    fn mix(&mut self, volume: f32, frames: &mut [[f32; 2]]) -> Option<()> {
        let step = (self.music.rate() as f32 / Mixer::RATE as f32).min(16.0);
        for frame in frames {
            while self.along >= 1.0 {
                (self.frames, self.along) =
                    ([self.frames[1], self.music.next_frame()?.into()], self.along - 1.0);
            }
            *frame = (Vec2::from(*frame)
                + self.frames[0].lerp(self.frames[1], self.along) * volume)
                .into();
            self.along += step;
        }
        Some(())
    }
}

/// The game's sound. Its clones share one state, so the game feeds one while a device drains another.
#[derive(Clone, Default)]
pub struct Mixer(Arc<Mutex<Voices>>);

impl Mixer {
    /// Samples a second, in each channel.
    pub const RATE: u32 = 44_100;

    /// Writes the next stretch of sound: left, right, left, right, each from -1 to 1.
    pub fn fill(&self, samples: &mut [f32]) {
        samples.fill(0.0);
        let Voices { voices, listener, volume, music } = &mut *self.lock();
        music.take_if(|track| {
            track.mix(*volume * MUSIC_VOLUME, samples.as_chunks_mut().0).is_none()
        });
        voices.retain_mut(|voice| {
            let goal =
                if voice.is_wanted { listener.gains(&voice.source) * *volume } else { Vec2::ZERO };
            voice.mix(goal, samples.as_chunks_mut().0)
        });
        samples.iter_mut().for_each(|sample| *sample = soften(*sample));
    }

    /// From 0 to 1.
    pub fn set_volume(&self, volume: f32) {
        self.lock().volume = volume;
    }

    /// Ends all that is playing.
    pub fn silence(&self) {
        let state = &mut *self.lock();
        (state.voices, state.music) = Default::default();
    }

    pub fn set_music(&self, music: Option<Music>) {
        self.lock().music = music.map(|music| Track { music, frames: [Vec2::ZERO; 2], along: 0.0 });
    }

    pub(super) fn stop(&self, channel: Channel) {
        self.lock().voices.retain(|voice| voice.channel != Some(channel));
    }

    /// It cuts off what was playing on its channel.
    pub(super) fn play(&self, source: Source, channel: Option<Channel>) {
        if let Some(channel) = channel {
            self.stop(channel);
        }
        let voices = &mut self.lock().voices;
        let mut effects = (0..voices.len()).filter(|&number| voices[number].key.is_none());
        if let (Some(oldest), Some(_)) = (effects.next(), effects.nth(MAX_EFFECTS - 2)) {
            voices.remove(oldest);
        }
        voices.push(Voice {
            source,
            key: None,
            channel,
            is_wanted: true,
            position: 0.0,
            gains: None,
        });
    }

    /// Moves the listener, and says which loops are to sound from now on.
    pub(super) fn listen<'a>(
        &self,
        listener: Listener,
        loops: impl Iterator<Item = (usize, &'a Source)>,
    ) {
        let state = &mut *self.lock();
        state.listener = listener;
        state.voices.iter_mut().for_each(|voice| voice.is_wanted = voice.key.is_none());
        for (key, source) in loops.filter(|it| listener.gains(it.1) != Vec2::ZERO) {
            match state.voices.iter_mut().find(|voice| voice.key == Some(key)) {
                Some(voice) => (voice.source, voice.is_wanted) = (source.clone(), true),
                None => state.voices.push(Voice {
                    source: source.clone(),
                    key: Some(key),
                    channel: None,
                    is_wanted: true,
                    // A row of torches must not crackle in step.
                    position: (key * 7919 % source.recording.samples.len()) as f64,
                    gains: Some(Vec2::ZERO),
                }),
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Voices> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Listener {
    fn gains(&self, source: &Source) -> Vec2 {
        let offset = source.place - self.place;
        let distance = offset.length();
        let nearness = (1.0 - (distance - CLOSE).max(0.0) / source.reach).max(0.0);
        let to_left = Vec2::from_angle(self.yaw.to_radians()).perp().dot(offset.truncate());
        let side =
            if source.reach.is_finite() { SEPARATION * to_left / distance.max(CLOSE) } else { 0.0 };
        // The power of the two together is the same from any side.
        Vec2::new(1.0 + side, 1.0 - side).normalize()
            * (nearness.powi(source.falloff) * source.volume)
    }
}

impl Voice {
    /// Adds itself to `frames`, and says whether there is more of it.
    fn mix(&mut self, goal: Vec2, frames: &mut [[f32; 2]]) -> bool {
        let Recording { rate, samples, loop_start } = &*self.source.recording;
        let step = f64::from(*rate) * f64::from(self.source.pitch) / f64::from(Mixer::RATE);
        let (gains, len) = (self.gains.get_or_insert(goal), samples.len() as f64);
        for frame in frames {
            if self.position >= len {
                // On a channel, a sound that marks a loop goes on until it is cut off, as a door's does.
                let again = match (self.key, self.channel, *loop_start) {
                    (None, None, _) | (None, _, None) => return false,
                    (.., start) => (start.unwrap_or(0) as f64).min(len - 1.0),
                };
                self.position = again + (self.position - len) % (len - again);
            }
            let index = self.position as usize;
            let (here, next) = (samples[index], *samples.get(index + 1).unwrap_or(&samples[0]));
            let sample = here + (next - here) * (self.position - index as f64) as f32;
            *gains += (goal - *gains) / GLIDE;
            *frame = (Vec2::from(*frame) + *gains * sample).into();
            self.position += step;
        }
        // Numbers that shrink for ever become slow to work with.
        if gains.abs_diff_eq(goal, 1e-4) {
            *gains = goal;
        }
        self.is_wanted || *gains != Vec2::ZERO
    }
}

/// Leaves quiet samples alone, and bends loud ones towards 1 where clipping would crackle.
fn soften(sample: f32) -> f32 {
    const KNEE: f32 = 0.75;
    let over = (sample.abs() - KNEE) / (1.0 - KNEE);
    if over <= 0.0 { sample } else { (KNEE + (1.0 - KNEE) * over / (1.0 + over)).copysign(sample) }
}
