//! The nodes, leaves and portals of a tree, as an observer is told of them.

use glam::DVec3;
use world::{Contents, DBounds, DPlane, Id, Winding};

use crate::tree::splitter::{Candidate, Reason};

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
    /// In the level.
    pub node: Option<Id<world::Node>>,
}

/// A cell that is split no further.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    pub contents: Contents,
    /// A point inside.
    pub center: DVec3,
    pub bounds: DBounds,
    /// Its row of the PVS.
    pub cluster: Option<u32>,
    pub parent: Option<Id<Split>>,
    pub depth: usize,
    /// In the level, where many solid leaves may be one.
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
