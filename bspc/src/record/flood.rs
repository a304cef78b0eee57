//! The flood from outside, as it ran on the rough tree.

use std::fmt;

use glam::DVec3;
use world::{DPlane, Partition, Winding};

use crate::Leak;
use crate::epsilon::CELL;
use crate::seal::flood_graph::{Barrier, FloodGraph, Occupant};
use crate::tree::Tree;
use crate::tree::cell::Cell;

/// What the flood made of a leaf of the rough tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Solid,
    /// The flood came here through so many portals: in this wave.
    Outside(u32),
    /// It stayed dry, and an entity can get there.
    Inside,
    /// It stayed dry, and is not known to be inside. In a sealed level it is filled in.
    Pocket,
}

/// The flood runs before the real tree is built, on a rough one with leaves of its own.
#[non_exhaustive]
pub struct Flood {
    /// How many waves there were. Wave 0 is the leaves at the edge of the map.
    pub waves: u32,
    /// Each portal by which the flood came into a leaf, with the wave, in order.
    pub gates: Vec<(u32, Winding)>,
    /// The class and the place of each entity that the flood must not reach.
    pub entities: Vec<(String, DVec3)>,
    pub leak: Option<Leak>,
    tree: Tree,
    fates: Vec<Fate>,
}

impl Flood {
    /// `inside` says which leaves are, and is empty if that is not known.
    pub(crate) fn new(
        graph: &FloodGraph,
        barrier: Barrier,
        inside: &[bool],
        occupants: &[Occupant],
        leak: Option<&Leak>,
    ) -> Self {
        let (mut wave, mut gates) = (vec![0; graph.tree.leaves.len()], Vec::new());
        let void = graph.void(barrier, |portal, leaf| {
            let portal = &graph.portals.all[portal];
            let from = portal.leaves[usize::from(portal.leaves[0] == leaf)];
            wave[leaf.index()] = wave[from.index()] + 1;
            gates.push((wave[leaf.index()], portal.winding.clone()));
        });
        let fates = graph.tree.leaves.iter().enumerate().map(|(index, leaf)| match void[index] {
            true => Fate::Outside(wave[index]),
            false if inside.get(index) == Some(&true) => Fate::Inside,
            false if leaf.filling.is_opaque() => Fate::Solid,
            false => Fate::Pocket,
        });
        let entities = occupants.iter().map(|occupant| {
            (formats::text::readable(occupant.entity.classname()), occupant.origin)
        });
        Self {
            waves: gates.last().map_or(0, |(wave, _)| *wave) + 1,
            fates: fates.collect(),
            gates,
            entities: entities.collect(),
            leak: leak.cloned(),
            tree: graph.tree.clone(),
        }
    }

    /// Whether the outside was removed.
    pub fn is_sealed(&self) -> bool {
        self.fates.contains(&Fate::Inside)
    }

    /// How many leaves of the rough tree have a fate that `counts`.
    pub fn count(&self, counts: impl Fn(Fate) -> bool) -> usize {
        self.fates.iter().filter(|&&fate| counts(fate)).count()
    }

    /// That of the rough tree's leaf at `point`.
    pub fn fate_at(&self, point: DVec3) -> Fate {
        self.fates[self.tree.leaf_at(point).index()]
    }

    /// The rough tree's leaves, where a level plane at height `z` cuts them.
    pub fn section(&self, z: f64) -> Vec<(Winding, Fate)> {
        let plane = &DPlane::new(DVec3::Z, z);
        let (sheet, mut pieces) = (Cell::of_box(self.tree.bounds).section(plane), Vec::new());
        if !sheet.is_empty() {
            self.tree.drop_polygon(
                self.tree.root,
                &sheet,
                plane.normal,
                CELL,
                &mut |leaf, piece| pieces.push((piece.clone(), self.fates[leaf.index()])),
            );
        }
        pieces
    }
}

impl fmt::Debug for Flood {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Flood").field("fates", &self.fates).field("leak", &self.leak).finish()
    }
}
