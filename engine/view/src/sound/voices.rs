//! Our own sounds, each a few tones and some filtered noise under an envelope.

use std::f32::consts::PI;

use formats::sound::Recording;

use super::synth::{RATE, chime, fade, looped, once, swell, toll};

/// The sound of this name, if we have one.
pub(super) fn make(name: &str) -> Option<Recording> {
    let samples = walking(name)
        .or_else(|| fighting(name))
        .or_else(|| dread(name))
        .or_else(|| ambience(name))?;
    Some(Recording { rate: RATE as u32, samples, loop_start: None })
}

#[rustfmt::skip]
fn walking(name: &str) -> Option<Vec<f32>> {
    Some(match name {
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
        _ => return None,
    })
}

#[rustfmt::skip]
fn fighting(name: &str) -> Option<Vec<f32>> {
    Some(match name {
        "shot" => once(0.45, 0.55, |s, t| {
            let crack = 1.2 * s.band(0, 3000.0) * fade(t, 0.012) + s.rush(1, 260.0 + 2200.0 * fade(t, 0.03)) * fade(t, 0.085);
            let thump = 1.3 * s.tone(0, 52.0 + 170.0 * fade(t, 0.025)) * fade(t, 0.07);
            (crack + thump + 0.3 * s.buzz(1, 300.0 + 1500.0 * fade(t, 0.04)) * fade(t, 0.05)).tanh()
        }),
        "empty" => once(0.14, 0.25, |s, t| (s.band(0, 3200.0) + 0.6 * s.tone(0, 1250.0)) * fade(t % 0.06, 0.004) * fade(t, 0.08)),
        "swing" => once(0.28, 0.3, |s, t| s.band(0, 350.0 + 1700.0 * swell(t, 0.3)) * swell(t, 0.28)),
        "hit" => once(0.22, 0.5, |s, t| s.rush(0, 1800.0 - 7000.0 * t) * fade(t, 0.03) + 1.2 * s.tone(0, 150.0 - 400.0 * t) * fade(t, 0.04)),
        "ricochet" => once(0.35, 0.25, |s, t| s.band(0, 3000.0) * fade(t, 0.01) + 0.3 * s.tone(0, 1500.0 + 1900.0 * fade(t, 0.12)) * fade(t, 0.08)),
        "bolt" => once(0.55, 0.38, |s, t| {
            let pitch = (150.0 + 700.0 * fade(t, 0.12)) * (1.0 + 0.15 * s.tone(2, 46.0));
            (s.buzz(0, pitch) + s.band(0, pitch * 3.0)) * swell(t, 0.55) * fade(t, 0.25)
        }),
        "alert" => once(0.7, 0.42, |s, t| {
            let pitch = (130.0 + 170.0 * swell(t, 0.9)) * (1.0 + 0.05 * s.tone(0, 27.0));
            s.throat(pitch, [520.0 + 340.0 * swell(t, 0.7), 1500.0 - 500.0 * t], 0.7) * swell(t, 0.7)
        }),
        "growl" => once(0.55, 0.42, |s, t| s.throat(84.0 - 44.0 * t, [430.0, 980.0 - 300.0 * t], 0.8) * (1.0 + 0.5 * s.tone(0, 24.0)) * swell(t, 0.55)),
        "pain" => once(0.3, 0.42, |s, t| s.throat(270.0 - 420.0 * t, [780.0 - 700.0 * t, 1350.0], 0.45) * swell(t, 0.3)),
        "fall" => once(1.15, 0.48, |s, t| {
            let groan = s.throat(175.0 - 135.0 * t, [700.0 - 420.0 * t, 1200.0 - 500.0 * t], 0.6) * swell(t, 0.8);
            let thud = (s.rush(0, 420.0) + s.tone(0, 64.0)) * fade((t - 0.72).abs(), if t < 0.72 { 0.002 } else { 0.07 });
            groan + 3.0 * thud
        }),
        "heal" => once(0.8, 0.3, |s, t| chime(t, 0.08, &[392.0, 494.0, 587.0, 784.0], 0.13) + 0.6 * s.bubble(25.0) * fade(t, 0.2)),
        "ammo" => once(0.4, 0.32, |s, t| s.band(0, 2400.0) * fade(t % 0.11, 0.008) * fade(t, 0.1) + 0.4 * toll(t - 0.11, 1320.0, 0.06)),
        "checkpoint" => once(2.4, 0.4, |_, t| toll(t, 392.0, 0.6) + 0.7 * toll(t - 0.22, 587.0, 0.55)),
        "victory" => once(4.0, 0.45, |_, t| {
            let peal = chime(t, 0.18, &[392.0, 523.0, 659.0, 784.0, 659.0, 784.0], 0.22);
            peal + chime((t - 1.15).max(0.0), 0.02, &[262.0, 523.0, 659.0, 784.0, 1047.0], 0.65) * 0.7
        }),
        _ => return None,
    })
}

/// Traps, and the deterioration meter.
#[rustfmt::skip]
fn dread(name: &str) -> Option<Vec<f32>> {
    Some(match name {
        "swish" => once(0.6, 0.4, |s, t| {
            let pass = (t / 0.6 * PI).sin().powi(4);
            (s.band(0, 300.0 + 1300.0 * pass) + 0.15 * s.tone(0, 2300.0 - 700.0 * t)) * pass
        }),
        "scrape" => once(0.45, 0.28, |s, t| (s.rush(0, 380.0) + 0.5 * s.band(1, 1300.0)) * (1.0 + 0.5 * s.buzz(0, 31.0)) * swell(t, 0.45).sqrt()),
        "creak" => once(0.8, 0.35, |s, t| {
            let slip = 26.0 + 90.0 * swell(t, 1.3) + 9.0 * s.tone(0, 7.0);
            s.throat(slip, [900.0 + 500.0 * t, 2100.0], 0.05) * swell(t, 0.8).sqrt() + 5.0 * s.rush(0, 500.0) * fade(t, 0.025)
        }),
        // With an overtone, which small loudspeakers can play.
        "heartbeat" => once(0.55, 0.5, |s, t| {
            let (since, force) = if t < 0.24 { (t, 1.0) } else { (t - 0.24, 0.7) };
            s.buzz(0, 44.0 + 50.0 * fade(since, 0.03)) * swell(since, 0.17) * force
        }),
        "focus" => once(1.0, 0.22, |s, t| (0.7 * s.band(0, 700.0 + 1200.0 * t) + s.tone(0, 660.0) + s.tone(1, 663.0) + 0.5 * s.tone(2, 990.0)) * swell(t, 1.0)),
        "bell" => once(4.0, 0.5, |s, t| toll(t, 196.0, 1.1) + toll(t, 98.7, 0.9) * 0.6 + 0.4 * s.band(0, 1800.0) * fade(t, 0.012)),
        "lost" => once(3.0, 0.5, |s, t| {
            let pitch = 50.0 + 200.0 * fade(t, 0.9);
            let wail = s.buzz(0, pitch) + s.buzz(1, pitch * 1.414) + 0.3 * s.throat(pitch * 1.06, [600.0 - 100.0 * t, 950.0], 0.5);
            wail * swell(t, 3.0) * 0.5 + toll(t, 98.0, 0.9)
        }),
        _ => return None,
    })
}

#[rustfmt::skip]
fn ambience(name: &str) -> Option<Vec<f32>> {
    Some(match name {
        "drone" => looped(4.0, 0.2, |s, _| s.buzz(0, 55.0) + 0.8 * s.buzz(1, 55.5) + 0.3 * s.tone(2, 155.5) + 0.4 * s.rush(0, 220.0)),
        "whispers" => looped(6.0, 0.16, |s, t| {
            let (syllable, vowel) = (s.since(6.0), s.luck);
            let breath = s.band(0, 900.0 + 2300.0 * vowel) + 0.6 * s.band(1, 600.0 + 900.0 * (vowel * 7.0).fract());
            breath * (0.08 + swell(syllable, 0.16 + 0.2 * vowel)) * (1.1 - (t * PI / 1.5).cos())
        }),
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
    })
}
