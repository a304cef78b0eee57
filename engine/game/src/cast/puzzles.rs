//! Trapdoors, swings, blades and crates: movers that hang from a hinge, or have no track at all.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec2, Vec3};
use world::Entity;

use super::movers::Stop;
use super::tracks::is_named;
use super::{Keys, Mover, MoverKind, Opener, Pose, Reader, WhenBlocked};
use crate::angle::heading;
use crate::{TICK, ticks};

/// The ways in which a crate goes. Its state's `stop` is one of these.
pub const CRATE_WAYS: [Vec3; 5] = [Vec3::NEG_Z, Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];

/// A point of a mover that stays where it is while the mover turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hinge {
    /// The mover's origin, as it was built.
    home: Vec3,
    /// From that origin.
    pivot: Vec3,
}

impl Hinge {
    pub fn pose(self, angles: Vec3) -> Pose {
        let turned = Pose { origin: Vec3::ZERO, angles }.placement().to_world(self.pivot);
        Pose { origin: self.home + (self.pivot - turned), angles }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pendulum {
    hinge: Hinge,
    /// The way that it swings first.
    way: Vec2,
    /// Degrees to each side.
    reach: f32,
    /// Ticks, there and back.
    pub period: u32,
    /// The part of a period at which it starts, and stops.
    phase: f32,
    /// From the hinge down to a deck that stays level. `None` if it all turns.
    rope: Option<f32>,
    pub cuts: bool,
}

impl Pendulum {
    /// Where it is, so many ticks into a period.
    pub fn pose(&self, clock: u32) -> Pose {
        let part = (clock % self.period) as f32 / self.period as f32 + self.phase;
        let degrees = self.reach * heading(part * 360.0).y;
        match self.rope {
            Some(length) => {
                let [cosine, sine] = heading(degrees).to_array();
                let offset = (self.way * sine).extend(1.0 - cosine) * length;
                Pose { origin: self.hinge.home + offset, angles: Vec3::ZERO }
            }
            None => {
                let axis = -self.way.perp().extend(0.0);
                let turn = Quat::from_axis_angle(axis, degrees.to_radians());
                let (yaw, pitch, roll) = turn.to_euler(EulerRot::ZYX);
                self.hinge.pose(Vec3::new(pitch, yaw, roll).map(f32::to_degrees))
            }
        }
    }
}

impl Reader<'_> {
    /// A door that is hinged along its top edge, on the side that its `angle` points to.
    pub(super) fn trapdoor(&mut self, wall: Mover, entity: &Entity) -> Mover {
        const START_OPEN: u32 = 1;
        let side = CRATE_WAYS[1 + (entity.yaw() / 90.0).round().rem_euclid(4.0) as usize % 4];
        let top = wall.bounds.center().with_z(wall.bounds.max.z);
        let hinge = Hinge { home: entity.place(), pivot: top + side * wall.bounds.size() / 2.0 };
        let turn = entity.nonzero("distance").unwrap_or(90.0).clamp(-180.0, 180.0);
        let mut door = self.door(wall, entity);
        let open = usize::from(!entity.flag(START_OPEN));
        door.stops[open].pose = hinge.pose(Vec3::new(-side.x, 0.0, side.y) * turn);
        let is_trap = door.opener == Opener::Touch && door.key.is_none();
        Mover {
            hinge: Some(hinge),
            pause: ticks(entity.float("pause").unwrap_or(if is_trap { 0.4 } else { 0.0 })),
            opener: if is_trap { Opener::Weight } else { door.opener },
            speed: entity.positive("speed").unwrap_or(240.0),
            damage: entity.float("dmg").unwrap_or(0.0) as i32,
            when_blocked: WhenBlocked::PressOn,
            ..door
        }
    }

    /// What turns hangs from its origin brush, or else from the middle of its top.
    pub(super) fn pendulum(&self, wall: Mover, entity: &Entity) -> Mover {
        const START_ON: u32 = 1;
        const TILTS: u32 = 2;
        const NOT_SOLID: u32 = 4;
        let (cuts, home) = (entity.classname() == "func_blade", entity.place());
        let top = wall.bounds.center().with_z(wall.bounds.max.z);
        let pivot = if home == Vec3::ZERO { top } else { Vec3::ZERO };
        let is_level = !cuts && !entity.flag(TILTS);
        let rope = is_level.then(|| entity.positive("length").unwrap_or(256.0));
        let length = rope.unwrap_or(pivot.z - wall.bounds.min.z).max(1.0);
        let natural = TAU * (length / self.cast.gravity).sqrt();
        let pendulum = Pendulum {
            hinge: Hinge { home, pivot },
            way: heading(entity.yaw()),
            reach: entity.nonzero("distance").unwrap_or(35.0).clamp(-85.0, 85.0),
            period: ticks(entity.positive("period").unwrap_or(natural).clamp(0.25, 3600.0)),
            phase: entity.float("phase").unwrap_or(0.0).fract(),
            rope,
            cuts,
        };
        let starts_moving = entity.flag(START_ON) || !is_named(entity);
        Mover {
            kind: MoverKind::Pendulum(pendulum),
            stops: vec![Stop::new(pendulum.pose(0), None, 0); 2],
            first_stop: starts_moving.into(),
            starts_moving,
            speed: length * pendulum.reach.abs().to_radians() * TAU
                / (pendulum.period as f32 * TICK),
            solid: !entity.flag(NOT_SOLID),
            damage: entity.float("dmg").unwrap_or(if cuts { 25.0 } else { 2.0 }) as i32,
            ..wall
        }
    }
}

pub(super) fn pushable(wall: Mover, entity: &Entity) -> Mover {
    const HANGS: u32 = 1;
    Mover {
        kind: MoverKind::Crate { hangs: entity.flag(HANGS) },
        stops: vec![wall.stops[0]; CRATE_WAYS.len()],
        speed: entity.positive("speed").unwrap_or(96.0).clamp(8.0, 120.0),
        ..wall
    }
}
