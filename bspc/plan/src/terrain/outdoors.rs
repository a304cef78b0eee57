//! What every generated map has: a box of sky, and a sun in it.

use formats::map::{Map, MapBrush, MapEntity};
use formats::search::Builtin;
use glam::DVec3;
use world::{Entity, Game};

const SHELL: f64 = 16.0;

pub(crate) fn map(entities: impl IntoIterator<Item = MapEntity>) -> Map {
    Map { game: Some(Game::Quake2), entities: entities.into_iter().collect() }
}

pub(crate) fn worldspawn() -> Entity {
    Entity::new("worldspawn")
        .with("wad", Builtin::WAD)
        .with("_range", 0.5)
        .with("_bounce", 1)
        .with("_sunlight", 190)
        .with("_sunlight_color", "255 244 220")
        .with("_sunlight_mangle", "55 -45 0")
        .with("_sunlight2", 150)
        .with("_sunlight2_color", "215 228 255")
        .with("_minlight", 100)
        .with("_minlight_color", "255 244 228")
        .with("_maxlight", 132)
}

pub(crate) fn point(classname: &str, DVec3 { x, y, z }: DVec3) -> Entity {
    Entity::new(classname).with("origin", format!("{x} {y} {z}"))
}

/// The name is only for whoever opens the map in an editor.
pub(crate) fn detail(name: &str, brushes: Vec<MapBrush>) -> MapEntity {
    MapEntity { keys: Entity::new("func_detail").with("_name", name), brushes }
}

/// Six brushes that seal the space from `min` to `max`: earth below, and sky all around.
pub(crate) fn sky_box(min: DVec3, max: DVec3) -> Vec<MapBrush> {
    let mut brushes = Vec::new();
    let (mut low, mut high) = (min - SHELL, max + SHELL);
    for axis in [2, 1, 0] {
        let at = |mut corner: DVec3, to: DVec3| {
            corner[axis] = to[axis];
            corner
        };
        brushes.push(MapBrush::cuboid(
            low,
            at(high, min),
            if axis == 2 { "dirt" } else { "sky_day" },
        ));
        brushes.push(MapBrush::cuboid(at(low, max), high, "sky_day"));
        (low, high) = (at(low, min), at(high, max));
    }
    brushes
}
