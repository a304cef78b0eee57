//! Our own sounds, each a few tones and some filtered noise under an envelope.

use std::f32::consts::{PI, TAU};

use formats::sound::Recording;

const RATE: f32 = 22_050.0;
/// A loop's end is blended into its start over this many seconds.
const OVERLAP: f32 = 0.25;

/// The sound of this name, if we have one.
#[rustfmt::skip]
pub(super) fn make(name: &str) -> Option<Recording> {
    let samples = match name {
        "step" => once(0.14, 0.2, |s, t| s.rush(0, 900.0) * fade(t, 0.018) + s.tone(0, 95.0) * fade(t, 0.028)),
        "jump" => once(0.22, 0.14, |s, t| s.band(0, 500.0 + 3000.0 * t) * swell(t, 0.22) + 0.4 * s.tone(0, 120.0) * fade(t, 0.03)),
        "land" => once(0.3, 0.42, |s, t| s.rush(0, 600.0) * fade(t, 0.04) + s.tone(0, 85.0 - 120.0 * t) * fade(t, 0.06)),
        "splash" => once(0.9, 0.5, |s, t| s.band(0, 2600.0 - 2200.0 * t) * fade(t, 0.2) + 0.3 * s.bubble(14.0) * fade(t, 0.4)),
        "hurt" => once(0.28, 0.45, |s, t| s.buzz(0, 190.0 - 260.0 * t) * fade(t, 0.08) + s.rush(0, 1200.0) * fade(t, 0.03)),
        "death" => once(1.2, 0.5, |s, t| s.buzz(0, 160.0 - 95.0 * t) * fade(t, 0.35)),
        "teleport" => once(0.9, 0.4, |s, t| {
            let pitch = 260.0 * (1.0 + 5.0 * t * t) * (1.0 + 0.06 * s.tone(2, 22.0));
            (s.tone(0, pitch) + 0.6 * s.tone(1, pitch * 1.5) + 0.6 * s.band(0, pitch * 3.0)) * swell(t, 0.9)
        }),
        "launch" => once(0.6, 0.4, |s, t| (s.band(0, 250.0 + 2400.0 * t) + 0.4 * s.tone(0, 90.0 + 400.0 * t)) * swell(t, 0.6)),
        "pickup" => once(0.6, 0.3, |_, t| chime(t, 0.07, &[784.0, 1175.0], 0.11)),
        "secret" => once(1.5, 0.35, |_, t| chime(t, 0.11, &[523.0, 659.0, 784.0, 1047.0], 0.25)),
        "message" => once(0.4, 0.16, |_, t| chime(t, 0.0, &[880.0], 0.08)),
        "locked" => once(0.32, 0.35, |s, t| (s.band(0, 1500.0) + s.buzz(0, 150.0)) * fade(t % 0.13, 0.018) * fade(t, 0.2)),
        "button" => once(0.2, 0.35, |s, t| s.band(0, 2600.0) * fade(t % 0.09, 0.005) + 0.5 * s.tone(0, 330.0) * fade(t, 0.03)),
        "start" => once(1.1, 0.35, |s, t| {
            let grind = s.rush(0, 260.0) * (1.0 + 0.4 * s.tone(1, 13.0)) + 0.3 * s.buzz(0, 55.0 + 14.0 * t);
            grind * swell(t, 1.1) + 0.6 * s.band(1, 1100.0) * fade(t, 0.02)
        }),
        "stop" => once(0.5, 0.45, |s, t| s.tone(0, 62.0) * fade(t, 0.09) + (s.rush(0, 500.0) + 0.3 * s.tone(1, 171.0)) * fade(t, 0.05)),
        "wind" => looped(8.0, 0.25, |s, _| {
            let gust = 0.6 * s.tone(0, 1.0 / 8.0) + 0.4 * s.tone(1, 3.0 / 8.0);
            s.rush(0, 380.0 + 200.0 * gust) * (1.0 + 0.5 * gust)
        }),
        "water" => looped(4.0, 0.25, |s, _| s.band(0, 1500.0) + 0.5 * s.rush(1, 400.0) + 0.5 * s.bubble(30.0)),
        "fire" => looped(4.0, 0.3, |s, _| 0.35 * s.rush(0, 170.0) + s.band(1, 3200.0) * fade(s.since(11.0), 0.003) * s.luck),
        "hum" => looped(1.0, 0.07, |s, _| s.buzz(0, 60.0) + 0.5 * s.tone(1, 120.0)),
        "drip" => looped(5.0, 0.25, |s, _| s.bubble(1.3)),
        "birds" => looped(8.0, 0.14, |s, _| {
            let (song, bird) = (s.since(0.9), s.luck);
            let note = song % 0.13;
            s.tone(0, 2400.0 + 1400.0 * bird + 14_000.0 * note * (bird - 0.4)) * swell(note, 0.09) * swell(song, 0.65)
        }),
        _ => return None,
    };
    Some(Recording { rate: RATE as u32, samples })
}

/// `seconds` of sound whose loudest sample is `peak`.
fn render(seconds: f32, peak: f32, voice: fn(&mut Synth, f32) -> f32) -> Vec<f32> {
    let mut synth = Synth { seed: 0x2545_F491, ..Synth::default() };
    let times = (0..(seconds * RATE) as usize).map(|sample| sample as f32 / RATE);
    let samples: Vec<f32> = times.map(|time| voice(&mut synth, time)).collect();
    let loudest = samples.iter().fold(f32::MIN_POSITIVE, |most, sample| sample.abs().max(most));
    samples.into_iter().map(|sample| sample * peak / loudest).collect()
}

/// It starts and ends in silence.
fn once(seconds: f32, peak: f32, voice: fn(&mut Synth, f32) -> f32) -> Vec<f32> {
    let mut samples = render(seconds, peak, voice);
    samples.iter_mut().zip(0..24u8).for_each(|(sample, n)| *sample *= f32::from(n) / 24.0);
    samples.iter_mut().rev().zip(0..255u8).for_each(|(sample, n)| *sample *= f32::from(n) / 255.0);
    samples
}

fn looped(seconds: f32, peak: f32, voice: fn(&mut Synth, f32) -> f32) -> Vec<f32> {
    let mut samples = render(seconds + OVERLAP, peak, voice);
    let tail = samples.split_off((seconds * RATE) as usize);
    for (n, (sample, late)) in samples.iter_mut().zip(&tail).enumerate() {
        *sample = late + (*sample - late) * n as f32 / tail.len() as f32;
    }
    samples
}

/// Falls to about a third in `seconds`.
fn fade(time: f32, seconds: f32) -> f32 {
    (-(time / seconds).min(30.0)).exp()
}

/// Rises and falls once in `seconds`.
fn swell(time: f32, seconds: f32) -> f32 {
    ((time / seconds).min(1.0).sqrt() * PI).sin().powi(2)
}

/// Bells that are struck `gap` seconds apart.
fn chime(time: f32, gap: f32, pitches: &[f32], ring: f32) -> f32 {
    let bell = |(n, pitch): (usize, &f32)| {
        let time = (time - gap * n as f32).max(0.0);
        ((TAU * pitch * time).sin() + 0.25 * (2.0 * TAU * pitch * time).sin()) * fade(time, ring)
    };
    pitches.iter().enumerate().map(bell).sum()
}

/// A few oscillators and filters. Each is to be asked once for each sample.
#[derive(Default)]
struct Synth {
    seed: u32,
    phases: [f32; 4],
    /// The low and the middle band of each filter.
    filters: [[f32; 2]; 2],
    age: f32,
    /// From 0 to 1, drawn afresh at each of the happenings that [`Self::since`] counts from.
    luck: f32,
}

impl Synth {
    /// From 0 to 1.
    fn random(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.seed >> 8) as f32 / (1 << 24) as f32
    }

    fn tone(&mut self, oscillator: usize, pitch: f32) -> f32 {
        let phase = &mut self.phases[oscillator];
        *phase = (*phase + pitch / RATE).fract();
        (*phase * TAU).sin()
    }

    /// A tone that is rich in overtones.
    fn buzz(&mut self, oscillator: usize, pitch: f32) -> f32 {
        let wave = 3.0 * self.tone(oscillator, pitch);
        wave / (1.0 + wave.abs())
    }

    /// Noise through a state-variable filter, about as loud at any pitch.
    fn filtered(&mut self, filter: usize, pitch: f32) -> [f32; 2] {
        let (noise, step) = (self.random() * 2.0 - 1.0, (TAU * pitch / RATE).clamp(0.01, 0.95));
        let [low, band] = &mut self.filters[filter];
        *low += step * *band;
        *band += step * (noise - *low - *band);
        [*low, *band].map(|part| part / step.sqrt())
    }

    /// Noise below `pitch`.
    fn rush(&mut self, filter: usize, pitch: f32) -> f32 {
        self.filtered(filter, pitch)[0]
    }

    /// Noise around `pitch`.
    fn band(&mut self, filter: usize, pitch: f32) -> f32 {
        self.filtered(filter, pitch)[1]
    }

    /// Seconds since something that happens by chance, `often` times a second.
    fn since(&mut self, often: f32) -> f32 {
        self.age += RATE.recip();
        if self.age * often > 0.5 && self.random() < 2.0 * often / RATE {
            (self.age, self.luck) = (0.0, self.random());
        }
        self.age
    }

    /// A bubble's pitch rises as it dies away.
    fn bubble(&mut self, often: f32) -> f32 {
        let age = self.since(often);
        let pitch = (500.0 + 900.0 * self.luck) * (1.0 + 14.0 * age.min(0.2));
        self.tone(3, pitch) * fade(age, 0.02) * (1.0 - fade(age, 0.001))
    }
}
