//! One level in play: the game's code, its entities, and the physics that move them.

mod builtins;
mod hull;
mod localize;
mod monster;
mod physics;
mod player;
mod pusher;
mod report;
mod save;
mod send;
mod space;
mod spawn;

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use world::{Bounds, ClusterSet, Level};

use self::hull::Hulls;
pub(crate) use self::localize::Translations;
pub use self::player::Command;
pub use self::report::{EntityReport, Report};
pub(crate) use self::save::Save;
use self::send::Outbox;
use self::space::Space;
pub(crate) use self::spawn::{Carried, Program};
use crate::console::Console;
use crate::error::{Error, Result};
use crate::machine::{
    EntityId, Field, FunctionId, Global, Machine, StringId, Value, field, global,
};
use crate::numbers::int;
use crate::{TICK, limits};

/// The values of the field `movetype`.
mod moves {
    pub const NONE: f32 = 0.0;
    pub const WALK: f32 = 3.0;
    pub const STEP: f32 = 4.0;
    pub const FLY: f32 = 5.0;
    pub const TOSS: f32 = 6.0;
    pub const PUSH: f32 = 7.0;
    pub const NOCLIP: f32 = 8.0;
    pub const MISSILE: f32 = 9.0;
    pub const BOUNCE: f32 = 10.0;
    pub const GIB: f32 = 11.0;
}

/// The values of the field `solid`.
mod solid {
    pub const NOT: f32 = 0.0;
    pub const TRIGGER: f32 = 1.0;
    pub const BOX: f32 = 2.0;
    pub const BSP: f32 = 4.0;
}

/// The bits of the field `flags`.
mod flag {
    pub const FLY: i32 = 1;
    pub const SWIM: i32 = 2;
    pub const MONSTER: i32 = 32;
    pub const GOD: i32 = 64;
    pub const NO_TARGET: i32 = 128;
    pub const ITEM: i32 = 256;
    pub const ON_GROUND: i32 = 512;
    pub const PARTIAL_GROUND: i32 = 1024;
    pub const WATER_JUMP: i32 = 2048;
}

/// A model that the game has asked for.
struct Model {
    name: StringId,
    bounds: Bounds,
    /// For a brush model: those of its level, and its number there.
    hulls: Option<(Arc<Hulls>, usize)>,
}

/// The fields that only some games have.
struct Extra {
    gravity: Option<Field<f32>>,
    alpha: Option<Field<f32>>,
    scale: Option<Field<f32>>,
    items2: Option<Field<f32>>,
}

/// The cvars of physics, as they were when the tick began.
#[derive(Default)]
struct Tuning {
    gravity: f32,
    friction: f32,
    edge_friction: f32,
    stop_speed: f32,
    max_speed: f32,
    acceleration: f32,
    max_velocity: f32,
    climbs_stairs: bool,
}

impl Tuning {
    fn of(console: &Console) -> Self {
        Self {
            gravity: console.number("sv_gravity"),
            friction: console.number("sv_friction"),
            edge_friction: console.number("edgefriction"),
            stop_speed: console.number("sv_stopspeed"),
            max_speed: console.number("sv_maxspeed"),
            acceleration: console.number("sv_accelerate"),
            max_velocity: console.number("sv_maxvelocity"),
            climbs_stairs: console.number("sv_nostep") == 0.0,
        }
    }
}

pub(crate) struct Server {
    /// The session's, lent for as long as the game's code runs.
    pub console: Console,
    /// Such as `e1m1`.
    pub map: String,
    /// What the player came in with, and starts again with.
    pub carried: Carried,
    pub skill: u8,
    /// The level that the game has asked to go on to.
    pub next_map: Option<String>,
    game: Program,
    level: Arc<Level>,
    hulls: Arc<Hulls>,
    machine: Machine,
    extra: Extra,
    space: Space,
    /// By number. The first is none, and the second the level.
    models: Vec<Model>,
    model_numbers: FxHashMap<Vec<u8>, u16>,
    sound_numbers: FxHashMap<Vec<u8>, u16>,
    light_styles: Vec<Vec<u8>>,
    /// Of the entities whose map gives them an `alpha`, in a game that has no such field.
    alphas: FxHashMap<EntityId, f32>,
    outbox: Outbox,
    random: fastrand::Rng,
    time: f64,
    /// The seconds in the tick that is running.
    step: f64,
    tuning: Tuning,
    is_spawning: bool,
    has_player: bool,
    /// When monsters last looked for the player, and from where the player could then be seen.
    sight: (f64, Option<ClusterSet>),
    nested_calls: usize,
}

impl Server {
    pub fn tick(&mut self, command: &Command, gaze: Vec3) -> Result {
        self.machine.allow_work(limits::WORK_PER_TICK);
        (self.step, self.tuning) = (TICK, Tuning::of(&self.console));
        self.steer(command, gaze);
        self.run_physics()
    }

    /// Runs one of the console's commands that act on the player. `None` if it is no such.
    pub fn cheat(&mut self, name: &str, arguments: &[&[u8]]) -> Option<Result<String>> {
        use field::*;
        const PLAYER: EntityId = EntityId::PLAYER;
        let number =
            |at: usize| arguments.get(at).map(|it| crate::numbers::leading_number(it) as f32);
        let wanted = |is_on: bool| number(0).map_or(!is_on, |given| given != 0.0);
        let said = |is_on: bool| format!("{name} {}", if is_on { "on" } else { "off" });
        Some(Ok(match name {
            "god" | "notarget" => {
                let flag = if name == "god" { flag::GOD } else { flag::NO_TARGET };
                let is_on = wanted(self.has(PLAYER, flag));
                self.set_flag(PLAYER, flag, is_on);
                said(is_on)
            }
            "noclip" | "fly" => {
                let kind = if name == "fly" { moves::FLY } else { moves::NOCLIP };
                let is_on = wanted(self.get(PLAYER, MOVETYPE) == kind);
                self.set(PLAYER, MOVETYPE, if is_on { kind } else { moves::WALK });
                said(is_on)
            }
            "give" => {
                let amount = number(1).unwrap_or(0.0);
                match arguments.first().and_then(|what| what.first()) {
                    Some(&weapon @ b'2'..=b'8') => self.set(
                        PLAYER,
                        ITEMS,
                        (int(self.get(PLAYER, ITEMS)) | 1 << (weapon - b'2')) as f32,
                    ),
                    Some(b's') => self.set(PLAYER, AMMO_SHELLS, amount),
                    Some(b'n') => self.set(PLAYER, AMMO_NAILS, amount),
                    Some(b'r') => self.set(PLAYER, AMMO_ROCKETS, amount),
                    Some(b'c') => self.set(PLAYER, AMMO_CELLS, amount),
                    Some(b'h') => self.set(PLAYER, HEALTH, amount),
                    Some(b'a') => {
                        self.set(PLAYER, ARMORTYPE, 0.8);
                        self.set(PLAYER, ARMORVALUE, amount);
                    }
                    _ => {
                        return Some(Ok(
                            "give 2 to 8 for a weapon; s, n, r, c, h or a, and how much".into(),
                        ));
                    }
                }
                String::new()
            }
            "setpos" => {
                self.place_player(Vec3::from([0, 1, 2].map(|at| number(at).unwrap_or(0.0))));
                String::new()
            }
            "kill" if self.get(PLAYER, HEALTH) <= 0.0 => String::new(),
            "kill" => {
                return Some(self.call_hook(PLAYER, global::CLIENT_KILL).and(Ok(String::new())));
            }
            _ => return None,
        }))
    }

    pub fn player_origin(&self) -> Vec3 {
        self.get(EntityId::PLAYER, field::ORIGIN)
    }

    pub fn place_player(&mut self, origin: Vec3) {
        self.set(EntityId::PLAYER, field::ORIGIN, origin);
        self.set(EntityId::PLAYER, field::VELOCITY, Vec3::ZERO);
        self.link(EntityId::PLAYER);
    }

    #[inline(always)]
    fn get<T: Value>(&self, entity: EntityId, field: Field<T>) -> T {
        self.machine.entities.get(entity, field)
    }

    #[inline(always)]
    fn set<T: Value>(&mut self, entity: EntityId, field: Field<T>, value: T) {
        self.machine.entities.set(entity, field, value);
    }

    #[inline]
    fn is_in_use(&self, entity: EntityId) -> bool {
        self.machine.entities.is_in_use(entity)
    }

    /// Whether it has any of these [`flag`]s.
    #[inline]
    fn has(&self, entity: EntityId, flags: i32) -> bool {
        int(self.get(entity, field::FLAGS)) & flags != 0
    }

    fn set_flag(&mut self, entity: EntityId, flag: i32, is_on: bool) {
        let others = int(self.get(entity, field::FLAGS)) & !flag;
        self.set(entity, field::FLAGS, (if is_on { others | flag } else { others }) as f32);
    }

    /// A string that is not there reads as empty.
    fn text(&self, entity: EntityId, field: Field<StringId>) -> &[u8] {
        self.machine.strings.get(self.get(entity, field)).unwrap_or_default()
    }

    /// Calls one of the functions that every game has.
    fn call_hook(&mut self, entity: EntityId, hook: Global<FunctionId>) -> Result {
        self.machine.set_global(global::TIME, self.time as f32);
        self.machine.set_global(global::SELF, entity);
        self.call(self.machine.global(hook))
    }

    fn call_for(&mut self, entity: EntityId, other: EntityId, function: FunctionId) -> Result {
        self.machine.set_global(global::SELF, entity);
        self.machine.set_global(global::OTHER, other);
        self.call(function)
    }

    fn call(&mut self, function: FunctionId) -> Result {
        self.nested_calls += 1;
        let outcome = self.run_function(function);
        self.nested_calls -= 1;
        outcome.map_err(|error| match error.stack() {
            [] => error.with_stack(self.machine.stack()),
            _ => error,
        })
    }

    fn run_function(&mut self, function: FunctionId) -> Result {
        if self.nested_calls > limits::NESTED_CALLS {
            return Err(Error::new("touches set each other off without end"));
        }
        let depth = self.machine.depth();
        if !self.machine.enter(function)? {
            return self.run_builtin(function);
        }
        while let Some(builtin) = self.machine.run(depth)? {
            self.run_builtin(builtin)?;
        }
        Ok(())
    }
}
