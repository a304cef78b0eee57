//! Reading a door, a lift, a train or any other mover from its keys, as a track of stops.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};
use world::{Bounds, Entity, Id, Model};

use super::movers::{Glow, Mover, MoverKind, Opener, Pose, Stop, WhenBlocked};
use super::puzzles::pushable;
use super::{Guise, Keys, Reader};
use crate::ticks;

impl Pose {
    fn moved(self, by: Vec3) -> Self {
        Self { origin: self.origin + by, ..self }
    }
}

impl Mover {
    /// Where the mapper built it.
    fn home(&self) -> Pose {
        self.stops[0].pose
    }

    /// Where it is after sliding its own length, less a lip, in the entity's direction.
    fn slid(&self, entity: &Entity, usual_lip: f32) -> Pose {
        let way = entity.direction();
        let lip = entity.nonzero("lip").unwrap_or(usual_lip);
        self.home().moved(way * (way.abs().dot(self.bounds.size()) - lip))
    }
}

/// Half-Life's `rendermode`s: 1 to 3 let `renderamt` 255ths show, and 4 is solid with holes.
const SOLID_WITH_HOLES: f32 = 4.0;
const ADDITIVE: f32 = 5.0;

fn alpha(entity: &Entity) -> f32 {
    let amount = entity.float("renderamt").unwrap_or(0.0).clamp(0.0, 255.0) / 255.0;
    match entity.nonzero("rendermode") {
        _ if entity.float("visible") == Some(0.0) => 0.0,
        None => entity.positive("alpha").unwrap_or(1.0).min(1.0),
        Some(SOLID_WITH_HOLES) => amount.ceil(),
        Some(_) => amount,
    }
}

impl Reader<'_> {
    pub(super) fn mover(&mut self, id: Id<Entity>, entity: &Entity) -> Option<Mover> {
        let class = entity.classname();
        let wall = self.wall(id, entity);
        const QUAKE2_TRIGGER_SPAWN: u32 = 1;
        let waits_to_appear = !self.quake1 && entity.flag(QUAKE2_TRIGGER_SPAWN);
        Some(match class {
            "misc_light" => self.light(wall, entity),
            _ if wall.model.is_none() || class.starts_with("trigger_") => return None,
            // The gates of the start map are there only for episodes that have been finished.
            "func_areaportal" | "func_killbox" | "func_episodegate" => return None,
            // Places that mean something to Half-Life's games, and are neither seen nor felt.
            "func_buyzone"
            | "func_bomb_target"
            | "func_hostage_rescue"
            | "func_vip_safetyzone"
            | "func_escapezone"
            | "func_monsterclip"
            | "func_friction"
            | "func_mortar_field"
            | "func_tankcontrols"
            | "func_traincontrols"
            | "func_vehiclecontrols"
            | "env_bubbles"
            | "game_zone_player"
            | "func_ladder" => return None,
            "func_door" | "func_door_rotating" | "func_water" => self.door(wall, entity),
            "func_door_secret" => secret_door(wall, entity, self.quake1),
            "func_button" => button(wall, entity, self.quake1),
            "func_plat" => lift(wall, entity, self.quake1),
            "func_train" => self.train(wall, entity),
            "func_rotating" => spinner(wall, entity),
            "func_trapdoor" => self.trapdoor(wall, entity),
            "func_swing" | "func_blade" => self.pendulum(wall, entity),
            "func_crate" => {
                self.cast.has_crates = true;
                pushable(wall, entity)
            }
            "func_illusionary" | "func_mirage" => Mover { solid: false, ..wall },
            "func_explosive" | "func_breakable" => {
                // The signal that brings it is not the one that breaks it.
                let starts_absent = class == "func_explosive" && waits_to_appear;
                let is_shot = starts_absent || !is_named(entity);
                let opener = if is_shot { Opener::Shot } else { Opener::Signal };
                Mover { kind: MoverKind::Breakable, opener, starts_absent, ..wall }
            }
            "func_object" => Mover { starts_absent: waits_to_appear, ..wall },
            "func_wall" if !self.quake1 => {
                const TOGGLE: u32 = 2;
                const START_ON: u32 = 4;
                let toggles = entity.flag(TOGGLE | START_ON);
                let starts_absent = (toggles || waits_to_appear) && !entity.flag(START_ON);
                Mover { toggles, starts_absent, ..wall }
            }
            _ => wall,
        })
    }

    /// The entity's brush model, if it names one that the level has.
    pub(super) fn model(&self, entity: &Entity) -> Option<(Id<Model>, Bounds)> {
        let index = entity.brush_model().filter(|&index| index > 0)?;
        let bounds = self.level.models.get(index)?.bounds;
        (bounds.size().is_finite() && !bounds.is_empty()).then_some((Id::new(index), bounds))
    }

    /// What every mover starts as: something solid that stays where it is.
    fn wall(&self, id: Id<Entity>, entity: &Entity) -> Mover {
        let model = self.model(entity);
        let home = Pose { origin: entity.place(), angles: Vec3::ZERO };
        Mover {
            entity: id,
            kind: MoverKind::Wall,
            model: model.map(|(model, _)| model),
            glow: None,
            bounds: model.map_or(Bounds::around([Vec3::ZERO]), |(_, bounds)| bounds),
            solid: true,
            alpha: alpha(entity),
            additive: entity.float("rendermode") == Some(ADDITIVE),
            guise: Guise::of(entity),
            hinge: None,
            pause: 0,
            stops: vec![Stop { next: None, ..Stop::new(home, None, 0) }],
            corners: Vec::new(),
            first_stop: 0,
            speed: entity.positive("speed").unwrap_or(100.0),
            starts_moving: false,
            starts_absent: false,
            toggles: false,
            opener: Opener::Signal,
            key: None,
            notice: None,
            when_blocked: WhenBlocked::PressOn,
            damage: entity.nonzero("dmg").unwrap_or(2.0) as i32,
            leader: Id::new(self.cast.movers.len()),
            next_in_team: None,
        }
    }

    pub(super) fn door(&mut self, wall: Mover, entity: &Entity) -> Mover {
        const START_OPEN: u32 = 1;
        const REVERSE: u32 = 2;
        const QUAKE2_CRUSHER: u32 = 4;
        const QUAKE1_GOLD_KEY: u32 = 8;
        const QUAKE1_SILVER_KEY: u32 = 16;
        const TOGGLE: u32 = 32;
        const X_AXIS: u32 = 64;
        const Y_AXIS: u32 = 128;
        let is_water = entity.classname() == "func_water";
        let mut ends = [wall.home(), wall.slid(entity, if is_water { 0.0 } else { 8.0 })];
        if entity.classname() == "func_door_rotating" {
            let turn = entity.nonzero("distance").unwrap_or(90.0);
            ends[1] = Pose { angles: axis(entity, [X_AXIS, Y_AXIS, REVERSE]) * turn, ..ends[0] };
        }
        if entity.flag(START_OPEN) {
            ends.reverse();
        }
        let key = match entity.text("key") {
            None if self.quake1 && entity.flag(QUAKE1_GOLD_KEY) => Some("gold"),
            None if self.quake1 && entity.flag(QUAKE1_SILVER_KEY) => Some("silver"),
            named => named,
        };
        let toggles = entity.flag(TOGGLE) || (is_water && entity.wait(-1.0).is_none());
        let wait = if key.is_none() && !toggles { entity.wait(3.0) } else { None };
        let crushes = entity.wait(3.0).is_none() || (!self.quake1 && entity.flag(QUAKE2_CRUSHER));
        Mover {
            kind: MoverKind::Door,
            stops: vec![Stop::new(ends[0], None, 1), Stop::new(ends[1], wait, 0)],
            speed: entity.positive("speed").unwrap_or(if is_water { 25.0 } else { 100.0 }),
            toggles,
            opener: match hand_opener(entity) {
                Opener::Touch if key.is_none() && (is_named(entity) || is_water) => Opener::Signal,
                opener => opener,
            },
            key: key.map(|name| self.key(name)),
            notice: entity.words("message"),
            when_blocked: if crushes { WhenBlocked::PressOn } else { WhenBlocked::TurnBack },
            ..wall
        }
    }

    fn train(&mut self, wall: Mover, entity: &Entity) -> Mover {
        const START_ON: u32 = 1;
        const TOGGLE: u32 = 2;
        const BLOCK_STOPS: u32 = 4;
        let quake2_flag = |flag| !self.quake1 && entity.flag(flag);
        let train = Mover {
            kind: MoverKind::Train,
            starts_moving: !is_named(entity) || quake2_flag(START_ON),
            toggles: quake2_flag(TOGGLE),
            damage: if quake2_flag(BLOCK_STOPS) { 0 } else { wall.damage },
            ..wall
        };
        self.on_path(train, entity)
    }

    fn light(&mut self, wall: Mover, entity: &Entity) -> Mover {
        const START_OFF: u32 = 1;
        let glow = Glow {
            radius: entity.positive("light").unwrap_or(200.0),
            color: entity.color().unwrap_or(Vec3::ONE),
            style: entity.float("style").unwrap_or(0.0) as usize,
        };
        let light = Mover {
            kind: MoverKind::Light,
            glow: Some(glow),
            starts_moving: true,
            starts_absent: entity.flag(START_OFF),
            ..wall
        };
        self.on_path(light, entity)
    }

    /// Gives a mover the track that its `path_corner`s lay out, for its lowest corner to follow.
    fn on_path(&mut self, mover: Mover, entity: &Entity) -> Mover {
        const TELEPORT: u32 = 1;
        self.cast.signals[mover.entity.index()].target = None;
        let (mut stops, mut corners) = (Vec::<Stop>::new(), Vec::new());
        let mut visited = HashMap::new();
        for start in self.target_of(entity).into_iter().chain(self.floors(mover.entity)) {
            let (mut corner, mut last) = (Some(start), None::<usize>);
            while let Some((id, here)) = corner {
                let index = *visited.entry(id).or_insert(stops.len());
                if let Some(last) = last.replace(index) {
                    stops[last].next = Some(index);
                }
                if index < stops.len() {
                    break;
                }
                corners.push(id);
                stops.push(Stop {
                    pose: Pose { origin: here.place() - mover.bounds.min, angles: Vec3::ZERO },
                    wait: here.wait(0.0),
                    next: None,
                    jump: !self.quake1 && here.flag(TELEPORT),
                    fires: here.text("pathtarget").map(|_| id),
                });
                corner = self.target_of(here);
            }
        }
        if stops.is_empty() { mover } else { Mover { stops, corners, ..mover } }
    }

    /// The corners that a `trigger_elevator` can send `train` to.
    fn floors(&self, train: Id<Entity>) -> Vec<(Id<Entity>, &Entity)> {
        let entity = |id: Id<Entity>| &self.level.entities[id.index()];
        let targets = |of: &Entity| self.cast.named(self.group(of, "target"));
        let is_its_elevator = |&id: &Id<Entity>| {
            entity(id).classname() == "trigger_elevator" && targets(entity(id)).contains(&train)
        };
        let callers =
            self.elevator_callers.iter().filter(|it| targets(it).iter().any(is_its_elevator));
        let floors = callers.filter_map(|it| self.cast.named(self.group(it, "pathtarget")).first());
        floors.map(|&id| (id, entity(id))).collect()
    }
}

pub(super) fn is_named(entity: &Entity) -> bool {
    entity.text("targetname").is_some()
}

fn hand_opener(entity: &Entity) -> Opener {
    match (entity.positive("use"), entity.positive("health")) {
        (Some(_), _) => Opener::UseKey,
        (None, Some(_)) => Opener::Shot,
        (None, None) => Opener::Touch,
    }
}

/// Which of pitch, yaw and roll turns, and which way, by the given spawn flags.
fn axis(entity: &Entity, [about_x, about_y, reverse]: [u32; 3]) -> Vec3 {
    let angle = match (entity.flag(about_x), entity.flag(about_y)) {
        (true, _) => Vec3::Z,
        (false, true) => Vec3::X,
        (false, false) => Vec3::Y,
    };
    if entity.flag(reverse) { -angle } else { angle }
}

fn button(wall: Mover, entity: &Entity, quake1: bool) -> Mover {
    let wait = entity.wait(if quake1 { 1.0 } else { 3.0 });
    let pressed = Stop { fires: Some(wall.entity), ..Stop::new(wall.slid(entity, 4.0), wait, 0) };
    Mover {
        kind: MoverKind::Button,
        stops: vec![Stop::new(wall.home(), None, 1), pressed],
        speed: entity.positive("speed").unwrap_or(40.0),
        opener: hand_opener(entity),
        damage: 0,
        ..wall
    }
}

/// It steps aside, and then slides away.
fn secret_door(wall: Mover, entity: &Entity, quake1: bool) -> Mover {
    const FIRST_LEFT: u32 = 2;
    const FIRST_DOWN: u32 = 4;
    let (opens_once, always_shoot) = if quake1 { (entity.flag(1), 16) } else { (false, 1) };
    let ahead = entity.direction();
    let aside = match (entity.flag(FIRST_DOWN), entity.flag(FIRST_LEFT)) {
        (true, _) => Vec3::NEG_Z,
        (false, true) => ahead.xy().perp().extend(0.0),
        (false, false) => -ahead.xy().perp().extend(0.0),
    };
    let step =
        |way: Vec3, key| way * entity.nonzero(key).unwrap_or(way.dot(wall.bounds.size()).abs());
    let halfway = wall.home().moved(step(aside, "t_width"));
    let open = halfway.moved(step(ahead, "t_length"));
    let pause = Some(ticks(1.0));
    let shootable = !is_named(entity) || entity.flag(always_shoot);
    Mover {
        kind: MoverKind::SecretDoor,
        stops: vec![
            Stop::new(wall.home(), None, 1),
            Stop::new(halfway, pause, 2),
            Stop::new(open, if opens_once { None } else { entity.wait(5.0) }, 3),
            Stop::new(halfway, pause, 0),
        ],
        speed: entity.positive("speed").unwrap_or(50.0),
        opener: if shootable { Opener::Shot } else { Opener::Signal },
        notice: entity.words("message"),
        ..wall
    }
}

/// It is built at the top. One with a name stays there, at a third stop, until it is triggered.
fn lift(wall: Mover, entity: &Entity, quake1: bool) -> Mover {
    let own_height = wall.bounds.size().z - entity.nonzero("lip").unwrap_or(8.0);
    let top = wall.home();
    let bottom = top.moved(Vec3::NEG_Z * entity.nonzero("height").unwrap_or(own_height));
    Mover {
        kind: MoverKind::Lift,
        stops: vec![
            Stop::new(bottom, None, 1),
            Stop::new(top, Some(ticks(3.0)), 0),
            Stop::new(top, None, 0),
        ],
        first_stop: if is_named(entity) { 2 } else { 0 },
        speed: entity.positive("speed").unwrap_or(if quake1 { 150.0 } else { 200.0 }),
        when_blocked: WhenBlocked::TurnBack,
        ..wall
    }
}

fn spinner(wall: Mover, entity: &Entity) -> Mover {
    const START_ON: u32 = 1;
    const REVERSE: u32 = 2;
    const X_AXIS: u32 = 4;
    const Y_AXIS: u32 = 8;
    Mover {
        kind: MoverKind::Spinner(axis(entity, [X_AXIS, Y_AXIS, REVERSE])),
        speed: entity.nonzero("speed").unwrap_or(100.0),
        starts_moving: entity.flag(START_ON) || !is_named(entity),
        ..wall
    }
}
