//! Edits that change a brush's faces, and an entity's place and angles with them.

use formats::map::MapFace;
use glam::{DAffine3, DMat3, DVec3, EulerRot};
use world::Entity;

use super::brush::{Brush, BrushId};
use super::contents::{Contents, Item};
use super::edit::Refusal;
use super::style::Style;
use super::text::tidy;
use super::thing::Thing;

/// As far as the compiler lets a brush go.
const WORLD_LIMIT: f64 = (1 << 20) as f64;
/// Brush entities that go along +x unless they say otherwise.
const SLIDING: [&str; 5] =
    ["func_door", "func_door_secret", "func_button", "func_water", "trigger_push"];

impl Contents {
    pub(super) fn transform(&mut self, items: &[Item], by: DAffine3) -> Result<(), Refusal> {
        if !by.is_finite() || !by.matrix3.determinant().is_normal() {
            return Err(Refusal::new("Nothing can be scaled to no size at all"));
        }
        if by == DAffine3::IDENTITY {
            return Ok(());
        }
        let choice = self.choose(items);
        for old in self.touched(&choice) {
            self.change(old.id, |thing, style| {
                for brush in thing.brushes.iter_mut().filter(|it| choice.brushes.contains(&it.id)) {
                    let moved = brush.with_faces(&transformed(brush, by))?;
                    if !brush.sides.is_empty() {
                        moved.check(0)?;
                        refuse_sliver(brush, &moved)?;
                    }
                    *brush = moved;
                }
                match choice.entities.contains(&thing.id) {
                    true => transform_keys(thing, by, style),
                    false => Ok(()),
                }
            })?;
        }
        Ok(())
    }

    pub(super) fn move_face(&mut self, id: BrushId, face: usize, by: f64) -> Result<(), Refusal> {
        self.change(self.owner(id).ok_or_else(Refusal::gone)?.id, |thing, _| {
            for brush in thing.brushes.iter_mut().filter(|brush| brush.id == id) {
                let side = brush.sides.iter().find(|side| side.face == face);
                let step = side.ok_or_else(Refusal::gone)?.plane.normal * by;
                let mut faces = brush.faces.clone();
                faces[face].points = faces[face].points.map(|point| point + step);
                let moved = brush.with_faces(&faces)?;
                moved.check(brush.sides.len())?;
                refuse_sliver(brush, &moved)?;
                *brush = moved;
            }
            Ok(())
        })
    }
}

fn refuse_sliver(old: &Brush, new: &Brush) -> Result<(), Refusal> {
    match new.is_sliver() && !old.is_sliver() {
        true => Err(Refusal::new("The brush would be too thin")),
        false => Ok(()),
    }
}

fn transformed(brush: &Brush, by: DAffine3) -> Vec<MapFace> {
    let moved = |(number, face): (usize, &MapFace)| {
        let side = brush.sides.iter().find(|side| side.face == number);
        // The side's plane may have been snapped a little off the face's own.
        let anchor = side.zip(face.plane()).map_or(face.points[0], |(side, plane)| {
            side.winding.center() - plane.normal * plane.distance(side.winding.center())
        });
        face.transformed(by, anchor)
    };
    brush.faces.iter().enumerate().map(moved).collect()
}

fn transform_keys(thing: &mut Thing, by: DAffine3, style: &Style) -> Result<(), Refusal> {
    let mut values = Vec::new();
    if thing.is_point() {
        let origin = by.transform_point3(thing.keys.origin().unwrap_or_default());
        if origin.abs().max_element() > WORLD_LIMIT {
            return Err(Refusal::new("That would lie outside the world"));
        }
        values.push(("origin", origin.to_array().to_vec()));
        values.extend(sizes(&thing.keys, by.matrix3.determinant().abs().cbrt()));
    }
    let stretch = by.matrix3.diagonal();
    let turns = by.matrix3 != DMat3::from_diagonal(stretch) || stretch.min_element() < 0.0;
    if turns && !thing.is_structure() {
        values.extend(angles(thing, by.matrix3));
    }
    for (key, numbers) in values {
        set_numbers(thing, key, &numbers, style)?;
    }
    // TrenchBroom carries edits from one linked group to the others by this matrix, row by row.
    let linked: Vec<f64> = thing.keys.numbers("_tb_transformation").collect();
    if linked.len() == 16 {
        let matrix = by * glam::DMat4::from_cols_slice(&linked).transpose();
        let words = matrix.transpose().to_cols_array().map(|number| tidy(number).to_string());
        thing.set("_tb_transformation", &words.join(" "), style)?;
    }
    Ok(())
}

/// Each number that stays the same keeps its spelling. The game reads no more than five decimals.
fn set_numbers(thing: &mut Thing, key: &str, new: &[f64], style: &Style) -> Result<(), Refusal> {
    let old: Vec<&str> = thing.keys.get(key).unwrap_or_default().split_whitespace().collect();
    let word = |(place, number): (usize, &f64)| match old.get(place) {
        Some(word) if word.parse().is_ok_and(|old: f64| (old - number).abs() < 1e-5) => {
            (*word).to_owned()
        }
        _ => ((number * 1e5).round() / 1e5 + 0.0).to_string(),
    };
    let words: Vec<String> = new.iter().enumerate().map(word).collect();
    if words == old { Ok(()) } else { thing.set(key, &words.join(" "), style) }
}

/// The keys that make an entity `factor` times as large.
fn sizes(keys: &Entity, factor: f64) -> Vec<(&'static str, Vec<f64>)> {
    let has = |key| keys.number(key).is_some_and(|size| size > 0.0);
    let usual: &[(&str, f64)] = match keys.classname() {
        _ if tidy(factor) == 1.0 => &[],
        "misc_model" if has("height") => &[("height", 1.0)],
        "misc_model" if has("modelscale") && !has("scale") => &[("modelscale", 1.0)],
        "misc_model" | "misc_emitter" => &[("scale", 1.0)],
        "misc_billboard" if has("width") => &[("height", 32.0), ("width", 32.0)],
        "misc_billboard" => &[("height", 32.0)],
        "misc_external_map" => &[("_external_map_scale", 1.0)],
        _ => &[],
    };
    let scaled = |&(key, usual): &(&'static str, f64)| {
        let old: Vec<f64> = if has(key) { keys.numbers(key).collect() } else { vec![usual] };
        (key, old.iter().map(|size| size * factor).collect())
    };
    usual.iter().map(scaled).collect()
}

/// The keys that turn an entity by `matrix`. Quake has several, which differ in order and sign.
fn angles(thing: &Thing, matrix: DMat3) -> Vec<(&'static str, Vec<f64>)> {
    let (keys, class) = (&thing.keys, thing.keys.classname());
    if class.starts_with("light") || class == "misc_light" {
        // A light's `angle` is its width, and its `mangle` is yaw, pitch upwards, and roll.
        let aimed = |key| {
            let old = keys.vector(key)?;
            let new = turned(DVec3::new(-old.y, old.x, old.z), matrix);
            Some((key, vec![new.y, -new.x, old.z]))
        };
        return ["mangle", "_project_mangle"].into_iter().filter_map(aimed).collect();
    }
    let (one, three) = match class {
        "misc_external_map" => ("_external_map_angle", "_external_map_angles"),
        _ if keys.vector("mangle").is_some() => ("angle", "mangle"),
        _ => ("angle", "angles"),
    };
    let (yaw, full) = (keys.number(one), keys.vector(three));
    // To a trigger, an angle of 0 means that the player may face any way.
    let zero_is_none = class.starts_with("trigger_");
    let has_way = thing.is_point() || SLIDING.contains(&class);
    if !has_way && full.is_none() && (yaw.is_none() || zero_is_none && yaw == Some(0.0)) {
        return Vec::new();
    }
    let old = full.unwrap_or(match yaw {
        Some(-1.0) => DVec3::X * -90.0,
        Some(-2.0) => DVec3::X * 90.0,
        _ => DVec3::Y * yaw.unwrap_or(0.0),
    });
    let new = turned(old, matrix);
    let new_yaw = match new.x {
        -90.0 if !thing.is_point() || yaw == Some(-1.0) => -1.0,
        90.0 if !thing.is_point() || yaw == Some(-2.0) => -2.0,
        _ if zero_is_none && new.y == 0.0 => 360.0,
        _ => new.y,
    };
    let tilts = match class {
        "misc_model" | "misc_external_map" => new.x != 0.0 || new.z != 0.0,
        _ => !thing.is_point() && new.x % 90.0 != 0.0,
    };
    let mut values = Vec::new();
    if full.is_some() || tilts {
        values.push((three, new.to_array().to_vec()));
    }
    if yaw.is_some() || values.is_empty() && new_yaw != 0.0 {
        values.push((one, vec![new_yaw]));
    }
    values
}

/// Pitch, yaw and roll after `matrix`. Under a mirror, ahead and up are kept, and left gives way.
fn turned(angles: DVec3, matrix: DMat3) -> DVec3 {
    let [pitch, yaw, roll] = angles.to_array().map(f64::to_radians);
    let old = DMat3::from_euler(EulerRot::ZYX, yaw, pitch, roll);
    let ahead = (matrix * old.x_axis).normalize();
    let up = (matrix * old.z_axis).reject_from_normalized(ahead).normalize();
    let (yaw, pitch, roll) = DMat3::from_cols(ahead, up.cross(ahead), up).to_euler(EulerRot::ZYX);
    let degrees = |angle: f64| (angle.to_degrees() * 1e4).round() / 1e4;
    DVec3::new(degrees(pitch), degrees(yaw).rem_euclid(360.0), degrees(roll))
}
