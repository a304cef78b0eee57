//! Writing a .map as TrenchBroom does.

use std::fmt::{self, Write};

use world::Game;

use super::{Map, MapFace, Projection};
use crate::entities::write_keys;

impl Map {
    /// The text of a .map; [`crate::text::encode`] gives its bytes. An editor takes one dialect to
    /// a file, so if any face is not in the standard one, all are written as Valve 220.
    pub fn to_text(&self) -> String {
        let mut out = String::new();
        self.write(&mut out).expect("a String takes any text");
        out
    }

    fn write(&self, out: &mut String) -> fmt::Result {
        let faces = || self.entities.iter().flat_map(|e| &e.brushes).flat_map(|brush| &brush.faces);
        let valve = faces().any(|face| !matches!(face.projection, Projection::Standard { .. }));
        let target = self.game.map(Game::target);
        let quake2 = target.is_some_and(|it| it.face_flags) || faces().any(|it| it.flags.is_some());
        if let Some(target) = target {
            writeln!(out, "// Game: {}", target.title)?;
        }
        let format = match (quake2, valve) {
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
                brush.faces.iter().try_for_each(|face| write_face(out, face, valve))?;
                writeln!(out, "}}")?;
            }
            writeln!(out, "}}")?;
        }
        Ok(())
    }
}

fn write_face(out: &mut String, face: &MapFace, valve: bool) -> fmt::Result {
    for point in face.points {
        write!(out, "({} ) ", Numbers(&point.to_array()))?;
    }
    match face.texture.replace('"', "'") {
        name if name.is_empty() || name.contains([' ', '\t', '[']) => write!(out, "\"{name}\"")?,
        name => out.push_str(&name),
    }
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
