//! Builtins that make, move and find entities.

use glam::Vec3;
use world::Bounds;

use super::Server;
use crate::error::{Error, Result, plain};
use crate::machine::{EntityId, field::*, global};
use crate::server::send::seen_from;
use crate::server::space::{Against, POINT};
use crate::server::{flag, solid};

/// The `takedamage` of what shots are drawn to.
const AIMED_AT: f32 = 2.0;

impl Server {
    /// Returns whether `number` is one of these.
    pub(super) fn entity_builtin(&mut self, number: u32) -> Result<bool> {
        let machine = &self.machine;
        match number {
            2 => {
                let entity = machine.entity_argument(0)?;
                self.set(entity, ORIGIN, machine.argument(1));
                self.link(entity);
            }
            3 => self.set_model()?,
            4 => self.set_size(
                machine.entity_argument(0)?,
                Bounds::new(machine.argument(1), machine.argument(2)),
            )?,
            14 => {
                let entity = self.allocate()?;
                self.machine.give(entity);
            }
            15 => self.free(machine.entity_argument(0)?),
            16 => self.trace_line()?,
            17 => {
                let seen = self.client_in_sight()?;
                self.machine.give(seen);
            }
            18 => self.machine.give(self.find()?),
            22 => self.find_radius(),
            32 => {
                let entity = self.own_entity()?;
                let moved = self.walk_move(entity, machine.argument(0), machine.argument(1))?;
                self.machine.set_global(global::SELF, entity);
                self.machine.give(moved);
            }
            34 => self.drop_to_floor()?,
            40 => self.machine.give(self.has_footing(machine.entity_argument(0)?)),
            41 => self.machine.give(self.hulls.contents(machine.argument(0)) as f32),
            44 => self.machine.give(self.aim(machine.entity_argument(0)?)),
            47 => {
                let next = machine.entities.after(machine.entity_argument(0)?).next();
                self.machine.give(next.unwrap_or_default());
            }
            49 => self.turn(self.own_entity()?),
            67 => {
                self.move_to_goal(self.own_entity()?, machine.argument(0))?;
                self.machine.give(0.0);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn set_model(&mut self) -> Result {
        let (entity, name) = (self.machine.entity_argument(0)?, self.machine.string_argument(1)?);
        let number = match self.model_numbers.get(name) {
            Some(&number) => number,
            None if name.is_empty() => 0,
            None => {
                return Err(Error::new(format!("the model `{}` was not precached", plain(name))));
            }
        };
        self.set(entity, MODEL, self.models[usize::from(number)].name);
        self.set(entity, MODELINDEX, number.into());
        let bounds = self.models[usize::from(number)].bounds;
        self.set_size(entity, if bounds.is_empty() { POINT } else { bounds })
    }

    fn set_size(&mut self, entity: EntityId, size: Bounds) -> Result {
        if size.min.cmpgt(size.max).any() {
            return Err(Error::new(format!(
                "the box from {} to {} is inside out",
                size.min, size.max
            )));
        }
        self.set(entity, MINS, size.min);
        self.set(entity, MAXS, size.max);
        self.set(entity, SIZE, size.max - size.min);
        self.link(entity);
        Ok(())
    }

    fn trace_line(&mut self) -> Result {
        let way = [0, 1]
            .map(|at| self.machine.argument(at))
            .map(|end: Vec3| if end.is_nan() { Vec3::ZERO } else { end });
        let against = match self.machine.argument::<f32>(2) as i32 {
            1 => Against::Walls,
            2 => Against::Targets,
            _ => Against::All,
        };
        let trace = self.trace(way, POINT, against, self.machine.entity_argument(3)?);
        let machine = &mut self.machine;
        machine.set_global(global::TRACE_ALLSOLID, trace.all_solid.into());
        machine.set_global(global::TRACE_STARTSOLID, trace.start_solid.into());
        machine.set_global(global::TRACE_FRACTION, trace.fraction);
        machine.set_global(global::TRACE_INWATER, trace.in_water.into());
        machine.set_global(global::TRACE_INOPEN, trace.in_open.into());
        machine.set_global(global::TRACE_ENDPOS, trace.end);
        machine.set_global(global::TRACE_PLANE_NORMAL, trace.normal);
        machine.set_global(global::TRACE_PLANE_DIST, trace.dist);
        machine.set_global(global::TRACE_ENT, trace.hit.unwrap_or_default());
        Ok(())
    }

    /// The player, if `self` is in their PVS as it was at most a tenth of a second ago.
    fn client_in_sight(&mut self) -> Result<EntityId> {
        let player = EntityId::PLAYER;
        let [eye, own] =
            [player, self.own_entity()?].map(|it| self.get(it, ORIGIN) + self.get(it, VIEW_OFS));
        if self.time - self.sight.0 >= 0.1 {
            self.sight = (self.time, seen_from(&self.level, eye, 0.0));
        }
        let is_seen = match (&self.sight.1, self.level.leaves[self.level.leaf_at(own)].cluster) {
            (Some(seen), Some(cluster)) => seen.contains(cluster),
            (seen, _) => seen.is_none(),
        };
        Ok(if is_seen && self.get(player, HEALTH) > 0.0 { player } else { EntityId::WORLD })
    }

    fn find(&self) -> Result<EntityId> {
        let machine = &self.machine;
        let (after, field, wanted) =
            (machine.entity_argument(0)?, machine.string_field_argument(1)?, machine.argument(2));
        let (mut work, mut found) = (0, EntityId::WORLD);
        for entity in machine.entities.after(after) {
            work += 2;
            if machine.strings.equal(self.get(entity, field), wanted, &mut work)? {
                found = entity;
                break;
            }
        }
        machine.charge(work as usize);
        Ok(found)
    }

    fn find_radius(&mut self) {
        let (center, radius): (Vec3, f32) = (self.machine.argument(0), self.machine.argument(1));
        let mut chain = EntityId::WORLD;
        self.machine.charge(4 * self.machine.entities.count() as usize);
        for entity in (1..self.machine.entities.count()).map(EntityId) {
            if self.is_in_use(entity)
                && self.get(entity, SOLID) != solid::NOT
                && center.distance_squared(self.get(entity, ORIGIN) + self.size_of(entity).center())
                    <= radius * radius
            {
                self.set(entity, CHAIN, std::mem::replace(&mut chain, entity));
            }
        }
        self.machine.give(chain);
    }

    fn drop_to_floor(&mut self) -> Result {
        let entity = self.own_entity()?;
        let origin = self.get(entity, ORIGIN);
        let trace = self.trace_entity(entity, [origin, origin - Vec3::Z * 256.0], Against::All);
        let has_landed = trace.fraction < 1.0 && !trace.all_solid;
        if has_landed {
            self.set(entity, ORIGIN, trace.end);
            self.link(entity);
            self.set_flag(entity, flag::ON_GROUND, true);
            self.set(entity, GROUNDENTITY, trace.hit.unwrap_or_default());
        }
        self.machine.give(has_landed);
        Ok(())
    }

    /// Straight ahead; or, as `sv_aim` allows, tilted up or down to what is nearly ahead.
    fn aim(&self, shooter: EntityId) -> Vec3 {
        let (ahead, origin) = (self.machine.global(global::V_FORWARD), self.get(shooter, ORIGIN));
        let (start, mut least, mut best) =
            (origin + Vec3::Z * 20.0, self.console.number("sv_aim"), ahead);
        let hit = |end: Vec3| self.trace([start, end], POINT, Against::All, shooter).hit;
        let is_target =
            |entity: EntityId| entity != shooter && self.get(entity, TAKEDAMAGE) == AIMED_AT;
        if least >= 1.0 || hit(start + ahead * 2048.0).is_some_and(is_target) {
            return ahead;
        }
        self.machine.charge(self.machine.entities.count() as usize);
        for target in self.machine.entities.after(EntityId::WORLD).filter(|&it| is_target(it)) {
            let middle = self.get(target, ORIGIN) + self.size_of(target).center();
            let squareness = (middle - start).normalize_or_zero().dot(ahead);
            if squareness >= least && hit(middle) == Some(target) {
                let offset = self.get(target, ORIGIN) - origin;
                (least, best) =
                    (squareness, (ahead * offset.dot(ahead)).with_z(offset.z).normalize_or_zero());
            }
        }
        best
    }
}
