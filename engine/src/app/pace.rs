//! Holding the frame rate on a slow machine, by drawing fewer pixels.

use std::time::Duration;

use super::settings::{Dial, Settings};

/// A verdict is taken from the median of this many frames, so that a stall or two changes nothing.
const FRAMES_JUDGED: usize = 15;
/// Parts of a frame's time slot. Drawing may take the first, as the window needs some too. The
/// scale is cut to cost the second, and grows again below the third.
const TOO_SLOW: f32 = 0.8;
const AIM: f32 = 0.65;
const ROOM_TO_GROW: f32 = 0.55;
/// One step up costs at most its square, which leads from `ROOM_TO_GROW` to less than `TOO_SLOW`.
const GROWTH: f32 = 1.12;
/// Below this, the picture loses more than the frame rate gains.
const LEAST_PART: f32 = 0.25;

pub(super) struct Pace {
    /// Of the render scale in the settings.
    part: f32,
    costs: Vec<f32>,
}

impl Pace {
    pub fn new() -> Self {
        Self { part: 1.0, costs: Vec::with_capacity(FRAMES_JUDGED) }
    }

    /// How many pixels to draw across, for each that the window has.
    pub fn scale(&self, settings: &Settings) -> f32 {
        self.part * settings.get(Dial::RenderScale) / 100.0
    }

    pub fn note_frame_cost(&mut self, cost: Duration, settings: &Settings) {
        self.costs.push(cost.as_secs_f32());
        if self.costs.len() < FRAMES_JUDGED {
            return;
        }
        let median = *self.costs.select_nth_unstable_by(FRAMES_JUDGED / 2, f32::total_cmp).1;
        self.costs.clear();
        let load = median * settings.get(Dial::HeldFrameRate).min(settings.get(Dial::FrameCap));
        let change = match load {
            TOO_SLOW.. => (AIM / load).sqrt(),
            ..ROOM_TO_GROW => GROWTH,
            _ => 1.0,
        };
        self.part = (self.part * change).clamp(LEAST_PART, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cost in milliseconds of each of 600 frames, on a machine where `pixels` of it go with the area.
    fn play(pace: &mut Pace, settings: &Settings, pixels: impl Fn(u32) -> f32) -> Vec<f32> {
        let frame = |number| {
            let cost = 2.0 + pixels(number) * pace.scale(settings).powi(2);
            pace.note_frame_cost(Duration::from_secs_f32(cost / 1e3), settings);
            cost
        };
        (0..600).map(frame).collect()
    }

    #[test]
    fn a_slow_machine_settles_at_the_held_rate_and_recovers_when_it_can() {
        let settings = Settings::default();
        let slot = 1e3 / settings.get(Dial::HeldFrameRate);
        for pixels in [25.0, 40.0, 90.0, 200.0] {
            let pace = &mut Pace::new();
            let settled = &play(pace, &settings, |_| pixels)[60..];
            assert!(settled.iter().all(|&cost| cost == settled[0]), "the scale hunts");
            assert!((slot / 2.0..slot).contains(&settled[0]), "{pixels}: {}", settled[0]);
            play(pace, &settings, |_| 5.0);
            assert_eq!(pace.scale(&settings), 1.0);
        }
    }

    #[test]
    fn stalls_cost_no_pixels() {
        let stalls = |frame| if frame % 4 == 0 { 100.0 } else { 1.0 };
        let costs = play(&mut Pace::new(), &Settings::default(), stalls);
        assert!(costs.iter().all(|cost| [3.0, 102.0].contains(cost)));
    }

    #[test]
    fn a_rate_of_nought_keeps_the_scale_that_was_chosen() {
        let file = b"hold_frame_rate = 0\nrender_scale = 50";
        let settings = Settings::parse(file, &mut Default::default()).unwrap();
        assert!(play(&mut Pace::new(), &settings, |_| 400.0).iter().all(|&cost| cost == 102.0));
    }
}
