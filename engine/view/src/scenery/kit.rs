//! The models of a fight: enemies, pickups, shrines and the weapon.

use std::collections::HashMap;

use game::cast::{Keys, breed_of, floor_under, is_pickup, takes_part};
use glam::{Affine3A, Quat};

use super::{Outfit, Reader};

/// A program that has no models built in has none of these.
#[derive(Default)]
pub struct Kit {
    /// For each entity that is an enemy or a pickup in a fight. A pickup has `None`.
    parts: HashMap<usize, Option<Outfit>>,
    pub weapon: Option<Outfit>,
    pub health: Option<Outfit>,
    pub ammo: Option<Outfit>,
    /// Dark, and lit.
    pub shrine: [Option<Outfit>; 2],
    /// Each with its entity.
    pub shrines: Vec<(usize, Affine3A)>,
}

impl Kit {
    pub fn enemy(&self, entity: usize) -> Option<&Outfit> {
        self.parts.get(&entity)?.as_ref()
    }

    /// Whether, in a fight, an entity is shown from here and not as one of Quake's props.
    pub fn replaces(&self, entity: usize) -> bool {
        self.parts.contains_key(&entity)
    }
}

impl Reader<'_> {
    pub(super) fn kit(&mut self) -> Kit {
        let (level, mut kit) = (self.level, Kit::default());
        for (number, entity) in level.entities.iter().enumerate().filter(|it| takes_part(it.1)) {
            let class = entity.classname();
            if let Some(breed) = breed_of(class) {
                let own = entity.text("model").and_then(|name| self.figure(name, Some(entity)));
                let figure = own.or_else(|| self.figure(breed.name, None));
                kit.parts.insert(number, figure.map(|figure| Outfit::new(figure, 0, None)));
            } else if is_pickup(class) {
                kit.parts.insert(number, None);
            } else if class == "info_checkpoint" {
                let turn = Quat::from_rotation_z(entity.yaw().to_radians());
                let foot = floor_under(level, entity.place());
                kit.shrines.push((number, Affine3A::from_rotation_translation(turn, foot)));
            }
        }
        let mut outfit = |name: &str, is_needed: bool| {
            is_needed.then(|| Some(Outfit::new(self.figure(name, None)?, 0, None)))?
        };
        let (has_parts, has_shrines) = (!kit.parts.is_empty(), !kit.shrines.is_empty());
        Kit {
            weapon: outfit("weapon", true),
            health: outfit("health", has_parts),
            ammo: outfit("ammo", has_parts),
            shrine: ["shrine", "shrine_lit"].map(|name| outfit(name, has_shrines)),
            ..kit
        }
    }
}
