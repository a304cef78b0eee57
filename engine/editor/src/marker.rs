//! How a point entity is shown: as its model, or else as a box in the colour of its class.

use std::sync::Arc;

use formats::fgd::{Class, Shape};
use game::cast::Keys;
use glam::{Affine3A, DVec3, Quat, Vec2, Vec3};
use ui::pack;
use view::scenery::{self, Outfit};
use world::{DBounds, Entity};

use super::assets::{Assets, Model, Swatch};
use super::document::Thing;

pub(super) struct Marker {
    pub thing: Arc<Thing>,
    pub bounds: DBounds,
    pub swatch: Swatch,
    pub model: Option<Standing>,
    /// A model that is not drawn in play is shown as glass.
    pub is_veiled: bool,
}

pub(super) struct Standing {
    pub model: Arc<Model>,
    pub outfit: Outfit,
    pub transform: Affine3A,
}

impl Marker {
    pub fn new(thing: &Arc<Thing>, assets: &mut Assets) -> Self {
        let keys = &thing.keys;
        let (bounds, model) = body(keys, assets);
        let own = if keys.classname().contains("light") { keys.color() } else { None };
        let color = own.map(|color| (color * 255.0).to_array().map(|part| part as u8));
        let color = pack(color.unwrap_or(usual_shape(keys.classname()).1));
        let is_veiled = keys.number("visible") == Some(0.0);
        let model = if is_veiled { None } else { model };
        Self { thing: thing.clone(), bounds, swatch: Swatch::plain(color), model, is_veiled }
    }
}

/// The box of a point entity, and its model if it has one.
pub(super) fn body(keys: &Entity, assets: &mut Assets) -> (DBounds, Option<Standing>) {
    let (class, place) = (keys.classname(), keys.place());
    // An emitter's own box would hide its particles.
    let usual = usual_shape(class).0.grown(if class == "misc_emitter" { -5.0 } else { 0.0 });
    let is_prop = world::mesh::is_prop(class);
    let name = keys.text("model").or(keys.text("mdl")).or(usual_model(class));
    let stock = scenery::stock_model(class);
    let model = name.or(stock).and_then(|name| assets.model(name).ok());
    let standing = model.map(|model| {
        let rest = model.figure.rest_bounds;
        let lift = if stock.is_some() { 0.0 } else { usual.min.z as f32 - rest.min.z };
        let turn = Quat::from_rotation_z(keys.yaw().to_radians());
        let transform = match is_prop {
            true => world::mesh::placement(keys, rest),
            false => Affine3A::from_rotation_translation(turn, place + Vec3::Z * lift),
        };
        let skin = keys.positive("skin").unwrap_or(0.0) as usize;
        Standing { outfit: Outfit::new(model.figure.clone(), skin, keys.color()), model, transform }
    });
    let prop = if is_prop { standing.as_ref() } else { None };
    let bounds = prop.map(|standing| {
        let bounds = standing.model.figure.rest_bounds.transformed(standing.transform);
        DBounds::new(bounds.min.as_dvec3(), bounds.max.as_dvec3())
    });
    (bounds.unwrap_or(usual.moved(place.as_dvec3())), standing)
}

fn usual_model(class: &str) -> Option<&str> {
    match class {
        "info_player_start" | "info_player_deathmatch" | "info_player_coop" => Some("avatar"),
        "info_checkpoint" => Some("shrine"),
        _ => class.strip_prefix("enemy_").or(class.strip_prefix("pickup_")),
    }
}

/// The box and colour of a class. One of another game's is drawn as its like among ours.
pub(super) fn usual_shape(class: &str) -> (DBounds, [u8; 3]) {
    let like = match class.split('_').next() {
        Some("light") => "light",
        Some("monster") => "enemy_ghoul",
        Some("item" | "weapon" | "ammo") => "info_notnull",
        _ => "",
    };
    match Class::named(class).or(Class::named(like)).map(|class| &class.shape) {
        Some(&Shape::Point(min, max, color)) => {
            let [min, max] = [min, max].map(|corner| DVec3::from(corner.map(f64::from)));
            (DBounds::new(min, max), color)
        }
        _ => (DBounds::around([DVec3::ZERO]).grown(8.0), [150; 3]),
    }
}

/// One triangle of a model, where it stands in the level.
pub(super) struct Triangle<'a> {
    /// Anticlockwise from the front.
    pub corners: [Vec3; 3],
    pub uvs: [Vec2; 3],
    pub swatch: &'a Swatch,
    pub two_sided: bool,
}

impl Standing {
    pub fn triangles(&self) -> impl Iterator<Item = Triangle<'_>> {
        let figure = &self.model.figure;
        figure.mesh.parts.iter().flat_map(move |part| {
            part.triangles.iter().map(move |corners| {
                let corners = corners.map(|corner| part.vertices.start + corner as usize);
                Triangle {
                    corners: corners
                        .map(|at| self.transform.transform_point3(figure.rest.positions[at])),
                    uvs: corners.map(|at| figure.mesh.uvs[at]),
                    swatch: &self.model.skins[part.finish.skins.start],
                    two_sided: part.finish.two_sided,
                }
            })
        })
    }
}
