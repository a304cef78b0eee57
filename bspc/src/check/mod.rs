//! Checks a finished level, from any compiler, for what a valid file can still get wrong.
//!
//! An error is something that an engine would refuse or draw wrongly. A warning is a blemish, or
//! troubles only id's original engines.

mod faces;
mod junctions;
mod sight;
mod tree;

use formats::{Diagnostic, Log};
use glam::Vec3;
use world::{Contents, Face, Id, Level, Winding};

/// id's compilers weld points that are half a unit apart, and cut their boxes to whole units.
const SLACK: f32 = 1.25;

/// All that is wrong with `level`.
pub fn check(level: &Level) -> Log {
    let mut log = Log::default();
    check_entities(level, &mut log);
    check_planes(level, &mut log);
    check_areas(level, &mut log);
    faces::check(level, &mut log);
    tree::check(level, &mut log);
    sight::check(level, &mut log);
    junctions::check(level, &mut log);
    log
}

fn check_entities(level: &Level, log: &mut Log) {
    if level.entities.first().is_none_or(|first| first.classname() != "worldspawn") {
        log.push(Diagnostic::error("no-worldspawn", "the first entity is not `worldspawn`"));
    }
    for (number, entity) in level.entities.iter().enumerate() {
        let classname = entity.classname();
        if let Some(model) = entity.brush_model().filter(|&model| model >= level.models.len()) {
            let message = format!("entity {number} names model *{model}, which is not there");
            log.push(Diagnostic::error("no-such-model", message).in_entity(classname));
        }
        if classname.starts_with("info_player_")
            && let Some(origin) = entity.origin()
            && level.leaves[level.leaf_at(origin.as_vec3())].contents.contains(Contents::SOLID)
        {
            let warning = Diagnostic::warning("start-in-solid", "a player would start in a wall");
            log.push(warning.in_entity(classname).near(origin));
        }
    }
    if level.world().hulls.len() < level.game.target().hulls.len() {
        let message = "there are no clip hulls, so in Quake the player falls through the floor";
        log.push(Diagnostic::warning("no-hulls", message));
    }
}

fn check_planes(level: &Level, log: &mut Log) {
    let nodes = level.nodes.iter().map(|node| node.plane);
    let clip_nodes = level.clip_nodes.iter().map(|node| node.plane);
    for plane in nodes.chain(clip_nodes).chain(level.brush_sides.iter().map(|side| side.plane)) {
        let length = level.planes[plane].normal.length();
        if (length - 1.0).abs() > 1e-3 {
            let message = format!("the normal of plane {} is {length} long", plane.index());
            log.push(Diagnostic::error("bad-normal", message));
        }
    }
}

/// The game closes a doorway by its number, which must shut it from both sides.
fn check_areas(level: &Level, log: &mut Log) {
    let doorways = (0u32..).zip(&level.areas).flat_map(|(area, &portals)| {
        level.area_portals[portals].iter().map(move |it| (it.number, area, it.other_area))
    });
    let all: rustc_hash::FxHashSet<_> = doorways.clone().collect();
    for (number, from, to) in doorways.filter(|&(it, from, to)| !all.contains(&(it, to, from))) {
        let message = format!("area portal {number} leads from area {from} to {to}, but not back");
        log.push(Diagnostic::error("one-way-area-portal", message));
    }
}

fn winding(level: &Level, face: &Face) -> Winding {
    level.face_points(face).map(Vec3::as_dvec3).collect()
}

/// Welding moves the corners of so narrow a face by more than its width, so it has no true shape.
fn is_sliver(points: &Winding) -> bool {
    points.len() < 3 || points.area() <= 0.5 * points.bounds().size().length()
}

/// A message about a face, which `make` turns into an error or a warning.
fn about_face(
    make: fn(&'static str, String) -> Diagnostic,
    code: &'static str,
    (level, id): (&Level, Id<Face>),
    fault: &str,
) -> Diagnostic {
    let face = &level.faces[id];
    let texture = &level.textures[level.surfaces[face.surface].texture].name;
    let message = make(code, format!("face {} (`{texture}`) {fault}", id.index()));
    match face.corners.is_empty() {
        true => message,
        false => message.at_line(face.line).near(winding(level, face).center()),
    }
}
