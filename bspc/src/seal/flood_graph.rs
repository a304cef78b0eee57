//! A rough tree and its portals, as a flood or the search for a leak meets them.

use glam::DVec3;
use rayon::prelude::*;
use world::{Entity, Id};

use crate::csg::Solids;
use crate::epsilon::HAIRLINE;
use crate::portals::{self, Portals};
use crate::tree::{Leaf, Tree};

/// A rough tree, made ready for flooding.
pub struct FloodGraph<'a> {
    pub tree: &'a Tree,
    pub portals: Portals,
    /// Of each portal.
    pub widths: Vec<f64>,
    /// Where the flood from outside starts.
    pub outermost: Vec<Id<Leaf>>,
}

/// What stops a flood.
#[derive(Clone, Copy)]
pub struct Barrier {
    /// Portals narrower than this.
    pub gap: f64,
    /// Solid detail.
    pub detail: bool,
}

/// An entity that stands in open space.
pub struct Occupant<'a> {
    pub entity: &'a Entity,
    pub origin: DVec3,
    pub leaf: Id<Leaf>,
}

impl<'a> FloodGraph<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let portals = portals::cut(tree, |filling| !filling.seals());
        let widths = portals.all.par_iter().map(|portal| portal.winding.width()).collect();
        Self { tree, portals, widths, outermost: portals::outermost(tree) }
    }

    pub fn stops(&self, leaf: Id<Leaf>, barrier: Barrier) -> bool {
        let filling = self.tree.leaves[leaf].filling;
        filling.seals() || barrier.detail && filling.is_opaque()
    }

    /// `enter` hears of each portal by which the flood first comes to a leaf.
    pub fn flood(
        &self,
        seeds: impl IntoIterator<Item = Id<Leaf>>,
        barrier: Barrier,
        mut enter: impl FnMut(usize, Id<Leaf>),
    ) -> Vec<bool> {
        let seeds = seeds.into_iter().filter(|&leaf| !self.stops(leaf, barrier));
        self.portals.flood(seeds, |portal, leaf| {
            let passes = self.widths[portal] >= barrier.gap && !self.stops(leaf, barrier);
            if passes {
                enter(portal, leaf);
            }
            passes
        })
    }

    /// The leaves that the flood from outside reaches.
    pub fn void(&self, barrier: Barrier, enter: impl FnMut(usize, Id<Leaf>)) -> Vec<bool> {
        self.flood(self.outermost.iter().copied(), barrier, enter)
    }

    /// Adds to `reached` the leaves that are too slender to have a wide portal, but stand in the
    /// open and not in a crack between brushes.
    pub fn add_needles(&self, reached: &mut [bool], void: &[bool], solids: &Solids) {
        let in_the_open = |leaf: Id<Leaf>| {
            let Leaf { center, filling, .. } = self.tree.leaves[leaf];
            let blocked = |step: DVec3| solids.filling_at(center + step * HAIRLINE).is_opaque();
            !filling.is_opaque()
                && self.portals.around(leaf).all(|(portal, _)| self.widths[portal] < HAIRLINE)
                && !DVec3::AXES.into_iter().any(|axis| blocked(axis) && blocked(-axis))
        };
        let seeds = self.tree.leaves.ids().filter(|leaf| reached[leaf.index()]);
        let grown = self.portals.flood(seeds, |_, leaf| !void[leaf.index()] && in_the_open(leaf));
        reached.copy_from_slice(&grown);
    }
}
