//! How monsters get about: a whole step at a time, never off a ledge, and round what is in the way.

use glam::{Vec2, Vec3};

use super::player::STAIR;
use super::space::{Against, POINT};
use super::{Server, flag, hull};
use crate::angles;
use crate::error::Result;
use crate::machine::{EntityId, field::*};

impl Server {
    /// Whether no corner of it hangs over more than a stair.
    pub(super) fn has_footing(&self, monster: EntityId) -> bool {
        let bounds = self.size_of(monster).moved(self.get(monster, ORIGIN));
        let (low, high) = (bounds.min, bounds.max.with_z(bounds.min.z));
        let corners = [low, low.with_y(high.y), low.with_x(high.x), high];
        if corners.iter().all(|&corner| self.hulls.contents(corner - Vec3::Z) == hull::SOLID) {
            return true;
        }
        let floor = |point: Vec3| {
            let trace =
                self.trace([point, point - Vec3::Z * 2.0 * STAIR], POINT, Against::Walls, monster);
            (trace.fraction < 1.0).then_some(trace.end.z)
        };
        floor((low + high) * 0.5).is_some_and(|middle| {
            corners
                .into_iter()
                .all(|corner| floor(corner).is_some_and(|height| middle - height <= STAIR))
        })
    }

    /// Moves it by `step` if it can go all the way, and says whether it did. It is not linked.
    fn step(&mut self, monster: EntityId, step: Vec3) -> Result<bool> {
        let origin = self.get(monster, ORIGIN);
        if self.has(monster, flag::SWIM | flag::FLY) {
            return self.glide(monster, origin, origin + step);
        }
        let above = origin + step + Vec3::Z * STAIR;
        let below = above - Vec3::Z * 2.0 * STAIR;
        let mut trace = self.trace_entity(monster, [above, below], Against::All);
        if trace.start_solid && !trace.all_solid {
            trace = self.trace_entity(monster, [above - Vec3::Z * STAIR, below], Against::All);
        }
        // One whose floor has been pulled from under it may go anywhere, to get off the edge.
        let is_teetering = self.has(monster, flag::PARTIAL_GROUND);
        if trace.all_solid || trace.start_solid || trace.fraction == 1.0 && !is_teetering {
            return Ok(false);
        }
        if trace.fraction == 1.0 {
            self.set(monster, ORIGIN, origin + step);
            self.set_flag(monster, flag::ON_GROUND, false);
            return Ok(true);
        }
        self.set(monster, ORIGIN, trace.end);
        if self.has_footing(monster) {
            self.set_flag(monster, flag::PARTIAL_GROUND, false);
            self.set(monster, GROUNDENTITY, trace.hit.unwrap_or_default());
        } else if !is_teetering {
            self.set(monster, ORIGIN, origin);
            return Ok(false);
        }
        Ok(true)
    }

    /// One that flies or swims keeps a little above its enemy, if it can.
    fn glide(&mut self, monster: EntityId, from: Vec3, to: Vec3) -> Result<bool> {
        let enemy = self.machine.entities.checked(self.get(monster, ENEMY))?;
        let rise = match from.z - self.get(enemy, ORIGIN).z {
            _ if enemy == EntityId::WORLD => 0.0,
            ..30.0 => 8.0,
            30.0..=40.0 => 0.0,
            _ => -8.0,
        };
        let traces = [rise, 0.0]
            .into_iter()
            .map(|rise| self.trace_entity(monster, [from, to + Vec3::Z * rise], Against::All));
        let Some(end) = traces.filter(|trace| trace.fraction == 1.0).map(|trace| trace.end).next()
        else {
            return Ok(false);
        };
        if self.has(monster, flag::SWIM) && self.hulls.contents(end) == hull::EMPTY {
            return Ok(false);
        }
        self.set(monster, ORIGIN, end);
        Ok(true)
    }

    pub(super) fn can_step(&self, monster: EntityId) -> bool {
        self.has(monster, flag::ON_GROUND | flag::FLY | flag::SWIM)
    }

    pub(super) fn walk_move(&mut self, monster: EntityId, yaw: f32, distance: f32) -> Result<bool> {
        let moved = self.can_step(monster) && self.step(monster, stride(yaw, distance))?;
        if moved {
            self.link_and_touch(monster)?;
        }
        Ok(moved)
    }

    /// Turns it towards its ideal yaw, as fast as it may.
    pub(super) fn turn(&mut self, monster: EntityId) {
        let (body, most) = (self.get(monster, ANGLES), self.get(monster, YAW_SPEED));
        let yaw = angles::wrapped(body.y);
        let turn = match self.get(monster, IDEAL_YAW) - yaw {
            0.0 => return,
            far @ 180.0.. => far - 360.0,
            far @ ..=-180.0 => far + 360.0,
            near => near,
        };
        let turn = if turn > 0.0 { turn.min(most) } else { turn.max(-most) };
        self.set(monster, ANGLES, body.with_y(angles::wrapped(yaw + turn)));
    }

    /// Turns that way, and steps once it has turned far enough. Says whether the way is clear.
    fn head(&mut self, monster: EntityId, yaw: f32, distance: f32) -> Result<bool> {
        self.set(monster, IDEAL_YAW, yaw);
        self.turn(monster);
        let origin = self.get(monster, ORIGIN);
        let is_clear = self.step(monster, stride(yaw, distance))?;
        let to_turn = self.get(monster, ANGLES).y - yaw;
        if to_turn > 45.0 && to_turn < 315.0 {
            self.set(monster, ORIGIN, origin);
        }
        self.link_and_touch(monster)?;
        Ok(is_clear)
    }

    pub(super) fn move_to_goal(&mut self, monster: EntityId, distance: f32) -> Result {
        let goal = self.machine.entities.checked(self.get(monster, GOALENTITY))?;
        let has_enemy = self.get(monster, ENEMY) != EntityId::WORLD;
        if !self.can_step(monster)
            || has_enemy && self.bounds_of(monster).grown(distance).touches(self.bounds_of(goal))
        {
            return Ok(());
        }
        // Now and then it thinks again, though its way is clear.
        if self.random.u8(..4) == 1
            || !self.head(monster, self.get(monster, IDEAL_YAW), distance)?
        {
            self.choose_way(monster, goal, distance)?;
        }
        Ok(())
    }

    /// Tries the eight ways of the compass, the best first and straight back last.
    fn choose_way(&mut self, monster: EntityId, goal: EntityId, distance: f32) -> Result {
        let old = angles::wrapped((self.get(monster, IDEAL_YAW) / 45.0).trunc() * 45.0);
        let back = angles::wrapped(old - 180.0);
        let offset = self.get(goal, ORIGIN) - self.get(monster, ORIGIN);
        let along = |offset: f32, more: f32, less: f32| {
            (offset.abs() > 10.0).then_some(if offset > 0.0 { more } else { less })
        };
        let mut straight = [along(offset.x, 0.0, 180.0), along(offset.y, 90.0, 270.0)];
        let slanting = match straight {
            [Some(0.0), Some(y)] => Some(if y == 90.0 { 45.0 } else { 315.0 }),
            // Quake has 215 for 225, and its monsters veer accordingly.
            [Some(_), Some(y)] => Some(if y == 90.0 { 135.0 } else { 215.0 }),
            _ => None,
        };
        if self.random.bool() || offset.y.abs().trunc() > offset.x.abs().trunc() {
            straight.reverse();
        }
        let mut compass: [f32; 8] = std::array::from_fn(|point| point as f32 * 45.0);
        if self.random.bool() {
            compass.reverse();
        }
        let ways =
            [slanting, straight[0], straight[1], Some(old)].into_iter().flatten().chain(compass);
        for yaw in ways.filter(|&yaw| yaw != back).chain([back]) {
            if self.head(monster, yaw, distance)? {
                return Ok(());
            }
        }
        self.set(monster, IDEAL_YAW, old);
        if !self.has_footing(monster) {
            self.set_flag(monster, flag::PARTIAL_GROUND, true);
        }
        Ok(())
    }
}

fn stride(yaw: f32, distance: f32) -> Vec3 {
    (Vec2::from_angle(yaw.to_radians()) * distance).extend(0.0)
}
