//! `misc_external_map`: a point entity that stands for the brushes of another map.

use std::borrow::Cow;
use std::path::Path;

use formats::map::{self, Map, MapBrush, MapEntity, MapFace, Projection};
use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use glam::{DAffine3, DQuat, DVec2, DVec3, EulerRot, UVec2};
use rustc_hash::FxHashMap;
use world::Entity;

use crate::input::entities::is_class;

/// A small map could otherwise stand for any amount of work.
const MAX_FACES: usize = 4_000_000;

/// `map`, with each `misc_external_map` made into the brush entity that it asks for.
pub fn expand<'a>(
    map: &'a Map,
    search: &mut TextureSearch,
    log: &mut Log,
) -> Result<Cow<'a, Map>, Diagnostic> {
    let is_prefab = |entity: &MapEntity| is_class(&entity.keys, "misc_external_map");
    if !map.entities.iter().any(is_prefab) {
        return Ok(Cow::Borrowed(map));
    }
    let mut map = map.clone();
    let mut loaded: FxHashMap<String, Vec<MapBrush>> = FxHashMap::default();
    let mut faces = 0;
    for MapEntity { keys, brushes, .. } in
        map.entities.iter_mut().filter(|entity| is_prefab(entity))
    {
        let fault = |message: String| {
            Diagnostic::error("external-map", message)
                .at_line(keys.line)
                .in_entity(keys.classname())
        };
        let name = keys.get("_external_map").unwrap_or_default();
        if !loaded.contains_key(name) {
            let missing = || {
                fault(format!("the external map `{name}` is not found"))
                    .with_help("name it from the map's folder, or give its folder with --textures")
            };
            let bytes = search.file(name, log).ok_or_else(missing)?;
            let other = log.in_file(Path::new(name), |log| map::parse(&bytes, log))?;
            loaded.insert(
                name.to_owned(),
                other.entities.into_iter().flat_map(|entity| entity.brushes).collect(),
            );
        }
        let placement =
            placement(keys).ok_or_else(|| fault("`_external_map_scale` is zero".to_owned()))?;
        faces += loaded[name].iter().map(|brush| brush.faces.len()).sum::<usize>();
        if faces > MAX_FACES {
            return Err(fault(format!("external maps have more than {MAX_FACES} faces in all")));
        }
        brushes.extend(loaded[name].iter().map(|brush| {
            let faces = brush.faces.iter().map(|face| placed(face, placement, keys.line)).collect();
            MapBrush { faces, line: keys.line }
        }));
        keys.set(
            "classname",
            keys.get("_external_map_classname").unwrap_or("func_group").to_owned(),
        );
        keys.remove("origin");
    }
    Ok(Cow::Owned(map))
}

fn placement(keys: &Entity) -> Option<DAffine3> {
    let yaw_alone = DVec3::Y * keys.number("_external_map_angle").unwrap_or(0.0);
    let [pitch, yaw, roll] =
        keys.vector("_external_map_angles").unwrap_or(yaw_alone).to_array().map(f64::to_radians);
    let even = DVec3::splat(keys.number("_external_map_scale").unwrap_or(1.0));
    let scale = keys.vector("_external_map_scale").unwrap_or(even);
    let turn = DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll);
    let origin = keys.origin().unwrap_or_default();
    scale
        .element_product()
        .is_normal()
        .then(|| DAffine3::from_scale_rotation_translation(scale, turn, origin))
}

/// `face` in its new place, with its texture moved along.
fn placed(face: &MapFace, placement: DAffine3, line: u32) -> MapFace {
    /// Only brush primitives depend on the texture's size, which is not known yet.
    const USUAL_SIZE: UVec2 = UVec2::splat(64);
    let mut points = face.points.map(|point| placement.transform_point3(point));
    if placement.matrix3.determinant() < 0.0 {
        points.reverse();
    }
    let axes = face.texture_axes(USUAL_SIZE).map(|axis| {
        let turned = placement.matrix3.inverse().transpose() * axis.truncate();
        turned.extend(axis.w - turned.dot(placement.translation))
    });
    let projection = Projection::Valve { axes, rotation: 0.0, scale: DVec2::ONE };
    MapFace { points, projection, line, ..face.clone() }
}
