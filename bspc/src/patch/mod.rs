//! A level brought up to date with an edit of its map, for about the cost of what the edit touches.
//!
//! ```text
//! inventory   which brushes have come or gone, and so a box around each change
//! pipeline    the brushes near that box, compiled as a small map of their own
//! graft       its trees put in the place of the level's, inside the box
//! light       the faces near it baked again; for a lamp that has changed, only its difference
//! ```
//!
//! A patch is something to see and walk in until the whole compile is done. It stops a player just
//! where that will, but its light is quick and near, and its PVS is the old one, widened.

mod graft;
mod inventory;

use formats::Log;
use formats::map::{Map, MapEntity};
use formats::search::TextureSearch;
use world::{DBounds, Entity, Level, LevelData};

pub use self::inventory::Inventory;
use crate::input::{self, entities, values};
use crate::{Observer, Options, light, pipeline};

/// A brush stops the largest box of any game no further from it than this.
const HULL_REACH: f64 = 80.0;
/// The sides of a patch lie this far off the grid, so that no face lies in one.
const OFF_GRID: f64 = 0.37;
/// More patches than this, or one with over a quarter of a large map, cost as much as a compile.
const MOST_PATCHES: usize = 4;
const ANY_MAPS_BRUSHES: usize = 500;

/// `old`, which is the level of the map of `before`, as near to that of `map` as a patch gets it.
/// `None` if the change is too large, or is to the world's keys, a brush entity or a sun.
pub fn patch(
    (old, before): (&Level, &Inventory),
    map: &Map,
    search: &mut TextureSearch,
    observer: &dyn Observer,
) -> Option<(Level, Inventory)> {
    let now = Inventory::after(map, Some(before))?;
    let mut level = LevelData::clone(old);
    for change in merged(before.changes(&now)?)? {
        let inside = change.grown(HULL_REACH);
        let inside = DBounds::new(inside.min.floor() - OFF_GRID, inside.max.ceil() + OFF_GRID);
        let part = part_near(map, &now, inside.grown(HULL_REACH))?;
        let options = Options { target: Some(old.game), ..Options::default() };
        let log = &mut Log::default();
        let input = input::read(&part, search, &options, log).ok()?;
        let part = pipeline::build(input, &options, observer, log).ok()?.level;
        level = graft::graft(level, part, inside)?;
        let fittings = light::Fittings::find(&level.entities[..1], search, log).ok()?;
        light::rebake(&mut level, &fittings, inside.as_f32(), observer);
    }
    Some((with_entities_of(map, level)?, now))
}

/// The same, if only point entities have changed. That is quick enough to follow a dragged light.
pub fn relight((old, before): (&Level, &Inventory), map: &Map) -> Option<Level> {
    let changes = before.changes(&Inventory::after(map, Some(before))?)?;
    changes.is_empty().then(|| with_entities_of(map, LevelData::clone(old)))?
}

/// Boxes that are near each other, as one.
fn merged(changes: Vec<DBounds>) -> Option<Vec<DBounds>> {
    let mut boxes: Vec<DBounds> = Vec::new();
    for change in changes {
        let near = boxes.extract_if(.., |it| it.touches(change.grown(4.0 * HULL_REACH)));
        let whole = near.fold(change, DBounds::union);
        boxes.push(whole);
        if boxes.len() > MOST_PATCHES {
            return None;
        }
    }
    Some(boxes)
}

/// The world's brushes that touch `near`. They enclose nothing, so their outside is kept.
fn part_near(map: &Map, inventory: &Inventory, near: DBounds) -> Option<Map> {
    let wanted: Vec<_> = inventory.brushes().filter(|(_, bounds)| bounds.touches(near)).collect();
    if wanted.len() > ANY_MAPS_BRUSHES.max(inventory.brushes().count() / 4) {
        return None;
    }
    let world = MapEntity { keys: map.world()?.clone().with("_nofill", 1), brushes: Vec::new() };
    let mut entities = vec![world];
    for run in wanted.chunk_by(|a, b| a.0[0] == b.0[0]) {
        let owner = &map.entities[run[0].0[0]];
        let brushes = run.iter().map(|([_, brush], _)| owner.brushes[*brush].clone()).collect();
        match entities::is_class(&owner.keys, "worldspawn") {
            true => entities[0].brushes.extend::<Vec<_>>(brushes),
            false => entities.push(MapEntity { keys: owner.keys.clone(), brushes }),
        }
    }
    // Layers that are left out of the level are out of the inventory already.
    entities[0].keys.remove("_tb_layer_omit_from_export");
    Some(Map { game: map.game, entities })
}

/// `level` with the point entities of `map`, and the light of those that differ.
fn with_entities_of(map: &Map, mut level: LevelData) -> Option<Level> {
    let log = &mut Log::default();
    let mut parts = entities::parts(map, log).ok()?;
    entities::number_area_portals(map, &mut parts);
    let old = std::mem::take(&mut level.entities);
    let mut with_brushes = old
        .iter()
        .skip(1)
        .filter(|it| it.brush_model().is_some() && entities::used_model(it).is_none());
    let renewed = |(number, mut part): (usize, entities::Part)| -> Option<Entity> {
        values::prepare(&mut part.keys, level.game.target());
        match (number, part.owners.is_empty()) {
            (0, _) => old.first().cloned(),
            (_, true) => Some(part.keys),
            (_, false) => with_brushes.next().cloned(),
        }
    };
    level.entities = parts.into_iter().enumerate().map(renewed).collect::<Option<_>>()?;
    if with_brushes.next().is_some() {
        return None;
    }
    light::assign_styles(&mut level.entities, log);
    light::exchange_lamps(&mut level, &old)?;
    Level::new(level).ok()
}
