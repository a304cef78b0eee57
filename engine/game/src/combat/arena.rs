//! A shared fight, as the server's game runs it.
//!
//! A player's game says what its shot hit, since that is what the player saw. The server's sees that
//! this could be so, and alone keeps count of health, so that all agree on it.

use glam::Vec3;
use world::{Contents, Sweep};

use super::{Attack, Blow, Target};
use crate::cast::Goods;
use crate::{FULL_HEALTH, Simulation, ticks};

/// Any more players only watch.
pub(super) const MAX_FIGHTERS: usize = 64;

const DEAD_SECONDS: f32 = 2.0;
/// After coming back, one cannot be hit for this long.
const GRACE_SECONDS: f32 = 1.0;
const PICKUP_SECONDS: f32 = 20.0;
/// How far from where the server has something a player may have seen it: about a second's run.
const LEEWAY: f32 = 320.0;
/// Attacks that were held up by a lost datagram arrive together. This many seconds' worth may.
const BACKLOG_SECONDS: f32 = 2.0;

/// What a player's game tells the server's of a fight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Shoot {
        from: Vec3,
        to: Vec3,
        target: Target,
    },
    Swing {
        eye: Vec3,
    },
    Take(usize),
    /// The level has done them this much harm.
    Suffer(u16),
}

/// A player in a shared fight. Its counters wrap, so that a state which is skipped loses nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fighter {
    pub id: u16,
    pub health: i32,
    /// Players and enemies that they have killed.
    pub kills: u16,
    pub deaths: u16,
    /// The player who killed them last, or 0.
    pub(super) killer: u16,
    pub(super) ammo_found: u16,
    pub(super) shots: u8,
    pub(super) swings: u8,
    pub(super) blows: u8,
    /// Where their last shot went, and the push of the last blow that they took.
    pub(super) aim: Vec3,
    pub(super) push: Vec3,
    // The rest is known only to the server.
    pub(super) origin: Vec3,
    pub(super) velocity: Vec3,
    pub(super) died_at: Option<u32>,
    pub(super) ready_at: u32,
}

#[derive(Clone, Debug)]
pub struct Arena {
    pub(super) places: Vec<Option<Fighter>>,
}

impl Default for Arena {
    fn default() -> Self {
        Self { places: vec![None; MAX_FIGHTERS] }
    }
}

impl Arena {
    pub fn fighters(&self) -> impl Iterator<Item = &Fighter> {
        self.places.iter().flatten()
    }

    /// Notes who is in the level now: each player's number, origin and velocity.
    pub fn seat(&mut self, players: &[(u16, Vec3, Vec3)]) {
        for place in &mut self.places {
            place.take_if(|fighter| players.iter().all(|player| player.0 != fighter.id));
        }
        for &(id, origin, velocity) in players {
            let own = self.places.iter().position(|it| it.is_some_and(|it| it.id == id));
            if let Some(at) = own.or_else(|| self.places.iter().position(Option::is_none)) {
                let new = Fighter { id, health: FULL_HEALTH, ..Fighter::default() };
                let fighter = self.places[at].get_or_insert(new);
                (fighter.origin, fighter.velocity) = (origin, velocity);
            }
        }
    }
}

impl Simulation {
    fn fighter_mut(&mut self, id: u16) -> Option<&mut Fighter> {
        self.arena.as_mut()?.places.iter_mut().flatten().find(|fighter| fighter.id == id)
    }

    /// Does what a player has done, if they could have.
    pub(crate) fn judge(&mut self, id: u16, act: Act) {
        let (tick, by) = (self.state.tick, Target::Fighter(id));
        let Some(fighter) = self.fighter_mut(id).filter(|it| it.health > 0) else { return };
        let origin = fighter.origin;
        let mut may = |attack: Attack, from: Vec3| {
            let may =
                fighter.ready_at <= tick + ticks(BACKLOG_SECONDS) && from.distance(origin) < LEEWAY;
            if may {
                fighter.ready_at = fighter.ready_at.max(tick) + attack.ticks();
            }
            may
        };
        match act {
            Act::Shoot { from, to, target } if may(Attack::Shot, from) => {
                (fighter.shots, fighter.aim) = (fighter.shots.wrapping_add(1), to);
                let is_there =
                    self.bodies(by).any(|it| it.0 == target && it.1.grown(LEEWAY).contains(to));
                let target =
                    if is_there && self.has_line(from, to) { target } else { Target::Nothing };
                self.launch(by, from, to, target);
            }
            Act::Swing { eye } if may(Attack::Swing, eye) => {
                fighter.swings = fighter.swings.wrapping_add(1);
                self.strike_around(by, eye);
            }
            Act::Take(number) => self.award(id, origin, number),
            Act::Suffer(damage) => {
                let (damage, push) = (damage.into(), Vec3::ZERO);
                self.hurt_fighter(id, Blow { by: Target::Wall, damage, push, at: origin });
            }
            _ => {}
        }
    }

    /// The ray went from the eye, which is a little above the muzzle and may just clear a sill.
    fn has_line(&self, muzzle: Vec3, to: Vec3) -> bool {
        let asides = [Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        let rays = asides.map(|aside| Sweep::ray(muzzle + aside * 5.0, to, Contents::SOLID));
        rays.iter().any(|ray| !self.level.trace(ray).hit())
    }

    fn award(&mut self, id: u16, origin: Vec3, number: usize) {
        let Some(&pickup) = self.cast.pickups.get(number) else { return };
        let is_there = self.lies_there(number) && pickup.foot.distance(origin) < LEEWAY;
        if !is_there {
            return;
        }
        let Some(fighter) = self.fighter_mut(id) else { return };
        match pickup.goods {
            Goods::Health if fighter.health == FULL_HEALTH => return,
            Goods::Health => {
                fighter.health = (fighter.health + i32::from(pickup.count)).min(FULL_HEALTH)
            }
            Goods::Ammo => fighter.ammo_found = fighter.ammo_found.wrapping_add(pickup.count),
        }
        self.remove_pickup(number, self.state.tick + pickup.wait.unwrap_or(ticks(PICKUP_SECONDS)));
    }

    pub(super) fn hurt_fighter(&mut self, id: u16, blow: Blow) {
        let tick = self.state.tick;
        let Some(fighter) = self.fighter_mut(id) else { return };
        if fighter.died_at.is_some_and(|at| tick < at + ticks(DEAD_SECONDS + GRACE_SECONDS)) {
            return;
        }
        fighter.health = (fighter.health - blow.damage).max(0);
        (fighter.blows, fighter.push) = (fighter.blows.wrapping_add(1), blow.push);
        if fighter.health == 0 {
            (fighter.deaths, fighter.died_at) = (fighter.deaths.wrapping_add(1), Some(tick));
            fighter.killer = if let Target::Fighter(killer) = blow.by { killer } else { 0 };
            self.credit(blow.by);
        }
    }

    pub(super) fn credit(&mut self, killer: Target) {
        if let Target::Fighter(id) = killer
            && let Some(killer) = self.fighter_mut(id)
        {
            killer.kills = killer.kills.saturating_add(1);
        }
    }

    pub(super) fn revive_fighters(&mut self) {
        let is_due = |at: u32| self.state.tick >= at + ticks(DEAD_SECONDS);
        for fighter in self.arena.iter_mut().flat_map(|arena| &mut arena.places).flatten() {
            if fighter.health == 0 && fighter.died_at.is_some_and(is_due) {
                fighter.health = FULL_HEALTH;
            }
        }
    }
}
