//! How an enemy notices a player: it sees ahead of it, and hears round corners.

use glam::Vec3;

use super::{Doing, Quarry, Target};
use crate::{EYE_HEIGHT, Simulation};

/// The cosine of half of its field of view, which is about 155° wide.
const FIELD_OF_VIEW: f32 = 0.2;
/// Within this it feels one who is behind it.
const TOUCH: f32 = 48.0;
/// One who is faster than a stroll is heard this far.
const RUNNING_SPEED: f32 = 180.0;
const STEPS_HEARD: f32 = 200.0;
/// The cry of one that has seen a player is heard by the others this far.
const CRY_HEARD: f32 = 320.0;

impl Simulation {
    /// Lets an enemy look for its quarry, or for one if it has none.
    pub(super) fn look(&mut self, number: usize, quarries: &[Quarry]) {
        let (kind, enemy) = (&self.cast.enemies[number], &self.state.enemies[number]);
        let notices = |quarry: &&Quarry| {
            let (way, gap) = (quarry.origin - enemy.origin).normalize_and_length();
            let is_ahead =
                way.with_z(0.0).normalize_or(enemy.facing).dot(enemy.facing) > FIELD_OF_VIEW;
            let is_loud = !kind.is_deaf && quarry.velocity.length() > RUNNING_SPEED;
            let is_felt = gap < if is_loud { STEPS_HEARD } else { TOUCH };
            let in_view = !enemy.is_calm() || is_felt || (is_ahead && gap < kind.sight);
            in_view && self.is_clear(enemy.eye(), quarry.origin + Vec3::Z * EYE_HEIGHT)
        };
        let own = quarries.iter().filter(|it| it.who == enemy.quarry);
        let seen = own.chain(quarries.iter().filter(|it| it.who != enemy.quarry)).find(notices);
        let (was_calm, eye) = (enemy.is_calm(), enemy.eye());
        self.state.enemies[number].sees = seen.is_some();
        if let Some(seen) = seen {
            self.rouse(number, seen.who);
            if was_calm {
                self.make_heard(eye, CRY_HEARD, seen.who);
            }
        }
    }

    /// Sets an enemy on a player.
    pub(super) fn rouse(&mut self, number: usize, quarry: Target) {
        let enemy = &mut self.state.enemies[number];
        if enemy.is_alive() && matches!(quarry, Target::Player | Target::Fighter(_)) {
            (enemy.quarry, enemy.sensed_at) = (quarry, self.state.tick);
            if enemy.is_calm() {
                self.begin(number, Doing::Alert);
            }
        }
    }

    /// Rouses those who hear a noise. It carries through the open and along routes, not through walls.
    pub(super) fn make_heard(&mut self, source: Vec3, reach: f32, culprit: Target) {
        for number in 0..self.state.enemies.len() {
            let enemy = &self.state.enemies[number];
            let (origin, eye) = (enemy.origin, enemy.eye());
            let listens = enemy.is_calm() && !self.cast.enemies[number].is_deaf;
            if listens
                && origin.distance(source) < reach
                && (self.is_clear(eye, source)
                    || self.route(origin, source).is_some_and(|route| route.length < reach))
            {
                self.rouse(number, culprit);
            }
        }
    }
}
