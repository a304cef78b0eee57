//! Doors, buttons, lifts and trains at work. Each goes from stop to stop along its own track.

use serde::{Deserialize, Serialize};
use world::{Entity, Id};

use super::cast::{Mover, MoverKind, Pose, WhenBlocked};
use super::{Deed, Event, Simulation, Sound, TICK, crates, ticks};

/// The stop at which a door is shut, a button is out and a lift is down.
pub(super) const REST: usize = 0;
/// The stop at which a door is open, a button is in and a lift is up.
pub(super) const WORKED: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    /// It stays until something sets it off.
    Still,
    Moving,
    /// It goes on after this many ticks.
    Waiting(u32),
}

/// All that changes about a mover. Games that agree on this agree on what it will do next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoverState {
    pub pose: Pose,
    /// The stop that it is at, or is heading for.
    pub stop: usize,
    pub motion: Motion,
    /// Ticks that a pendulum or a crate counts while it moves; 1 for a wall that has appeared.
    pub clock: u32,
    /// It is seen, and is in the way.
    pub present: bool,
    /// It shows its other textures.
    pub lit: bool,
    /// It still needs its key; or, being a crate, it still hangs.
    pub locked: bool,
}

impl MoverState {
    pub(super) fn new(mover: &Mover) -> Self {
        Self {
            pose: mover.stops[mover.first_stop].pose,
            stop: mover.first_stop,
            motion: match mover.kind {
                MoverKind::Spinner(_) | MoverKind::Pendulum(_) if mover.starts_moving => {
                    Motion::Moving
                }
                _ if mover.starts_moving => Motion::Waiting(1),
                _ => Motion::Still,
            },
            clock: 0,
            present: !mover.starts_absent,
            lit: false,
            locked: mover.key.is_some() || mover.kind == MoverKind::Crate { hangs: true },
        }
    }

    /// Where it will be after one more tick, if nothing is in its way.
    pub(super) fn next_pose(&self, mover: &Mover) -> Pose {
        let stop = &mover.stops[self.stop];
        match (self.motion, mover.kind) {
            (Motion::Still | Motion::Waiting(_), _) => self.pose,
            (_, MoverKind::Spinner(axis)) => {
                Pose { angles: self.pose.angles + axis * mover.speed * TICK, ..self.pose }
            }
            (_, MoverKind::Pendulum(pendulum)) => pendulum.pose(self.clock.wrapping_add(1)),
            (_, MoverKind::Crate { .. }) => {
                Pose { origin: self.pose.origin + crates::stride(mover, self), ..self.pose }
            }
            _ if stop.jump => stop.pose,
            _ => match mover.hinge {
                Some(hinge) => {
                    hinge.pose(self.pose.angles.move_towards(stop.pose.angles, mover.speed * TICK))
                }
                None => self.pose.towards(stop.pose, mover.speed * TICK),
            },
        }
    }

    /// A blade that swings goes through what it cuts.
    pub(super) fn is_solid(&self, mover: &Mover) -> bool {
        let cuts = matches!(mover.kind, MoverKind::Pendulum(pendulum) if pendulum.cuts);
        mover.solid && self.present && !(cuts && self.motion == Motion::Moving)
    }
}

impl Simulation {
    pub(super) fn move_movers(&mut self) {
        let cast = self.cast.clone();
        for (id, mover) in cast.movers.ids().zip(cast.movers.iter()) {
            let state = &mut self.state.movers[id.index()];
            match (state.motion, &mover.kind) {
                (_, MoverKind::Crate { .. }) => self.move_crate(id, mover),
                (Motion::Still, _) => {}
                (Motion::Waiting(0 | 1), _) => self.go_on(id),
                (Motion::Waiting(left), _) => state.motion = Motion::Waiting(left - 1),
                (Motion::Moving, MoverKind::Pendulum(pendulum)) => self.swing(id, mover, pendulum),
                (Motion::Moving, _) => self.travel(id, mover),
            }
        }
    }

    /// Does what the mover does when it is triggered, used or approached.
    pub(super) fn activate_mover(&mut self, id: Id<Mover>) {
        let cast = self.cast.clone();
        let mover = &cast.movers[id];
        let state = &mut self.state.movers[id.index()];
        let still = state.motion == Motion::Still;
        match mover.kind {
            MoverKind::Door => cast.team(id).for_each(|door| self.work_door(door)),
            MoverKind::Button if state.stop == REST => self.head_for(id, WORKED),
            MoverKind::SecretDoor if still && state.stop == REST => {
                self.go_on(id);
                self.fire(mover.entity);
            }
            MoverKind::Train if still && state.pose != mover.stops[state.stop].pose => {
                state.motion = Motion::Moving;
            }
            MoverKind::Lift | MoverKind::Train if still => self.go_on(id),
            MoverKind::Train if mover.toggles => state.motion = Motion::Still,
            MoverKind::Spinner(_) => {
                state.motion = if still { Motion::Moving } else { Motion::Still };
            }
            MoverKind::Pendulum(_) => self.switch_pendulum(id),
            MoverKind::Crate { .. } => self.reset_crate(id),
            MoverKind::Wall if mover.toggles => state.present ^= true,
            MoverKind::Wall | MoverKind::Breakable if mover.starts_absent && state.clock == 0 => {
                (state.present, state.clock) = (true, 1);
            }
            MoverKind::Wall => state.lit ^= true,
            MoverKind::Breakable if state.present => {
                state.present = false;
                self.fire(mover.entity);
            }
            MoverKind::Light => state.present ^= true,
            _ => {}
        }
    }

    /// Whether it is a wall that came at a signal, and so answers no other.
    pub(super) fn has_appeared(&self, id: Id<Mover>) -> bool {
        matches!(self.cast.movers[id].kind, MoverKind::Wall | MoverKind::Breakable)
            && self.state.movers[id.index()].clock != 0
    }

    /// Sends a train that stands still to one of `corners`.
    pub(super) fn send_to_floor(&mut self, id: Id<Mover>, corners: &[Id<Entity>]) {
        let stop = self.cast.movers[id].corners.iter().position(|corner| corners.contains(corner));
        if let (Some(stop), Motion::Still) = (stop, self.state.movers[id.index()].motion) {
            self.head_for(id, stop);
        }
    }

    /// The player is where a door opens for them, or a lift takes them up.
    pub(super) fn approach_mover(&mut self, id: Id<Mover>) {
        let state = &mut self.state.movers[id.index()];
        match (self.cast.movers[id].kind, state.stop, state.motion) {
            (MoverKind::Lift, REST, Motion::Still) => self.head_for(id, WORKED),
            (MoverKind::Lift, _, Motion::Waiting(left)) => {
                state.motion = Motion::Waiting(left.max(ticks(1.0)));
            }
            (MoverKind::Door, WORKED, _) if self.cast.movers[id].toggles => {}
            (MoverKind::Door, ..) => self.activate_mover(id),
            _ => {}
        }
    }

    fn work_door(&mut self, id: Id<Mover>) {
        let door = &self.cast.movers[id];
        let state = &mut self.state.movers[id.index()];
        state.locked = false;
        match (state.stop, state.motion, door.stops[WORKED].wait) {
            (REST, Motion::Waiting(_), _) => {}
            (REST, Motion::Still, _) if door.pause > 0 => {
                state.motion = Motion::Waiting(door.pause);
                self.fire(door.entity);
                self.mover_sound(id, Sound::Creak);
            }
            (REST, ..) => {
                self.fire(door.entity);
                self.head_for(id, WORKED);
            }
            _ if door.toggles => self.head_for(id, REST),
            (_, Motion::Waiting(_), Some(wait)) => state.motion = Motion::Waiting(wait),
            _ => {}
        }
    }

    fn go_on(&mut self, id: Id<Mover>) {
        let state = &mut self.state.movers[id.index()];
        match self.cast.movers[id].stops[state.stop].next {
            Some(next) => self.head_for(id, next),
            None => state.motion = Motion::Still,
        }
    }

    fn head_for(&mut self, id: Id<Mover>, stop: usize) {
        let state = &mut self.state.movers[id.index()];
        (state.stop, state.motion, state.lit) = (stop, Motion::Moving, false);
        match self.cast.movers[id].kind {
            MoverKind::Button if stop == REST => {}
            MoverKind::Button => self.mover_sound(id, Sound::Button),
            _ => self.mover_sound(id, Sound::MoverStart),
        }
    }

    fn travel(&mut self, id: Id<Mover>, mover: &Mover) {
        let state = self.state.movers[id.index()];
        let (pose, stop) = (state.next_pose(mover), &mover.stops[state.stop]);
        if stop.jump {
            self.state.movers[id.index()].pose = pose;
            self.previous_poses[id.index()] = pose;
        } else if !self.push_to(id, pose) {
            return self.blocked(id, mover);
        }
        if let MoverKind::Spinner(_) = mover.kind {
            // Whole turns come off both poses, so that frames between them turn the short way.
            let turns = (pose.angles / 360.0).trunc() * 360.0;
            self.state.movers[id.index()].pose.angles -= turns;
            self.previous_poses[id.index()].angles -= turns;
        } else if pose == stop.pose {
            self.arrive(id, mover);
        }
    }

    fn arrive(&mut self, id: Id<Mover>, mover: &Mover) {
        let state = &mut self.state.movers[id.index()];
        let stop = &mover.stops[state.stop];
        state.lit = mover.kind == MoverKind::Button && state.stop == WORKED;
        match (stop.wait, stop.next) {
            (Some(0), Some(next)) => state.stop = next,
            (wait, _) => {
                state.motion = wait.map_or(Motion::Still, Motion::Waiting);
                if mover.kind != MoverKind::Button {
                    self.mover_sound(id, Sound::MoverStop);
                }
            }
        }
        if let Some(entity) = stop.fires {
            self.fire(entity);
        }
    }

    pub(super) fn blocked(&mut self, id: Id<Mover>, mover: &Mover) {
        if self.state.player.hurt_at.is_none_or(|at| self.state.tick >= at + ticks(0.25)) {
            self.hurt_player(mover.damage);
        }
        if mover.when_blocked == WhenBlocked::TurnBack {
            self.tell(Deed::Block(id));
            self.turn_back(id);
        }
    }

    pub(super) fn turn_back(&mut self, id: Id<Mover>) {
        let back = if self.state.movers[id.index()].stop == REST { WORKED } else { REST };
        self.cast.clone().team(id).for_each(|member| self.head_for(member, back));
    }

    pub(super) fn mover_sound(&mut self, id: Id<Mover>, sound: Sound) {
        let (mover, state) = (&self.cast.movers[id], &self.state.movers[id.index()]);
        if mover.model.is_some() && state.present {
            self.events.push(Event::Sound(sound, mover.bounds_at(state.pose).center()));
        }
    }
}
