//! The habits of the program that wrote a file, which new text follows.

use formats::map::{Map, MapFace, Part, Projection, Span};
use formats::text;
use glam::DVec3;

use super::text::{is_line_end, label_len, line_end, line_start, lines_of, tidy};

/// How a face says where its texture lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// QuArK's too: it is the same but for a comment, which a face may do without.
    Standard,
    Valve,
    Primitive,
}

impl Dialect {
    /// That of a face with so many numbers, not counting its flags.
    pub fn with_numbers(count: usize) -> Self {
        match count {
            20 => Self::Valve,
            15 => Self::Primitive,
            _ => Self::Standard,
        }
    }

    /// The numbers of `face`, in the order of the file. For a QuArK face they are only its points.
    pub fn numbers(self, face: &MapFace) -> Vec<f64> {
        let mut numbers: Vec<f64> = face.points.iter().flat_map(DVec3::to_array).collect();
        match (self, face.projection) {
            (Self::Valve, _) => {
                let ([s, t], rotation, scale) = face.valve_projection();
                numbers.extend([s.to_array(), t.to_array()].as_flattened());
                numbers.extend([rotation, scale.x, scale.y]);
            }
            (Self::Primitive, Projection::Primitive { rows }) => {
                numbers.extend(rows.iter().flat_map(DVec3::to_array));
            }
            // One texture to 64 units.
            (Self::Primitive, _) => numbers.extend([1.0 / 64.0, 0.0, 0.0, 0.0, 1.0 / 64.0, 0.0]),
            (Self::Standard, Projection::Standard { shift, rotation, scale }) => {
                numbers.extend([shift.x, shift.y, rotation, scale.x, scale.y]);
            }
            (Self::Standard, _) => {}
        }
        numbers
    }

    /// What follows a face's points, with `#` for each number and `T` for the texture.
    fn pattern(self) -> &'static str {
        match self {
            Self::Standard => "T # # # # #",
            Self::Valve => "T [ # # # # ] [ # # # # ] # # #",
            Self::Primitive => "( ( # # # ) ( # # # ) ) T",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Style {
    pub newline: &'static str,
    dialect: Dialect,
    /// How many flags every face has: 3 in Quake 2, unless faces leave them to their textures.
    flags: usize,
    /// Brushes and entities are numbered in comments.
    labels: bool,
    key_indent: String,
    /// Between a key and its value.
    key_gap: String,
    brush_indent: String,
    face_indent: String,
}

impl Style {
    pub fn of(text: &[u8], map: &Map, spans: &[Span]) -> Self {
        let first = |part| spans.iter().find(|span| span.part == part).map(|span| &span.bytes);
        let blanks = |from: usize, to: usize| text::decode(&text[from..to]).into_owned();
        let indent = |part| {
            let at = first(part).map_or(0, |bytes| bytes.start);
            blanks(line_start(text, at).unwrap_or(at), at)
        };
        let faces = || {
            let runs = spans.split_inclusive(|span| span.part == Part::Face);
            runs.filter(|run| run.last().is_some_and(|span| span.part == Part::Face))
        };
        let count = |face: &[Span], part| face.iter().filter(|span| span.part == part).count();
        let head = blanks(0, first(Part::Entity).map_or(0, |bytes| bytes.start));
        let says_valve =
            head.lines().any(|line| line.contains("Format:") && line.contains("Valve"))
                || map.entities.iter().any(|entity| entity.keys.get("mapversion") == Some("220"));
        let is_labelled = |bytes| label_len(&text[lines_of(text, bytes)]) > 0;
        let newline = text.iter().position(is_line_end).and_then(|at| line_end(&text[at..]));
        let gap = first(Part::Key).zip(first(Part::Value)).filter(|(k, v)| k.end < v.start);
        Self {
            newline: newline.unwrap_or("\n"),
            dialect: match faces().next() {
                Some(face) => Dialect::with_numbers(count(face, Part::Number)),
                None if says_valve => Dialect::Valve,
                None => Dialect::Standard,
            },
            flags: faces().map(|face| count(face, Part::Flag)).min().unwrap_or(0),
            labels: first(Part::Brush).or(first(Part::Entity)).is_some_and(is_labelled),
            key_indent: indent(Part::Key),
            key_gap: gap.map_or(" ".to_owned(), |(key, value)| blanks(key.end, value.start)),
            brush_indent: indent(Part::Brush),
            face_indent: indent(Part::Face),
        }
    }

    /// The comment above a brush or an entity, in a file that has such.
    pub fn label(&self, kind: &str, number: usize) -> Vec<u8> {
        let indent = if kind == "brush" { &self.brush_indent } else { "" };
        let label = self.labels.then(|| format!("{indent}// {kind} {number}{}", self.newline));
        label.unwrap_or_default().into_bytes()
    }

    pub fn key(&self, key: &str, value: &str) -> Vec<u8> {
        let Self { key_indent, key_gap, newline, .. } = self;
        text::encode(&format!("{key_indent}\"{key}\"{key_gap}\"{value}\"{newline}"))
    }

    pub fn brush(&self, faces: &[MapFace]) -> Vec<u8> {
        let Self { brush_indent, face_indent, newline, .. } = self;
        let mut lines: Vec<String> = faces.iter().map(|face| self.face(face)).collect();
        if self.dialect == Dialect::Primitive {
            lines = [vec!["brushDef".into(), "{".into()], lines, vec!["}".into()]].concat();
        }
        let body = lines.join(&format!("{newline}{face_indent}"));
        text::encode(&format!(
            "{brush_indent}{{{newline}{face_indent}{body}{newline}{brush_indent}}}{newline}"
        ))
    }

    fn face(&self, face: &MapFace) -> String {
        let pattern = "( # # # ) ".repeat(3) + self.dialect.pattern();
        let mut numbers = self.dialect.numbers(face).into_iter();
        let word = |word: &str| match word {
            "#" => numbers.next().map_or(0.0, tidy).to_string(),
            "T" => texture_word(&face.texture),
            bracket => bracket.to_owned(),
        };
        let mut words: Vec<String> = pattern.split(' ').map(word).collect();
        let mut flags = face.flags.map_or(Vec::new(), |flags| {
            vec![flags.contents.bits() as i32, flags.surface.bits() as i32, flags.value]
        });
        flags.resize(flags.len().max(self.flags), 0);
        words.extend(flags.iter().map(i32::to_string));
        words.join(" ")
    }
}

/// The name of a texture as a face has it.
pub(super) fn texture_word(name: &str) -> String {
    // Other readers take a lone bracket for a bracket, wherever it stands.
    let needs_quotes =
        matches!(name, "" | "{" | "}" | "(" | ")" | "]") || name.contains([' ', '\t', '[']);
    if needs_quotes { format!("\"{name}\"") } else { name.to_owned() }
}
