//! A brush: its text, the faces that the text says, and the polygons that they enclose.

use std::ops::Range;
use std::sync::Arc;

use formats::map::{self, MapBrush, MapFace, Part, Projection, Span};
use formats::{Log, text};
use glam::DVec3;
use world::{DBounds, DPlane, Winding};

use super::edit::Refusal;
use super::style::{Dialect, texture_word};
use super::text::{label_len, tidy};

/// The finest grid of any editor.
const THINNEST: f64 = 0.125;
/// The parser reads a brush only inside an entity.
const AROUND: [&[u8]; 2] = [b"{\n", b"\n}"];

/// A brush keeps its id through every edit, and no other ever has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BrushId(pub(super) u32);

#[derive(Clone, Debug)]
pub struct Brush {
    pub id: BrushId,
    pub faces: Vec<MapFace>,
    /// Empty if the brush is broken. A face that cuts nothing off has no side.
    pub sides: Vec<Side>,
    pub bounds: DBounds,
    pub(super) text: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Side {
    /// Its number among the brush's faces.
    pub face: usize,
    pub plane: DPlane,
    pub winding: Winding,
}

impl Brush {
    pub(super) fn new(id: BrushId, source: MapBrush, text: Vec<u8>) -> Self {
        let side = |(face, plane, winding)| Side { face, plane, winding };
        let sides: Vec<Side> = bspc::brush_sides(&source).into_iter().map(side).collect();
        let bounds = DBounds::around(sides.iter().flat_map(|side| side.winding.iter().copied()));
        Self { id, faces: source.faces, sides, bounds, text }
    }

    pub(super) fn read(id: BrushId, text: Vec<u8>) -> Result<Self, Refusal> {
        Ok(Self::new(id, parse(&text)?.0, text))
    }

    /// Its text without the comment that numbers it.
    pub(super) fn bare_text(&self) -> &[u8] {
        &self.text[label_len(&self.text)..]
    }

    /// The brush with `faces` in the place of its own. Only the words that differ are written anew.
    pub(super) fn with_faces(self: &Arc<Self>, faces: &[MapFace]) -> Result<Arc<Self>, Refusal> {
        let spans = parse(&self.text)?.1;
        let runs = spans.split_inclusive(|span| span.part == Part::Face);
        let mut changes = Vec::new();
        for ((old, new), spans) in self.faces.iter().zip(faces).zip(runs) {
            self.compare(old, new, spans, &mut changes);
        }
        if changes.is_empty() {
            return Ok(self.clone());
        }
        let mut text = self.text.clone();
        changes.sort_by_key(|(bytes, _)| bytes.start);
        for (bytes, word) in changes.into_iter().rev() {
            text.splice(bytes, text::encode(&word));
        }
        let brush = Self::read(self.id, text)?;
        if !brush.faces.iter().map(|face| &face.texture).eq(faces.iter().map(|face| &face.texture))
        {
            return Err(Refusal::new("A .map cannot hold that name of a texture"));
        }
        Ok(Arc::new(brush))
    }

    /// Lists the words of `old`, which lie at `spans`, that `new` has otherwise.
    fn compare(
        &self,
        old: &MapFace,
        new: &MapFace,
        spans: &[Span],
        changes: &mut Vec<(Range<usize>, String)>,
    ) {
        let all = |part| spans.iter().filter(move |s| s.part == part).map(|s| s.bytes.clone());
        if old.texture != new.texture {
            changes.extend(all(Part::Texture).map(|bytes| {
                // In `stone[1 0 0 0]` a new name must not run into the bracket.
                let gap = if self.text.get(bytes.end) == Some(&b'[') { " " } else { "" };
                (bytes, texture_word(&new.texture) + gap)
            }));
        }
        if (old.points, old.projection) == (new.points, new.projection) {
            return;
        }
        let dialect = Dialect::with_numbers(all(Part::Number).count());
        for (bytes, number) in all(Part::Number).zip(dialect.numbers(new)) {
            let written = text::decode(&self.text[bytes.clone()]).parse().unwrap_or(f64::MAX);
            let is_same = tidy(written) == tidy(number) || (written - number).abs() <= 1e-9;
            if !is_same {
                changes.push((bytes, tidy(number).to_string()));
            }
        }
        if let Projection::Quark { swapped } = new.projection
            && old.projection != new.projection
        {
            let digit = all(Part::Face).map(|face| face.end + "//TX".len());
            changes.extend(digit.map(|at| (at..at + 1, (1 + u8::from(swapped)).to_string())));
        }
    }

    /// Refuses a brush that an edit has made too thin, or that has fewer than `sides` left.
    pub(super) fn check(&self, sides: usize) -> Result<(), Refusal> {
        if self.sides.is_empty() {
            Err(Refusal::new("The brush would have no volume, or lie outside the world"))
        } else if self.sides.len() < sides {
            Err(Refusal::new("The brush would lose a face"))
        } else {
            Ok(())
        }
    }

    /// Whether it is thinner, across any of its sides, than the finest grid.
    pub(super) fn is_sliver(&self) -> bool {
        let depth =
            |side: &Side| self.corners().map(|p| -side.plane.distance(p)).fold(0.0, f64::max);
        self.sides.iter().any(|side| tidy(depth(side)) < THINNEST)
    }

    /// Each corner, once for each side that it is on.
    pub(super) fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.sides.iter().flat_map(|side| side.winding.iter().copied())
    }
}

fn parse(text: &[u8]) -> Result<(MapBrush, Vec<Span>), Refusal> {
    let whole = [AROUND[0], text, AROUND[1]].concat();
    let (mut map, mut spans) = map::parse_with_spans(&whole, &mut Log::default())?;
    spans.pop();
    for Span { bytes, .. } in &mut spans {
        *bytes = bytes.start - AROUND[0].len()..bytes.end - AROUND[0].len();
    }
    let brush = map.entities.pop().and_then(|mut entity| entity.brushes.pop());
    Ok((brush.ok_or_else(|| Refusal::new("That is not a brush"))?, spans))
}
