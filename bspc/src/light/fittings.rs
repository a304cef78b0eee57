//! What light needs from files other than the level: the props that cast shadows, and .rad files.

use std::path::Path;

use formats::rad::{self, TextureLight};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log, model};
use glam::Vec3;
use rustc_hash::FxHashMap;
use world::mesh::{Posed, is_prop, placement};
use world::{Bounds, Entity};

use super::styles::is_light;

/// In all of a level's props.
const MAX_TRIANGLES: usize = 2_000_000;

#[derive(Clone, Debug, Default)]
pub struct Fittings {
    pub props: Vec<[Vec3; 3]>,
    /// Of two for one texture, the later counts.
    pub texture_lights: Vec<TextureLight>,
}

impl Fittings {
    pub fn find(
        entities: &[Entity],
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let Some(world) = entities.first() else { return Ok(Self::default()) };
        let named =
            world.get("_radlights").unwrap_or_default().split(';').filter(|it| !it.is_empty());
        let usual = [Some("lights.rad".to_owned()), search.companion("rad")].into_iter().flatten();
        let mut texture_lights = Vec::new();
        for (name, is_named) in usual.map(|it| (it, false)).chain(named.map(|it| (it.into(), true)))
        {
            match search.file(&name, log) {
                Some(bytes) => {
                    texture_lights.extend(log.in_file(Path::new(&name), |_| rad::parse(&bytes))?)
                }
                None if is_named => {
                    let error = Diagnostic::error("cannot-read", format!("`{name}` is not found"));
                    return Err(error.at_line(world.line).with_help("put it beside the map"));
                }
                None => {}
            }
        }
        Ok(Self {
            props: if world.is_set("_propshadows") { props(entities, search)? } else { Vec::new() },
            texture_lights,
        })
    }
}

/// The triangles of the props that cast shadows, as they are at rest.
fn props(entities: &[Entity], search: &mut TextureSearch) -> Result<Vec<[Vec3; 3]>, Diagnostic> {
    let casts = |entity: &&Entity| {
        let is_seen = entity.switch("visible") != Some(false) && entity.get("targetname").is_none();
        is_prop(entity.classname()) && is_seen && entity.number("_shadow").unwrap_or(0.0) >= 0.0
    };
    let lights = entities.iter().filter(|entity| is_light(entity));
    let lights: Vec<Vec3> = lights.filter_map(|light| Some(light.origin()?.as_vec3())).collect();
    let (mut shapes, mut triangles) = (FxHashMap::default(), Vec::new());
    for prop in entities.iter().filter(casts) {
        let name = prop.get("model").or(prop.get("mdl")).unwrap_or_default();
        let Some((shape, rest)) = shapes.entry(name).or_insert_with(|| shape(name, search)) else {
            continue;
        };
        let to_level = placement(prop, *rest);
        // A lamp's own shade would put it out.
        let bounds = rest.transformed(to_level).grown(1.0);
        if prop.is_set("_shadow") || !lights.iter().any(|&light| bounds.contains(light)) {
            triangles
                .extend(shape.iter().map(|it| it.map(|point| to_level.transform_point3(point))));
        }
        if triangles.len() > MAX_TRIANGLES {
            let message =
                format!("the props that cast shadows have more than {MAX_TRIANGLES} triangles");
            let error = Diagnostic::error("too-many-props", message).at_line(prop.line);
            return Err(error.with_help("give the largest a `_shadow` of -1"));
        }
    }
    Ok(triangles)
}

/// `None` if the model cannot be had. It is the engine that says so.
fn shape(name: &str, search: &mut TextureSearch) -> Option<(Vec<[Vec3; 3]>, Bounds)> {
    let mesh = model::find(name, search, &mut Log::default())?.ok()?;
    let mut rest = Posed::default();
    mesh.pose(&[], &mut rest);
    let triangles = mesh.parts.iter().filter(|part| !part.finish.fullbright).flat_map(|part| {
        let positions = &rest.positions[part.vertices.clone()];
        part.triangles.iter().map(|corners| corners.map(|corner| positions[corner as usize]))
    });
    Some((triangles.collect(), Bounds::around(rest.positions.iter().copied())))
}
