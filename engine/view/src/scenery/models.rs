//! The models that a snapshot's instances name.

use std::collections::{HashMap, HashSet};

use game::cast::{Keys, breed_of, is_pickup, takes_part};
use game::snapshot::{Instance, ModelRef, Posture};
use glam::{Affine3A, Vec3};
use render::{Camera, Shading};
use world::Placement;
use world::mesh::Cue;

use super::{Outfit, Reader};

/// Which way a model is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Facing {
    /// As its instance says.
    Own,
    /// As the picture is, with any roll of its own.
    Picture,
    /// The same, but upright.
    Upright,
}

/// Outfits that follow each other in a loop. Most loops are of one.
pub(super) struct Cycle {
    pub outfits: Vec<Outfit>,
    pub seconds: f32,
}

pub struct Model {
    /// Never empty, nor is any of them.
    pub(super) looks: Vec<Cycle>,
    /// Its frame chooses among the looks, as a sprite's does. Otherwise its skin does.
    pub(super) goes_by_frame: bool,
    pub(super) facing: Facing,
    pub shading: Shading,
    /// No part of it is ever further than this from its origin.
    pub reach: f32,
}

impl Model {
    pub(super) fn new(looks: Vec<Cycle>) -> Self {
        let boxes = looks.iter().flat_map(|look| &look.outfits).map(|it| it.figure.mesh.bounds());
        let reach = boxes.map(|it| it.min.abs().max(it.max.abs()).length()).fold(0.0, f32::max);
        Self { looks, goes_by_frame: false, facing: Facing::Own, shading: Shading::Soft, reach }
    }

    /// A skin or a frame that it lacks is its first.
    pub fn outfit(&self, instance: &Instance, time: f64) -> &Outfit {
        let (number, phase) = match instance.posture {
            Posture::Frames { to, phase, .. } if self.goes_by_frame => (to, phase),
            _ => (instance.skin, 0.0),
        };
        let Cycle { outfits, seconds } = self.looks.get(number as usize).unwrap_or(&self.looks[0]);
        let turns = (time + f64::from(phase)) / f64::from(*seconds);
        &outfits[(turns * outfits.len() as f64) as usize % outfits.len()]
    }

    /// Of one that has a clip for each frame.
    pub fn cue(&self, frame: u32, seconds: f64, weight: f32) -> Option<Cue> {
        let clips = self.looks[0].outfits[0].figure.mesh.clips.len();
        let clip = if (frame as usize) < clips { frame as usize } else { 0 };
        (clips > 0).then_some(Cue { clip, seconds, looping: true, weight })
    }

    pub fn transform(&self, instance: &Instance, camera: &Camera) -> Affine3A {
        let angles = match self.facing {
            Facing::Own => return instance.transform(),
            Facing::Picture => camera.angles + Vec3::Z * instance.angles.z,
            Facing::Upright => Vec3::Y * camera.angles.y,
        };
        let (scale, origin) = (Vec3::splat(instance.scale), instance.origin);
        Affine3A::from_scale_rotation_translation(
            scale,
            Placement::new(origin, angles).rotation,
            origin,
        )
    }
}

/// A program that has no models built in has none of our own.
#[derive(Default)]
pub struct Models {
    pub(super) all: HashMap<ModelRef, Model>,
    /// The entities that are enemies or pickups in a fight.
    fighters: HashSet<usize>,
}

impl Models {
    pub fn get(&self, name: &ModelRef) -> Option<&Model> {
        self.all.get(name)
    }

    /// Whether, in a fight, an entity is shown as an instance and not as one of Quake's props.
    pub fn replaces(&self, entity: usize) -> bool {
        self.fighters.contains(&entity)
    }
}

impl Reader<'_> {
    /// Enemies, pickups, shrines and the weapon.
    pub(super) fn own_models(&mut self) -> Models {
        let (level, mut models) = (self.level, Models::default());
        let (mut figures, mut built_in) = (Vec::new(), vec!["weapon"]);
        for (number, entity) in level.entities.iter().enumerate().filter(|it| takes_part(it.1)) {
            let class = entity.classname();
            if let Some(breed) = breed_of(class) {
                let own = entity.text("model").and_then(|name| self.figure(name, Some(entity)));
                figures.push((
                    ModelRef::OfEntity(number),
                    own.or_else(|| self.figure(breed.name, None)),
                ));
                models.fighters.insert(number);
            } else if is_pickup(class) {
                models.fighters.insert(number);
            } else if class == "info_checkpoint" && !built_in.contains(&"shrine") {
                built_in.extend(["shrine", "shrine_lit"]);
            }
        }
        if !models.fighters.is_empty() {
            built_in.extend(["health", "ammo"]);
        }
        figures
            .extend(built_in.iter().map(|name| (ModelRef::BuiltIn(name), self.figure(name, None))));
        models.all.extend(figures.into_iter().filter_map(|(name, figure)| {
            let outfits = vec![Outfit::new(figure?, 0, None)];
            Some((name, Model::new(vec![Cycle { outfits, seconds: 1.0 }])))
        }));
        models
    }
}
