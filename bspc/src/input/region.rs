//! `region` and `antiregion` brushes, with which a mapper compiles only a part of a large map.

use std::borrow::Cow;

use formats::map::{Map, MapBrush, MapEntity};
use formats::{Diagnostic, Log};
use world::DBounds;

use crate::input::brush::brush_sides;
use crate::input::entities::is_class;

/// The walls that close a region.
const THICKNESS: f64 = 16.0;

/// `map` with only what is within its region, and within none of its antiregions. The first is
/// walled in and the others stay as solid blocks, so that the level is still sealed.
pub fn apply<'a>(map: &'a Map, log: &mut Log) -> Result<Cow<'a, Map>, Diagnostic> {
    let brushes = || map.entities.iter().flat_map(|entity| &entity.brushes);
    let marked = |name| brushes().filter(move |brush| is_all(brush, name));
    if let Some(second) = marked("region").nth(1) {
        let error = Diagnostic::error("two-regions", "a map can have only one `region` brush");
        return Err(error.at_line(second.line));
    }
    let Some(first) = marked("region").chain(marked("antiregion")).next() else {
        return Ok(Cow::Borrowed(map));
    };
    let region = marked("region").next().map(|brush| (bounds(brush), brush));
    let antiregions: Vec<_> = marked("antiregion").map(bounds).collect();
    let is_kept = |bounds: DBounds| {
        region.is_none_or(|(region, _)| region.touches(bounds))
            && !antiregions.iter().any(|anti| anti.union(bounds) == *anti)
    };

    let mut part = map.clone();
    part.entities.retain_mut(|MapEntity { keys, brushes }| {
        if is_class(keys, "worldspawn") || keys.get("_tb_id").is_some() && brushes.is_empty() {
            // It stays, as others need its keys.
        } else if brushes.is_empty() {
            return keys.origin().is_none_or(|origin| is_kept(DBounds::new(origin, origin)));
        } else if !keys.classname().starts_with("func_group")
            && !keys.classname().starts_with("func_detail")
        {
            return brushes.iter().any(|brush| is_kept(bounds(brush)));
        }
        brushes
            .retain(|it| is_all(it, "antiregion") || !is_all(it, "region") && is_kept(bounds(it)));
        true
    });
    let world = part.entities.iter_mut().find(|entity| is_class(&entity.keys, "worldspawn"));
    if let (Some((inside, brush)), Some(world)) = (region, world) {
        world.brushes.extend(walls(inside, brush));
    }
    let message =
        format!("only a part of the map is compiled, by its `{}`", first.faces[0].texture);
    log.push(Diagnostic::note("region", message).at_line(first.line));
    Ok(Cow::Owned(part))
}

fn is_all(brush: &MapBrush, name: &str) -> bool {
    let is_it =
        |texture: &str| texture.rsplit('/').next().is_some_and(|it| it.eq_ignore_ascii_case(name));
    !brush.faces.is_empty() && brush.faces.iter().all(|face| is_it(&face.texture))
}

fn bounds(brush: &MapBrush) -> DBounds {
    DBounds::around(brush_sides(brush).iter().flat_map(|(.., winding)| winding.iter().copied()))
}

fn walls(inside: DBounds, like: &MapBrush) -> impl Iterator<Item = MapBrush> {
    let outside = inside.grown(THICKNESS);
    let slabs = (0..3).filter(move |_| !inside.is_empty()).flat_map(move |axis| {
        let (mut low, mut high) = (outside, outside);
        (low.max[axis], high.min[axis]) = (inside.min[axis], inside.max[axis]);
        [low, high]
    });
    slabs.map(|DBounds { min, max }| MapBrush {
        line: like.line,
        ..MapBrush::cuboid(min, max, &like.faces[0].texture)
    })
}
