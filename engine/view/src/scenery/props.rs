//! Models that stand in a level.

use std::sync::Arc;

use formats::{Diagnostic, model};
use game::cast::Keys;
use glam::{Affine3A, Quat, Vec3};
use world::mesh::{Cue, placement};
use world::{Bounds, Contents, Entity, Sweep};

use super::quake::{self, Kind};
use super::twins::Showing;
use super::{Emitter, Figure, Outfit, Reader, Spray, about};

/// In all of a level's props.
const MAX_SOLID_TRIANGLES: usize = 2_000_000;
/// How fast an item turns, in degrees a second.
const SPIN: f64 = 100.0;

pub struct Prop {
    pub entity: usize,
    pub outfit: Outfit,
    /// It holds the prop at all times.
    pub bounds: Bounds,
    pub showing: Showing,
    transform: Affine3A,
    clip: Option<usize>,
    speed: f32,
    spins: bool,
}

impl Prop {
    fn new(entity: usize, outfit: Outfit, transform: Affine3A, clip: Option<usize>) -> Self {
        let figure = &outfit.figure;
        let own = if clip.is_some() { figure.mesh.bounds() } else { figure.rest_bounds };
        let bounds = own.transformed(transform);
        let showing = Showing::Always;
        Self { entity, outfit, bounds, showing, transform, clip, speed: 1.0, spins: false }
    }

    /// Another model in the same place.
    pub(super) fn worn_by(&self, outfit: Outfit, entity: &Entity) -> Self {
        let is_same = Arc::ptr_eq(&outfit.figure, &self.outfit.figure);
        let clip = if is_same { self.clip } else { usual_clip(&outfit.figure) };
        let transform = placement(entity, outfit.figure.rest_bounds);
        Self { speed: self.speed, ..Self::new(self.entity, outfit, transform, clip) }
    }

    pub fn transform(&self, seconds: f64) -> Affine3A {
        let turn = if self.spins { (seconds * SPIN % 360.0).to_radians() } else { 0.0 };
        self.transform * Affine3A::from_rotation_z(turn as f32)
    }

    /// `None` if it does not move. No two props are in step.
    pub fn cue(&self, seconds: f64) -> Option<Cue> {
        Some(Cue::looping(self.clip?, seconds * f64::from(self.speed) + self.entity as f64 * 0.37))
    }
}

impl Reader<'_> {
    /// One that is damaged gives the placeholder, and so does one that is missing but `needed_by`.
    pub(super) fn figure(&mut self, name: &str, needed_by: Option<&Entity>) -> Option<Arc<Figure>> {
        match self.figures.get(name) {
            Some(known) if known.is_some() || needed_by.is_none() => return known.clone(),
            _ => {}
        }
        let mesh = match model::find(name, self.search, self.log) {
            Some(Ok(mesh)) => Some(mesh),
            Some(Err(error)) => {
                let message = format!("a box stands in for this model: {}", error.message);
                let warning = Diagnostic::warning(error.code, message).in_file(name);
                let warning = warning.at_line(error.line.unwrap_or(0));
                self.log.push(error.help.iter().fold(warning, Diagnostic::with_help));
                Some(model::placeholder())
            }
            None => needed_by.map(|entity| {
                let message = format!("the model `{name}` was not found, so a box stands in");
                let help = "put it beside the map, or name its folder with --textures";
                self.log.push(about(entity, "missing-model", message).with_help(help));
                model::placeholder()
            }),
        };
        let figure = mesh.map(|mesh| Arc::new(Figure::new(mesh)));
        self.figures.insert(name.to_owned(), figure.clone());
        figure
    }

    pub(super) fn prop(&mut self, number: usize, entity: &Entity) {
        let name = entity.text("model").or(entity.text("mdl")).unwrap_or_default();
        let Some(figure) = self.figure(name, Some(entity)) else { return };
        let transform = placement(entity, figure.rest_bounds);
        let is_on = |key| entity.float(key).map(|value| value != 0.0);
        let visible = is_on("visible").unwrap_or(true);
        if is_on("solid").unwrap_or(false) {
            // The camera need not keep clear of what cannot be seen.
            let contents = if visible { Contents::SOLID } else { Contents::PLAYER_CLIP };
            self.make_solid(entity, &figure, transform, contents);
        }
        if visible {
            let clip = self.clip(entity, &figure);
            let skin = entity.positive("skin").unwrap_or(0.0) as usize;
            let prop =
                Prop::new(number, Outfit::new(figure, skin, entity.color()), transform, clip);
            self.scenery.props.push(Prop { speed: entity.float("speed").unwrap_or(1.0), ..prop });
            self.add_twin(entity, name);
        }
    }

    /// One of Quake's own entities, if its game's model is to be had.
    pub(super) fn stock_prop(&mut self, number: usize, entity: &Entity) {
        let Some((name, skin, kind)) = quake::model_of(entity.classname()) else { return };
        let Some(figure) = self.figure(name, None) else {
            if let (Kind::Flame(_), Some(fire)) = (kind, Spray::named("fire")) {
                self.scenery.emitters.push(Emitter::new(number, entity.place(), fire, 0.6));
            }
            return;
        };
        let (mut origin, mut clip) = (entity.place(), usual_clip(&figure));
        match kind {
            Kind::Flame(own) => {
                clip = Some(own).filter(|&own| own < figure.mesh.clips.len()).or(clip)
            }
            Kind::Item(height) | Kind::Monster(height) => {
                let drop = Sweep::ray(origin + Vec3::Z, origin - Vec3::Z * 256.0, Contents::SOLID);
                let floor = self.level.trace(&drop);
                // What stands on a lift has no floor near it in the world itself.
                if floor.hit() && !floor.start_solid && origin.z - floor.end.z < 64.0 {
                    origin.z = floor.end.z + height;
                }
            }
        }
        let turn = Quat::from_rotation_z(entity.yaw().to_radians());
        let transform = Affine3A::from_rotation_translation(turn, origin);
        let mut prop = Prop::new(number, Outfit::new(figure, skin, None), transform, clip);
        if let Kind::Item(_) = kind {
            (prop.spins, prop.bounds) = (true, prop.bounds.grown(prop.bounds.size().max_element()));
        }
        self.scenery.props.push(prop);
    }

    fn clip(&mut self, entity: &Entity, figure: &Figure) -> Option<usize> {
        let Some(name) = entity.text("animation") else { return usual_clip(figure) };
        let clip = figure.mesh.clip(name);
        if clip.is_none() && name != "none" {
            let known: Vec<&str> = figure.mesh.clips.iter().take(40).map(|it| &*it.name).collect();
            let warning =
                about(entity, "missing-animation", format!("there is no animation `{name}`"));
            self.log.push(warning.with_note(format!("the model has: {}", known.join(", "))));
        }
        clip
    }

    fn make_solid(
        &mut self,
        entity: &Entity,
        figure: &Figure,
        to_level: Affine3A,
        contents: Contents,
    ) {
        if self.solids.len() + figure.mesh.triangle_count() > MAX_SOLID_TRIANGLES {
            let message =
                format!("this prop is not solid: the limit is {MAX_SOLID_TRIANGLES} triangles");
            return self.warn(entity, "too-many-solids", message);
        }
        for part in &figure.mesh.parts {
            let positions = &figure.rest.positions[part.vertices.clone()];
            let place = |corner: u32| to_level.transform_point3(positions[corner as usize]);
            self.solids.extend(part.triangles.iter().map(|corners| (corners.map(place), contents)));
        }
    }
}

fn usual_clip(figure: &Figure) -> Option<usize> {
    let resting = ["idle", "stand"].iter().find_map(|name| figure.mesh.clip(name));
    resting.or((!figure.mesh.clips.is_empty()).then_some(0))
}
