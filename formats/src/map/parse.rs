//! The grammar of a .map, in all the dialects that editors write.

use glam::{DVec2, DVec3, DVec4};
use world::{Contents, Entity, Game, SurfaceFlags};

use super::scanner::Scanner;
use super::{FaceFlags, Map, MapBrush, MapEntity, MapFace, Part, Projection};
use crate::{Diagnostic, Log, text};

/// Keys are looked up one by one. An entity with many has about forty.
const MAX_KEYS: usize = 1024;

/// Reads a .map, and repairs, with a warning, each face whose texture could not be laid on it.
pub fn parse(bytes: &[u8], log: &mut Log) -> Result<Map, Diagnostic> {
    Scanner::new(&text::unwrap_file(bytes)).map(log)
}

pub(crate) fn parse_entities(bytes: &[u8], log: &mut Log) -> Result<Vec<MapEntity>, Diagnostic> {
    Scanner::new(bytes).entities(log)
}

fn game_comment(bytes: &[u8]) -> Option<Game> {
    let lines = bytes.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let mut comments = lines.take_while(|line| !line.starts_with(b"{"));
    let name = comments.find_map(|c| c.strip_prefix(b"//")?.trim_ascii().strip_prefix(b"Game:"))?;
    Game::named(&text::decode(name))
}

/// How a texture lies on clip, a trigger or the sky is of no account, in any game.
fn shows_its_texture(name: &str) -> bool {
    let unseen = SurfaceFlags::UNSEEN | SurfaceFlags::SKY;
    !Game::ALL.iter().any(|game| game.target().meaning(name).surface.intersects(unseen))
}

fn in_entity(message: Diagnostic, keys: &Entity) -> Diagnostic {
    match keys.get("classname") {
        Some(classname) => message.in_entity(classname),
        None => message,
    }
}

impl Scanner<'_> {
    pub(super) fn map(&mut self, log: &mut Log) -> Result<Map, Diagnostic> {
        let game = game_comment(self.ahead());
        match self.peek() {
            Some(b'{') => Ok(Map { game, entities: self.entities(log)? }),
            Some(_) => Err(self.not_a_map()),
            None => Err(Diagnostic::error("empty-map", "the map is empty: it has no entity")),
        }
    }

    fn entities(&mut self, log: &mut Log) -> Result<Vec<MapEntity>, Diagnostic> {
        let mut entities = Vec::new();
        while self.peek().is_some() {
            let mut entity = MapEntity::default();
            let read = self.noting(Part::Entity, |scanner| scanner.entity(&mut entity, log));
            read.map_err(|error| in_entity(error, &entity.keys))?;
            entities.push(entity);
        }
        Ok(entities)
    }

    fn not_a_map(&self) -> Diagnostic {
        self.unexpected("the `{` that begins a map")
            .with_help("a .map is the text that an editor such as TrenchBroom saves or exports")
    }

    fn entity(&mut self, entity: &mut MapEntity, log: &mut Log) -> Result<(), Diagnostic> {
        self.expect(b'{')?;
        entity.keys.line = self.line;
        while !self.accept(b'}') {
            if self.peek() == Some(b'"') {
                self.key_and_value(&mut entity.keys, log)?;
            } else if self.accept(b'{') {
                let mut warn = |warning| log.push(in_entity(warning, &entity.keys));
                entity.brushes.extend(self.brush(&mut warn)?);
            } else {
                let note = format!("the entity begins at line {}", entity.keys.line);
                return Err(self.unexpected("a key in quotes, a brush or `}`").with_note(note));
            }
        }
        Ok(())
    }

    fn key_and_value(&mut self, keys: &mut Entity, log: &mut Log) -> Result<(), Diagnostic> {
        let line = self.line;
        let key = self.noting(Part::Key, Self::quoted)?;
        if !self.ahead().starts_with(b"\"") {
            return Err(self.unexpected(&format!("the value of `{key}` in quotes")));
        }
        let value = self.noting(Part::Value, Self::quoted)?;
        // Old editors leave a space after a key, and Quake trims it.
        let key = key.trim_end();
        if let Some(old) = keys.get(key).filter(|old| *old != value) {
            let message = format!("`{key}` is given twice: `{value}` replaces `{old}`");
            log.push(in_entity(Diagnostic::warning("duplicate-key", message), keys).at_line(line));
        }
        keys.set(key, value);
        if keys.pairs().count() > MAX_KEYS {
            let message = format!("the entity has more than the limit of {MAX_KEYS} keys");
            return Err(Diagnostic::error("too-many-keys", message).at_line(line));
        }
        Ok(())
    }

    /// What follows a brush's `{`; `None` if it is a patch.
    fn brush(&mut self, warn: &mut impl FnMut(Diagnostic)) -> Result<Option<MapBrush>, Diagnostic> {
        let (line, start) = (self.line, self.offset() - 1);
        self.peek();
        if self.ahead().starts_with(b"patchDef") {
            let message = "a curved patch is left out: Quake and Quake 2 have only brushes";
            warn(Diagnostic::warning("patch", message).at_line(line));
            return self.skip_block().map(|()| None);
        }
        let primitive = self.ahead().starts_with(b"brushDef");
        if primitive {
            if self.word() != b"brushDef" {
                let message = "this is a Doom 3 brush, and only Quake's kinds can be read";
                return Err(Diagnostic::error("map-syntax", message).at_line(self.line));
            }
            self.expect(b'{')?;
        }
        let mut faces = Vec::with_capacity(6);
        while !self.accept(b'}') {
            if self.peek() != Some(b'(') {
                let note = format!("the brush begins at line {line}");
                return Err(self.unexpected("the `(` of a face, or `}`").with_note(note));
            }
            let mut face = self.noting(Part::Face, |scanner| scanner.face(primitive))?;
            if let Some(warning) = face.repair_projection()
                && shows_its_texture(&face.texture)
            {
                warn(warning.at_line(face.line).near(face.points[0]));
            }
            faces.push(face);
        }
        if primitive {
            self.expect(b'}')?;
        }
        self.note(Part::Brush, start);
        Ok(Some(MapBrush { faces, line }))
    }

    fn face(&mut self, primitive: bool) -> Result<MapFace, Diagnostic> {
        let line = self.line;
        let points = [self.triple()?, self.triple()?, self.triple()?];
        let (texture, mut projection) = if primitive {
            self.expect(b'(')?;
            let rows = [self.triple()?, self.triple()?];
            self.expect(b')')?;
            (self.texture_name()?, Projection::Primitive { rows })
        } else {
            (self.texture_name()?, self.projection()?)
        };
        let flags = self.trailing_numbers()?;
        if let [b'/', b'/', b'T', b'X', kind @ (b'1' | b'2'), ..] = self.ahead()
            && matches!(projection, Projection::Standard { .. })
        {
            projection = Projection::Quark { swapped: *kind == b'2' };
        }
        Ok(MapFace { points, texture, projection, flags, line })
    }

    fn projection(&mut self) -> Result<Projection, Diagnostic> {
        Ok(if self.ahead().starts_with(b"[") {
            let axes = [self.axis()?, self.axis()?];
            Projection::Valve { axes, rotation: self.alignment()?, scale: self.pair()? }
        } else {
            let shift = self.pair()?;
            Projection::Standard { shift, rotation: self.alignment()?, scale: self.pair()? }
        })
    }

    /// Quake 2 ends a face with three numbers, and Daikatana adds a colour. Hexen II's single
    /// number means nothing to any compiler.
    fn trailing_numbers(&mut self) -> Result<Option<FaceFlags>, Diagnostic> {
        let (mut numbers, mut count) = ([0; 3], 0);
        while !matches!(self.ahead(), [] | [..b' ' | b'/' | b';' | b'(' | b'}', ..]) {
            // Editors write the top bit as either a large number or a negative one.
            let bits = self.noting(Part::Flag, Self::bare_number)? as i64 as u32;
            if let Some(number) = numbers.get_mut(count) {
                *number = bits;
            }
            count += 1;
        }
        Ok((count > 1).then(|| FaceFlags {
            contents: Contents::from_bits_retain(numbers[0]),
            surface: SurfaceFlags::from_bits_retain(numbers[1]),
            value: numbers[2] as i32,
        }))
    }

    fn pair(&mut self) -> Result<DVec2, Diagnostic> {
        Ok(DVec2::new(self.alignment()?, self.alignment()?))
    }

    fn triple(&mut self) -> Result<DVec3, Diagnostic> {
        self.expect(b'(')?;
        let triple = DVec3::new(self.number()?, self.number()?, self.number()?);
        self.expect(b')').map(|()| triple)
    }

    fn axis(&mut self) -> Result<DVec4, Diagnostic> {
        self.expect(b'[')?;
        let axis =
            DVec4::new(self.alignment()?, self.alignment()?, self.alignment()?, self.alignment()?);
        self.expect(b']').map(|()| axis)
    }
}
