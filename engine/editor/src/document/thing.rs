//! An entity: its brushes, and around them the text that holds its keys.

use std::ops::Range;
use std::sync::Arc;

use formats::map::{self, Part};
use formats::{Log, text};
use world::Entity;

use super::brush::{Brush, BrushId};
use super::edit::Refusal;
use super::style::Style;
use super::text::{Frame, is_line_end, label_len, line_start, lines_of, next_line};

/// An entity keeps its id through every edit, and no other ever has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub(super) u32);

#[derive(Clone, Debug)]
pub struct Thing {
    pub id: EntityId,
    pub keys: Entity,
    pub brushes: Vec<Arc<Brush>>,
    /// It has a hole for each brush, and without them is an entity that the parser reads.
    pub(super) frame: Frame,
}

/// Where a key and its value lie in a frame, each with its quotes.
struct Pair {
    key: Range<usize>,
    value: Range<usize>,
}

/// What a frame says, and where.
struct Reading {
    keys: Entity,
    pairs: Vec<Pair>,
    braces: Range<usize>,
}

impl Thing {
    pub(super) fn new(id: EntityId, keys: &Entity, style: &Style) -> Result<Self, Refusal> {
        let text = format!("{{{0}}}{0}", style.newline).into_bytes();
        let frame = Frame { text, holes: Vec::new() };
        let mut thing = Self { id, keys: Entity::default(), brushes: Vec::new(), frame };
        keys.pairs().try_for_each(|(key, value)| thing.set(key, value, style))?;
        Ok(thing)
    }

    pub fn is_world(&self) -> bool {
        self.is("worldspawn")
    }

    /// Whether its brushes are compiled into the world, so that it is no object of its own.
    pub fn is_structure(&self) -> bool {
        const DETAIL: &str = "func_detail";
        let class = self.keys.classname();
        let whole = ["worldspawn", "func_group", "func_illusionary_visblocker"];
        whole.iter().any(|it| it.eq_ignore_ascii_case(class))
            || class.get(..DETAIL.len()).is_some_and(|it| it.eq_ignore_ascii_case(DETAIL))
    }

    /// Whether it is a place, and not a set of brushes.
    pub fn is_point(&self) -> bool {
        self.brushes.is_empty() && !self.is_structure()
    }

    pub(super) fn is(&self, class: &str) -> bool {
        self.keys.classname().eq_ignore_ascii_case(class)
    }

    /// Gives `key` a value, where the key is or else after the last one.
    pub(super) fn set(&mut self, key: &str, value: &str, style: &Style) -> Result<(), Refusal> {
        if self.keys.get(key) == Some(value) {
            return Ok(());
        }
        check_text(key, value)?;
        let Reading { pairs, braces, .. } = self.read()?;
        // Of a key that is given twice, the last counts.
        if let Some(pair) = pairs.iter().rfind(|pair| self.key_of(pair) == key) {
            self.frame.splice(pair.value.start + 1..pair.value.end - 1, &text::encode(value));
        } else {
            let end = pairs.last().map_or(braces.start + 1, |pair| pair.value.end);
            let (at, before) = match next_line(&self.frame.text, end) {
                // A brush that shares the key's line has taken nothing from it.
                Some(at) if !self.frame.holes.iter().any(|hole| (end..at).contains(hole)) => {
                    (at, "")
                }
                _ => (end, style.newline),
            };
            self.frame.splice(at..at, &[before.as_bytes(), &style.key(key, value)].concat());
        }
        self.keys.set(key, value);
        self.verify()
    }

    pub(super) fn remove(&mut self, key: &str) -> Result<(), Refusal> {
        for pair in self.read()?.pairs.iter().rev() {
            if self.key_of(pair) == key {
                let lines = lines_of(&self.frame.text, &(pair.key.start..pair.value.end));
                self.frame.splice(lines, &[]);
            }
        }
        self.keys.remove(key);
        self.verify()
    }

    /// Adds brushes after the others, numbered as the file has it.
    pub(super) fn add_brushes(
        &mut self,
        brushes: impl IntoIterator<Item = Brush>,
        style: &Style,
    ) -> Result<(), Refusal> {
        let brace = self.read()?.braces.end - 1;
        let last_hole = self.frame.holes.last().copied().unwrap_or(0);
        let (mut at, mut before) = match line_start(&self.frame.text, brace) {
            Some(start) if start >= last_hole => (start, ""),
            _ => (brace, style.newline),
        };
        for mut brush in brushes {
            brush.text = [&style.label("brush", self.brushes.len()), brush.bare_text()].concat();
            if !brush.text.last().is_some_and(is_line_end) {
                brush.text.extend(style.newline.bytes());
            }
            self.frame.add_hole(at, before.as_bytes());
            (at, before) = (at + before.len(), "");
            self.brushes.push(Arc::new(brush));
        }
        Ok(())
    }

    pub(super) fn remove_brushes(&mut self, goes: impl Fn(BrushId) -> bool) {
        let mut brushes = self.brushes.iter();
        self.frame.holes.retain(|_| brushes.next().is_some_and(|brush| !goes(brush.id)));
        self.brushes.retain(|brush| !goes(brush.id));
    }

    /// Its text without its brushes, and without the comment that numbers it.
    pub(super) fn bare_text(&self) -> &[u8] {
        &self.frame.text[label_len(&self.frame.text)..]
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        self.frame.write(out, |number, out| out.extend(&self.brushes[number].text));
    }

    fn read(&self) -> Result<Reading, Refusal> {
        let (mut map, spans) = map::parse_with_spans(&self.frame.text, &mut Log::default())?;
        let all = |part| spans.iter().filter(move |s| s.part == part).map(|s| s.bytes.clone());
        let pairs = all(Part::Key).zip(all(Part::Value)).map(|(key, value)| Pair { key, value });
        Ok(Reading {
            keys: map.entities.swap_remove(0).keys,
            pairs: pairs.collect(),
            braces: all(Part::Entity).next().unwrap_or_default(),
        })
    }

    fn key_of(&self, pair: &Pair) -> String {
        text::decode(&self.frame.text[pair.key.start + 1..pair.key.end - 1]).trim_end().to_owned()
    }

    /// The last word on what a .map can hold is whether it reads back the same.
    fn verify(&self) -> Result<(), Refusal> {
        let same = self.read()?.keys.pairs().eq(self.keys.pairs());
        same.then_some(()).ok_or_else(|| Refusal::new("A .map cannot hold that text"))
    }
}

fn check_text(key: &str, value: &str) -> Result<(), Refusal> {
    // Some compilers read `\"` as a quote, and a map that has one may keep it.
    let has_quote =
        key.contains('"') || value.replace("\\\\", "").replace("\\\"", "").contains('"');
    Err(Refusal::new(if key.is_empty() || key.trim() != key {
        "A key needs a name, with no space around it"
    } else if has_quote {
        "A .map cannot hold a double quote: use ' instead"
    } else if key.contains(char::is_control) || value.contains(|c: char| c < ' ' && c != '\t') {
        "A .map cannot hold a line break or a control character: write \\n for a new line"
    } else {
        return Ok(());
    }))
}
