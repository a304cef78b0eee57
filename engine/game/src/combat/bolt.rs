//! The bolts that enemies throw. Unlike a bullet, one is slow enough to step away from.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use world::Sweep;

use super::{Blow, COVER, EnemyState, Quarry, Target, entry};
use crate::save::triple;
use crate::{Effect, Event, Simulation, Sound, TICK, ticks};

const SPEED: f32 = 480.0;
const RADIUS: f32 = 4.0;
const PUSH: f32 = 140.0;
/// After this it has burnt out.
const LIFE_SECONDS: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bolt {
    #[serde(with = "triple")]
    pub origin: Vec3,
    /// Of unit length.
    #[serde(with = "triple")]
    pub way: Vec3,
    pub(super) age: u32,
}

impl Bolt {
    /// Where it will be after `ticks` more, which may be a part of one or less than none.
    pub fn after(&self, ticks: f32) -> Vec3 {
        self.origin + self.way * SPEED * TICK * ticks
    }
}

impl EnemyState {
    /// Where its bolt gathers, and starts from.
    pub fn hand(&self) -> Vec3 {
        self.origin + self.facing * 15.0 + (self.facing.xy().perp() * -7.0).extend(24.0)
    }
}

impl Simulation {
    pub(super) fn throw_bolt(&mut self, number: usize, quarry: &Quarry) {
        let Some((_, seconds)) = self.cast.enemies[number].breed.bolt else { return };
        let (tick, enemy) = (self.state.tick, &mut self.state.enemies[number]);
        let origin = enemy.hand();
        let way = (quarry.origin + Vec3::Z * 10.0 - origin).normalize_or(enemy.facing);
        enemy.bolt = Some(Bolt { origin, way, age: 0 });
        // The odd ticks put a group out of step.
        enemy.bolt_at = tick + ticks(seconds - 0.4) + (tick + 17 * number as u32) % 31;
        self.events.push(Event::Sound(Sound::Bolt, origin));
    }

    pub(super) fn fly_bolt(&mut self, number: usize, quarries: &[Quarry]) {
        let Some(bolt) = self.state.enemies[number].bolt else { return };
        let (trace, _) = self.solids().trace(&Sweep::ray(bolt.origin, bolt.after(1.0), COVER));
        let length = trace.fraction * SPEED * TICK;
        let is_met =
            |it: &&Quarry| entry(it.body().grown(RADIUS), bolt.origin, bolt.way, length).is_some();
        let victim = quarries.iter().find(is_met);
        if victim.is_none() && !trace.hit() && bolt.age < ticks(LIFE_SECONDS) {
            self.state.enemies[number].bolt =
                Some(Bolt { origin: trace.end, age: bolt.age + 1, ..bolt });
            return;
        }
        self.burst_bolt(number);
        if let Some((victim, (damage, _))) = victim.zip(self.cast.enemies[number].breed.bolt) {
            let blow =
                Blow { by: Target::Enemy(number), damage, push: bolt.way * PUSH, at: bolt.origin };
            self.hit(victim.who, blow);
        }
    }

    pub(super) fn burst_bolt(&mut self, number: usize) {
        if let Some(Bolt { origin, .. }) = self.state.enemies[number].bolt.take() {
            self.events.push(Event::Sound(Sound::Ricochet, origin));
            self.events.push(Event::Effect(Effect::Bolt, origin));
        }
    }
}
