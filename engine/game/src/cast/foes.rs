//! Enemies and pickups: ours, and what Quake's become when a fight is asked for.

use glam::Vec3;
use world::{Bounds, Contents, Entity, Id, Level, Sweep};

use super::{Keys, Reader, Spot};
use crate::ticks;

/// A patrol that is longer is cut short.
const MAX_CORNERS: usize = 256;

/// A kind of enemy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breed {
    /// Its class is this after `enemy_`, and its model has this name.
    pub name: &'static str,
    pub health: i32,
    /// Units a second, in a chase.
    pub speed: f32,
    /// The damage of its blow.
    pub blow: i32,
    /// The damage of its bolt, and the seconds from one to the next.
    pub bolt: Option<(i32, f32)>,
    /// It comes no nearer than this while it has a clear shot.
    pub standoff: f32,
    /// Pushes are divided by this.
    pub weight: f32,
    /// The seconds for which it does not flinch again.
    pub poise: f32,
    /// Half the width, and the height, of what can be hit.
    pub girth: f32,
    pub height: f32,
}

#[rustfmt::skip]
const BREEDS: [Breed; 3] = [
    Breed { name: "ghoul", health: 40, speed: 210.0, blow: 10, bolt: None, standoff: 0.0, weight: 0.8, poise: 0.5, girth: 18.0, height: 52.0 },
    Breed { name: "monk", health: 60, speed: 130.0, blow: 8, bolt: Some((12, 2.0)), standoff: 320.0, weight: 1.0, poise: 1.2, girth: 17.0, height: 62.0 },
    Breed { name: "knight", health: 160, speed: 115.0, blow: 25, bolt: Some((15, 4.5)), standoff: 0.0, weight: 2.5, poise: 2.5, girth: 23.0, height: 74.0 },
];

/// A stop of a patrol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub origin: Vec3,
    /// In ticks.
    pub wait: u32,
    pub next: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enemy {
    pub entity: Id<Entity>,
    /// With the numbers that its keys give.
    pub breed: Breed,
    pub start: Spot,
    pub sight: f32,
    pub patrol: Vec<Corner>,
    pub is_deaf: bool,
    /// It is not there until it is set off.
    pub lurks: bool,
    /// It fights from where it stands.
    pub holds: bool,
}

impl Enemy {
    /// What can be hit of it, at `origin`.
    pub fn body(&self, origin: Vec3) -> Bounds {
        let Breed { girth, height, .. } = self.breed;
        let (low, high) = (Vec3::new(-girth, -girth, 0.0), Vec3::new(girth, girth, height));
        Bounds::new(low, high).moved(origin - Vec3::Z * 24.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goods {
    Health,
    Ammo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pickup {
    pub entity: Id<Entity>,
    pub goods: Goods,
    pub count: u16,
    /// The ticks after which it is back, if its keys say so.
    pub wait: Option<u32>,
    /// The floor under it.
    pub foot: Vec3,
}

/// Whether a class is one of ours that makes its level a fight.
pub fn starts_fight(class: &str) -> bool {
    (class.starts_with("enemy_") && breed_of(class).is_some())
        || (class.starts_with("pickup_") && is_pickup(class))
}

/// Each of Quake's monsters becomes the breed that fights most like it.
pub fn breed_of(class: &str) -> Option<Breed> {
    let [ghoul, monk, knight] = BREEDS;
    let Some(monster) = class.strip_prefix("monster_") else {
        return BREEDS.into_iter().find(|breed| class.strip_prefix("enemy_") == Some(breed.name));
    };
    match monster {
        "fish" | "flipper" | "boss" | "oldone" | "commander_body" => None,
        "dog" | "knight" | "demon1" | "zombie" | "tarbaby" | "berserk" | "mutant" | "parasite" => {
            Some(ghoul)
        }
        "ogre" | "hell_knight" | "shambler" | "shalrath" | "gladiator" | "brain" | "tank"
        | "tank_commander" | "supertank" => Some(knight),
        _ => Some(monk),
    }
}

pub fn is_pickup(class: &str) -> bool {
    goods_of(class).is_some()
}

fn goods_of(class: &str) -> Option<(Goods, f32)> {
    Some(match class {
        "pickup_health" | "item_health" | "item_health_large" => (Goods::Health, 25.0),
        "item_health_small" | "item_armor_shard" => (Goods::Health, 5.0),
        "item_health_mega" => (Goods::Health, 100.0),
        "pickup_ammo" | "item_shells" | "item_spikes" | "item_rockets" | "item_cells" => {
            (Goods::Ammo, 12.0)
        }
        _ if class.starts_with("item_armor") => (Goods::Health, 50.0),
        _ if class.starts_with("ammo_") => (Goods::Ammo, 12.0),
        _ if class.starts_with("weapon_") => (Goods::Ammo, 24.0),
        _ => return None,
    })
}

impl Reader<'_> {
    pub(super) fn enemy(&self, id: Id<Entity>, entity: &Entity) -> Option<Enemy> {
        const DEAF: u32 = 1;
        const LURKS: u32 = 2;
        const HOLDS: u32 = 4;
        const CRUCIFIED: u32 = 1;
        let class = entity.classname();
        let is_scenery = class == "monster_zombie" && entity.flag(CRUCIFIED);
        if is_scenery {
            return None;
        }
        let (mut breed, is_ours) = (breed_of(class)?, starts_fight(class));
        let whole = |key| entity.positive(key).map(|value| value.ceil() as i32);
        breed.health = whole("health").unwrap_or(breed.health);
        breed.speed = entity.positive("speed").unwrap_or(breed.speed).min(600.0);
        if let Some(damage) = whole("dmg") {
            (breed.blow, breed.bolt) = (damage, breed.bolt.map(|bolt| (damage, bolt.1)));
        }
        Some(Enemy {
            entity: id,
            breed,
            start: Spot::of(entity),
            sight: entity.positive("sight").unwrap_or(1024.0),
            patrol: self.patrol(entity),
            is_deaf: entity.flag(DEAF),
            lurks: entity.flag(LURKS) && (is_ours || !self.quake1),
            holds: entity.flag(HOLDS) && is_ours,
        })
    }

    /// Quake's monsters name their first corner as their `target`.
    fn patrol(&self, enemy: &Entity) -> Vec<Corner> {
        let corner_of = |entity: &Entity, key: &str| {
            let mut named = self.cast.named(self.group(entity, key)).iter().map(|id| id.index());
            named.find(|&it| self.level.entities[it].classname() == "path_corner")
        };
        let mut ahead = corner_of(enemy, "patrol").or(corner_of(enemy, "target"));
        let (mut visited, mut corners) = (Vec::new(), Vec::<Corner>::new());
        while let Some(number) = ahead
            && corners.len() < MAX_CORNERS
        {
            let known = visited.iter().position(|&it| it == number);
            corners.last_mut().into_iter().for_each(|it| it.next = known.or(Some(visited.len())));
            if known.is_some() {
                break;
            }
            let corner = &self.level.entities[number];
            let wait = ticks(corner.positive("wait").unwrap_or(0.0));
            let origin = floor_under(self.level, corner.place()) + Vec3::Z * 25.0;
            visited.push(number);
            corners.push(Corner { origin, wait, next: None });
            ahead = if corner.wait(0.0).is_some() { corner_of(corner, "target") } else { None };
        }
        corners
    }

    pub(super) fn pickup(&self, id: Id<Entity>, entity: &Entity) -> Option<Pickup> {
        let class = entity.classname();
        let (goods, usual) = goods_of(class)?;
        // Quake 1 places its boxes by a corner.
        let is_box = self.quake1 && class.starts_with("item_") && !class.contains("armor");
        let middle = entity.place() + if is_box { Vec3::new(16.0, 16.0, 0.0) } else { Vec3::ZERO };
        let count = entity.positive("count").unwrap_or(usual).ceil() as u16;
        let wait = if starts_fight(class) { entity.positive("wait").map(ticks) } else { None };
        Some(Pickup { entity: id, goods, count, wait, foot: floor_under(self.level, middle) })
    }
}

/// What stands on a lift or floats on purpose has no floor near it, and stays where it is.
pub fn floor_under(level: &Level, place: Vec3) -> Vec3 {
    let drop = Sweep::ray(place + Vec3::Z, place - Vec3::Z * 48.0, Contents::SOLID);
    let floor = level.trace(&drop);
    if floor.hit() && !floor.start_solid { floor.end } else { place - Vec3::Z * 8.0 }
}
