//! A finished recording.

use std::sync::Arc;

use bspc::record::{Brush, Flood, Leaf, Origin, Part, Portal, Recipe, Split, Wall};
use glam::DVec3;
use world::{DBounds, Level, Table, Visibility};

/// The building of the world's tree, and what was found out with it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Recording {
    pub origin: Origin,
    pub recipe: Recipe,
    /// The level that has this tree. A tree that is rebuilt from a .bsp belongs to none.
    pub level: Option<Arc<Level>>,
    /// The root's cell.
    pub bounds: DBounds,
    /// The world's. A Quake 1 .bsp from another compiler may have none.
    pub brushes: Vec<Brush>,
    /// The polygons that the tree is built from.
    pub walls: Vec<Wall>,
    pub root: Part,
    /// One for each node. Parents come before their children, and front subtrees before back ones.
    pub splits: Table<Split>,
    /// In the same order.
    pub leaves: Table<Leaf>,
    pub portals: Vec<Portal>,
    /// A .bsp keeps no trace of its flood.
    pub flood: Option<Flood>,
    /// By [`Leaf::cluster`].
    pub visibility: Option<Visibility>,
    /// Where the player's eye starts, or else some open place.
    pub start: DVec3,
    pub counts: Counts,
}

/// What trees are compared by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counts {
    pub nodes: usize,
    pub leaves: usize,
    pub open_leaves: usize,
    /// The most plane tests on the way to a leaf.
    pub depth: usize,
    pub walls: usize,
    /// How many times a wall was cut in two.
    pub cuts: usize,
    pub portals: usize,
    pub clusters: usize,
    /// The world's, if there is a level.
    pub faces: Option<usize>,
    /// The open leaves in an open leaf's PVS, if there is one.
    pub mean_visible: Option<f64>,
}
