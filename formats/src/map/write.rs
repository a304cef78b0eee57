//! Writing a .map as TrenchBroom does.

use std::fmt::{self, Write};

use world::Game;

use super::{Map, MapFace, Projection};
use crate::entities::write_keys;

impl Map {
    /// The text of a .map; [`crate::text::encode`] gives its bytes. An editor takes one dialect to
    /// a file, so unless all faces are standard or all are primitives, all are written as Valve 220.
    pub fn to_text(&self) -> String {
        let mut out = String::new();
        self.write(&mut out).expect("a String takes any text");
        out
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        let faces = || self.faces();
        let is_primitive = |face: &MapFace| matches!(face.projection, Projection::Primitive { .. });
        let primitives = faces().next().is_some() && faces().all(is_primitive);
        let valve = faces().any(|face| !matches!(face.projection, Projection::Standard { .. }));
        let target = self.game.map(Game::target);
        let quake2 = target.is_some_and(|it| it.face_flags) || faces().any(|it| it.flags.is_some());
        if let Some(target) = target {
            writeln!(out, "// Game: {}", target.title)?;
        }
        let format = match (quake2, valve) {
            _ if primitives => "Quake3",
            (false, false) => "Standard",
            (false, true) => "Valve",
            (true, false) => "Quake2",
            (true, true) => "Quake2 (Valve)",
        };
        writeln!(out, "// Format: {format}")?;
        for (number, entity) in self.entities.iter().enumerate() {
            writeln!(out, "// entity {number}\n{{")?;
            write_keys(out, &entity.keys);
            for (number, brush) in entity.brushes.iter().enumerate() {
                writeln!(out, "// brush {number}\n{{")?;
                if primitives {
                    writeln!(out, "brushDef\n{{")?;
                    brush.faces.iter().try_for_each(|face| write_primitive(out, face))?;
                    writeln!(out, "}}")?;
                } else {
                    brush.faces.iter().try_for_each(|face| write_face(out, face, valve))?;
                }
                writeln!(out, "}}")?;
            }
            writeln!(out, "}}")?;
        }
        Ok(())
    }
}

fn write_points(out: &mut String, face: &MapFace) -> fmt::Result {
    face.points.iter().try_for_each(|point| write!(out, "({} ) ", Numbers(&point.to_array())))
}

fn write_texture(out: &mut String, face: &MapFace) -> fmt::Result {
    match face.texture.replace('"', "'") {
        name if name.is_empty() || name.contains([' ', '\t', '[']) => write!(out, "\"{name}\""),
        name => out.write_str(&name),
    }
}

fn write_primitive(out: &mut String, face: &MapFace) -> fmt::Result {
    write_points(out, face)?;
    if let Projection::Primitive { rows } = face.projection {
        let [s, t] = rows.map(|row| row.to_array());
        write!(out, "( ({} ) ({} ) ) ", Numbers(&s), Numbers(&t))?;
    }
    write_texture(out, face)?;
    write_flags(out, face)
}

fn write_face(out: &mut String, face: &MapFace, valve: bool) -> fmt::Result {
    write_points(out, face)?;
    write_texture(out, face)?;
    match face.projection {
        Projection::Standard { shift, rotation, scale } if !valve => {
            write!(out, "{}", Numbers(&[shift.x, shift.y, rotation, scale.x, scale.y]))?;
        }
        _ => {
            let (axes, rotation, scale) = face.valve_projection();
            axes.iter().try_for_each(|axis| write!(out, " [{} ]", Numbers(&axis.to_array())))?;
            write!(out, "{}", Numbers(&[rotation, scale.x, scale.y]))?;
        }
    }
    write_flags(out, face)
}

fn write_flags(out: &mut String, face: &MapFace) -> fmt::Result {
    if let Some(flags) = face.flags {
        let (contents, surface) = (flags.contents.bits() as i32, flags.surface.bits() as i32);
        write!(out, " {contents} {surface} {}", flags.value)?;
    }
    writeln!(out)
}

/// Each after a space, in the fewest digits that read back the same.
struct Numbers<'a>(&'a [f64]);

impl fmt::Display for Numbers<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|number| write!(f, " {}", number + 0.0))
    }
}
