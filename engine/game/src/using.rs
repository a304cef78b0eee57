//! Working things by hand: walking into them, and the use key.

use glam::Vec3;
use world::{Contents, Id, Sweep};

use super::cast::{Key, Mover, MoverKind, Opener};
use super::combat::entry;
use super::mover::{Motion, REST};
use super::{Body, Deed, EYE_HEIGHT, Simulation};

const ARM_REACH: f32 = 112.0;
/// What Quake has the player shoot is often out of reach, and the use key works it from here.
const SHOT_REACH: f32 = 1024.0;

impl Simulation {
    /// What the use key would work now.
    pub fn usable(&self) -> Option<Body> {
        let player = &self.state.player;
        if !player.is_tangible() {
            return None;
        }
        let (eye, gaze) = (player.walker.origin + Vec3::Z * EYE_HEIGHT, player.walker.gaze());
        let ray = Sweep::ray(eye, eye + gaze * SHOT_REACH, Contents::SOLID | Contents::WINDOW);
        let (trace, seen) = self.solids().trace(&ray);
        let distance = trace.fraction * SHOT_REACH;
        let is_target = |body: &Body| {
            matches!(*body, Body::Trigger(id) if self.cast.triggers[id].shootable
                && self.state.triggers[id.index()].is_ready(self.state.tick))
        };
        let mut in_line =
            self.nearby.matching(|bounds| entry(bounds, eye, gaze, distance + 1.0).is_some());
        in_line.find(is_target).or(match seen {
            Body::Mover(id) if distance <= self.reach_of(id) => Some(seen),
            _ => None,
        })
    }

    /// From how far the use key works a mover; less than nothing if it does not.
    pub(super) fn reach_of(&self, id: Id<Mover>) -> f32 {
        let (mover, state) = (&self.cast.movers[id], &self.state.movers[id.index()]);
        let idle = state.motion == Motion::Still && (state.stop == REST || mover.toggles);
        match mover.opener {
            _ if !idle => -1.0,
            Opener::Signal | Opener::Weight => -1.0,
            // From afar the highlight would give the secret away.
            Opener::Shot if mover.kind == MoverKind::SecretDoor => ARM_REACH * 2.0,
            Opener::Shot => SHOT_REACH,
            Opener::Touch | Opener::UseKey => ARM_REACH,
        }
    }

    pub(super) fn work_use_key(&mut self, held: bool) {
        let was_held = std::mem::replace(&mut self.state.player.use_held, held);
        if held && !was_held {
            match self.usable() {
                Some(Body::Mover(id)) => self.work_by_hand(id),
                Some(Body::Trigger(id)) => self.touch_trigger(id),
                _ => {}
            }
        }
    }

    /// The player has walked into `body`, or stands on it.
    pub(super) fn bump(&mut self, body: Body) {
        let Body::Mover(id) = body else { return };
        let (mover, state) = (&self.cast.movers[id], &self.state.movers[id.index()]);
        let stands = self.state.player.walker.ground.is_some_and(|ground| ground.body == body);
        match (mover.opener, &mover.notice) {
            _ if state.stop != REST => {}
            (Opener::Touch, _) => self.work_by_hand(id),
            (Opener::Weight, _) if stands && state.motion == Motion::Still => self.work_by_hand(id),
            (_, Some(notice)) if state.motion == Motion::Still => self.hint(notice.clone()),
            _ => {}
        }
    }

    pub(super) fn work_by_hand(&mut self, id: Id<Mover>) {
        let lock =
            if self.state.movers[id.index()].locked { self.cast.movers[id].key } else { None };
        if lock.is_none_or(|key| self.spend_key(key)) {
            self.tell(Deed::Work(id));
            self.activate_mover(id);
        }
    }

    /// Takes `key` from the player, or tells them that they need it.
    pub(super) fn spend_key(&mut self, key: Key) -> bool {
        let has_it = self.state.player.keys & key.bit() != 0;
        self.state.player.keys &= !key.bit();
        if !has_it {
            self.hint(format!("You need the {}", self.cast.key_name(key)));
        }
        has_it
    }
}
