//! What a level's entities are, read once from their keys. Nothing here changes in play.

mod foes;
mod keys;
mod lamps;
mod meter;
mod movers;
mod puzzles;
mod teams;
mod tracks;
mod triggers;

use std::collections::HashMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use world::{Contents, Entity, Game as Dialect, Id, Layout, Level, Table};

pub use self::foes::{Enemy, Goods, Pickup, breed_of, floor_under, is_pickup, starts_fight};
pub use self::keys::Keys;
pub use self::lamps::Style;
pub use self::meter::{Guise, MeterRules};
pub use self::movers::{Mover, MoverKind, Opener, Pose, WhenBlocked};
pub use self::puzzles::{CRATE_WAYS, Pendulum};
pub use self::triggers::{Action, CameraWish, Switch, Trigger};
use super::combat::MAX_AMMO;
use super::{EYE_HEIGHT, MAX_PITCH, ticks};

/// The spawn flag, in both games, of what is left out at normal skill.
const NOT_AT_NORMAL_SKILL: u32 = 512;

/// A place to put the player's origin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    #[serde(with = "crate::save::triple")]
    pub origin: Vec3,
    pub pitch: f32,
    pub yaw: f32,
}

impl Spot {
    pub fn of(entity: &Entity) -> Self {
        let pitch = entity.triple("angles").map_or(0.0, |angles| angles.x);
        Self {
            origin: entity.place(),
            pitch: pitch.clamp(-MAX_PITCH, MAX_PITCH),
            yaw: entity.yaw(),
        }
    }

    pub fn eye(&self) -> Vec3 {
        self.origin + Vec3::Z * EYE_HEIGHT
    }
}

/// The part that an entity plays when it is a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    None,
    Mover(Id<Mover>),
    Trigger(Id<Trigger>),
    /// It switches this light style.
    Lamp(u8),
    Enemy(usize),
    Pickup(usize),
    /// It sends the train that it targets to the `pathtarget` of whatever has fired it.
    Elevator,
}

/// The entities that share a `targetname`.
type Group = Vec<Id<Entity>>;

/// What an entity does when it fires.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signal {
    pub target: Option<Id<Group>>,
    pub kill: Option<Id<Group>>,
    /// The corner that an elevator is to go to.
    pub floor: Option<Id<Group>>,
    /// In ticks.
    pub delay: u32,
    pub message: Option<String>,
}

/// A kind of key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

impl Key {
    pub fn bit(self) -> u32 {
        1 << self.0
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Cast {
    pub title: Option<String>,
    pub start: Spot,
    /// Where the players of a deathmatch start.
    pub rival_starts: Vec<Spot>,
    /// The level asks for combat.
    pub fights: bool,
    /// What the player starts with.
    pub ammo: u16,
    pub enemies: Vec<Enemy>,
    pub pickups: Vec<Pickup>,
    pub gravity: f32,
    pub camera: Option<CameraWish>,
    pub meter: Option<MeterRules>,
    pub movers: Table<Mover>,
    pub has_crates: bool,
    pub triggers: Table<Trigger>,
    /// The triggers that run by themselves.
    pub timers: Vec<Id<Trigger>>,
    pub styles: Vec<Style>,
    /// One for each of the level's entities.
    pub roles: Vec<Role>,
    /// One for each of the level's entities.
    pub signals: Vec<Signal>,
    groups: Table<Group>,
    key_names: Vec<String>,
}

impl Cast {
    pub fn new(level: &Level) -> Self {
        let mut reader = Reader::new(level);
        for (index, entity) in level.entities.iter().enumerate() {
            let id = Id::new(index);
            let signal = reader.signal(entity);
            reader.cast.signals.push(signal);
            let role = match index > 0 && takes_part(entity) {
                true => reader.role(id, entity),
                false => None,
            };
            reader.cast.roles.push(role.unwrap_or(Role::None));
        }
        reader.form_teams();
        reader.cast
    }

    /// The entities that have a name.
    pub fn named(&self, name: Option<Id<Group>>) -> &[Id<Entity>] {
        name.map_or(&[], |name| &self.groups[name])
    }

    /// The movers that work together with this one, itself among them.
    pub fn team(&self, mover: Id<Mover>) -> impl Iterator<Item = Id<Mover>> {
        std::iter::successors(Some(self.movers[mover].leader), |&id| self.movers[id].next_in_team)
    }

    /// As in "You need the silver key".
    pub fn key_name(&self, key: Key) -> &str {
        &self.key_names[usize::from(key.0)]
    }

    /// The `0RGB` colour that a key's name suggests.
    pub fn key_color(&self, key: Key) -> u32 {
        match self.key_name(key).split(' ').next() {
            Some("gold" | "yellow") => 0xFF_C8_40,
            Some("red") => 0xFF_50_40,
            Some("green") => 0x60_E0_60,
            Some("blue") => 0x60_90_FF,
            _ => 0xD0_DC_F0,
        }
    }

    /// The keys whose bits are set in `held`.
    pub fn keys_in(&self, held: u32) -> impl Iterator<Item = Key> {
        (0..self.key_names.len() as u8).map(Key).filter(move |key| held & key.bit() != 0)
    }

    pub fn secrets(&self) -> usize {
        self.triggers.iter().filter(|trigger| trigger.action == Action::Secret).count()
    }
}

/// Where a player starts: at a start if the level has one, and else in its largest open space.
pub fn start(level: &Level) -> Spot {
    let starts = ["info_player_start", "info_player_deathmatch", "info_player_coop"];
    let marked = starts.iter().find_map(|class| {
        // A start with a name is where Quake 2 puts those who come back from another level.
        let all = level.entities.iter().filter(|entity| entity.classname() == *class);
        all.min_by_key(|entity| entity.text("targetname").is_some())
    });
    marked.map(Spot::of).unwrap_or_else(|| {
        let open = level.leaves.iter().filter(|leaf| {
            !leaf.faces.is_empty()
                && !level.contents_at(leaf.bounds.center()).intersects(Contents::BLOCKS_PLAYER)
        });
        let room = |bounds: &world::Bounds| bounds.size().min_element() as u32;
        let bounds = open.map(|leaf| leaf.bounds).max_by_key(room);
        let origin = bounds.unwrap_or(level.world().bounds).center();
        Spot { origin: if origin.is_finite() { origin } else { Vec3::ZERO }, ..Spot::default() }
    })
}

pub fn takes_part(entity: &Entity) -> bool {
    !entity.flag(NOT_AT_NORMAL_SKILL)
}

/// Whose meanings the spawn flags have. A map may be compiled to the other game's format.
fn dialect(level: &Level) -> Dialect {
    const ONLY_QUAKE2: [&str; 4] = ["target_", "ammo_", "key_", "misc_teleporter"];
    let is_quake2 = |entity: &Entity| ONLY_QUAKE2.iter().any(|p| entity.classname().starts_with(p));
    let world_has = |key| level.entities.first().is_some_and(|world| world.get(key).is_some());
    match (world_has("wad") || world_has("worldtype"), level.entities.iter().any(is_quake2)) {
        (true, false) => Dialect::Quake1,
        (false, true) => Dialect::Quake2,
        _ if level.game.target().layout == Layout::Quake1 => Dialect::Quake1,
        _ => Dialect::Quake2,
    }
}

/// Quake 2 overlooks the case of a name, and Quake does not.
fn as_compared(name: &str, quake1: bool) -> String {
    if quake1 { name.to_owned() } else { name.to_ascii_lowercase() }
}

/// A cast in the making.
struct Reader<'a> {
    level: &'a Level,
    quake1: bool,
    names: HashMap<String, Id<Group>>,
    /// The entities that name a floor for an elevator.
    elevator_callers: Vec<&'a Entity>,
    cast: Cast,
}

impl<'a> Reader<'a> {
    fn new(level: &'a Level) -> Self {
        let blank = Entity::default();
        let world = level.entities.first().unwrap_or(&blank);
        let of_class = |is_wanted: fn(&str) -> bool| {
            level.entities.iter().filter(move |it| is_wanted(it.classname()) && takes_part(it))
        };
        let mut cast = Cast {
            rival_starts: of_class(|it| it == "info_player_deathmatch").map(Spot::of).collect(),
            fights: world
                .nonzero("combat")
                .map_or(of_class(starts_fight).next().is_some(), |it| it > 0.0),
            ammo: (world.float("ammo").unwrap_or(24.0) as u16).min(MAX_AMMO),
            title: world.words("message"),
            start: start(level),
            gravity: world.positive("gravity").unwrap_or(800.0),
            camera: CameraWish::of(world),
            meter: MeterRules::of(level),
            styles: Style::standard(),
            ..Cast::default()
        };
        let (mut names, quake1) = (HashMap::new(), dialect(level) == Dialect::Quake1);
        for (index, entity) in level.entities.iter().enumerate() {
            if takes_part(entity)
                && let Some(name) = entity.text("targetname")
            {
                let group = *names
                    .entry(as_compared(name, quake1))
                    .or_insert_with(|| cast.groups.push(Vec::new()));
                cast.groups[group].push(Id::new(index));
            }
        }
        let callers = of_class(|class| class != "path_corner");
        let elevator_callers = callers.filter(|it| it.text("pathtarget").is_some()).collect();
        Self { level, quake1, names, elevator_callers, cast }
    }

    fn role(&mut self, id: Id<Entity>, entity: &Entity) -> Option<Role> {
        if entity.classname() == "trigger_elevator" {
            return Some(Role::Elevator);
        }
        if let Some(enemy) = self.enemy(id, entity) {
            self.cast.enemies.push(enemy);
            return Some(Role::Enemy(self.cast.enemies.len() - 1));
        }
        let pickup = self.pickup(id, entity).map(|pickup| {
            self.cast.pickups.push(pickup);
            Role::Pickup(self.cast.pickups.len() - 1)
        });
        if let Some(trigger) = self.trigger(id, entity) {
            let is_timer =
                matches!(trigger.action, Action::Timer | Action::RunMeter | Action::Weigh(_));
            let trigger = self.cast.triggers.push(trigger);
            self.cast.timers.extend(is_timer.then_some(trigger));
            return Some(Role::Trigger(trigger));
        }
        match self.mover(id, entity) {
            Some(mover) => Some(Role::Mover(self.cast.movers.push(mover))),
            None => self.lamp(entity).map(Role::Lamp).or(pickup),
        }
    }

    fn signal(&self, entity: &Entity) -> Signal {
        let class = entity.classname();
        let target = if class == "path_corner" { "pathtarget" } else { "target" };
        // A door's message is not for when it opens, but for one who finds it shut.
        let speaks = !class.starts_with("func_door") && class != "func_trapdoor";
        Signal {
            target: self.group(entity, target),
            kill: self.group(entity, "killtarget"),
            floor: self.group(entity, "pathtarget"),
            delay: ticks(entity.positive("delay").unwrap_or(0.0)),
            message: if speaks { entity.words("message") } else { None },
        }
    }

    fn group(&self, entity: &Entity, key: &str) -> Option<Id<Group>> {
        self.names.get(&as_compared(entity.text(key)?, self.quake1)).copied()
    }

    /// The first entity that `entity` targets.
    fn target_of(&self, entity: &Entity) -> Option<(Id<Entity>, &'a Entity)> {
        let &id = self.cast.named(self.group(entity, "target")).first()?;
        Some((id, &self.level.entities[id.index()]))
    }

    /// The key that an item's class name, or a plain name such as `gold`, stands for.
    fn key(&mut self, name: &str) -> Key {
        let name = match name.strip_prefix("key_").unwrap_or(name) {
            "item_key1" => "silver key".to_owned(),
            "item_key2" => "gold key".to_owned(),
            rest if name.starts_with("key_") => rest.replace('_', " "),
            rest => format!("{rest} key"),
        };
        let names = &mut self.cast.key_names;
        if !names.contains(&name) && names.len() < u32::BITS as usize {
            names.push(name.clone());
        }
        Key(names.iter().position(|known| *known == name).unwrap_or(names.len() - 1) as u8)
    }
}
