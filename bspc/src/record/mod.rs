//! A record of how a level's tree was built, for the explorer and the handout to show.
//!
//! Nothing here builds a tree. The compiler tells its [`Observer`](crate::Observer) of each
//! decision as an [`Event`], and the recorder puts those in the tree's order, whichever thread they
//! came from. Cells and their polygons would fill the memory, so they are cut again when asked for.
//!
//! The words are a classroom's: a *wall* is any polygon that the tree must hold, floors included,
//! and a *cell* is the convex piece of space that a node or a leaf stands for.

mod caption;
pub mod diagram;
mod event;
mod flood;
mod query;
mod recorder;
mod stored;
mod subject;

use std::sync::Arc;

use glam::DVec3;
use world::{Contents, DBounds, DPlane, Id, Level, Table, Visibility, Winding};

pub use self::caption::Step;
pub(crate) use self::event::Teller;
pub use self::event::{Event, Place};
pub use self::flood::{Fate, Flood};
pub use self::subject::Subject;
pub use crate::tree::splitter::{Candidate, Heuristic, Reason, Recipe, Score, Wall};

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

/// Where the tree of a recording comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was compiled from brushes.
    Compiled,
    /// It is the one in a .bsp. The file does not say why, so the scores are only ours.
    Stored,
    /// It was built anew from the faces of a .bsp.
    Rebuilt,
}

/// A convex solid of the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Brush {
    /// Each faces out.
    pub sides: Vec<Winding>,
    pub contents: Contents,
    /// Its line in the map; 0 if that is not known.
    pub line: u32,
}

/// A node or a leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Split(Id<Split>),
    Leaf(Id<Leaf>),
}

/// The making of one node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Split {
    pub plane: DPlane,
    /// The part of the plane that is within the cell.
    pub winding: Winding,
    pub reason: Reason,
    /// How many walls were in the cell.
    pub walls: usize,
    /// The planes that were tried, cheapest first.
    pub candidates: Vec<Candidate>,
    /// Which of them was taken. There is none if the cell had no walls.
    pub chosen: Option<usize>,
    /// The line along which each wall that crosses the plane was cut.
    pub cuts: Vec<[DVec3; 2]>,
    /// The walls that lie on the plane, and go no further.
    pub used: Vec<Winding>,
    pub parent: Option<Id<Split>>,
    /// In front of the plane, and behind it.
    pub children: [Part; 2],
    /// The root's is 0.
    pub depth: usize,
    /// The splits from here down, this one included. They follow it in the table.
    pub size: usize,
    /// In [`Recording::level`].
    pub node: Option<Id<world::Node>>,
}

/// A cell that is split no further.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leaf {
    pub contents: Contents,
    /// A point inside.
    pub center: DVec3,
    pub bounds: DBounds,
    /// Its row of the PVS.
    pub cluster: Option<u32>,
    pub parent: Option<Id<Split>>,
    pub depth: usize,
    /// In [`Recording::level`], where many solid leaves may be one.
    pub leaf: Option<Id<world::Leaf>>,
}

impl Leaf {
    /// Whether it can be seen through.
    pub fn is_open(&self) -> bool {
        !self.contents.intersects(Contents::SOLID | Contents::SKY)
    }
}

/// Where two open leaves meet.
#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    /// In front of the polygon, and behind it.
    pub leaves: [Id<Leaf>; 2],
    pub winding: Winding,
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
