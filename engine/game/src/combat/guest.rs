//! A shared fight, as a player's game follows it.

use glam::Vec3;

use super::bolt::Bolt;
use super::wire::Sighting;
use super::{Act, Arena, Doing, Fighter, Target};
use crate::cast::{Goods, Spot};
use crate::{Deed, EYE_HEIGHT, Event, Simulation, Sound};

/// The part of the way to where the server last had it that an enemy goes in a tick.
const EASE: f32 = 0.25;
/// Further than this, it has not walked there.
const LEAP: f32 = 160.0;
/// A start with another player within this is passed over.
const ROOM: f32 = 192.0;

impl Simulation {
    /// Who is in the shared fight, if this game is a guest in one.
    pub fn roster(&self) -> Option<&Arena> {
        self.shared.as_ref()?.arena.as_ref()
    }

    /// Whether another player is dead.
    pub fn is_down(&self, peer: u16) -> bool {
        let mut fighters = self.roster().into_iter().flat_map(Arena::fighters);
        fighters.any(|fighter| fighter.id == peer && fighter.health == 0)
    }

    /// A player's name, unless it is the one who plays here.
    pub fn name_of(&self, id: u16) -> Option<&str> {
        let is_own = self.shared.as_ref().is_some_and(|shared| shared.id == id);
        let peer = self.peers().iter().find(|peer| peer.id == id);
        (!is_own).then(|| peer.map_or("Someone", |peer| &peer.name))
    }

    pub(crate) fn report(&mut self, act: Act) {
        match (act, &mut self.shared) {
            (Act::Take(_), _) => self.tell(Deed::Fight(act)),
            (_, Some(shared)) => shared.deeds.push(Deed::Fight(act)),
            _ => {}
        }
    }

    pub(super) fn follow_enemies(&mut self) {
        for enemy in &mut self.state.enemies {
            enemy.origin += (enemy.heading - enemy.origin) * EASE;
            enemy.bolt = enemy.bolt.map(|bolt| Bolt { origin: bolt.after(1.0), ..bolt });
            enemy.end_tick();
        }
    }

    pub(super) fn note_enemy(&mut self, number: usize, seen: Sighting) {
        let (tick, enemy) = (self.state.tick, &mut self.state.enemies[number]);
        let is_far = enemy.origin.distance(seen.origin) > LEAP;
        if is_far {
            enemy.put(seen.origin);
        }
        if seen.health < enemy.health {
            enemy.hurt_at = Some(tick);
        }
        (enemy.heading, enemy.facing, enemy.health) = (seen.origin, seen.facing, seen.health);
        match (enemy.bolt, seen.bolt) {
            (_, None) => self.burst_bolt(number),
            (Some(ours), Some(theirs)) if ours.way == theirs.way => {}
            (_, Some(theirs)) => {
                enemy.bolt = Some(theirs);
                self.events.push(Event::Sound(Sound::Bolt, theirs.origin));
            }
        }
        if self.state.enemies[number].doing != seen.doing {
            self.begin(number, seen.doing);
            // Its words and its triggers are for each player. Its doors are the server's.
            if seen.doing == Doing::Dead {
                self.fire(self.cast.enemies[number].entity);
            }
        }
    }

    pub(super) fn note_pickup(&mut self, number: usize, is_there: bool) {
        match is_there {
            true => self.state.pickups[number] = 0,
            false if self.lies_there(number) => self.remove_pickup(number, u32::MAX),
            false => {}
        }
    }

    pub(super) fn note_fighter(&mut self, place: usize, now: Option<Fighter>) {
        let Some(shared) = &mut self.shared else { return };
        let arena = shared.arena.get_or_insert_default();
        let before = std::mem::replace(&mut arena.places[place], now);
        let Some(now) = now else { return };
        let is_own = now.id == shared.id;
        let Some(before) = before.filter(|before| before.id == now.id) else {
            if is_own {
                self.enter_arena(&now);
            }
            return;
        };
        if now.deaths != before.deaths {
            let victim = self.name_of(now.id);
            let words = match (now.killer, self.name_of(now.killer)) {
                (0, _) => format!("{} fell", victim.unwrap_or("You")),
                (_, killer) => {
                    format!("{} felled {}", killer.unwrap_or("You"), victim.unwrap_or("you"))
                }
            };
            self.events.push(Event::Message(words));
        }
        match is_own {
            true => self.note_own(&before, &now),
            false => self.note_peer(&before, &now),
        }
    }

    fn enter_arena(&mut self, own: &Fighter) {
        self.state.player.health = own.health;
        // Rivals start apart, and companions together.
        if self.cast.enemies.is_empty() && !self.cast.rival_starts.is_empty() {
            self.respawn(own);
        }
    }

    fn note_own(&mut self, before: &Fighter, now: &Fighter) {
        if now.health > 0 && (before.health == 0 || now.deaths != before.deaths) {
            self.respawn(now);
        }
        if now.blows != before.blows && now.push != Vec3::ZERO {
            self.stagger_player(now.push);
        }
        if now.ammo_found != before.ammo_found {
            self.gain(Goods::Ammo, now.ammo_found.wrapping_sub(before.ammo_found));
        }
        match now.health - self.state.player.health {
            more @ 1.. => self.gain(Goods::Health, more as u16),
            less => self.wound_player(-less),
        }
    }

    fn respawn(&mut self, own: &Fighter) {
        let starts = &self.cast.rival_starts;
        let turn = (usize::from(own.id) + usize::from(own.deaths)) % starts.len().max(1);
        let crowding = |start: &&Spot| {
            self.peers().iter().filter(|peer| peer.origin.distance(start.origin) < ROOM).count()
        };
        let emptiest = starts[turn..].iter().chain(&starts[..turn]).min_by_key(crowding);
        let spot = self.state.checkpoint.or(if self.cast.enemies.is_empty() {
            emptiest.copied()
        } else {
            None
        });
        self.revive(spot.unwrap_or(self.cast.start));
    }

    fn note_peer(&mut self, before: &Fighter, now: &Fighter) {
        let Some(peer) = self.peers().iter().find(|peer| peer.id == now.id) else { return };
        let chest = peer.origin + Vec3::Z * (EYE_HEIGHT - 8.0);
        if now.shots != before.shots {
            self.launch(Target::Fighter(now.id), chest, now.aim, Target::Wall);
        }
        let cry = if now.health == 0 { Sound::Death } else { Sound::Hurt };
        let sounds =
            [(now.swings != before.swings, Sound::Swing), (now.health < before.health, cry)];
        self.events.extend(sounds.iter().filter(|it| it.0).map(|it| Event::Sound(it.1, chest)));
    }
}
