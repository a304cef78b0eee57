//! One tick for every entity, each by its move type.

use glam::Vec3;

use super::hull::{self, Trace};
use super::space::Against;
use super::{Server, flag, moves, solid};
use crate::error::{Error, Result};
use crate::machine::{EntityId, Field, field::*, global};

/// A surface whose normal has more z than this is a floor.
pub(super) const FLOOR: f32 = 0.7;

/// What stopped a slide.
#[derive(Clone, Copy, Default)]
pub(super) struct Blocked {
    pub at_all: bool,
    /// The normal of the upright wall, or zero if it was wedged.
    pub by_wall: Option<Vec3>,
}

impl Server {
    pub(super) fn run_physics(&mut self) -> Result {
        self.machine.set_global(global::FRAMETIME, self.step as f32);
        self.call_hook(EntityId::WORLD, global::START_FRAME)?;

        for entity in (0..self.machine.entities.count()).map(EntityId) {
            if !self.is_in_use(entity) {
                continue;
            }
            if self.machine.global(global::FORCE_RETOUCH) != 0.0 {
                self.link_and_touch(entity)?;
            }
            match self.get(entity, MOVETYPE) {
                _ if entity == EntityId::PLAYER => self.run_player()?,
                moves::PUSH => self.run_pusher(entity)?,
                moves::NONE => _ = self.think(entity)?,
                moves::NOCLIP => self.run_ghost(entity)?,
                moves::STEP => self.run_stepper(entity)?,
                moves::TOSS | moves::BOUNCE | moves::GIB | moves::FLY | moves::MISSILE => {
                    self.run_tossed(entity)?
                }
                other => {
                    return Err(Error::new(format!(
                        "entity {} has the move type {other}, which it cannot",
                        entity.0
                    )));
                }
            }
        }
        let left = self.machine.global(global::FORCE_RETOUCH);
        if left != 0.0 {
            self.machine.set_global(global::FORCE_RETOUCH, (left - 1.0).max(0.0));
        }
        self.time += self.step;
        Ok(())
    }

    /// Runs its thought, if that is due in this tick. Returns whether it is still there.
    pub(super) fn think(&mut self, entity: EntityId) -> Result<bool> {
        let due = self.get(entity, NEXTTHINK);
        if !(due > 0.0 && f64::from(due) <= self.time + self.step) {
            return Ok(true);
        }
        let now = due.max(self.time as f32);
        self.set(entity, NEXTTHINK, 0.0);
        self.machine.set_global(global::TIME, now);
        self.call_for(entity, EntityId::WORLD, self.get(entity, THINK))?;
        Ok(self.is_in_use(entity))
    }

    fn run_ghost(&mut self, entity: EntityId) -> Result {
        if self.think(entity)? {
            self.drift(entity, ANGLES, AVELOCITY);
            self.drift(entity, ORIGIN, VELOCITY);
            self.link(entity);
        }
        Ok(())
    }

    /// A monster, which moves itself unless it is falling.
    fn run_stepper(&mut self, entity: EntityId) -> Result {
        if !self.has(entity, flag::ON_GROUND | flag::FLY | flag::SWIM) {
            let lands_hard = self.get(entity, VELOCITY).z < self.tuning.gravity * -0.1;
            self.add_gravity(entity);
            self.limit_velocity(entity);
            self.slide(entity, self.step as f32)?;
            self.link_and_touch(entity)?;
            if lands_hard && self.has(entity, flag::ON_GROUND) {
                self.start_sound(entity, 0, b"demon/dland2.wav", 1.0, 1.0);
            }
        }
        self.think(entity)?;
        self.note_water(entity);
        Ok(())
    }

    pub(super) fn run_tossed(&mut self, entity: EntityId) -> Result {
        if !self.think(entity)? || self.has(entity, flag::ON_GROUND) {
            return Ok(());
        }
        self.limit_velocity(entity);
        if !matches!(self.get(entity, MOVETYPE), moves::FLY | moves::MISSILE) {
            self.add_gravity(entity);
        }
        self.drift(entity, ANGLES, AVELOCITY);
        let trace = self.shove(entity, self.get(entity, VELOCITY) * self.step as f32)?;
        if trace.fraction == 1.0 || !self.is_in_use(entity) {
            return Ok(());
        }
        let bounces = self.get(entity, MOVETYPE) == moves::BOUNCE;
        let velocity =
            deflected(self.get(entity, VELOCITY), trace.normal, if bounces { 1.5 } else { 1.0 });
        self.set(entity, VELOCITY, velocity);
        if trace.normal.z > FLOOR && (velocity.z < 60.0 || !bounces) {
            self.land(entity, &trace);
            self.set(entity, VELOCITY, Vec3::ZERO);
            self.set(entity, AVELOCITY, Vec3::ZERO);
        }
        self.note_water(entity);
        Ok(())
    }

    pub(super) fn land(&mut self, entity: EntityId, trace: &Trace) {
        self.set_flag(entity, flag::ON_GROUND, true);
        self.set(entity, GROUNDENTITY, trace.hit.unwrap_or_default());
    }

    pub(super) fn drift(&mut self, entity: EntityId, value: Field<Vec3>, rate: Field<Vec3>) {
        self.set(
            entity,
            value,
            self.get(entity, value) + self.get(entity, rate) * self.step as f32,
        );
    }

    pub(super) fn add_gravity(&mut self, entity: EntityId) {
        let own = self.extra.gravity.map(|field| self.get(entity, field)).filter(|&it| it != 0.0);
        let mut velocity = self.get(entity, VELOCITY);
        let pull = f64::from(own.unwrap_or(1.0) * self.tuning.gravity) * self.step;
        velocity.z = (f64::from(velocity.z) - pull) as f32;
        self.set(entity, VELOCITY, velocity);
    }

    pub(super) fn limit_velocity(&mut self, entity: EntityId) {
        let sound = |vector: Vec3| Vec3::select(vector.is_nan_mask(), Vec3::ZERO, vector);
        let most = Vec3::splat(self.tuning.max_velocity);
        self.set(entity, VELOCITY, sound(self.get(entity, VELOCITY)).min(most).max(-most));
        self.set(entity, ORIGIN, sound(self.get(entity, ORIGIN)));
    }

    /// Splashes as it goes in or out.
    fn note_water(&mut self, entity: EntityId) {
        let (now, before) =
            (self.hulls.contents(self.get(entity, ORIGIN)), self.get(entity, WATERTYPE));
        let is_wet = now <= hull::WATER;
        if before != 0.0 && is_wet == (before == hull::EMPTY as f32) {
            self.start_sound(entity, 0, b"misc/h2ohit1.wav", 1.0, 1.0);
        }
        // Out of water, Quake leaves the contents as the level, and games have come to rely on it.
        let (kind, level) = if is_wet || before == 0.0 { (now, 1) } else { (hull::EMPTY, now) };
        self.set(entity, WATERTYPE, kind as f32);
        self.set(entity, WATERLEVEL, level as f32);
    }

    /// Moves it as far as it will go in a straight line.
    pub(super) fn shove(&mut self, entity: EntityId, by: Vec3) -> Result<Trace> {
        let against = match (self.get(entity, MOVETYPE), self.get(entity, SOLID)) {
            (moves::MISSILE, _) => Against::Targets,
            (_, solid::TRIGGER | solid::NOT) => Against::Walls,
            _ => Against::All,
        };
        let origin = self.get(entity, ORIGIN);
        let trace = self.trace_entity(entity, [origin, origin + by], against);
        self.set(entity, ORIGIN, trace.end);
        self.link_and_touch(entity)?;
        self.collide(entity, &trace)?;
        Ok(trace)
    }

    fn collide(&mut self, entity: EntityId, trace: &Trace) -> Result {
        let Some(other) = trace.hit else { return Ok(()) };
        self.touch(entity, other)?;
        self.touch(other, entity)
    }

    /// Moves it by its velocity for `seconds`, along whatever it meets.
    pub(super) fn slide(&mut self, entity: EntityId, mut seconds: f32) -> Result<Blocked> {
        const WEDGED: Blocked = Blocked { at_all: true, by_wall: Some(Vec3::ZERO) };
        let first = self.get(entity, VELOCITY);
        let (mut wished, mut blocked) = (first, Blocked::default());
        // Those that it has met since it last moved.
        let mut planes = smallvec::SmallVec::<[Vec3; 4]>::new();
        for _ in 0..4 {
            let (origin, velocity) = (self.get(entity, ORIGIN), self.get(entity, VELOCITY));
            if velocity == Vec3::ZERO {
                break;
            }
            let trace =
                self.trace_entity(entity, [origin, origin + velocity * seconds], Against::All);
            if trace.all_solid {
                self.set(entity, VELOCITY, Vec3::ZERO);
                return Ok(WEDGED);
            }
            if trace.fraction > 0.0 {
                self.set(entity, ORIGIN, trace.end);
                wished = velocity;
                planes.clear();
            }
            if trace.fraction == 1.0 {
                break;
            }
            if trace.normal.z > FLOOR {
                blocked.at_all = true;
                if trace.hit.is_some_and(|hit| self.get(hit, SOLID) == solid::BSP) {
                    self.land(entity, &trace);
                }
            } else if trace.normal.z == 0.0 {
                blocked = Blocked { at_all: true, by_wall: Some(trace.normal) };
            }
            self.collide(entity, &trace)?;
            if !self.is_in_use(entity) {
                break;
            }
            seconds -= seconds * trace.fraction;
            planes.push(trace.normal);
            let along_one = (0..planes.len()).map(|n| (n, deflected(wished, planes[n], 1.0))).find(
                |&(n, way)| {
                    (0..planes.len()).all(|other| other == n || way.dot(planes[other]) >= 0.0)
                },
            );
            let velocity = match (along_one, &planes[..]) {
                (Some((_, way)), _) => way,
                (None, [a, b]) => a.cross(*b) * a.cross(*b).dot(self.get(entity, VELOCITY)),
                _ => {
                    self.set(entity, VELOCITY, Vec3::ZERO);
                    return Ok(WEDGED);
                }
            };
            // To turn back would make it shudder in a corner.
            let turns_back = velocity.dot(first) <= 0.0;
            self.set(entity, VELOCITY, if turns_back { Vec3::ZERO } else { velocity });
            if turns_back {
                break;
            }
        }
        Ok(blocked)
    }
}

/// At a `bounce` of 1 it loses what goes into the surface, and at 2 it is mirrored.
fn deflected(velocity: Vec3, normal: Vec3, bounce: f32) -> Vec3 {
    let left = velocity - normal * (velocity.dot(normal) * bounce);
    Vec3::select(left.abs().cmplt(Vec3::splat(0.1)), Vec3::ZERO, left)
}
