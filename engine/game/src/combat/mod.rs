//! Fighting: the player's weapon, enemies and their bolts, and pickups.
//!
//! All harm goes through [`Simulation::hit`]. Alone, this game decides what it does. In a shared level the
//! server's game does, and a player's only shows it: see [`arena`].

mod arena;
mod bolt;
mod enemy;
mod gait;
mod guest;
mod mind;
mod pickup;
mod senses;
mod weapon;
mod wire;

use std::cell::OnceCell;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use world::{Bounds, Contents, Id, PLAYER_BOX, Sweep};

pub use self::arena::{Act, Arena, Fighter};
pub use self::enemy::{ATTACK_SECONDS, Doing, EnemyState};
pub use self::weapon::{Arms, Attack, Bullet, MAX_AMMO};
use super::ways::{Routes, Ways};
use super::{Command, Effect, Event, Simulation, Sound};
use crate::octree::Octree;

/// What stops a shot, a blow and a look.
const COVER: Contents = Contents::SOLID.union(Contents::WINDOW).union(Contents::SKY);

/// Something that can be hit, or that hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    #[default]
    Nothing,
    Wall,
    Mover(usize),
    Trigger(usize),
    Enemy(usize),
    /// The one who plays this game.
    Player,
    /// A player of a shared level, by the server's number for them.
    Fighter(u16),
}

#[derive(Clone, Copy)]
struct Blow {
    by: Target,
    damage: i32,
    /// The speed that it gives.
    push: Vec3,
    at: Vec3,
}

/// A living player, as enemies and shots find them.
#[derive(Clone, Copy)]
struct Quarry {
    who: Target,
    origin: Vec3,
    velocity: Vec3,
}

impl Quarry {
    fn body(&self) -> Bounds {
        PLAYER_BOX.moved(self.origin)
    }
}

/// What a fight works out and keeps, none of which is state.
#[derive(Default)]
pub(super) struct Tactics {
    /// Surveyed at the first tick that has an enemy in it, so that just looking at a level is free.
    ways: OnceCell<Ways>,
    routes: Routes,
    /// The living enemies, where they were when the tick began.
    crowd: Octree<usize>,
}

impl Simulation {
    /// Whether there are weapons, enemies and pickups. In a shared level that is the host's choice.
    pub fn fights(&self) -> bool {
        self.shared.as_ref().map_or(self.armed, |shared| shared.arena.is_some())
    }

    /// The living enemies, each with its number.
    pub fn foes(&self) -> impl Iterator<Item = (usize, &EnemyState)> {
        let fights = self.fights();
        self.state.enemies.iter().enumerate().filter(move |it| fights && it.1.is_alive())
    }

    /// How many enemies are dead.
    pub fn felled(&self) -> usize {
        self.state.enemies.iter().filter(|enemy| enemy.doing == Doing::Dead).count()
    }

    pub(super) fn run_combat(&mut self, command: &Command) {
        if !self.fights() {
            return;
        }
        self.wield(command);
        self.fly_bullets();
        if self.is_guest() {
            self.follow_enemies();
        } else {
            self.run_enemies();
            self.revive_fighters();
        }
        self.make_way_for_enemies();
        self.take_pickups();
    }

    /// Whether another game decides what becomes of a hit.
    fn is_guest(&self) -> bool {
        self.shared.is_some()
    }

    fn quarries(&self) -> SmallVec<[Quarry; 4]> {
        let (player, walker) = (&self.state.player, &self.state.player.walker);
        let own = Quarry { who: Target::Player, origin: walker.origin, velocity: walker.velocity };
        let fighters = self.arena.iter().flat_map(Arena::fighters).filter(|it| it.health > 0);
        let fighters = fighters.map(|it| (it.id, it.origin, it.velocity));
        let peers = self.peers().iter().filter(|peer| !self.is_down(peer.id));
        let others = fighters.chain(peers.map(|it| (it.id, it.origin, it.velocity)));
        (others.map(|(id, origin, velocity)| Quarry { who: Target::Fighter(id), origin, velocity }))
            .chain(player.is_tangible().then_some(own))
            .collect()
    }

    /// All that is alive and can be hit by `attacker`.
    fn bodies(&self, attacker: Target) -> impl Iterator<Item = (Target, Bounds)> {
        let enemies =
            self.foes().map(|(n, it)| (Target::Enemy(n), self.cast.enemies[n].body(it.origin)));
        let players = self.quarries().into_iter().map(|it| (it.who, it.body()));
        enemies.chain(players).filter(move |it| it.0 != attacker)
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        !self.solids().trace(&Sweep::ray(from, to, COVER)).0.hit()
    }

    fn hit(&mut self, target: Target, blow: Blow) {
        let show = match target {
            Target::Nothing | Target::Player => None,
            Target::Enemy(_) | Target::Fighter(_) => Some((Sound::Hit, Effect::Blood)),
            _ => Some((Sound::Ricochet, Effect::Sparks)),
        };
        if let Some((sound, effect)) = show {
            self.events.extend([Event::Sound(sound, blow.at), Event::Effect(effect, blow.at)]);
            if blow.by == Target::Player && sound == Sound::Hit {
                self.state.arms.scored_at = Some(self.state.tick);
            }
        }
        match target {
            Target::Mover(n) if n < self.cast.movers.len() => {
                self.strike_mover(Id::new(n), blow.push);
            }
            Target::Trigger(n) if n < self.cast.triggers.len() => self.touch_trigger(Id::new(n)),
            Target::Enemy(n) if !self.is_guest() => self.hurt_enemy(n, blow),
            Target::Fighter(id) => self.hurt_fighter(id, blow),
            Target::Player => {
                self.hurt_player(blow.damage);
                self.stagger_player(blow.push);
            }
            _ => {}
        }
    }

    fn stagger_player(&mut self, push: Vec3) {
        self.state.player.walker.velocity += push.with_z(0.0);
        self.state.arms.pushed = (self.state.tick, push.x, push.y);
    }
}

/// How far along a ray it meets a box, if that is within `length`.
pub(super) fn entry(bounds: Bounds, start: Vec3, way: Vec3, length: f32) -> Option<f32> {
    let (a, b) = ((bounds.min - start) / way, (bounds.max - start) / way);
    let near = a.min(b).max_element().max(0.0);
    (near <= a.max(b).min_element().min(length)).then_some(near)
}
