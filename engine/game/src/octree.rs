//! An octree of the things that move, for questions of nearness and of sight.
//!
//! It is built afresh whenever they have moved. For a few hundred things that takes microseconds
//! and no allocation, and it lets each cell shrink to fit what it holds, so that nothing straddles.

use std::ops::Range;

use world::Bounds;

/// A cell that holds more things than this is cut in eight.
const BUCKET: usize = 8;

/// Things that crowd ever closer to one point must not make the tree as deep as they are many.
const MAX_DEPTH: u32 = 16;

#[derive(Clone, Debug)]
pub struct Octree<T> {
    items: Vec<(Bounds, T)>,
    /// Depth first: a cell's children follow it.
    cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
struct Cell {
    bounds: Bounds,
    /// Empty unless it is a bucket.
    items: Range<usize>,
    /// The first cell that is not within this one.
    next: usize,
}

impl<T> Default for Octree<T> {
    fn default() -> Self {
        Self { items: Vec::new(), cells: Vec::new() }
    }
}

impl<T: Copy> Octree<T> {
    /// Replaces all that it holds.
    pub fn fill(&mut self, items: impl IntoIterator<Item = (Bounds, T)>) {
        self.items.clear();
        self.items.extend(items);
        self.cells.clear();
        self.build(0..self.items.len(), 0);
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }

    /// The things whose boxes pass `test`, which must also pass any box around one that it passes.
    pub fn matching(&self, test: impl Fn(Bounds) -> bool) -> impl Iterator<Item = T> {
        let (mut cell, mut bucket) = (0, 0..0);
        std::iter::from_fn(move || {
            loop {
                if let Some(item) = bucket.find(|&item: &usize| test(self.items[item].0)) {
                    return Some(self.items[item].1);
                }
                let here = self.cells.get(cell)?;
                if test(here.bounds) {
                    (cell, bucket) = (cell + 1, here.items.clone());
                } else {
                    cell = here.next;
                }
            }
        })
    }

    pub fn touching(&self, region: Bounds) -> impl Iterator<Item = T> {
        self.matching(move |bounds| bounds.touches(region))
    }

    fn build(&mut self, range: Range<usize>, depth: u32) {
        if range.is_empty() {
            return;
        }
        let items = &mut self.items[range.clone()];
        let bounds = items.iter().fold(Bounds::EMPTY, |all, item| all.union(item.0));
        let cell = self.cells.len();
        self.cells.push(Cell { bounds, items: range.clone(), next: cell + 1 });
        if items.len() <= BUCKET || depth == MAX_DEPTH {
            return;
        }
        let middle = Bounds::around(items.iter().map(|item| item.0.center())).center();
        let octant = |item: &(Bounds, T)| item.0.center().cmpgt(middle).bitmask();
        items.sort_unstable_by_key(octant);
        let ends: [usize; 8] =
            std::array::from_fn(|last| items.partition_point(|item| octant(item) <= last as u32));
        let mut start = 0;
        for end in ends {
            self.build(range.start + start..range.start + end, depth + 1);
            start = end;
        }
        self.cells[cell] = Cell { bounds, items: 0..0, next: self.cells.len() };
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use world::Plane;

    use super::*;

    #[test]
    fn answers_equal_brute_force() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut vector = |size: f32| Vec3::from([(); 3].map(|()| random.f32() * size));
        let mut tree = Octree::default();
        let mut found = 0;
        for (count, spread) in [(0, 1.0), (8, 500.0), (9, 500.0), (700, 2000.0), (100, 0.0)] {
            let boxes: Vec<_> = (0..count)
                .map(|_| Bounds::new(-vector(spread / 8.0), Vec3::ZERO).moved(vector(spread)))
                .collect();
            tree.fill(boxes.iter().copied().zip(0..));
            for _ in 0..50 {
                let region = Bounds::new(-vector(600.0), Vec3::ZERO).moved(vector(spread));
                let plane = Plane::new((vector(2.0) - 1.0).normalize(), spread / 4.0);
                let tests: [&dyn Fn(Bounds) -> bool; 2] =
                    [&|bounds| bounds.touches(region), &|bounds| plane.distances(bounds).1 >= 0.0];
                for test in tests {
                    let mut answer: Vec<usize> = tree.matching(test).collect();
                    answer.sort_unstable();
                    assert_eq!(answer, (0..count).filter(|&i| test(boxes[i])).collect::<Vec<_>>());
                    found += answer.len();
                }
            }
        }
        assert!(found > 1000);
    }

    #[test]
    fn a_small_question_looks_at_few_boxes() {
        let place = |i: u32| Vec3::new((i % 16) as f32, (i / 16 % 16) as f32, (i / 256) as f32);
        let mut tree = Octree::default();
        tree.fill((0..4096).map(|i| (Bounds::around([place(i)]), i)));
        let looks = std::cell::Cell::new(0);
        let test = |bounds: Bounds| {
            looks.set(looks.get() + 1);
            bounds.contains(place(1234))
        };
        assert_eq!(tree.matching(test).collect::<Vec<_>>(), [1234]);
        assert!(looks.get() < 50);
    }
}
