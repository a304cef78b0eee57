//! TrenchBroom's layers and groups: `func_group`s with a `_tb_id`, by which others name their parent.

use std::sync::Arc;

use world::Entity;

use super::contents::{Contents, Item};
use super::edit::Refusal;
use super::thing::{EntityId, Thing};

/// Stops at groups that hold each other.
const MAX_NESTING: usize = 256;

impl Thing {
    pub(super) fn is_layer(&self) -> bool {
        self.keys.get("_tb_type") == Some("_tb_layer")
    }

    fn is_group(&self) -> bool {
        self.keys.get("_tb_type") == Some("_tb_group")
    }

    fn parent_number(&self) -> Option<&str> {
        self.keys.get("_tb_group").or(self.keys.get("_tb_layer"))
    }

    /// `keys`, as a member of this layer or group.
    pub(super) fn adopt(&self, keys: Entity) -> Entity {
        match self.keys.get("_tb_type").zip(self.keys.get("_tb_id")) {
            Some((kind, number)) => keys.with(kind, number),
            None => keys,
        }
    }
}

impl Contents {
    /// All that is in the outermost group around `item`, or else `item` alone.
    pub fn group_of(&self, item: Item) -> Vec<Item> {
        let ancestry = self.entity_of(item).into_iter().flat_map(|thing| self.ancestry(thing));
        let Some(group) = ancestry.filter(|thing| thing.is_group()).last() else {
            return vec![item];
        };
        let (mut all, mut done) = (vec![group], 0);
        while let Some(&thing) = all.get(done) {
            all.extend(self.members(thing).filter(|member| member.id != group.id).map(|it| &**it));
            // Only numbers that are given twice could lead further.
            all.truncate(self.things.len());
            done += 1;
        }
        all.iter().map(|thing| Item::Entity(thing.id)).collect()
    }

    /// Whether the entity's layer is locked.
    pub fn is_locked(&self, id: EntityId) -> bool {
        self.layer_says(id, "_tb_layer_locked")
    }

    /// Whether the entity's layer is hidden.
    pub fn is_hidden(&self, id: EntityId) -> bool {
        self.layer_says(id, "_tb_layer_hidden")
    }

    /// All the entities whose layer is not hidden.
    pub fn shown(&self) -> impl Iterator<Item = &Arc<Thing>> {
        let parents = self.entities().rev().filter_map(|it| Some((it.keys.get("_tb_id")?, &**it)));
        let parents: rustc_hash::FxHashMap<&str, &Thing> = parents.collect();
        let world = self.world().map(|world| &**world);
        self.entities().filter(move |thing| {
            let parent = |child: &&Thing| parents.get(child.parent_number()?).copied();
            let mut ancestry = std::iter::successors(Some(&***thing), parent).take(MAX_NESTING);
            let layer = ancestry.find(|it| it.is_layer()).or(world);
            layer.and_then(|it| it.keys.number("_tb_layer_hidden")).is_none_or(|it| it == 0.0)
        })
    }

    /// Whether the entity's layer is neither locked nor hidden.
    pub(super) fn is_open(&self, id: EntityId) -> bool {
        !self.is_locked(id) && !self.is_hidden(id)
    }

    /// Where new things go while the default layer is locked or hidden.
    pub(super) fn spare_layer(&self) -> Option<&Arc<Thing>> {
        self.world().filter(|world| !self.is_open(world.id))?;
        let is_compiled = |id| !self.layer_says(id, "_tb_layer_omit_from_export");
        self.entities().find(|it| it.is_layer() && self.is_open(it.id) && is_compiled(it.id))
    }

    /// `keys`, for an entity that is new to the map.
    pub(super) fn in_open_layer(&self, keys: Entity) -> Entity {
        self.spare_layer().iter().fold(keys, |keys, layer| layer.adopt(keys))
    }

    fn layer_says(&self, id: EntityId, key: &str) -> bool {
        let says = |layer: &Thing| layer.keys.number(key).is_some_and(|value| value != 0.0);
        let Some(thing) = self.entity(id) else { return false };
        // The default layer keeps its settings in the world.
        let layer = self.ancestry(thing).find(|thing| thing.is_layer());
        layer.or(self.world().map(|world| &**world)).is_some_and(says)
    }

    pub(super) fn parent(&self, thing: &Thing) -> Option<&Arc<Thing>> {
        let number = thing.parent_number()?;
        self.entities().find(|parent| parent.keys.get("_tb_id") == Some(number))
    }

    /// The layer or group that the brushes of `thing` are in.
    pub(super) fn holder<'a>(&'a self, thing: &'a Arc<Thing>) -> Option<&'a Arc<Thing>> {
        if thing.is_layer() || thing.is_group() { Some(thing) } else { self.parent(thing) }
    }

    pub(super) fn members<'a>(&'a self, group: &'a Thing) -> impl Iterator<Item = &'a Arc<Thing>> {
        let numbers = group.keys.get("_tb_id").into_iter();
        numbers
            .flat_map(|number| self.entities().filter(move |it| it.parent_number() == Some(number)))
    }

    fn ancestry<'a>(&'a self, thing: &'a Thing) -> impl Iterator<Item = &'a Thing> {
        let parent = |child: &&Thing| self.parent(child).map(|parent| &**parent);
        std::iter::successors(Some(thing), parent).take(MAX_NESTING)
    }

    /// Gives each group among `copies` a number of its own, and its copied members that number.
    pub(super) fn renumber_groups(&mut self, copies: &[EntityId]) -> Result<(), Refusal> {
        for old in self.values(copies, "_tb_id") {
            let numbers = self.entities().filter_map(|thing| thing.keys.number("_tb_id"));
            let new = (numbers.fold(0.0, f64::max) + 1.0).to_string();
            self.rename(copies, &["_tb_id", "_tb_group"], &old, &new)?;
        }
        Ok(())
    }
}
