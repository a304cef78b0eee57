//! A game that others play too.
//!
//! Each player moves in a game of their own, which never waits for the network. The server has one
//! with no player in it, and that one decides what doors, lifts, buttons and lights do. A player's
//! game tells it of each [`Deed`], goes ahead as if it had agreed, and is put right by its states.

mod referee;
mod wire;

use glam::Vec3;
use world::Id;

pub use self::referee::Referee;
use self::wire::decode_mover;
use super::cast::{Action, Mover, Trigger};
use super::combat::{Act, Arena};
use super::mover::Motion;
use super::{Simulation, Sound, ticks};

/// A mover that is no more than this many seconds from where the server has it is left there.
/// The server's word is always a little old, and a lift must not jerk under its rider.
const LEEWAY: f32 = 0.3;

/// A deed that goes on, as standing in a doorway does, is told this often.
const REPEAT_SECONDS: f32 = 0.25;

/// Another player, as of this frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Peer {
    pub id: u16,
    pub name: String,
    pub origin: Vec3,
    pub velocity: Vec3,
    pub yaw: f32,
    pub airborne: bool,
}

/// Something that a player does to the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Work(Id<Mover>),
    Block(Id<Mover>),
    Touch(Id<Trigger>),
    /// A crate, and which of its ways.
    Shove(Id<Mover>, u8),
    Fight(Act),
}

/// What a player's game has in addition while it is shared.
#[derive(Default)]
pub struct Shared {
    /// The server's number for the one who plays here.
    pub id: u16,
    pub peers: Vec<Peer>,
    /// Only if the host has turned combat on.
    pub(super) arena: Option<Arena>,
    /// For the server.
    pub deeds: Vec<Deed>,
    /// What has been told lately, each with its tick.
    told: Vec<(Deed, u32)>,
}

impl Simulation {
    pub fn peers(&self) -> &[Peer] {
        self.shared.as_ref().map_or(&[], |shared| &shared.peers)
    }

    fn shared_triggers(&self) -> impl Iterator<Item = u8> {
        self.state
            .triggers
            .iter()
            .zip(self.cast.triggers.iter())
            .map(|(state, trigger)| state.shared(trigger))
    }

    pub(super) fn tell(&mut self, deed: Deed) {
        let Some(shared) = &mut self.shared else { return };
        if let Deed::Touch(id) = deed
            && let Action::NeedKey(key) = self.cast.triggers[id].action
            && self.state.player.keys & key.bit() == 0
        {
            return;
        }
        shared.told.retain(|(_, tick)| self.state.tick < tick + ticks(REPEAT_SECONDS));
        if shared.told.iter().all(|(told, _)| *told != deed) {
            shared.told.push((deed, self.state.tick));
            shared.deeds.push(deed);
        }
    }

    /// Takes the server's word for one of its things. The bytes may be anything.
    pub fn put_right(&mut self, thing: usize, bytes: &[u8]) {
        if let Some(at) = thing.checked_sub(self.cast.movers.len() + 1 + self.cast.triggers.len()) {
            return self.put_fight_right(at, bytes);
        }
        if let Some(at) = thing.checked_sub(self.cast.movers.len() + 1) {
            let found = self.cast.triggers.get(at).zip(bytes.first());
            return found
                .into_iter()
                .for_each(|(trigger, &bits)| self.state.triggers[at].put_right(trigger, bits));
        }
        let Some(mover) = self.cast.movers.get(thing) else {
            let styles = self.state.dark_styles.iter_mut().enumerate();
            return styles.for_each(|(at, dark)| {
                *dark = bytes.get(at / 8).is_some_and(|byte| byte >> (at % 8) & 1 != 0)
            });
        };
        let Some(mut theirs) = decode_mover(bytes).filter(|state| state.stop < mover.stops.len())
        else {
            return;
        };
        let ours = self.state.movers[thing];
        let is_near = ours.pose.towards(theirs.pose, mover.speed.abs() * LEEWAY) == theirs.pose;
        let (we_move, they_move) = (ours.motion == Motion::Moving, theirs.motion == Motion::Moving);
        let mut told = self.shared.iter().flat_map(|shared| &shared.told);
        let awaits_answer = told.any(|(_, tick)| self.state.tick < tick + ticks(2.0 * LEEWAY));
        let goal = mover.stops[ours.stop].pose;
        if is_near
            && we_move
            && theirs.motion == Motion::Still
            && awaits_answer
            && ours.stop != theirs.stop
        {
            return;
        } else if is_near
            && ours.stop == theirs.stop
            && (theirs.pose == goal || ours.pose == goal)
            && we_move != they_move
        {
            // One of the two has just arrived, and the other is about to.
            (theirs.pose, theirs.motion) = (ours.pose, ours.motion);
        } else if is_near && they_move {
            theirs.pose = ours.pose;
            theirs.clock = if we_move { ours.clock } else { theirs.clock };
        }
        self.state.movers[thing] = theirs;
        if !is_near {
            self.begin_tick();
        }
        if theirs.motion == Motion::Moving && !we_move {
            self.mover_sound(Id::new(thing), Sound::MoverStart);
        }
    }
}
