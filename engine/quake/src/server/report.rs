//! The state of a level, for a program to read.

use glam::Vec3;

use super::Server;
use crate::error::plain;
use crate::machine::{EntityId, field::*, global};

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub map: String,
    pub time: f64,
    pub total_monsters: f32,
    pub killed_monsters: f32,
    pub total_secrets: f32,
    pub found_secrets: f32,
    /// Those in use, in order: the world, the player, and the rest.
    pub entities: Vec<EntityReport>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntityReport {
    pub classname: String,
    pub origin: Vec3,
    pub model: String,
    pub health: f32,
}

impl Server {
    pub fn report(&self) -> Report {
        let entities =
            std::iter::once(EntityId::WORLD).chain(self.machine.entities.after(EntityId::WORLD));
        let entities = entities.map(|entity| EntityReport {
            classname: plain(self.text(entity, CLASSNAME)),
            origin: self.get(entity, ORIGIN),
            model: plain(self.text(entity, MODEL)),
            health: self.get(entity, HEALTH),
        });
        Report {
            map: self.map.clone(),
            time: self.time,
            total_monsters: self.machine.global(global::TOTAL_MONSTERS),
            killed_monsters: self.machine.global(global::KILLED_MONSTERS),
            total_secrets: self.machine.global(global::TOTAL_SECRETS),
            found_secrets: self.machine.global(global::FOUND_SECRETS),
            entities: entities.collect(),
        }
    }
}
