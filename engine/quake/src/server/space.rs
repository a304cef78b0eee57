//! Where the entities are, and what a box meets as it moves among them.

use glam::Vec3;
use smallvec::SmallVec;
use world::Bounds;

use super::hull::{Hull, Trace, box_nodes};
use super::{Server, flag, solid};
use crate::error::Result;
use crate::machine::{EntityId, field::*, global};

/// The level is halved this often. It settles the order of touches, so it is Quake's.
const DEPTH: u32 = 4;
/// What a trace costs, in statements.
const TRACE_WORK: usize = 200;

/// What a trace can hit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Against {
    All,
    /// The level and its doors, but no box.
    Walls,
    /// All, and monsters more easily.
    Targets,
}

#[derive(Default)]
struct Cell {
    axis: usize,
    middle: f32,
    /// Solids, then triggers: those that lie across the middle, in the order that they came.
    lists: [Vec<(EntityId, Bounds)>; 2],
}

/// A tree of cells, in which those of number `n` are `2n + 1` and `2n + 2`.
pub(super) struct Space {
    cells: Vec<Cell>,
    /// For each entity, its cell and its list.
    homes: Vec<Option<(u8, u8)>>,
}

impl Space {
    pub fn new(level: Bounds) -> Self {
        let (mut boxes, mut cells) = (vec![level], Vec::new());
        for number in 0..(2 << DEPTH) - 1 {
            let whole: Bounds = boxes[number];
            let axis = usize::from(whole.size().x <= whole.size().y);
            let (middle, mut high, mut low) = (whole.center()[axis], whole, whole);
            (high.min[axis], low.max[axis]) = (middle, middle);
            boxes.extend([high, low]);
            cells.push(Cell { axis, middle, ..Cell::default() });
        }
        Self { cells, homes: Vec::new() }
    }

    pub fn remove(&mut self, entity: EntityId) {
        if let Some((cell, list)) = self.homes.get_mut(entity.index()).and_then(Option::take) {
            let list = &mut self.cells[usize::from(cell)].lists[usize::from(list)];
            if let Some(place) = list.iter().position(|it| it.0 == entity) {
                list.remove(place);
            }
        }
    }

    fn insert(&mut self, entity: EntityId, bounds: Bounds, is_trigger: bool) -> usize {
        let mut number = 0;
        while 2 * number + 2 < self.cells.len() {
            let Cell { axis, middle, .. } = self.cells[number];
            number = match () {
                _ if bounds.min[axis] > middle => 2 * number + 1,
                _ if bounds.max[axis] < middle => 2 * number + 2,
                _ => break,
            };
        }
        self.homes.resize(self.homes.len().max(entity.index() + 1), None);
        self.homes[entity.index()] = Some((number as u8, is_trigger.into()));
        let list = &mut self.cells[number].lists[usize::from(is_trigger)];
        list.push((entity, bounds));
        list.len()
    }

    /// Those that touch `bounds`, and how many were looked at.
    fn touching(&self, bounds: Bounds, triggers: bool) -> (SmallVec<[EntityId; 32]>, usize) {
        let (mut found, mut seen) = (SmallVec::new(), 0);
        let mut waiting: SmallVec<[usize; 8]> = SmallVec::from_elem(0, 1);
        while let Some(number) = waiting.pop() {
            let Some(Cell { axis, middle, lists }) = self.cells.get(number) else { continue };
            let list = &lists[usize::from(triggers)];
            seen += list.len();
            found.extend(list.iter().filter(|it| it.1.touches(bounds)).map(|it| it.0));
            waiting.extend((bounds.min[*axis] < *middle).then_some(2 * number + 2));
            waiting.extend((bounds.max[*axis] > *middle).then_some(2 * number + 1));
        }
        (found, seen)
    }
}

impl Server {
    /// An entity's box, about its origin.
    pub(super) fn size_of(&self, entity: EntityId) -> Bounds {
        Bounds::new(self.get(entity, MINS), self.get(entity, MAXS))
    }

    /// The box that it was last linked with.
    pub(super) fn bounds_of(&self, entity: EntityId) -> Bounds {
        Bounds::new(self.get(entity, ABSMIN), self.get(entity, ABSMAX))
    }

    /// Notes where an entity now is.
    pub(super) fn link(&mut self, entity: EntityId) {
        self.space.remove(entity);
        if entity == EntityId::WORLD || !self.is_in_use(entity) {
            return;
        }
        // Items are easier to pick up than their size says. The rest stop a hair short of each other.
        let margin =
            if self.has(entity, flag::ITEM) { Vec3::new(15.0, 15.0, 0.0) } else { Vec3::ONE };
        let exact = self.size_of(entity).moved(self.get(entity, ORIGIN));
        let bounds = Bounds::new(exact.min - margin, exact.max + margin);
        self.set(entity, ABSMIN, bounds.min);
        self.set(entity, ABSMAX, bounds.max);
        let solid = self.get(entity, SOLID);
        if solid != solid::NOT {
            self.machine.charge(self.space.insert(entity, bounds, solid == solid::TRIGGER));
        }
    }

    /// Links it, and sets off the triggers that it touches.
    pub(super) fn link_and_touch(&mut self, entity: EntityId) -> Result {
        self.link(entity);
        if entity == EntityId::WORLD
            || !self.is_in_use(entity)
            || self.get(entity, SOLID) == solid::NOT
        {
            return Ok(());
        }
        let (triggers, seen) = self.space.touching(self.bounds_of(entity), true);
        self.machine.charge(seen);
        for trigger in triggers {
            // An earlier touch may have moved or removed either.
            if trigger != entity
                && self.is_in_use(trigger)
                && self.get(trigger, SOLID) == solid::TRIGGER
                && self.bounds_of(trigger).touches(self.bounds_of(entity))
            {
                self.touch(trigger, entity)?;
            }
        }
        Ok(())
    }

    /// Tells `entity` that `other` has touched it, if it cares.
    pub(super) fn touch(&mut self, entity: EntityId, other: EntityId) -> Result {
        let function = self.get(entity, TOUCH);
        if function.0 == 0 || self.get(entity, SOLID) == solid::NOT {
            return Ok(());
        }
        let before = [global::SELF, global::OTHER].map(|it| (it, self.machine.global(it)));
        self.machine.set_global(global::TIME, self.time as f32);
        self.call_for(entity, other, function)?;
        before.into_iter().for_each(|(global, value)| self.machine.set_global(global, value));
        Ok(())
    }

    /// Moves a box of `size`, which passes through `mover`, its owner and what it owns.
    pub(super) fn trace(
        &self,
        [start, end]: [Vec3; 2],
        size: Bounds,
        against: Against,
        mover: EntityId,
    ) -> Trace {
        let mut nearest = self.trace_one(EntityId::WORLD, [start, end], size);
        let for_monsters = if against == Against::Targets { POINT.grown(15.0) } else { size };
        // Nothing past the wall that stops it can matter.
        let swept = for_monsters.moved(start).union(for_monsters.moved(nearest.end)).grown(1.0);
        let (near, seen) = self.space.touching(swept, false);
        self.machine.charge(TRACE_WORK + seen + 20 * near.len());
        for other in near {
            let solid = self.get(other, SOLID);
            let is_passed = other == mover
                || solid == solid::NOT
                || solid == solid::TRIGGER
                || against == Against::Walls && solid != solid::BSP
                || self.get(mover, SIZE).x != 0.0 && self.get(other, SIZE).x == 0.0
                || self.get(other, OWNER) == mover
                || self.get(mover, OWNER) == other;
            if nearest.all_solid {
                break;
            } else if is_passed {
                continue;
            }
            let size = if self.has(other, flag::MONSTER) { for_monsters } else { size };
            let trace = self.trace_one(other, [start, end], size);
            if trace.all_solid || trace.start_solid || trace.fraction < nearest.fraction {
                let start_solid = trace.start_solid || nearest.start_solid;
                nearest = Trace { hit: Some(other), start_solid, ..trace };
            }
        }
        nearest
    }

    /// Moves an entity's own box.
    pub(super) fn trace_entity(&self, entity: EntityId, way: [Vec3; 2], against: Against) -> Trace {
        self.trace(way, self.size_of(entity), against, entity)
    }

    pub(super) fn is_stuck(&self, entity: EntityId) -> bool {
        self.trace_entity(entity, [self.get(entity, ORIGIN); 2], Against::All).start_solid
    }

    fn trace_one(&self, entity: EntityId, [start, end]: [Vec3; 2], size: Bounds) -> Trace {
        let origin = self.get(entity, ORIGIN);
        let model = self.models.get(self.get(entity, MODELINDEX) as usize);
        let trace = match model.and_then(|model| model.hulls.as_ref()) {
            Some((hulls, number)) if self.get(entity, SOLID) == solid::BSP => {
                let (hull, offset) = hulls.fitting(*number, size);
                hull.trace(start, end, offset + origin)
            }
            _ => {
                let own = self.size_of(entity);
                let nodes = box_nodes(Bounds::new(own.min - size.max, own.max - size.min));
                Hull { nodes: &nodes, root: 0 }.trace(start, end, origin)
            }
        };
        Trace { hit: (trace.fraction < 1.0 || trace.start_solid).then_some(entity), ..trace }
    }
}

pub(super) const POINT: Bounds = Bounds::new(Vec3::ZERO, Vec3::ZERO);
