//! The oscillators, filters and envelopes that our sounds are made of.

use std::f32::consts::{PI, TAU};

pub(super) const RATE: f32 = 22_050.0;
/// A loop's end is blended into its start over this many seconds.
const OVERLAP: f32 = 0.25;

/// `seconds` of sound whose loudest sample is `peak`.
fn render(seconds: f32, peak: f32, voice: fn(&mut Synth, f32) -> f32) -> Vec<f32> {
    let mut synth = Synth { seed: 0x2545_F491, ..Synth::default() };
    let times = (0..(seconds * RATE) as usize).map(|sample| sample as f32 / RATE);
    let samples: Vec<f32> = times.map(|time| voice(&mut synth, time)).collect();
    let loudest = samples.iter().fold(f32::MIN_POSITIVE, |most, sample| sample.abs().max(most));
    samples.into_iter().map(|sample| sample * peak / loudest).collect()
}

/// It starts and ends in silence.
pub(super) fn once(seconds: f32, peak: f32, voice: fn(&mut Synth, f32) -> f32) -> Vec<f32> {
    let mut samples = render(seconds, peak, voice);
    samples.iter_mut().zip(0..24u8).for_each(|(sample, n)| *sample *= f32::from(n) / 24.0);
    samples.iter_mut().rev().zip(0..255u8).for_each(|(sample, n)| *sample *= f32::from(n) / 255.0);
    samples
}

pub(super) fn looped(seconds: f32, peak: f32, voice: fn(&mut Synth, f32) -> f32) -> Vec<f32> {
    let mut samples = render(seconds + OVERLAP, peak, voice);
    let tail = samples.split_off((seconds * RATE) as usize);
    for (n, (sample, late)) in samples.iter_mut().zip(&tail).enumerate() {
        *sample = late + (*sample - late) * n as f32 / tail.len() as f32;
    }
    samples
}

/// Falls to about a third in `seconds`.
pub(super) fn fade(time: f32, seconds: f32) -> f32 {
    (-(time / seconds).min(30.0)).exp()
}

/// Rises and falls once in `seconds`.
pub(super) fn swell(time: f32, seconds: f32) -> f32 {
    ((time / seconds).min(1.0).sqrt() * PI).sin().powi(2)
}

/// Bells that are struck `gap` seconds apart.
pub(super) fn chime(time: f32, gap: f32, pitches: &[f32], ring: f32) -> f32 {
    let bell = |(n, pitch): (usize, &f32)| {
        let time = (time - gap * n as f32).max(0.0);
        ((TAU * pitch * time).sin() + 0.25 * (2.0 * TAU * pitch * time).sin()) * fade(time, ring)
    };
    pitches.iter().enumerate().map(bell).sum()
}

/// Struck metal, whose overtones are out of tune with each other and die away first.
pub(super) fn toll(time: f32, pitch: f32, ring: f32) -> f32 {
    let time = time.max(0.0);
    let partial =
        |ratio: f32| (TAU * pitch * ratio * time).sin() * fade(time * ratio, ring) / ratio;
    [1.0, 2.0, 2.4, 3.01, 4.17].map(partial).iter().sum()
}

/// A few oscillators and filters. Each is to be asked once for each sample.
#[derive(Default)]
pub(super) struct Synth {
    seed: u32,
    phases: [f32; 4],
    /// The low and the middle band of each filter.
    filters: [[f32; 2]; 2],
    /// The same for each of the two resonances of a voice.
    formants: [[f32; 2]; 2],
    age: f32,
    /// From 0 to 1, drawn afresh at each of the happenings that [`Self::since`] counts from.
    pub luck: f32,
}

impl Synth {
    /// From 0 to 1.
    fn random(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.seed >> 8) as f32 / (1 << 24) as f32
    }

    pub fn tone(&mut self, oscillator: usize, pitch: f32) -> f32 {
        let phase = &mut self.phases[oscillator];
        *phase = (*phase + pitch / RATE).fract();
        (*phase * TAU).sin()
    }

    /// A tone that is rich in overtones.
    pub fn buzz(&mut self, oscillator: usize, pitch: f32) -> f32 {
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
    pub fn rush(&mut self, filter: usize, pitch: f32) -> f32 {
        self.filtered(filter, pitch)[0]
    }

    /// Noise around `pitch`.
    pub fn band(&mut self, filter: usize, pitch: f32) -> f32 {
        self.filtered(filter, pitch)[1]
    }

    /// A voice at `pitch`, through a mouth with two resonances. `rasp` is from 0, sung, to 1.
    pub fn throat(&mut self, pitch: f32, vowel: [f32; 2], rasp: f32) -> f32 {
        let noise = self.random() * 2.0 - 1.0;
        self.phases[3] = (self.phases[3] + pitch * (1.0 + 2.0 * rasp * noise) / RATE).fract();
        let cords = (1.0 - 2.0 * self.phases[3]) * (1.0 + 1.5 * rasp * noise);
        let resonate = |([low, band], formant): (&mut [f32; 2], f32)| {
            let step = TAU * formant / RATE;
            *low += step * *band;
            *band += step * (cords - *low - 0.18 * *band);
            *band
        };
        self.formants.iter_mut().zip(vowel).map(resonate).sum()
    }

    /// Seconds since something that happens by chance, `often` times a second.
    pub fn since(&mut self, often: f32) -> f32 {
        self.age += RATE.recip();
        if self.age * often > 0.5 && self.random() < 2.0 * often / RATE {
            (self.age, self.luck) = (0.0, self.random());
        }
        self.age
    }

    /// A bubble's pitch rises as it dies away.
    pub fn bubble(&mut self, often: f32) -> f32 {
        let age = self.since(often);
        let pitch = (500.0 + 900.0 * self.luck) * (1.0 + 14.0 * age.min(0.2));
        self.tone(3, pitch) * fade(age, 0.02) * (1.0 - fade(age, 0.001))
    }
}
