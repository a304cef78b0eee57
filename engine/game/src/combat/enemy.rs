//! All that changes about an enemy, and what harm does to it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::bolt::Bolt;
use super::{Blow, Target};
use crate::angle::heading;
use crate::cast::Enemy;
use crate::save::triple;
use crate::solids::Solids;
use crate::{Effect, Event, Simulation, Sound, TICK, ticks};

/// The length of a blow or a throw. It lands half way, so there is time to see it coming.
pub const ATTACK_SECONDS: f32 = 0.8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doing {
    Absent,
    #[default]
    Idle,
    Patrol,
    /// It has just noticed someone, and turns to them.
    Alert,
    Chase,
    Melee,
    Shoot,
    Flinch,
    Dead,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EnemyState {
    #[serde(with = "triple")]
    pub origin: Vec3,
    /// Level, and of unit length.
    #[serde(with = "triple")]
    pub facing: Vec3,
    pub health: i32,
    pub doing: Doing,
    /// The tick at which it began to.
    pub since: u32,
    /// What it did before, and for how many ticks, so that one clip can fade into the next.
    pub before: (Doing, u32),
    pub hurt_at: Option<u32>,
    pub bolt: Option<Bolt>,
    /// Its speed of late, and how far it has walked in all.
    pub pace: f32,
    pub walked: f32,
    /// The speed that it has from a push or a fall.
    #[serde(with = "triple")]
    pub(super) drift: Vec3,
    /// It stands on the level itself, which will not go from under it.
    pub(super) settled: bool,
    pub(super) quarry: Target,
    /// The tick at which it last saw or heard its quarry.
    pub(super) sensed_at: u32,
    pub(super) sees: bool,
    /// Where it is walking to, and the tick at which it thinks again.
    #[serde(with = "triple")]
    pub(super) heading: Vec3,
    pub(super) plan_at: u32,
    /// The ticks from which it can throw, and flinch, again.
    pub(super) bolt_at: u32,
    pub(super) flinch_at: u32,
    /// The corner of its patrol that is next.
    pub(super) corner: Option<usize>,
    /// Where it is drawn, a tick ago and now. That glides where the origin jumps by a stair.
    #[serde(with = "triple")]
    was_shown: Vec3,
    #[serde(with = "triple")]
    shown: Vec3,
}

impl EnemyState {
    pub fn new(enemy: &Enemy, solids: &Solids) -> Self {
        let mut state = Self {
            facing: heading(enemy.start.yaw).extend(0.0),
            health: enemy.breed.health,
            doing: if enemy.lurks { Doing::Absent } else { Doing::Idle },
            corner: (!enemy.patrol.is_empty()).then_some(0),
            ..Self::default()
        };
        state.put(solids.room_near(enemy.start.origin, 64.0).unwrap_or(enemy.start.origin));
        state
    }

    pub fn is_alive(&self) -> bool {
        !matches!(self.doing, Doing::Absent | Doing::Dead)
    }

    /// Whether it has yet to notice anyone.
    pub fn is_calm(&self) -> bool {
        matches!(self.doing, Doing::Idle | Doing::Patrol)
    }

    /// Whether a game that is at `tick` could have left it so.
    pub(crate) fn is_possible(&self, tick: u32) -> bool {
        self.health >= 0 && self.sensed_at.max(self.hurt_at.unwrap_or(0)) <= tick
    }

    /// Where to draw it, `blend` of the way from the last tick to this one.
    pub fn shown(&self, blend: f32) -> Vec3 {
        self.was_shown.lerp(self.shown, blend)
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.origin + Vec3::Z * 20.0
    }

    pub(super) fn put(&mut self, origin: Vec3) {
        (self.origin, self.heading, self.shown, self.was_shown) = (origin, origin, origin, origin);
        self.settled = false;
    }

    /// Notes how far it has come in this tick.
    pub(super) fn end_tick(&mut self) {
        let moved = (self.origin - self.shown).with_z(0.0).length();
        let speed =
            if matches!(self.doing, Doing::Patrol | Doing::Chase) { moved / TICK } else { 0.0 };
        self.pace += (speed - self.pace).clamp(-20.0, 20.0);
        self.walked += moved;
        let lag = (self.shown.z - self.origin.z).clamp(-36.0, 36.0);
        let lag = if lag.abs() < 0.1 { 0.0 } else { lag * 0.7 };
        (self.was_shown, self.shown) = (self.shown, self.origin + Vec3::Z * lag);
    }
}

impl Simulation {
    /// Cuts an enemy, but not at every tick that a blade takes to pass through it.
    pub(crate) fn cut_enemy(&mut self, number: usize, damage: i32) {
        let EnemyState { origin: at, hurt_at, .. } = self.state.enemies[number];
        if damage > 0 && hurt_at.is_none_or(|last| self.state.tick >= last + ticks(0.25)) {
            let blow = Blow { by: Target::Wall, damage, push: Vec3::ZERO, at };
            self.hit(Target::Enemy(number), blow);
        }
    }

    /// Does what an enemy does when it is the target of a signal.
    pub fn summon_enemy(&mut self, number: usize) {
        if !self.fights() || self.is_guest() || self.state.enemies[number].health == 0 {
            return;
        }
        if self.state.enemies[number].doing == Doing::Absent {
            self.begin(number, Doing::Idle);
        }
        let origin = self.state.enemies[number].origin;
        let gap = |it: &super::Quarry| it.origin.distance_squared(origin) as u32;
        if let Some(nearest) = self.quarries().into_iter().min_by_key(gap) {
            self.rouse(number, nearest.who);
        }
    }

    /// Takes an enemy away for good, for a `killtarget`. One that has yet to appear never will.
    pub(crate) fn remove_enemy(&mut self, number: usize) {
        if self.is_guest() {
            return;
        }
        self.state.enemies[number].health = 0;
        if self.state.enemies[number].is_alive() {
            self.begin(number, Doing::Absent);
        }
    }

    pub(super) fn hurt_enemy(&mut self, number: usize, blow: Blow) {
        let tick = self.state.tick;
        let Some(enemy) = self.state.enemies.get_mut(number).filter(|it| it.is_alive()) else {
            return;
        };
        let Enemy { breed, entity, .. } = self.cast.enemies[number];
        (enemy.health, enemy.hurt_at) = ((enemy.health - blow.damage).max(0), Some(tick));
        enemy.drift += blow.push.with_z(0.0) / breed.weight;
        if enemy.health == 0 {
            self.begin(number, Doing::Dead);
            self.credit(blow.by);
            return self.fire(entity);
        }
        let flinches = tick >= enemy.flinch_at;
        if matches!(blow.by, Target::Player | Target::Fighter(_)) {
            (enemy.quarry, enemy.sensed_at) = (blow.by, tick);
        }
        if flinches {
            enemy.flinch_at = tick + ticks(breed.poise);
            self.begin(number, Doing::Flinch);
        } else {
            self.rouse(number, blow.by);
        }
    }

    /// Changes what an enemy is doing, with the sound that tells the player so.
    pub(super) fn begin(&mut self, number: usize, doing: Doing) {
        let (tick, enemy) = (self.state.tick, &mut self.state.enemies[number]);
        let origin = enemy.origin;
        if enemy.doing == Doing::Absent && doing != Doing::Dead {
            self.events.push(Event::Sound(Sound::Teleport, origin));
            self.events.push(Event::Effect(Effect::Teleport, origin));
        }
        enemy.before = (enemy.doing, tick.saturating_sub(enemy.since));
        (enemy.doing, enemy.since, enemy.plan_at) = (doing, tick, tick);
        let sound = match doing {
            Doing::Alert => Sound::Alert,
            Doing::Melee | Doing::Shoot => Sound::Growl,
            Doing::Flinch => Sound::Pain,
            Doing::Dead => Sound::Fall,
            _ => return,
        };
        self.events.push(Event::Sound(sound, origin));
    }
}
