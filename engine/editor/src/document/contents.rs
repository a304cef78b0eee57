//! A map at one moment, and the questions that an editor asks of it.

use std::sync::Arc;

use formats::Log;
use formats::map::{self, Map, MapBrush, MapEntity};
use rustc_hash::FxHashSet;
use world::Game;

use super::brush::{Brush, BrushId};
use super::edit::Refusal;
use super::encoding::Encoding;
use super::style::Style;
use super::text::{Frame, is_line_end, label_len};
use super::thing::{EntityId, Thing};

/// Something that can be picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Item {
    /// With all its brushes.
    Entity(EntityId),
    Brush(BrushId),
    /// To an edit that is not about faces, it stands for its brush.
    Face(BrushId, usize),
}

/// A clone is a snapshot, and costs next to nothing.
#[derive(Clone, Debug)]
pub struct Contents {
    pub(super) things: Arc<Vec<Arc<Thing>>>,
    /// The file, with a hole for each entity.
    pub(super) frame: Arc<Frame>,
    pub(super) style: Arc<Style>,
    pub(super) encoding: Encoding,
    pub(super) next_id: u32,
    /// Which reading of the file it was edited from. A later one has a higher number.
    pub edition: u32,
}

/// Items, sorted out so that each brush and entity can be asked whether it is among them.
#[derive(Default)]
pub(super) struct Choice {
    /// Those that were named, and each door, trigger or the like of which all brushes were.
    pub entities: FxHashSet<EntityId>,
    pub brushes: FxHashSet<BrushId>,
}

impl Choice {
    pub fn brushes_of<'a>(&self, thing: &'a Thing) -> impl Iterator<Item = &'a Arc<Brush>> {
        thing.brushes.iter().filter(|brush| self.brushes.contains(&brush.id))
    }

    pub fn touches(&self, thing: &Thing) -> bool {
        self.entities.contains(&thing.id) || self.brushes_of(thing).next().is_some()
    }
}

impl Contents {
    /// Whether one is a snapshot of the other, with no edit between them.
    pub fn same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.things, &other.things)
    }

    /// In the order of the file.
    pub fn entities(&self) -> std::slice::Iter<'_, Arc<Thing>> {
        self.things.iter()
    }

    pub fn entity(&self, id: EntityId) -> Option<&Arc<Thing>> {
        self.entities().find(|thing| thing.id == id)
    }

    pub fn world(&self) -> Option<&Arc<Thing>> {
        self.entities().find(|thing| thing.is_world())
    }

    /// Every brush, with its entity.
    pub fn brushes(&self) -> impl Iterator<Item = (&Thing, &Arc<Brush>)> {
        self.entities().flat_map(|thing| thing.brushes.iter().map(|brush| (&**thing, brush)))
    }

    pub fn owner(&self, id: BrushId) -> Option<&Thing> {
        self.brushes().find(|(_, brush)| brush.id == id).map(|(thing, _)| thing)
    }

    /// The entity that `item` is, or is a part of.
    pub fn entity_of(&self, item: Item) -> Option<&Thing> {
        match item {
            Item::Entity(id) => self.entity(id).map(|thing| &**thing),
            Item::Brush(id) | Item::Face(id, _) => self.owner(id),
        }
    }

    /// What a message about `line` of the file is about.
    pub fn item_at_line(&self, line: u32) -> Option<Item> {
        let map = self.to_map();
        let number = map.entities.iter().rposition(|entity| entity.keys.line <= line)?;
        let thing = self.things.get(number)?;
        Some(match map.entities[number].brushes.iter().rposition(|brush| brush.line <= line) {
            Some(number) => Item::Brush(thing.brushes.get(number)?.id),
            None => Item::Entity(thing.id),
        })
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let write = |out: &mut _| self.frame.write(out, |at, out| self.things[at].write(out));
        self.encoding.wrap(write)
    }

    /// The map, as a compiler would read it from the file.
    pub fn to_map(&self) -> Map {
        map::parse(&self.to_bytes(), &mut Log::default()).unwrap_or_default()
    }

    /// The same with no need to read the file, but with no game and no true numbers of lines.
    pub fn to_unnumbered_map(&self) -> Map {
        let entities = self.entities().map(|thing| {
            let brushes =
                thing.brushes.iter().map(|it| MapBrush { faces: it.faces.clone(), line: 0 });
            MapEntity { keys: thing.keys.clone(), brushes: brushes.collect() }
        });
        Map { game: None, entities: entities.collect() }
    }

    /// Whose palette and kind of textures it is made for.
    pub fn game(&self) -> Game {
        bspc::game(&self.to_map())
    }

    pub(super) fn choose(&self, items: &[Item]) -> Choice {
        let mut choice = Choice::default();
        for item in items {
            match *item {
                Item::Entity(id) => choice.entities.insert(id),
                Item::Brush(id) | Item::Face(id, _) => choice.brushes.insert(id),
            };
        }
        for thing in self.entities() {
            if choice.entities.contains(&thing.id) {
                choice.brushes.extend(thing.brushes.iter().map(|brush| brush.id));
            } else if !thing.brushes.is_empty()
                && !thing.is_structure()
                && choice.brushes_of(thing).count() == thing.brushes.len()
            {
                choice.entities.insert(thing.id);
            }
        }
        choice
    }

    /// The entities of which `choice` has anything.
    pub(super) fn touched(&self, choice: &Choice) -> Vec<Arc<Thing>> {
        self.entities().filter(|thing| choice.touches(thing)).cloned().collect()
    }

    pub(super) fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Changes a copy of an entity, which takes its place if it then differs.
    pub(super) fn change(
        &mut self,
        id: EntityId,
        change: impl FnOnce(&mut Thing, &Style) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let number = self.entities().position(|thing| thing.id == id).ok_or_else(Refusal::gone)?;
        let old = &self.things[number];
        let mut new = Thing::clone(old);
        change(&mut new, &self.style)?;
        let same_brushes =
            old.brushes.iter().map(Arc::as_ptr).eq(new.brushes.iter().map(Arc::as_ptr));
        if !same_brushes || old.frame != new.frame {
            Arc::make_mut(&mut self.things)[number] = Arc::new(new);
        }
        Ok(())
    }

    /// Adds an entity after the others, numbered as the file has it.
    pub(super) fn append(&mut self, mut thing: Thing) {
        let label = self.style.label("entity", self.things.len());
        thing.frame.splice(0..label_len(&thing.frame.text), &label);
        let ends_line = |thing: &Thing| thing.frame.text.last().is_some_and(is_line_end);
        let is_mid_line = self.things.last().is_some_and(|last| !ends_line(last));
        let frame = Arc::make_mut(&mut self.frame);
        let at = frame.holes.last().copied().unwrap_or(0);
        frame.add_hole(at, if is_mid_line { self.style.newline.as_bytes() } else { &[] });
        Arc::make_mut(&mut self.things).push(Arc::new(thing));
    }

    pub(super) fn remove(&mut self, id: EntityId) -> Result<(), Refusal> {
        let number = self.entities().position(|thing| thing.id == id).ok_or_else(Refusal::gone)?;
        if self.things.len() == 1 {
            return Err(Refusal::new("A map needs at least one entity"));
        }
        Arc::make_mut(&mut self.things).remove(number);
        Arc::make_mut(&mut self.frame).holes.remove(number);
        Ok(())
    }
}
