//! Cutting a file into its entities and brushes, with nothing left over.

use std::ops::Range;
use std::sync::Arc;

use formats::map::{self, Part};
use formats::{Diagnostic, Log, text};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::brush::{Brush, BrushId};
use super::contents::Contents;
use super::encoding::Encoding;
use super::style::Style;
use super::text::{Frame, lines_of};
use super::thing::{EntityId, Thing};

impl Contents {
    /// Ids are given out from `first_id` on.
    pub(super) fn read(file: &[u8], first_id: u32, log: &mut Log) -> Result<Self, Diagnostic> {
        let (encoding, text) = Encoding::unwrap(file)?;
        // End-of-file marks are not for the parser, but are kept.
        let end = text::unwrap_file(&text).len();
        let (map, spans) = map::parse_with_spans(&text[..end], log)?;
        let style = Style::of(&text, &map, &spans);
        let (mut things, mut places, mut next_id) = (Vec::new(), Vec::new(), first_id);
        let runs = spans.split_inclusive(|span| span.part == Part::Entity);
        for (entity, spans) in map.entities.into_iter().zip(runs) {
            let lines = |part| -> Vec<Range<usize>> {
                let spans = spans.iter().filter(|span| span.part == part);
                spans.map(|span| lines_of(&text, &span.bytes)).collect()
            };
            let (whole, parts) = (lines(Part::Entity).remove(0), lines(Part::Brush));
            let sources = entity.brushes.into_par_iter().zip(&parts).enumerate().with_min_len(64);
            let brushes = sources.map(|(number, (source, part))| {
                let id = BrushId(next_id + 1 + number as u32);
                Arc::new(Brush::new(id, source, text[part.clone()].to_vec()))
            });
            things.push(Arc::new(Thing {
                id: EntityId(next_id),
                keys: entity.keys,
                brushes: brushes.collect(),
                frame: Frame::cut(&text, whole.clone(), &parts),
            }));
            next_id += 1 + parts.len() as u32;
            places.push(whole);
        }
        Ok(Self {
            things: Arc::new(things),
            frame: Arc::new(Frame::cut(&text, 0..text.len(), &places)),
            style: Arc::new(style),
            encoding,
            next_id,
            edition: first_id,
        })
    }

    /// Gives each entity and brush whose text is as it was in `old` the id that it had there.
    pub(super) fn keep_ids_of(&mut self, old: &Self) {
        let mut things: FxHashMap<&[u8], Vec<EntityId>> = FxHashMap::default();
        let mut brushes: FxHashMap<&[u8], Vec<&Arc<Brush>>> = FxHashMap::default();
        for thing in old.things.iter().rev() {
            things.entry(thing.bare_text()).or_default().push(thing.id);
            for brush in thing.brushes.iter().rev() {
                brushes.entry(brush.bare_text()).or_default().push(brush);
            }
        }
        for thing in Arc::make_mut(&mut self.things).iter_mut().map(Arc::make_mut) {
            thing.id = things.get_mut(thing.bare_text()).and_then(Vec::pop).unwrap_or(thing.id);
            for brush in &mut thing.brushes {
                match brushes.get_mut(brush.bare_text()).and_then(Vec::pop) {
                    Some(known) if known.text == brush.text => *brush = known.clone(),
                    Some(known) => Arc::make_mut(brush).id = known.id,
                    None => {}
                }
            }
        }
    }
}
