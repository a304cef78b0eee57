//! The entities' fields, in one array, and which entities are in use.

use std::collections::BTreeMap;

use super::value::{EntityId, Field, Value};
use crate::error::{Error, Result};
use crate::limits;

pub(crate) struct Entities {
    /// Entity after entity. A pointer of QuakeC's is an index into this.
    pub(super) words: Vec<u32>,
    /// Of one entity, in words.
    pub(super) size: usize,
    in_use: Vec<bool>,
    /// Those not in use, with the time since when.
    free: BTreeMap<EntityId, f32>,
}

impl Entities {
    /// The world and the player.
    pub(super) fn new(size: usize) -> Self {
        Self { words: vec![0; 2 * size], size, in_use: vec![true; 2], free: BTreeMap::new() }
    }

    /// How many there are, in use or not.
    #[inline]
    pub fn count(&self) -> u32 {
        self.in_use.len() as u32
    }

    #[inline]
    pub fn is_in_use(&self, entity: EntityId) -> bool {
        self.in_use[entity.index()]
    }

    /// Those in use, in order, from the one after `entity`.
    pub fn after(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        (entity.0 + 1..self.count()).map(EntityId).filter(|&it| self.is_in_use(it))
    }

    /// `entity`, if there is one of that number. What the game names goes through here first.
    #[inline]
    pub fn checked(&self, entity: EntityId) -> Result<EntityId> {
        if entity.0 >= self.count() {
            return Err(Error::new(format!("there is no entity {}", entity.0)));
        }
        Ok(entity)
    }

    #[inline(always)]
    pub fn get<T: Value>(&self, entity: EntityId, field: Field<T>) -> T {
        T::read(&self.words[entity.index() * self.size + field.0..])
    }

    #[inline(always)]
    pub fn set<T: Value>(&mut self, entity: EntityId, field: Field<T>, value: T) {
        value.write(&mut self.words[entity.index() * self.size + field.0..]);
    }

    pub(super) fn fields(&self, entity: EntityId) -> &[u32] {
        &self.words[entity.index() * self.size..][..self.size]
    }

    pub(super) fn fields_mut(&mut self, entity: EntityId) -> &mut [u32] {
        &mut self.words[entity.index() * self.size..][..self.size]
    }

    /// Adds entities that are not in use, until there is one with this number.
    pub fn reach(&mut self, entity: EntityId) -> Result {
        let most = limits::ENTITIES.min(limits::ENTITY_BYTES / 4 / self.size);
        if entity.index() >= most {
            return Err(Error::new(format!("there are more than {most} entities")));
        }
        while self.count() <= entity.0 {
            self.free.insert(EntityId(self.count()), 0.0);
            self.in_use.push(false);
            self.words.resize(self.words.len() + self.size, 0);
        }
        Ok(())
    }

    /// The first that may be used again, or a new one. Also says how many it passed over.
    ///
    /// One that was freed in the last half second is left, so that the client does not take the
    /// new entity for the old one moving. That does not hold while the level starts.
    pub fn allocate(&mut self, time: f64) -> Result<(EntityId, usize)> {
        let mut free = self.free.range(EntityId(2)..).enumerate();
        let rested = free.find(|(_, (_, since))| **since < 2.0 || time - f64::from(**since) > 0.5);
        let (entity, passed) = match rested {
            Some((passed, (&entity, _))) => (entity, passed),
            None => (EntityId(self.count()), self.free.len()),
        };
        self.reach(entity)?;
        self.renew(entity);
        Ok((entity, passed))
    }

    /// Puts `entity` in use, with every field zero.
    pub fn renew(&mut self, entity: EntityId) {
        self.free.remove(&entity);
        self.in_use[entity.index()] = true;
        self.fields_mut(entity).fill(0);
    }

    /// Its fields stay: games read them afterwards.
    pub fn release(&mut self, entity: EntityId, time: f32) {
        self.in_use[entity.index()] = false;
        self.free.insert(entity, time);
    }
}
