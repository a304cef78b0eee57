//! Turns each brush's planes into polygons.

use formats::map::{Map, MapBrush, MapFace};
use formats::{Diagnostic, Log};
use glam::DVec3;
use rayon::prelude::*;
use world::{
    Clipping, Contents, DBounds, DPlane, Entity, Game, Id, Surface, SurfaceFlags, Target, Winding,
};

use crate::epsilon::{AXIAL, CELL, ON_PLANE, WORLD_LIMIT};
use crate::input::entities::{self, Part};
use crate::input::fill::{Fill, Setting, Substance};
use crate::input::material::Materials;
use crate::input::settings::Settings;

/// Making a brush's polygons takes time in the square of their number.
pub const MAX_SIDES: usize = 1024;

/// A convex solid.
#[derive(Clone)]
pub struct Brush {
    pub sides: Vec<Side>,
    pub bounds: DBounds,
    pub fill: Fill,
    /// A bit for each hull that it is part of, where hull 0 is the tree that is drawn.
    pub hulls: u8,
    /// Its entity in the map.
    pub entity: u32,
    pub line: u32,
}

#[derive(Clone)]
pub struct Side {
    /// Faces out of the brush.
    pub plane: DPlane,
    pub winding: Winding,
    pub surface: Id<Surface>,
    pub flags: SurfaceFlags,
    pub clipping: Clipping,
    pub line: u32,
}

impl Side {
    pub fn is_drawn(&self) -> bool {
        !self.flags.intersects(SurfaceFlags::UNSEEN)
    }
}

impl Brush {
    pub fn is_in_hull(&self, hull: usize) -> bool {
        self.hulls >> hull & 1 != 0
    }

    /// How far `point` is in front of the side that it is most in front of; negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.sides.iter().map(|side| side.plane.distance(point)).fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.sides.iter().flat_map(|side| side.winding.iter().copied())
    }
}

/// The brushes of each model, with the world first. Each part that is one gets its `model` key.
pub fn build_all(
    map: &Map,
    parts: &mut [Part],
    (game, settings): (Game, &Settings),
    materials: &mut Materials,
    log: &mut Log,
) -> Result<Vec<Vec<Brush>>, Diagnostic> {
    let mut models = vec![build(map, &mut parts[0], (game, settings), materials, log)?];
    for part in parts[1..].iter_mut().filter(|part| !part.owners.is_empty()) {
        // One that takes another's model has brushes only to say where its origin is.
        let is_own = entities::used_model(&part.keys).is_none();
        if is_own {
            part.keys.set("model", format!("*{}", models.len()));
        }
        let brushes = build(map, part, (game, settings), materials, log)?;
        models.extend(is_own.then_some(brushes));
    }
    Ok(models)
}

/// The brushes of one part of the level, in the order in which later ones cover earlier ones.
/// An origin brush among them sets the part's `origin`, and the others are moved to be about it.
fn build(
    map: &Map,
    part: &mut Part,
    (game, settings): (Game, &Settings),
    materials: &mut Materials,
    log: &mut Log,
) -> Result<Vec<Brush>, Diagnostic> {
    let in_world = entities::is_class(&part.keys, "worldspawn");
    let mut sources: Vec<(usize, &MapBrush)> = (part.owners.iter())
        .flat_map(|&owner| map.entities[owner].brushes.iter().map(move |brush| (owner, brush)))
        .collect();
    sources.sort_by_cached_key(|(owner, _)| chop_order(&map.entities[*owner].keys));
    let shapes: Vec<_> =
        sources.par_iter().with_min_len(64).map(|(_, brush)| shape(brush)).collect();

    let mut drafts = Vec::with_capacity(shapes.len());
    let mut origin = pivot(map, part);
    for ((owner, source), shape) in sources.into_iter().zip(shapes) {
        let entity = &map.entities[owner].keys;
        let located = |message: Diagnostic| message.in_entity(entity.classname());
        let Shape { faces, bounds, warnings } = shape.map_err(located)?;
        warnings.into_iter().for_each(|warning| log.push(located(warning)));
        if faces.is_empty() {
            continue;
        }
        let mut warn = |code, message: &str| {
            let warning = Diagnostic::warning(code, message).at_line(source.line);
            log.push(located(warning.near(bounds.center())));
        };
        let flags = faces.iter().map(|(face, ..)| materials.flags(face, entity));
        let flags: Vec<_> = flags.collect();
        let (fill, mixed) =
            Fill::of(&flags, Setting { target: game.target(), settings, entity, in_world });
        if mixed {
            warn("mixed-contents", "a brush has mixed contents; its first side decides");
        }
        match fill.contents.contains(Contents::ORIGIN) {
            true if in_world => warn("origin-in-world", "an origin brush in the world is left out"),
            true => origin = Some(bounds.center()),
            false => drafts.push((owner, source.line, faces, flags, bounds, fill)),
        }
    }

    if let Some(DVec3 { x, y, z }) = origin {
        part.keys.set("origin", format!("{} {} {}", x as f32, y as f32, z as f32));
    }
    let origin = origin.unwrap_or(DVec3::ZERO);
    let stays = settings.old_rotation_textures && part.keys.classname().starts_with("rotate_");
    let texture_origin = if stays { DVec3::ZERO } else { origin };
    let kept = if settings.keeps_skip { SurfaceFlags::NO_DRAW } else { SurfaceFlags::empty() };
    let brushes = drafts.into_iter().map(|(owner, line, faces, flags, bounds, fill)| {
        let sides = faces.into_iter().zip(flags).map(|((face, plane, winding), flags)| Side {
            plane: DPlane::new(plane.normal, -plane.distance(origin)),
            winding: if in_world { winding } else { winding.iter().map(|p| p - origin).collect() },
            surface: materials.surface(face, flags, texture_origin),
            flags: flags.surface - kept,
            clipping: materials.clipping(face),
            line: face.line,
        });
        let sides: Vec<_> = sides.collect();
        let in_hulls = sides.iter().fold(u8::MAX, |all, side| match side.clipping {
            Clipping::Only(clip_hulls) => all & (clip_hulls | 1),
            _ => all,
        });
        Brush {
            sides,
            bounds: bounds.moved(-origin),
            fill,
            hulls: in_hulls & hulls(&fill, &map.entities[owner].keys, game.target()),
            entity: owner as u32,
            line,
        }
    });
    Ok(brushes.collect())
}

fn hulls(fill: &Fill, entity: &Entity, target: &Target) -> u8 {
    // Where boxes collide with brushes, even clip must be in the one tree.
    if target.hulls.is_empty() {
        return 1;
    }
    let is_clip = fill.substance == Substance::Nothing && !fill.contents.is_empty();
    let blocks = fill.contents.intersects(Contents::BLOCKS_PLAYER) && !entity.is_set("zhlt_noclip");
    let clip_hulls = if blocks { !1 } else { 0 };
    let chosen = match entity.number("_hulls").map_or(0, |bits| bits as u32) {
        0 => u8::MAX,
        bits => bits as u8,
    };
    chosen & (u8::from(!is_clip) | clip_hulls)
}

fn chop_order(entity: &Entity) -> i64 {
    let unchopped = entity.number("_chop") == Some(0.0);
    entity
        .number("_chop_order")
        .or(entity.number("zhlt_coplanarpriority"))
        .map_or(i64::from(unchopped), |order| order as i64)
}

/// Hipnotic's `rotate_*` entities turn about the entity that they target.
fn pivot(map: &Map, part: &Part) -> Option<DVec3> {
    if !part.keys.classname().starts_with("rotate_") {
        return None;
    }
    let target = part.keys.get("target")?;
    let mut entities = map.entities.iter().map(|entity| &entity.keys);
    entities.find(|entity| entity.get("targetname") == Some(target))?.origin()
}

/// The sides of `brush` as the compiler sees them, each with the number of its face. There are none
/// if the compiler would leave the brush out, or refuse it.
pub fn brush_sides(brush: &MapBrush) -> Vec<(usize, DPlane, Winding)> {
    let sides = shape(brush).into_iter().flat_map(|shape| shape.faces);
    let numbered =
        |(face, plane, winding)| Some((brush.faces.element_offset(face)?, plane, winding));
    sides.filter_map(numbered).collect()
}

/// The geometry of a brush. It has no faces if it encloses nothing.
struct Shape<'a> {
    faces: Vec<(&'a MapFace, DPlane, Winding)>,
    bounds: DBounds,
    warnings: Vec<Diagnostic>,
}

fn shape(brush: &MapBrush) -> Result<Shape<'_>, Diagnostic> {
    if brush.faces.len() > MAX_SIDES {
        let message = format!("a brush has {} sides; the limit is {MAX_SIDES}", brush.faces.len());
        return Err(Diagnostic::error("too-many-sides", message).at_line(brush.line));
    }
    let mut warnings = Vec::new();
    let (faces, planes) = distinct_planes(brush, &mut warnings);
    let space = DBounds::new(DVec3::ZERO, DVec3::ZERO).grown(2.0 * WORLD_LIMIT);
    let sides = faces.into_iter().zip(&planes).zip(enclose(&planes, space));
    let mut faces: Vec<_> =
        sides.filter_map(|((face, plane), winding)| Some((face, *plane, winding?))).collect();
    let bounds = DBounds::around(faces.iter().flat_map(|(.., winding)| winding.iter().copied()));

    let reach = bounds.min.abs().max(bounds.max.abs()).max_element();
    let place = brush.faces.first().map_or(DVec3::ZERO, |face| face.points[0]);
    let fault = if faces.len() < 4 || bounds.size().min_element() < ON_PLANE {
        "has no volume"
    } else if reach > 2.0 * WORLD_LIMIT && place.abs().max_element() <= WORLD_LIMIT {
        "is open on one side"
    } else if reach > WORLD_LIMIT {
        let message = format!("a brush reaches further than {WORLD_LIMIT} units from the origin");
        return Err(Diagnostic::error("too-far", message).at_line(brush.line).near(place));
    } else {
        return Ok(Shape { faces, bounds, warnings });
    };
    let message = format!("a brush {fault}, and is left out");
    warnings.push(Diagnostic::warning("broken-brush", message).at_line(brush.line).near(place));
    faces.clear();
    Ok(Shape { faces, bounds, warnings })
}

fn distinct_planes<'a>(
    brush: &'a MapBrush,
    warnings: &mut Vec<Diagnostic>,
) -> (Vec<&'a MapFace>, Vec<DPlane>) {
    let (mut faces, mut planes) = (Vec::new(), Vec::<DPlane>::new());
    for face in &brush.faces {
        let same = |a: &DPlane, b: &DPlane| {
            a.normal.abs_diff_eq(b.normal, AXIAL) && a.distance(face.points[1]).abs() < ON_PLANE
        };
        let (code, message) = match face.plane().map(|plane| snapped(plane, face.points[1])) {
            None => ("points-in-line", "the three points of a face lie in a line; it is left out"),
            Some(plane) if planes.iter().any(|known| same(known, &plane)) => {
                ("duplicate-plane", "a brush has the same plane twice; the second is left out")
            }
            Some(plane) => {
                faces.push(face);
                planes.push(plane);
                continue;
            }
        };
        warnings.push(Diagnostic::warning(code, message).at_line(face.line).near(face.points[0]));
    }
    (faces, planes)
}

/// Takes the noise of an editor's arithmetic out of a plane that passes through `point`.
fn snapped(plane: DPlane, point: DVec3) -> DPlane {
    let noise = plane.normal.abs().cmplt(DVec3::splat(AXIAL));
    let normal = DVec3::select(noise, DVec3::ZERO, plane.normal).normalize();
    let axial = noise.bitmask().count_ones() == 2;
    let normal = if axial { normal.round() } else { normal };
    let dist = normal.dot(point);
    let on_grid = axial && (dist - dist.round()).abs() < ON_PLANE;
    DPlane::new(normal, if on_grid { dist.round() } else { dist })
}

/// For each of `planes`, the part of it that is behind all the others, if there is any.
pub fn enclose(planes: &[DPlane], within: DBounds) -> impl Iterator<Item = Option<Winding>> {
    let as_box = as_box(planes);
    planes.iter().enumerate().map(move |(index, plane)| {
        if let Some((bounds, axis)) = as_box.zip(plane.axis()) {
            return Some(box_side(bounds, axis, plane.normal[axis] > 0.0));
        }
        let mut winding = Winding::covering(plane, within);
        let mut others = planes[..index].iter().chain(&planes[index + 1..]);
        others.all(|other| winding.keep_behind(other, CELL)).then_some(winding)
    })
}

/// Most brushes are plain boxes, whose sides need no clipping.
fn as_box(planes: &[DPlane]) -> Option<DBounds> {
    let mut bounds = DBounds::EMPTY;
    for plane in <&[DPlane; 6]>::try_from(planes).ok()? {
        let axis = plane.axis()?;
        let end = if plane.normal[axis] > 0.0 { &mut bounds.max } else { &mut bounds.min };
        end[axis] = plane.dist * plane.normal[axis];
    }
    bounds.min.cmplt(bounds.max).all().then_some(bounds)
}

fn box_side(bounds: DBounds, axis: usize, upper: bool) -> Winding {
    let corner = |(across, along): (bool, bool)| {
        let mut at_max = [upper; 3];
        (at_max[(axis + 1) % 3], at_max[(axis + 2) % 3]) =
            if upper { (across, along) } else { (along, across) };
        DVec3::select(at_max.into(), bounds.max, bounds.min)
    };
    [(false, false), (false, true), (true, true), (true, false)].into_iter().map(corner).collect()
}
