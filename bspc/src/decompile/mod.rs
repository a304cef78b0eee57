//! From a level back to a map.
//!
//! A level that keeps its brushes gives those. In any other, each leaf that is not open becomes a
//! brush, and neighbours are joined where that leaves them convex. Either way the textures are those
//! of the faces that lie on each side.

mod clip;
mod leaves;
mod sides;
mod solid;

use formats::map::{Map, MapEntity};
use glam::DVec3;
use rayon::prelude::*;
use world::{Contents, Entity, Id, Level, Model};

use self::sides::Faces;
use self::solid::Solid;

/// What a decompile goes by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// The level's brushes if it has them, and else its tree.
    #[default]
    Brushes,
    /// Its tree, even if it has brushes.
    Tree,
    /// The same, with no brush cut for the sake of its textures.
    Shapes,
    /// One of its clip hulls as it stands, from 1 on.
    Hull(usize),
}

/// A map that compiles to much the same level.
pub fn decompile(level: &Level, detail: Detail) -> Map {
    let (mut entities, mut is_done) = (Vec::new(), vec![false; level.models.len()]);
    for (number, keys) in level.entities.iter().enumerate() {
        let model = if number == 0 { Some(0) } else { keys.brush_model() };
        match model.filter(|&model| is_done.get(model) == Some(&false)) {
            Some(model) => {
                is_done[model] = true;
                entities.extend(of_model(
                    level,
                    &level.models[Id::new(model)],
                    keys,
                    number == 0,
                    detail,
                ));
            }
            None => entities.push(MapEntity { keys: keys.clone(), brushes: Vec::new() }),
        }
    }
    if detail == Detail::Brushes {
        fill_area_portals(level, &mut entities);
    }
    Map { game: Some(level.game), entities }
}

/// The entity of a model, and for the world, one for each kind of detail in it.
fn of_model(
    level: &Level,
    model: &Model,
    keys: &Entity,
    is_world: bool,
    detail: Detail,
) -> Vec<MapEntity> {
    let has_brushes = !model.brushes.is_empty() && detail == Detail::Brushes;
    let is_textured = matches!(detail, Detail::Brushes | Detail::Tree);
    let mut solids = match detail {
        _ if has_brushes => {
            model.brushes.ids().filter_map(|it| Solid::of_brush(level, it)).collect()
        }
        Detail::Hull(hull) => leaves::of_hull(level, model, hull),
        _ => leaves::of_tree(level, model),
    };
    if is_textured && !has_brushes {
        solids.extend(clip::recover(level, model, &solids));
        solids.retain(|solid| leaves::is_exposed(level, model, solid));
    }
    solids.retain(|solid| !solid.contents.contains(Contents::AREA_PORTAL));
    let faces = Faces::new(level, model, keys);
    if is_textured && is_world {
        solids.extend(faces.without_solids(&solids));
    }

    let offset = if is_world { DVec3::ZERO } else { keys.origin().unwrap_or_default() };
    let brushes = solids.into_par_iter().flat_map_iter(|solid| {
        let parts =
            if is_textured && !has_brushes { faces.cut_by_texture(solid) } else { vec![solid] };
        let class = |part| if is_world { faces.class_of(part) } else { None };
        parts.iter().map(|part| (class(part), faces.brush(part, offset))).collect::<Vec<_>>()
    });

    let mut own = MapEntity { keys: keys.clone(), brushes: Vec::new() };
    own.keys.remove("model");
    if is_world {
        own.keys.set("mapversion", 220);
    } else if offset != DVec3::ZERO {
        own.keys.remove("origin");
        own.brushes.push(faces.origin_brush(offset));
    }
    let mut entities = vec![own];
    for (class, brush) in brushes.collect::<Vec<_>>() {
        let known = class
            .map_or(Some(0), |class| entities.iter().position(|it| it.keys.classname() == class));
        let at = known.unwrap_or_else(|| {
            entities.push(MapEntity {
                keys: Entity::new(class.unwrap_or_default()),
                brushes: Vec::new(),
            });
            entities.len() - 1
        });
        entities[at].brushes.push(brush);
    }
    entities
}

/// Quake 2's area portals are brushes of the world, in the order of their entities.
fn fill_area_portals(level: &Level, entities: &mut [MapEntity]) {
    let faces = Faces::new(level, level.world(), &Entity::default());
    let brushes = level
        .world()
        .brushes
        .ids()
        .filter(|&it| level.brushes[it].contents.contains(Contents::AREA_PORTAL));
    let portals = entities.iter_mut().filter(|it| it.keys.classname() == "func_areaportal");
    for (portal, solid) in portals.zip(brushes.filter_map(|it| Solid::of_brush(level, it))) {
        portal.brushes.push(faces.brush(&solid, DVec3::ZERO));
    }
}
