//! What the user has picked.

use rustc_hash::FxHashSet;

use super::document::Item;
use super::scene::Solid;

/// Either faces or whole things, never both; in the order in which they were picked.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Selection {
    items: Vec<Item>,
    set: FxHashSet<Item>,
}

impl Selection {
    pub fn new(items: impl IntoIterator<Item = Item>) -> Self {
        let mut selection = Self::default();
        selection.add(items);
        selection
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn is_of_faces(&self) -> bool {
        matches!(self.items.first(), Some(Item::Face(..)))
    }

    /// Whether there is something to move, copy or delete.
    pub fn has_objects(&self) -> bool {
        !self.is_empty() && !self.is_of_faces()
    }

    pub fn contains(&self, item: Item) -> bool {
        self.set.contains(&item)
    }

    /// Whether the brush is selected, by itself or with its entity.
    pub fn holds(&self, solid: &Solid) -> bool {
        self.contains(Item::Brush(solid.brush.id)) || self.contains(Item::Entity(solid.owner))
    }

    pub fn add(&mut self, items: impl IntoIterator<Item = Item>) {
        for item in items {
            if matches!(item, Item::Face(..)) != self.is_of_faces() {
                *self = Self::default();
            }
            if self.set.insert(item) {
                self.items.push(item);
            }
        }
    }

    /// Takes `items` out if they are all in, and otherwise puts them in.
    pub fn toggle(&mut self, items: Vec<Item>) {
        match items.iter().all(|&item| self.contains(item)) {
            true => self.retain(|item| !items.contains(&item)),
            false => self.add(items),
        }
    }

    pub fn retain(&mut self, keep: impl Fn(Item) -> bool) {
        self.items.retain(|&item| keep(item));
        self.set.retain(|&item| keep(item));
    }
}
