//! The player: from keys to a velocity, and from that to a walk.

use glam::{Vec2, Vec3};

use super::physics::{Blocked, FLOOR};
use super::space::{Against, POINT};
use super::{Server, flag, hull, moves};
use crate::angles;
use crate::error::{Error, Result};
use crate::machine::{EntityId, field::*, global};

const PLAYER: EntityId = EntityId::PLAYER;
pub(super) const STAIR: f32 = 18.0;
/// In the air only this much of the wished speed counts, which is what strafe-jumps make use of.
const AIR_SPEED: f32 = 30.0;

/// What the player does in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// Forward, right and up, in units a second.
    pub wish: Vec3,
    pub attack: bool,
    pub jump: bool,
    /// A number for the game, such as that of a weapon; or 0.
    pub impulse: u8,
}

impl Command {
    /// The [`wish`](Self::wish) of keys that are held down, for one who always runs.
    pub const RUN: Vec3 = Vec3::new(400.0, 350.0, 200.0);
}

impl Server {
    /// Takes in a command, and changes the player's velocity by it.
    pub(super) fn steer(&mut self, command: &Command, gaze: Vec3) {
        // As the protocol would carry it.
        let coarse = |degrees: f32| {
            f32::from((degrees * 65536.0 / 360.0).round() as i32 as i16) * (360.0 / 65536.0)
        };
        self.set(PLAYER, V_ANGLE, gaze.map(coarse));
        self.set(PLAYER, BUTTON0, command.attack.into());
        self.set(PLAYER, BUTTON2, command.jump.into());
        if command.impulse != 0 {
            self.set(PLAYER, IMPULSE, command.impulse.into());
        }
        let move_type = self.get(PLAYER, MOVETYPE);
        if move_type == moves::NONE {
            return;
        }
        let (way, punch) = self
            .get(PLAYER, PUNCHANGLE)
            .try_normalize()
            .map_or((Vec3::ZERO, 0.0), |way| (way, self.get(PLAYER, PUNCHANGLE).length()));
        self.set(PLAYER, PUNCHANGLE, way * (punch - 10.0 * self.step as f32).max(0.0));
        if self.get(PLAYER, HEALTH) <= 0.0 {
            return;
        }
        let (mut body, velocity) = (self.get(PLAYER, ANGLES), self.get(PLAYER, VELOCITY));
        body.z = angles::lean(body, velocity) * 4.0;
        if self.get(PLAYER, FIXANGLE) == 0.0 {
            let gaze = self.get(PLAYER, V_ANGLE) + self.get(PLAYER, PUNCHANGLE);
            (body.x, body.y) = (-gaze.x / 3.0, gaze.y);
        }
        self.set(PLAYER, ANGLES, body);
        let wish = command.wish.trunc();
        let velocity = match move_type {
            _ if self.has(PLAYER, flag::WATER_JUMP) => self.climb_out(velocity),
            moves::NOCLIP => {
                let rise = if command.jump { Command::RUN.z } else { wish.z };
                self.along_gaze(wish.with_z(rise * 2.0)).clamp_length_max(self.tuning.max_speed)
            }
            _ if self.get(PLAYER, WATERLEVEL) >= 2.0 => self.swim(velocity, wish),
            _ => self.run(velocity, wish),
        };
        self.set(PLAYER, VELOCITY, velocity);
    }

    fn along_gaze(&self, wish: Vec3) -> Vec3 {
        let [forward, right, _] = angles::axes(self.get(PLAYER, V_ANGLE));
        forward * wish.x + right * wish.y + Vec3::Z * wish.z
    }

    fn climb_out(&mut self, velocity: Vec3) -> Vec3 {
        if self.time > self.get(PLAYER, TELEPORT_TIME).into() || self.get(PLAYER, WATERLEVEL) == 0.0
        {
            self.set_flag(PLAYER, flag::WATER_JUMP, false);
            self.set(PLAYER, TELEPORT_TIME, 0.0);
        }
        self.get(PLAYER, MOVEDIR).with_z(velocity.z)
    }

    fn swim(&self, velocity: Vec3, wish: Vec3) -> Vec3 {
        let (seconds, tuning) = (self.step as f32, &self.tuning);
        let wished = if wish == Vec3::ZERO { Vec3::Z * -60.0 } else { self.along_gaze(wish) };
        let wished_speed = wished.length().min(tuning.max_speed) * 0.7;
        let slowed = velocity * (1.0 - seconds * tuning.friction).max(0.0);
        let gain =
            (wished_speed - slowed.length()).min(tuning.acceleration * wished_speed * seconds);
        slowed + wished.normalize_or_zero() * gain.max(0.0)
    }

    fn run(&self, mut velocity: Vec3, mut wish: Vec3) -> Vec3 {
        // One cannot back straight into the teleporter that one came out of.
        if self.time < self.get(PLAYER, TELEPORT_TIME).into() {
            wish.x = wish.x.max(0.0);
        }
        let [forward, right, _] = angles::axes(self.get(PLAYER, ANGLES));
        let up = if self.get(PLAYER, MOVETYPE) == moves::WALK { 0.0 } else { wish.z };
        let wished = (forward * wish.x + right * wish.y).with_z(up);
        let (way, speed) = (wished.normalize_or_zero(), wished.length().min(self.tuning.max_speed));
        let mut goal = speed.min(AIR_SPEED);
        if self.has(PLAYER, flag::ON_GROUND) {
            (velocity, goal) = (self.braked(velocity), speed);
        }
        let gain =
            (goal - velocity.dot(way)).min(self.tuning.acceleration * self.step as f32 * speed);
        velocity + way * gain.max(0.0)
    }

    /// Friction is stronger just before a drop.
    fn braked(&self, velocity: Vec3) -> Vec3 {
        let (speed, tuning) = (velocity.truncate().length(), &self.tuning);
        if speed == 0.0 {
            return velocity;
        }
        let ahead =
            self.get(PLAYER, ORIGIN) + (velocity / speed * 16.0).with_z(self.get(PLAYER, MINS).z);
        let floor = self.trace([ahead, ahead - Vec3::Z * 34.0], POINT, Against::Walls, PLAYER);
        let friction =
            tuning.friction * if floor.fraction == 1.0 { tuning.edge_friction } else { 1.0 };
        let lost = self.step * f64::from(speed.max(tuning.stop_speed) * friction);
        velocity * (((f64::from(speed) - lost) as f32).max(0.0) / speed)
    }

    pub(super) fn run_player(&mut self) -> Result {
        if !self.has_player {
            return Ok(());
        }
        self.call_hook(PLAYER, global::PLAYER_PRE_THINK)?;
        self.limit_velocity(PLAYER);
        match self.get(PLAYER, MOVETYPE) {
            moves::TOSS | moves::BOUNCE | moves::GIB => self.run_tossed(PLAYER)?,
            moves::NONE => _ = self.think(PLAYER)?,
            moves::WALK => {
                self.think(PLAYER)?;
                if self.measure_water() < 2 && !self.has(PLAYER, flag::WATER_JUMP) {
                    self.add_gravity(PLAYER);
                }
                self.get_free()?;
                self.walk()?;
            }
            moves::FLY => {
                self.think(PLAYER)?;
                self.slide(PLAYER, self.step as f32)?;
            }
            moves::NOCLIP => {
                self.think(PLAYER)?;
                self.drift(PLAYER, ORIGIN, VELOCITY);
            }
            other => {
                return Err(Error::new(format!("the player cannot have the move type {other}")));
            }
        }
        self.link_and_touch(PLAYER)?;
        self.call_hook(PLAYER, global::PLAYER_POST_THINK)
    }

    /// How many of the feet, the waist and the eyes are under.
    fn measure_water(&mut self) -> usize {
        let (origin, size) = (self.get(PLAYER, ORIGIN), self.size_of(PLAYER));
        let heights = [size.min.z + 1.0, size.center().z, self.get(PLAYER, VIEW_OFS).z];
        let contents = heights.iter().map(|height| self.hulls.contents(origin + Vec3::Z * height));
        let mut wet = contents.take_while(|&contents| contents <= hull::WATER).peekable();
        let (kind, level) = (wet.peek().copied().unwrap_or(hull::EMPTY), wet.count());
        self.set(PLAYER, WATERTYPE, kind as f32);
        self.set(PLAYER, WATERLEVEL, level as f32);
        level
    }

    /// Rounding can leave the player in a wall: go back, or a little way up or aside.
    fn get_free(&mut self) -> Result {
        let origin = self.get(PLAYER, ORIGIN);
        if !self.is_stuck(PLAYER) {
            self.set(PLAYER, OLDORIGIN, origin);
            return Ok(());
        }
        let nudges =
            (0..18 * 9).map(|n| origin + glam::ivec3(n / 3 % 3 - 1, n % 3 - 1, n / 9).as_vec3());
        for place in std::iter::once(self.get(PLAYER, OLDORIGIN)).chain(nudges) {
            self.set(PLAYER, ORIGIN, place);
            if !self.is_stuck(PLAYER) {
                return self.link_and_touch(PLAYER);
            }
        }
        self.set(PLAYER, ORIGIN, origin);
        Ok(())
    }

    /// Slides, and if a wall is in the way tries again from a stair's height.
    fn walk(&mut self) -> Result {
        let (seconds, was_on_ground) = (self.step as f32, self.has(PLAYER, flag::ON_GROUND));
        self.set_flag(PLAYER, flag::ON_GROUND, false);
        let (origin, velocity) = (self.get(PLAYER, ORIGIN), self.get(PLAYER, VELOCITY));
        let may_climb = self.slide(PLAYER, seconds)?.by_wall.is_some()
            && (was_on_ground || self.get(PLAYER, WATERLEVEL) != 0.0)
            && self.get(PLAYER, MOVETYPE) == moves::WALK
            && self.tuning.climbs_stairs
            && !self.has(PLAYER, flag::WATER_JUMP);
        if !may_climb {
            return Ok(());
        }
        let without_climbing = [ORIGIN, VELOCITY].map(|field| (field, self.get(PLAYER, field)));
        self.set(PLAYER, ORIGIN, origin);
        self.shove(PLAYER, Vec3::Z * STAIR)?;
        self.set(PLAYER, VELOCITY, velocity.with_z(0.0));
        let mut blocked = self.slide(PLAYER, seconds)?;
        let wall = blocked.by_wall.unwrap_or_default();
        if blocked.at_all && self.moved_from(origin) < 1.0 / 32.0 {
            blocked = self.wriggle(velocity)?;
        }
        if blocked.by_wall.is_some() {
            self.rub_on(wall);
        }
        let down = self.shove(PLAYER, Vec3::Z * (velocity.z * seconds - STAIR))?;
        if down.normal.z <= FLOOR {
            without_climbing.into_iter().for_each(|(field, value)| self.set(PLAYER, field, value));
        }
        Ok(())
    }

    fn moved_from(&self, origin: Vec3) -> f32 {
        (self.get(PLAYER, ORIGIN) - origin).truncate().abs().max_element()
    }

    /// Gets past a seam in the hull by starting a little aside.
    fn wriggle(&mut self, velocity: Vec3) -> Result<Blocked> {
        let origin = self.get(PLAYER, ORIGIN);
        for aside in [[2, 0], [0, 2], [-2, 0], [0, -2], [2, 2], [-2, 2], [2, -2], [-2, -2]] {
            self.shove(PLAYER, Vec2::from(aside.map(|it: i8| it.into())).extend(0.0))?;
            self.set(PLAYER, VELOCITY, velocity.with_z(0.0));
            let blocked = self.slide(PLAYER, 0.1)?;
            if self.moved_from(origin) > 4.0 {
                return Ok(blocked);
            }
            self.set(PLAYER, ORIGIN, origin);
        }
        self.set(PLAYER, VELOCITY, Vec3::ZERO);
        Ok(Blocked { at_all: true, by_wall: Some(Vec3::ZERO) })
    }

    /// A wall that one faces slows one down.
    fn rub_on(&mut self, normal: Vec3) {
        let facing = normal.dot(angles::axes(self.get(PLAYER, V_ANGLE))[0]) + 0.5;
        if facing < 0.0 {
            let velocity = self.get(PLAYER, VELOCITY);
            let along = velocity - normal * normal.dot(velocity);
            self.set(PLAYER, VELOCITY, (along * (1.0 + facing)).with_z(velocity.z));
        }
    }
}
