//! Finds the polygons through which one leaf opens into the next.

pub mod area;
pub mod cluster;
pub mod link;

use std::collections::VecDeque;

use rayon::prelude::*;
use world::{Id, Partition, Winding};

use crate::epsilon::CELL;
use crate::input::fill::Filling;
use crate::tree::cell::Cell;
use crate::tree::{Child, Leaf, Node, Tree};

pub struct Portal {
    pub node: Id<Node>,
    /// In front of the node's plane, and behind it.
    pub leaves: [Id<Leaf>; 2],
    pub winding: Winding,
}

pub struct Portals {
    pub all: Vec<Portal>,
    /// Each leaf's portals are `by_leaf[starts[leaf]..starts[leaf + 1]]`.
    starts: Vec<u32>,
    by_leaf: Vec<u32>,
}

/// The portals between leaves whose fillings are both `wanted`.
pub fn cut(tree: &Tree, wanted: impl Fn(Filling) -> bool + Sync) -> Portals {
    let nodes = tree.nodes.par_iter().enumerate().with_min_len(32);
    let all = nodes.fold(Vec::new, |mut portals, (index, node)| {
        let (id, wanted) = (Id::new(index), |leaf: Id<Leaf>| wanted(tree.leaves[leaf].filling));
        tree.portals_on(Child::Node(id), &node.winding, CELL, wanted, |leaves, piece| {
            portals.push(Portal { node: id, leaves, winding: piece.clone() });
        });
        portals
    });
    Portals::new(all.flatten_iter().collect(), tree.leaves.len())
}

/// The leaves at the edge of the tree's box, beyond all brushes.
pub fn outermost(tree: &Tree) -> Vec<Id<Leaf>> {
    let mut leaves = Vec::new();
    for (plane, winding) in Cell::of_box(tree.bounds).faces() {
        tree.drop_polygon(tree.root, winding, -plane.normal, CELL, &mut |leaf, _| {
            leaves.push(leaf)
        });
    }
    leaves
}

impl Portals {
    fn new(all: Vec<Portal>, leaves: usize) -> Self {
        let ends = || {
            all.iter().zip(0..).flat_map(|(portal, n)| portal.leaves.map(|leaf| (leaf.index(), n)))
        };
        let mut starts = vec![0; leaves + 1];
        ends().for_each(|(leaf, _)| starts[leaf + 1] += 1);
        (0..leaves).for_each(|leaf| starts[leaf + 1] += starts[leaf]);
        let (mut next, mut by_leaf) = (starts.clone(), vec![0; 2 * all.len()]);
        for (leaf, portal) in ends() {
            by_leaf[next[leaf] as usize] = portal;
            next[leaf] += 1;
        }
        Self { all, starts, by_leaf }
    }

    /// The number of each portal of `leaf`, with the leaf on its other side.
    pub fn around(&self, leaf: Id<Leaf>) -> impl Iterator<Item = (usize, Id<Leaf>)> {
        let range = self.starts[leaf.index()] as usize..self.starts[leaf.index() + 1] as usize;
        self.by_leaf[range].iter().map(move |&number| {
            let [front, back] = self.all[number as usize].leaves;
            (number as usize, if front == leaf { back } else { front })
        })
    }

    /// For each leaf, whether it can be reached from `seeds` by steps that `passes` allows.
    /// That is asked with the portal's number and the leaf that it leads into, nearest leaves first.
    pub fn flood(
        &self,
        seeds: impl IntoIterator<Item = Id<Leaf>>,
        mut passes: impl FnMut(usize, Id<Leaf>) -> bool,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.starts.len() - 1];
        let mut open: VecDeque<_> = seeds.into_iter().collect();
        open.iter().for_each(|leaf| reached[leaf.index()] = true);
        while let Some(leaf) = open.pop_front() {
            for (portal, next) in self.around(leaf) {
                if !reached[next.index()] && passes(portal, next) {
                    reached[next.index()] = true;
                    open.push_back(next);
                }
            }
        }
        reached
    }
}
