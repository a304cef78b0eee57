//! What an enemy does next.
//!
//! ```text
//! Idle ⇄ Patrol → Alert → Chase ⇄ Melee, Shoot, Flinch
//!  ↑________________________|  when its quarry is dead, or long lost
//! ```

use glam::{Vec3, Vec3Swizzles};

use super::{ATTACK_SECONDS, Blow, Doing, Quarry};
use crate::cast::Enemy;
use crate::{Event, Simulation, Sound, ticks};

/// Each enemy looks about once in this many ticks, and not all in the same one.
const GLANCE_TICKS: u32 = 8;
const ALERT_SECONDS: f32 = 0.4;
const FLINCH_SECONDS: f32 = 0.35;
/// Between one attack and the next.
const BREATH_SECONDS: f32 = 0.25;
/// It gives up on one whom it has neither seen nor heard for this long.
const MEMORY_SECONDS: f32 = 20.0;
const PATROL_SPEED: f32 = 55.0;
/// From origin to origin: where it starts a blow, and how far the blow reaches.
const STRIKES_FROM: f32 = 64.0;
const BLOW_REACH: f32 = 80.0;
const BLOW_PUSH: f32 = 220.0;
/// It throws from no nearer than this.
const THROWS_FROM: f32 = 128.0;

impl Simulation {
    pub(super) fn run_enemies(&mut self) {
        if self.cast.enemies.is_empty() {
            return;
        }
        let (cast, quarries) = (self.cast.clone(), self.quarries());
        self.muster();
        for (number, kind) in cast.enemies.iter().enumerate() {
            self.fly_bolt(number, &quarries);
            if self.state.enemies[number].doing == Doing::Absent {
                continue;
            }
            let glances = (self.state.tick + number as u32).is_multiple_of(GLANCE_TICKS);
            if glances && self.state.enemies[number].is_alive() {
                self.look(number, &quarries);
                self.feel_triggers(number);
            }
            if self.keep_footing(number) {
                let wanted = self.state.enemies[number].quarry;
                self.decide(number, kind, quarries.iter().find(|it| it.who == wanted));
            }
            self.state.enemies[number].end_tick();
        }
    }

    fn decide(&mut self, number: usize, kind: &Enemy, quarry: Option<&Quarry>) {
        let (tick, enemy) = (self.state.tick, &self.state.enemies[number]);
        let age = tick.saturating_sub(enemy.since);
        let quarry = if tick < enemy.sensed_at + ticks(MEMORY_SECONDS) { quarry } else { None };
        match (enemy.doing, quarry) {
            (Doing::Absent | Doing::Dead, _) => {}
            (Doing::Idle, _) if enemy.corner.is_some() && tick >= enemy.plan_at && !kind.holds => {
                self.begin(number, Doing::Patrol);
            }
            (Doing::Idle, _) => {}
            (Doing::Patrol, _) => self.patrol(number, kind),
            (Doing::Flinch, _) if age < ticks(FLINCH_SECONDS) => {}
            (Doing::Alert, Some(quarry)) if age < ticks(ALERT_SECONDS) => {
                self.turn_to(number, quarry.origin);
            }
            (Doing::Melee | Doing::Shoot, _) if age < ticks(ATTACK_SECONDS) => {
                quarry.into_iter().for_each(|quarry| self.attack(number, kind, quarry, age));
            }
            (_, None) => self.begin(number, Doing::Idle),
            (Doing::Chase, Some(quarry)) => self.chase(number, kind, quarry, age),
            (_, Some(_)) => self.begin(number, Doing::Chase),
        }
    }

    fn patrol(&mut self, number: usize, kind: &Enemy) {
        let enemy = &self.state.enemies[number];
        let Some(corner) = enemy.corner.and_then(|at| kind.patrol.get(at)) else {
            self.state.enemies[number].corner = None;
            return self.begin(number, Doing::Idle);
        };
        let left = corner.origin - enemy.origin;
        if left.xy().length() > 24.0 || left.z.abs() > 64.0 {
            return self.make_for(number, corner.origin, PATROL_SPEED);
        }
        if corner.wait > 0 {
            self.begin(number, Doing::Idle);
        }
        let enemy = &mut self.state.enemies[number];
        (enemy.corner, enemy.plan_at) = (corner.next, self.state.tick + corner.wait);
    }

    fn chase(&mut self, number: usize, kind: &Enemy, quarry: &Quarry, age: u32) {
        let (tick, enemy) = (self.state.tick, &self.state.enemies[number]);
        let gap = enemy.origin.distance(quarry.origin);
        let is_rested = enemy.sees && age >= ticks(BREATH_SECONDS);
        let is_loaded = kind.breed.bolt.is_some() && tick >= enemy.bolt_at && enemy.bolt.is_none();
        let in_range = (kind.holds || gap > THROWS_FROM) && gap < kind.sight;
        if is_rested && gap < STRIKES_FROM {
            self.begin(number, Doing::Melee);
        } else if is_rested && is_loaded && in_range {
            self.begin(number, Doing::Shoot);
        } else if kind.holds || (enemy.sees && gap < STRIKES_FROM * 0.75) {
            self.turn_to(number, quarry.origin);
        } else if enemy.sees && (THROWS_FROM..kind.breed.standoff).contains(&gap) {
            self.turn_to(number, quarry.origin);
            self.step(number, Default::default());
        } else {
            self.make_for(number, quarry.origin, kind.breed.speed);
        }
    }

    fn attack(&mut self, number: usize, kind: &Enemy, quarry: &Quarry, age: u32) {
        let lands = ticks(ATTACK_SECONDS / 2.0);
        let enemy = self.state.enemies[number];
        let (way, gap) = (quarry.origin - enemy.origin).normalize_and_length();
        if age < lands {
            self.turn_to(number, quarry.origin);
            // It leans into its blow, so that backing off slowly is not enough.
            if enemy.doing == Doing::Melee && !kind.holds && gap > STRIKES_FROM * 0.75 {
                self.step(number, enemy.facing.xy() * kind.breed.speed * 0.6);
            }
        } else if age == lands && enemy.doing == Doing::Shoot {
            self.throw_bolt(number, quarry);
        } else if age == lands {
            self.events.push(Event::Sound(Sound::Swing, enemy.origin));
            let push = way.with_z(0.0).normalize_or(enemy.facing);
            let at = quarry.origin + Vec3::Z * 16.0;
            if gap < BLOW_REACH && push.dot(enemy.facing) > 0.5 && self.is_clear(enemy.eye(), at) {
                let (by, damage) = (super::Target::Enemy(number), kind.breed.blow);
                self.hit(quarry.who, Blow { by, damage, push: push * BLOW_PUSH, at });
            }
        }
    }
}
