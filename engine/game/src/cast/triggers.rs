//! Triggers, relays and things to pick up. Whatever its class, each becomes an action and a signal.

use glam::Vec3;
use world::{Bounds, Entity, Id};

use super::{Key, Keys, Mover, Reader, Spot, floor_under, meter};
use crate::angle::heading;
use crate::ticks;

/// The volume of a thing to pick up, about its origin.
const ITEM_BOX: Bounds = Bounds::new(Vec3::new(-24.0, -24.0, -24.0), Vec3::new(24.0, 24.0, 32.0));
/// Where a shrine notices the player, about its foot.
const SHRINE_BOX: Bounds = Bounds::new(Vec3::new(-56.0, -56.0, 0.0), Vec3::new(56.0, 56.0, 96.0));
/// The volume of a Quake 2 teleporter's pad.
const PAD_BOX: Bounds = Bounds::new(Vec3::new(-8.0, -8.0, 8.0), Vec3::new(8.0, 8.0, 24.0));

/// A way of looking at the player that a level asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraWish {
    FirstPerson,
    ThirdPerson,
    /// From `distance` away, looking along `yaw`.
    Side {
        yaw: f32,
        distance: f32,
    },
}

impl CameraWish {
    pub const SIDE_DISTANCE: f32 = 288.0;

    pub(super) fn of(entity: &Entity) -> Option<Self> {
        match entity.text("camera")? {
            "first" => Some(Self::FirstPerson),
            "third" => Some(Self::ThirdPerson),
            "side" => Some(Self::Side {
                yaw: entity.float("camera_yaw").unwrap_or(90.0),
                distance: entity.positive("camera_distance").unwrap_or(Self::SIDE_DISTANCE),
            }),
            _ => None,
        }
    }
}

/// What a trigger does, before it sends its signal.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Relay,
    /// It runs whenever it has rested.
    Timer,
    Count {
        needed: u32,
        quiet: bool,
    },
    Teleport {
        to: Spot,
        speed: f32,
    },
    Push(Vec3),
    Hurt(i32),
    Exit(String),
    Secret,
    /// The player comes back at this spot.
    Checkpoint(Spot),
    GiveKey(Key),
    NeedKey(Key),
    Ladder,
    Camera(CameraWish),
    Approach(Id<Mover>),
    /// It fires when a crate comes to be in this place, and when none is there any more.
    Weigh(Bounds),
    /// The meter runs while this is switched on.
    RunMeter,
    /// It moves the meter, but not past a limit.
    Meter {
        by: f32,
        limit: f32,
    },
}

/// What a trigger does when it is the target of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    /// It runs; or if it is off, it comes on.
    Run,
    Toggle,
    /// It comes on for a moment.
    Pulse,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    pub entity: Id<Entity>,
    pub action: Action,
    /// Where the player sets it off.
    pub volume: Option<Bounds>,
    /// Its volume must be shot, not entered.
    pub shootable: bool,
    /// The player must not have their back to this direction. It may be zero.
    pub facing: Vec3,
    /// The ticks before it can run again; `None` if it runs once.
    pub rest: Option<u32>,
    pub starts_off: bool,
    pub switch: Switch,
}

impl Trigger {
    pub(super) fn new(entity: Id<Entity>, action: Action) -> Self {
        Self {
            entity,
            action,
            volume: None,
            shootable: false,
            facing: Vec3::ZERO,
            rest: Some(0),
            starts_off: false,
            switch: Switch::Run,
        }
    }

    fn once(self) -> Self {
        Self { rest: None, ..self }
    }

    fn within(self, volume: Option<Bounds>) -> Self {
        Self { volume, ..self }
    }

    fn toggled(self, starts_off: bool) -> Self {
        Self { switch: Switch::Toggle, starts_off, ..self }
    }
}

impl Reader<'_> {
    pub(super) fn trigger(&mut self, id: Id<Entity>, entity: &Entity) -> Option<Trigger> {
        let class = entity.classname();
        let place = entity.place();
        let brushes = self.model(entity).map(|(_, bounds)| bounds.moved(place));
        let point = |action| Trigger::new(id, action);
        let volume = |action| point(action).within(brushes);
        let item = |action| point(action).within(Some(ITEM_BOX.moved(place))).once();
        let exit = || Action::Exit(level_name(entity.text("map").unwrap_or("")));
        Some(match class {
            "trigger_multiple" => self.multiple(volume(Action::Relay), entity),
            "trigger_once" => {
                const QUAKE2_TRIGGERED: u32 = 1;
                let trigger = self.multiple(volume(Action::Relay), entity).once();
                let waits = !self.quake1 && entity.flag(QUAKE2_TRIGGERED);
                Trigger { starts_off: trigger.starts_off || waits, ..trigger }
            }
            "trigger_onlyregistered" => {
                self.cast.signals[id.index()].message = None;
                volume(Action::Relay).once()
            }
            "trigger_secret" | "target_secret" => volume(Action::Secret).once(),
            "trigger_relay" | "target_explosion" | "target_goal" | "target_help" => {
                point(Action::Relay)
            }
            "trigger_always" => point(Action::Timer).once(),
            "func_timer" => {
                const START_ON: u32 = 1;
                Trigger { rest: entity.wait(1.0), ..point(Action::Timer) }
                    .toggled(!entity.flag(START_ON))
            }
            "trigger_counter" => {
                const NO_MESSAGE: u32 = 1;
                let needed = entity.positive("count").unwrap_or(2.0) as u32;
                point(Action::Count { needed, quiet: entity.flag(NO_MESSAGE) }).once()
            }
            "trigger_teleport" => self.teleporter(id, entity)?.within(brushes),
            "misc_teleporter" => self.teleporter(id, entity)?.within(Some(PAD_BOX.moved(place))),
            "trigger_push" => {
                const PUSH_ONCE: u32 = 1;
                let push = volume(Action::Push(self.push(entity, brushes?))).toggled(false);
                if entity.flag(PUSH_ONCE) { push.once() } else { push }
            }
            "trigger_hurt" => {
                const START_OFF: u32 = 1;
                const SLOW: u32 = 16;
                let rest = ticks(if self.quake1 || entity.flag(SLOW) { 1.0 } else { 0.1 });
                let hurt = volume(Action::Hurt(entity.nonzero("dmg").unwrap_or(5.0) as i32));
                Trigger { rest: Some(rest), ..hurt }.toggled(!self.quake1 && entity.flag(START_OFF))
            }
            "trigger_changelevel" | "target_changelevel" => volume(exit()).once(),
            "trigger_checkpoint" => {
                volume(Action::Checkpoint(Spot { origin: brushes?.center(), ..Spot::of(entity) }))
                    .once()
            }
            "info_checkpoint" => {
                let foot = floor_under(self.level, place);
                let origin = foot + (heading(entity.yaw()) * 40.0).extend(25.0);
                let checkpoint = point(Action::Checkpoint(Spot { origin, ..Spot::of(entity) }));
                checkpoint.within(Some(SHRINE_BOX.moved(foot))).once()
            }
            "trigger_ladder" | "func_ladder" => volume(Action::Ladder).toggled(false),
            "trigger_camera" => volume(Action::Camera(CameraWish::of(entity)?)).toggled(false),
            "trigger_crate" => {
                const ONCE: u32 = 1;
                let scales = point(Action::Weigh(brushes?));
                if entity.flag(ONCE) { scales.once() } else { scales }
            }
            "info_meter" => point(Action::RunMeter).toggled(entity.flag(meter::START_OFF)),
            "trigger_meter" => volume(meter::change(entity)).toggled(entity.flag(meter::START_OFF)),
            "target_meter" => point(meter::change(entity)),
            "trigger_key" => point(Action::NeedKey(self.key(entity.text("item")?))).once(),
            "item_key" => item(Action::GiveKey(self.key(entity.text("key").unwrap_or("silver")))),
            _ if matches!(class, "item_key1" | "item_key2") || class.starts_with("key_") => {
                item(Action::GiveKey(self.key(class)))
            }
            // Taking a weapon or a rune often opens the way on, so its place still does.
            _ if ["item_", "weapon_", "ammo_"].iter().any(|prefix| class.starts_with(prefix)) => {
                entity.text("target").or(entity.text("killtarget")).map(|_| item(Action::Relay))?
            }
            _ => return None,
        })
    }

    fn multiple(&self, trigger: Trigger, entity: &Entity) -> Trigger {
        const QUAKE1_NO_TOUCH: u32 = 1;
        const QUAKE2_NOT_PLAYER: u32 = 2;
        const QUAKE2_TRIGGERED: u32 = 4;
        let shootable = entity.positive("health").or(entity.positive("use")).is_some();
        let untouched = entity.flag(if self.quake1 { QUAKE1_NO_TOUCH } else { QUAKE2_NOT_PLAYER });
        Trigger {
            volume: if shootable || !untouched { trigger.volume } else { None },
            shootable,
            facing: if entity.yaw() == 0.0 { Vec3::ZERO } else { entity.direction() },
            rest: entity.wait(0.2),
            starts_off: !self.quake1 && entity.flag(QUAKE2_TRIGGERED),
            ..trigger
        }
    }

    fn teleporter(&self, id: Id<Entity>, entity: &Entity) -> Option<Trigger> {
        let (_, destination) = self.target_of(entity)?;
        // Quake 1 marks the floor, and throws the player out. Quake 2 marks their origin.
        let (lift, speed) = match destination.classname() {
            "info_teleport_destination" => (27.0, 300.0),
            _ => (10.0, 0.0),
        };
        let to = Spot { origin: destination.place() + Vec3::Z * lift, ..Spot::of(destination) };
        let starts_off =
            entity.classname() == "trigger_teleport" && entity.text("targetname").is_some();
        let switch = if starts_off { Switch::Pulse } else { Switch::Toggle };
        Some(Trigger { starts_off, switch, ..Trigger::new(id, Action::Teleport { to, speed }) })
    }

    /// The velocity that a push gives: along its direction, or in an arc whose top is its target.
    fn push(&self, entity: &Entity, volume: Bounds) -> Vec3 {
        let to_top = self.target_of(entity).map(|(_, top)| top.place() - volume.center());
        match to_top.filter(|to_top| to_top.z > 1.0) {
            Some(to_top) => {
                let time = (2.0 * to_top.z / self.cast.gravity).sqrt();
                (to_top / time).with_z(self.cast.gravity * time)
            }
            None => entity.direction() * entity.nonzero("speed").unwrap_or(1000.0) * 10.0,
        }
    }
}

/// The level that a `map` key names. Quake 2 adds a film before, and a start after: `a.cin+*b$c`.
fn level_name(map: &str) -> String {
    let level = map.rsplit('+').next().unwrap_or(map).trim_start_matches('*');
    level.split('$').next().unwrap_or(level).to_owned()
}
