//! The keys that ask for the map to be taken as if it were written otherwise.

use std::borrow::Cow;

use formats::map::{Map, MapBrush, MapEntity};
use glam::DVec3;
use world::{Contents, DBounds};

use super::brush::brush_sides;
use super::settings::is_left_on;

const OMITTED: [(&str, &str); 3] = [
    ("_omitdetailwall", "func_detail_wall"),
    ("_omitdetailillusionary", "func_detail_illusionary"),
    ("_omitdetailfence", "func_detail_fence"),
];

pub fn apply(map: &Map) -> Cow<'_, Map> {
    let Some(world) = map.world() else { return Cow::Borrowed(map) };
    let mut map = Cow::Borrowed(map);
    let is_detail = |entity: &MapEntity| entity.keys.classname().starts_with("func_detail");
    for (_, class) in OMITTED.iter().filter(|(key, _)| world.is_set(key)) {
        map.to_mut().entities.retain(|entity| entity.keys.classname() != *class);
    }
    if world.is_set("_omitdetail") {
        let has_flag = |brush: &MapBrush| {
            brush
                .faces
                .iter()
                .filter_map(|face| face.flags)
                .any(|it| it.contents.contains(Contents::DETAIL))
        };
        map.to_mut().entities.retain(|entity| !is_detail(entity));
        map.to_mut().entities.iter_mut().for_each(|it| it.brushes.retain(|brush| !has_flag(brush)));
    }
    if world.is_set("_nodetail") {
        for entity in map.to_mut().entities.iter_mut().filter(|entity| is_detail(entity)) {
            entity.keys.set("classname", "func_group");
        }
        let flags = map.to_mut().faces_mut().filter_map(|face| face.flags.as_mut());
        flags.for_each(|flags| flags.contents.remove(Contents::DETAIL));
    }
    if world.is_set("_notriggermodels") {
        let triggers = map.to_mut().entities.iter_mut();
        triggers.filter(|it| it.keys.classname().starts_with("trigger_")).for_each(box_in_keys);
    }
    if !is_left_on(world, "oldaxis") {
        map.to_mut().faces_mut().for_each(|face| face.break_ties_the_other_way());
    }
    map
}

/// Gives a trigger its box as keys, in place of a model. That is only the same if it is one brush.
fn box_in_keys(trigger: &mut MapEntity) {
    let [brush] = &trigger.brushes[..] else { return };
    let bounds = DBounds::around(brush_sides(brush).iter().flat_map(|(.., it)| it.iter().copied()));
    if !bounds.is_empty() {
        for (key, DVec3 { x, y, z }) in [("mins", bounds.min), ("maxs", bounds.max)] {
            trigger.keys.set(key, format!("{x} {y} {z}"));
        }
        trigger.brushes.clear();
    }
}
