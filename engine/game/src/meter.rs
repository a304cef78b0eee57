//! The deterioration meter, and the focus that holds it back.

use serde::{Deserialize, Serialize};

use super::cast::Action;
use super::{Command, Simulation, Sound, TICK};

/// The part of their speed that is left to one who focuses.
const FOCUSED_PACE: f32 = 0.45;
/// Breath comes back at this part of the rate at which it is spent.
const RECOVERY: f32 = 0.5;
/// Focus cannot begin on less breath than this, so that it does not flutter as it runs out.
const LEAST_BREATH: f32 = 0.25;
/// The seconds that the true world takes to come, and to go.
const CLEARING: f32 = 0.35;
const CLOUDING: f32 = 1.2;
/// The heart is heard from here up.
const ALARM: f32 = 0.7;

/// Each number is from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meter {
    pub level: f32,
    /// What is left to focus with.
    pub breath: f32,
    /// How far focus has brought the true world back.
    pub clarity: f32,
    pub focusing: bool,
}

impl Meter {
    /// The level that the player's senses and legs go by.
    pub fn felt(&self) -> f32 {
        self.level * (1.0 - self.clarity)
    }

    /// How much of the world has its second look.
    pub fn shift(&self) -> f32 {
        ((self.felt() - 0.08) / 0.77).clamp(0.0, 1.0)
    }

    /// How much the picture sways.
    pub fn distortion(&self) -> f32 {
        ((self.felt() - 0.25) / 0.75).max(0.0)
    }

    pub fn is_alarming(&self) -> bool {
        self.level >= ALARM
    }
}

impl Simulation {
    /// Whether the level has a meter, and has switched it on.
    pub fn meter_runs(&self) -> bool {
        self.cast.meter.is_some()
            && (self.cast.timers.iter())
                .find(|&&id| self.cast.triggers[id].action == Action::RunMeter)
                .is_some_and(|id| self.state.triggers[id.index()].is_ready(self.state.tick))
    }

    /// Puts the meter back to where it started, as a checkpoint does.
    pub(super) fn calm_meter(&mut self) {
        let level = self.cast.meter.map_or(0.0, |rules| rules.start);
        self.state.meter = Meter { level, breath: 1.0, ..Meter::default() };
    }

    pub(super) fn harm_meter(&mut self, damage: i32) {
        if let Some(rules) = self.cast.meter {
            self.move_meter(rules.harm * damage as f32, 1.0);
        }
    }

    /// Adds `by`, which may be negative, but does not take the meter past `limit`.
    pub(super) fn move_meter(&mut self, by: f32, limit: f32) {
        if self.meter_runs() {
            let level = &mut self.state.meter.level;
            let room = limit - *level;
            *level += by.clamp(room.min(0.0), room.max(0.0));
        }
    }

    /// How many times as high as usual the player jumps.
    pub(super) fn jump_height(&self) -> f32 {
        self.cast.meter.map_or(1.0, |rules| 1.0 + (rules.jump - 1.0) * self.state.meter.felt())
    }

    /// Lets a tick pass, and gives what the player can do of `command`.
    pub(super) fn run_meter(&mut self, command: &Command) -> Command {
        let Some(rules) = self.cast.meter else { return *command };
        let runs = self.meter_runs() && self.state.player.is_tangible();
        let was_focusing = self.state.meter.focusing;
        let meter = &mut self.state.meter;
        let needed = if was_focusing { f32::MIN_POSITIVE } else { LEAST_BREATH };
        let can_focus = rules.focus > 0.0 && meter.breath >= needed && meter.level < 1.0;
        meter.focusing = runs && command.focus && can_focus;
        let (breath, clarity) =
            if meter.focusing { (-1.0, 1.0 / CLEARING) } else { (RECOVERY, -1.0 / CLOUDING) };
        meter.breath = (meter.breath + breath * TICK / rules.focus.max(TICK)).clamp(0.0, 1.0);
        meter.clarity = (meter.clarity + clarity * TICK).clamp(0.0, 1.0);
        if meter.focusing {
            meter.level = (meter.level - rules.rise * TICK).max(0.0);
            if !was_focusing {
                self.sound(Sound::Focus);
            }
            return focused(command);
        }
        if runs {
            meter.level = (meter.level + rules.rise * TICK).min(1.0);
            self.suffer();
        }
        *command
    }

    fn suffer(&mut self) {
        let meter = self.state.meter;
        let beat = if meter.level < 0.88 { 60 } else { 30 };
        if meter.level >= 1.0 {
            self.say(Sound::Lost, "The other world has taken you");
            self.hurt_player(i32::MAX / 2);
        } else if meter.is_alarming() && self.state.tick.is_multiple_of(beat) {
            self.sound(Sound::Heartbeat);
        }
    }
}

/// One who focuses walks slowly, and does not fight.
fn focused(command: &Command) -> Command {
    let way = glam::Vec2::new(command.forward, command.right).clamp_length_max(FOCUSED_PACE);
    Command { forward: way.x, right: way.y, shoot: false, melee: false, ..*command }
}
