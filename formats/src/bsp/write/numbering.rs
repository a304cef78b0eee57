//! New numbers for the items of a table, which leave out those that nothing asks for.

use world::Id;

pub(super) struct Numbering<T> {
    numbers: Vec<Option<u32>>,
    order: Vec<Id<T>>,
}

impl<T> Numbering<T> {
    pub fn new(len: usize) -> Self {
        Self { numbers: vec![None; len], order: Vec::new() }
    }

    pub fn get(&self, id: Id<T>) -> Option<u32> {
        self.numbers[id.index()]
    }

    /// The number of `id`, which is the next free one if it has none yet.
    pub fn number(&mut self, id: Id<T>) -> u32 {
        *self.numbers[id.index()].get_or_insert_with(|| {
            self.order.push(id);
            self.order.len() as u32 - 1
        })
    }

    pub fn order(&self) -> &[Id<T>] {
        &self.order
    }
}
