//! Doors, lifts and trains, which move others and are stopped by nothing but one that will not budge.

use glam::Vec3;

use super::{Server, flag, moves, solid};
use crate::error::Result;
use crate::machine::{EntityId, field::*, global};

impl Server {
    /// A pusher has a clock of its own, which stands still while it is blocked.
    pub(super) fn run_pusher(&mut self, pusher: EntityId) -> Result {
        let (before, due) = (self.get(pusher, LTIME), self.get(pusher, NEXTTHINK));
        let is_soon = f64::from(due) < f64::from(before) + self.step;
        let seconds = if is_soon { (due - before).max(0.0) } else { self.step as f32 };
        if seconds != 0.0 && self.push(pusher, self.get(pusher, VELOCITY) * seconds, seconds)? {
            return Ok(());
        }
        if due > before && due <= self.get(pusher, LTIME) {
            self.set(pusher, NEXTTHINK, 0.0);
            self.machine.set_global(global::TIME, self.time as f32);
            self.call_for(pusher, EntityId::WORLD, self.get(pusher, THINK))?;
        }
        Ok(())
    }

    /// Returns whether it was blocked, and all has been put back.
    fn push(&mut self, pusher: EntityId, by: Vec3, seconds: f32) -> Result<bool> {
        self.set(pusher, LTIME, self.get(pusher, LTIME) + seconds);
        if by == Vec3::ZERO {
            return Ok(false);
        }
        let (origin, reach) = (self.get(pusher, ORIGIN), self.bounds_of(pusher).moved(by));
        self.set(pusher, ORIGIN, origin + by);
        self.link(pusher);
        self.machine.charge(self.machine.entities.count() as usize);
        self.machine.check_work()?;
        let mut moved = Vec::new();
        for other in (1..self.machine.entities.count()).map(EntityId) {
            let move_type = self.get(other, MOVETYPE);
            if matches!(move_type, moves::PUSH | moves::NONE | moves::NOCLIP)
                || !self.is_in_use(other)
            {
                continue;
            }
            let rides = self.get(other, GROUNDENTITY) == pusher && self.has(other, flag::ON_GROUND);
            let bounds = self.bounds_of(other);
            let overlaps = bounds.min.cmplt(reach.max).all() && bounds.max.cmpgt(reach.min).all();
            if !(rides || overlaps && self.is_stuck(other)) {
                continue;
            }
            if move_type != moves::WALK {
                self.set_flag(other, flag::ON_GROUND, false);
            }
            let stood_at = self.get(other, ORIGIN);
            moved.push((other, stood_at));
            let solidity = self.get(pusher, SOLID);
            if solidity < solid::BOX {
                continue;
            }
            self.set(pusher, SOLID, solid::NOT);
            self.shove(other, by)?;
            self.set(pusher, SOLID, solidity);
            let size = self.size_of(other);
            if size.min.x == size.max.x || !self.is_stuck(other) {
                continue;
            }
            if self.get(other, SOLID) < solid::BOX {
                // A corpse or an item is crushed to a point.
                self.set(other, MINS, Vec3::Z * size.min.z);
                self.set(other, MAXS, Vec3::Z * size.min.z);
                continue;
            }
            self.set(other, ORIGIN, stood_at);
            self.link_and_touch(other)?;
            self.set(pusher, ORIGIN, origin);
            self.link(pusher);
            self.set(pusher, LTIME, self.get(pusher, LTIME) - seconds);
            if self.get(pusher, BLOCKED).0 != 0 {
                self.call_for(pusher, other, self.get(pusher, BLOCKED))?;
            }
            for (entity, origin) in moved {
                self.set(entity, ORIGIN, origin);
                self.link(entity);
            }
            return Ok(true);
        }
        Ok(false)
    }
}
