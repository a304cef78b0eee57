//! Starting a level, and bringing the player into it.

use std::sync::Arc;

use formats::model::AliasHeader;
use formats::text;
use world::{Bounds, Entity, Level};

use super::space::{POINT, Space};
use super::{Extra, Hulls, Model, Outbox, Server, Translations, Tuning, moves, solid};
use crate::console::Console;
use crate::error::{Error, Result, plain};
use crate::machine::{EntityId, FunctionId, Machine, StringId, field::*, global};
use crate::numbers::{int, leading_number};
use crate::progs::Progs;
use crate::{GameFiles, Pack, limits};

/// The spawn flag of an entity that is left out on easy. Those for the next two skills follow it.
const NOT_ON_EASY: i32 = 256;

/// What is the same for all of a game's levels.
#[derive(Clone)]
pub(crate) struct Program {
    pub files: Arc<dyn GameFiles>,
    pub progs: Arc<Progs>,
    pub translations: Arc<Translations>,
    pub pack: Pack,
    /// Its code is from the re-release of 2021, or follows that.
    pub is_rerelease: bool,
}

/// What the player takes from one level to the next.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carried {
    /// `None` for a new game.
    pub parms: Option<[f32; 16]>,
    /// The runes.
    pub server_flags: f32,
}

impl Server {
    /// A level with no entities yet.
    pub fn new(game: &Program, map: &str, carried: Carried, console: &Console) -> Result<Self> {
        let path = format!("maps/{map}.bsp");
        let level = game.files.level(&path).map_err(|cause| Error::new(cause).within(&path))?;
        if level.world().hulls.is_empty() {
            return Err(Error::new("it is no Quake level: it has no hulls").within(&path));
        }
        let machine = Machine::new(game.progs.clone());
        let [gravity, alpha, scale, items2] =
            ["gravity", "alpha", "scale", "items2"].map(|it| machine.float_field(it));
        let mut server = Self {
            console: Console::default(),
            map: map.to_owned(),
            carried,
            skill: (console.number("skill") + 0.5).clamp(0.0, 3.0) as u8,
            next_map: None,
            hulls: Arc::new(Hulls::new(&level)),
            space: Space::new(level.world().bounds),
            outbox: Outbox::new(game.pack, level.world().bounds, scale.is_some()),
            extra: Extra { gravity, alpha, scale, items2 },
            models: vec![Model { name: StringId(0), bounds: POINT, hulls: None }],
            model_numbers: Default::default(),
            sound_numbers: Default::default(),
            light_styles: vec![Vec::new(); limits::LIGHT_STYLES],
            alphas: Default::default(),
            // The same keys give the same game.
            random: fastrand::Rng::with_seed(0),
            time: 1.0,
            step: 0.1,
            tuning: Tuning::of(console),
            is_spawning: true,
            has_player: false,
            sight: (0.0, None),
            nested_calls: 0,
            game: game.clone(),
            machine,
            level: level.clone(),
        };
        for (number, model) in level.models.iter().enumerate() {
            let name = if number == 0 { path.clone() } else { format!("*{number}") };
            server.add_model(
                name.as_bytes(),
                model.bounds,
                Some((server.hulls.clone(), number)),
            )?;
        }
        Ok(server)
    }

    /// Spawns the level's entities, and lets them settle.
    pub fn populate(&mut self) -> Result {
        self.machine.allow_work(limits::WORK_PER_SPAWN);
        self.console.set(b"skill", self.skill.to_string().as_bytes());
        let (world, level) = (EntityId::WORLD, self.level.clone());
        self.set(world, MODEL, self.models[1].name);
        self.set(world, MODELINDEX, 1.0);
        self.set(world, SOLID, solid::BSP);
        self.set(world, MOVETYPE, moves::PUSH);
        let name = self.machine.strings.add(self.map.as_bytes());
        self.machine.set_global(global::MAPNAME, name);
        self.machine.set_global(global::COOP, self.console.number("coop"));
        self.machine.set_global(global::DEATHMATCH, self.console.number("deathmatch"));
        self.machine.set_global(global::SERVERFLAGS, self.carried.server_flags);
        self.machine.set_global(global::TIME, self.time as f32);
        for (number, keys) in level.entities.iter().enumerate() {
            let entity = if number == 0 { world } else { self.allocate()? };
            let place = format!("maps/{}.bsp, entity {number} ({})", self.map, keys.classname());
            self.spawn(entity, keys).map_err(|error| error.within(place))?;
        }
        (self.is_spawning, self.machine.world_is_locked) = (false, true);
        self.tuning = Tuning::of(&self.console);
        self.run_physics()?;
        self.run_physics()?;
        self.note_baselines();
        Ok(())
    }

    fn spawn(&mut self, entity: EntityId, keys: &Entity) -> Result {
        for (key, value) in keys.pairs().filter(|(key, _)| !key.starts_with('_')) {
            self.set_key(entity, key.trim_end().as_bytes(), &text::encode(value))?;
        }
        let left_out_by = match self.console.number("deathmatch") {
            0.0 => NOT_ON_EASY << self.skill.min(2),
            _ => NOT_ON_EASY << 3,
        };
        let class = self.text(entity, CLASSNAME);
        let is_unwanted = int(self.get(entity, SPAWNFLAGS)) & left_out_by != 0
            || self.console.number("nomonsters") != 0.0 && class.starts_with(b"monster_");
        match self.machine.progs.functions.position(class) {
            Some(function) if !is_unwanted && !class.is_empty() => {
                self.machine.set_global(global::SELF, entity);
                self.call(FunctionId(function as u32))
            }
            _ => {
                if !is_unwanted && !class.starts_with(b"func_group") {
                    let words = format!("the game has no `{}`\n", plain(class));
                    self.outbox.log.extend(words.as_bytes());
                }
                self.free(entity);
                Ok(())
            }
        }
    }

    /// Sets a field from a map or a save.
    pub(super) fn set_key(&mut self, entity: EntityId, key: &[u8], value: &[u8]) -> Result {
        match key {
            b"angle" => {
                self.machine.parse_field(entity, b"angles", &[b"0 ", value, b" 0"].concat())
            }
            b"light" => self.machine.parse_field(entity, b"light_lev", value),
            b"alpha" if self.extra.alpha.is_none() => {
                self.alphas.insert(entity, leading_number(value) as f32);
                Ok(())
            }
            _ => self.machine.parse_field(entity, key, value),
        }
    }

    pub fn admit_player(&mut self) -> Result {
        // Signing on takes a long frame and a tick. Games count on it: items drop to the floor meanwhile.
        self.run_physics()?;
        self.step = super::TICK;
        self.run_physics()?;
        let player = EntityId::PLAYER;
        if self.carried.parms.is_none() {
            self.call_hook(EntityId::WORLD, global::SET_NEW_PARMS)?;
        }
        let parms = *self.carried.parms.get_or_insert(self.machine.global(global::PARMS));
        self.machine.set_global(global::PARMS, parms);
        self.machine.entities.renew(player);
        let name = self.machine.strings.add(b"player");
        self.set(player, NETNAME, name);
        self.set(player, COLORMAP, 1.0);
        self.set(player, TEAM, 1.0);
        self.has_player = true;
        self.call_hook(player, global::CLIENT_CONNECT)?;
        self.call_hook(player, global::PUT_CLIENT_IN_SERVER)
    }

    /// Asks the game what the player takes along.
    pub fn pack_up(&mut self) -> Result<Carried> {
        let server_flags = self.machine.global(global::SERVERFLAGS);
        self.call_hook(EntityId::PLAYER, global::SET_CHANGE_PARMS)?;
        Ok(Carried { parms: Some(self.machine.global(global::PARMS)), server_flags })
    }

    pub(super) fn allocate(&mut self) -> Result<EntityId> {
        let (entity, passed) = self.machine.entities.allocate(self.time)?;
        self.machine.charge(passed + self.machine.progs.entity_size);
        Ok(entity)
    }

    /// The world and the player stay.
    pub(super) fn free(&mut self, entity: EntityId) {
        if entity <= EntityId::PLAYER {
            return;
        }
        self.space.remove(entity);
        self.alphas.remove(&entity);
        self.machine.entities.release(entity, self.time as f32);
        self.set(entity, MODEL, StringId(0));
        self.set(entity, NEXTTHINK, -1.0);
        for field in [TAKEDAMAGE, MODELINDEX, COLORMAP, SKIN, FRAME, SOLID] {
            self.set(entity, field, 0.0);
        }
        for field in [ORIGIN, ANGLES] {
            self.set(entity, field, glam::Vec3::ZERO);
        }
    }

    /// One that is missing has no size. The view says that it is missing.
    pub(super) fn precache_model(&mut self, name: &[u8]) -> Result {
        if self.model_numbers.contains_key(name) {
            return Ok(());
        }
        let (path, files) = (String::from_utf8_lossy(name), &self.game.files);
        let (bounds, hulls) = if path.ends_with(".bsp") {
            let brushes =
                |level: Arc<Level>| (level.world().bounds, Some((Arc::new(Hulls::new(&level)), 0)));
            files.level(&path).map_or((POINT, None), brushes)
        } else {
            let header = files.file(&path).and_then(|bytes| AliasHeader::read(&bytes).ok());
            (header.map_or(POINT, |header| header.bounds), None)
        };
        self.add_model(name, bounds, hulls)
    }

    fn add_model(
        &mut self,
        name: &[u8],
        bounds: Bounds,
        hulls: Option<(Arc<Hulls>, usize)>,
    ) -> Result {
        if self.models.len() == limits::MODELS {
            return Err(Error::new(format!("there are more than {} models", limits::MODELS)));
        }
        self.model_numbers.insert(name.to_vec(), self.models.len() as u16);
        self.models.push(Model { name: self.machine.strings.add(name), bounds, hulls });
        Ok(())
    }
}
