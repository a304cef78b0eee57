//! Crates. A shove slides one a whole step along an axis, so that it stays on the mapper's grid and
//! every game that is told of the shove puts it in the same place.

use glam::{Vec2, Vec3};
use world::{Bounds, Contents, Id, Sweep, Trace};

use super::cast::{CRATE_WAYS, Mover, MoverKind, Pose};
use super::mover::Motion;
use super::{Body, Command, Deed, MoverState, Simulation, Sound, TICK, ticks};

const STEP: f32 = 32.0;
/// The one of [`CRATE_WAYS`] that is down.
const DOWN: usize = 0;
/// A crate falls as in a level of the usual gravity, up to a speed that nothing can miss.
const PULL: f32 = 800.0;
const FASTEST_FALL: f32 = 800.0;
/// A lift may rise this far in a tick, and still take a crate with it.
const LIFT_REACH: f32 = 6.0;
/// A player this near to a crate has their hands on it.
const ARM: f32 = 4.0;

fn ticks_in_step(mover: &Mover) -> u32 {
    ticks(STEP / mover.speed)
}

/// How far a crate that moves wants to go in this tick. Its clock counts the ticks that it has
/// fallen for, or has still to slide.
pub(super) fn stride(mover: &Mover, state: &MoverState) -> Vec3 {
    CRATE_WAYS[state.stop]
        * match state.stop {
            DOWN => (PULL * TICK * (state.clock as f32 + 1.0)).min(FASTEST_FALL) * TICK,
            _ => STEP / ticks_in_step(mover) as f32,
        }
}

impl Simulation {
    /// Shoves the crate that the player walks into. The answer is the command that keeps them
    /// square behind it, where they would otherwise slide off its side.
    pub(super) fn lean_on_crate(&mut self, command: &Command) -> Option<Command> {
        let walker = self.state.player.walker;
        if !self.cast.has_crates || walker.ground.is_none() || !self.state.player.is_tangible() {
            return None;
        }
        let facing = walker.facing().truncate();
        let wish = Vec2::new(command.forward, -command.right).try_normalize()?;
        let wish = wish.rotate(facing).extend(0.0);
        let (trace, body) =
            self.solids().trace(&Sweep::player(walker.origin, walker.origin + wish * ARM));
        let Body::Mover(id) = body else { return None };
        let is_pushed = |way: &Vec3| way.dot(trace.normal) < -0.7 && way.dot(wish) > 0.75;
        if !self.is_loose(id) {
            return None;
        }
        let way = CRATE_WAYS.iter().position(is_pushed)?;
        if self.state.movers[id.index()].motion == Motion::Still && self.shove(id, way) {
            self.tell(Deed::Shove(id, way as u8));
        }
        (self.state.movers[id.index()].stop == way).then(|| {
            self.state.player.walker.velocity = CRATE_WAYS[way] * self.cast.movers[id].speed;
            let way = CRATE_WAYS[way].truncate();
            Command { forward: way.dot(facing), right: way.perp_dot(facing), ..*command }
        })
    }

    /// Sets a crate sliding, if it can. A server may hear of a shove before the last one has ended.
    pub(super) fn shove(&mut self, id: Id<Mover>, way: usize) -> bool {
        let Some(mover) = self.cast.movers.get(id.index()) else { return false };
        let (state, step) = (self.state.movers[id.index()], ticks_in_step(mover));
        let is_ready = state.motion == Motion::Still || (state.stop == way && state.clock <= step);
        let can = self.is_loose(id)
            && is_ready
            && (1..CRATE_WAYS.len()).contains(&way)
            && !self.sweep_crate(id, Vec3::ZERO, CRATE_WAYS[way]).0.hit();
        if can {
            self.state.movers[id.index()] = MoverState {
                stop: way,
                motion: Motion::Moving,
                clock: state.clock.saturating_add(step),
                ..state
            };
            self.mover_sound(id, Sound::Scrape);
        }
        can
    }

    /// A signal lets a crate that hangs fall, and puts any other back where it was built.
    pub(super) fn reset_crate(&mut self, id: Id<Mover>) {
        let fresh = MoverState { locked: false, ..MoverState::new(&self.cast.movers[id]) };
        self.state.movers[id.index()] = fresh;
        self.previous_poses[id.index()] = fresh.pose;
    }

    pub(super) fn move_crate(&mut self, id: Id<Mover>, mover: &Mover) {
        if !self.is_loose(id) {
            return;
        }
        let state = self.state.movers[id.index()];
        let is_falling = state.motion == Motion::Moving && state.stop == DOWN;
        if !is_falling && !self.settle_crate(id) {
            self.state.movers[id.index()] =
                MoverState { stop: DOWN, motion: Motion::Moving, clock: 0, ..state };
        } else if state.motion == Motion::Moving {
            let (trace, _) = self.sweep_crate(id, Vec3::ZERO, stride(mover, &state));
            if !self.push_to(id, Pose { origin: trace.end, ..state.pose }) {
                return self.blocked(id, mover);
            }
            let state = &mut self.state.movers[id.index()];
            state.clock = state.clock.saturating_add_signed(if is_falling { 1 } else { -1 });
            let is_lost = mover.bounds_at(state.pose).max.z < self.level.world().bounds.min.z;
            if is_lost {
                self.reset_crate(id);
            } else if trace.hit() || state.clock == 0 {
                (state.stop, state.motion, state.clock) = (DOWN, Motion::Still, 0);
                if trace.hit() {
                    self.mover_sound(id, Sound::MoverStop);
                }
            }
        }
    }

    /// Whether the middle of some crate's underside is in `area`.
    pub(super) fn has_crate_in(&self, area: Bounds) -> bool {
        self.nearby.touching(area).any(|body| {
            let Body::Mover(id) = body else { return false };
            let bounds = self.cast.movers[id].bounds_at(self.state.movers[id.index()].pose);
            self.is_loose(id) && area.grown(1.0).contains(bounds.center().with_z(bounds.min.z))
        })
    }

    fn is_loose(&self, id: Id<Mover>) -> bool {
        let state = &self.state.movers[id.index()];
        matches!(self.cast.movers[id].kind, MoverKind::Crate { .. })
            && state.present
            && !state.locked
    }

    /// Keeps a crate on what it stands on, which may be moving. The answer is whether there is any.
    fn settle_crate(&mut self, id: Id<Mover>) -> bool {
        let pose = self.state.movers[id.index()].pose;
        let (floor, body) = match self.sweep_crate(id, Vec3::ZERO, Vec3::NEG_Z * LIFT_REACH) {
            (trace, _) if trace.start_solid => {
                self.sweep_crate(id, Vec3::Z * LIFT_REACH, Vec3::ZERO)
            }
            found => found,
        };
        if !floor.hit() || floor.start_solid {
            return floor.start_solid;
        }
        let mut origin = floor.end;
        if let Body::Mover(under) = body {
            let drift = self.state.movers[under.index()].pose.origin
                - self.previous_poses[under.index()].origin;
            let rise = origin - pose.origin;
            origin = self.sweep_crate(id, rise, rise + drift.with_z(0.0)).0.end;
        }
        if origin.distance(pose.origin) > 4.0 * Sweep::SKIN {
            self.push_to(id, Pose { origin, ..pose });
        }
        true
    }

    /// Traces a crate between two offsets from where it is. Its box is a little small, so that it
    /// fits a slot or a hole of its own size.
    fn sweep_crate(&self, id: Id<Mover>, from: Vec3, to: Vec3) -> (Trace, Body) {
        let (bounds, origin) =
            (self.cast.movers[id].bounds, self.state.movers[id.index()].pose.origin);
        let slack = Vec3::new(0.5, 0.5, 2.0 * Sweep::SKIN).min(bounds.size() / 4.0);
        let shape = Bounds::new(bounds.min + slack, bounds.max - slack);
        let (start, end, mask) = (origin + from, origin + to, Contents::BLOCKS_PLAYER);
        self.solids().without(Body::Mover(id)).trace(&Sweep { start, end, shape, mask })
    }
}
