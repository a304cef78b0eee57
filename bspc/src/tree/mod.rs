//! The BSP tree as the compiler holds it. `partition` builds one, by the planes that `splitter` picks.

pub mod cell;
pub mod partition;
pub mod splitter;
mod thin_cell;

use glam::DVec3;
use world::{DBounds, DPlane, Fork, Id, Partition, Table, Winding};

use crate::input::fill::Filling;

#[derive(Clone)]
pub struct Tree {
    /// Parents come before their children, and front subtrees before back ones.
    pub nodes: Table<Node>,
    pub leaves: Table<Leaf>,
    pub root: Child,
    pub bounds: DBounds,
}

#[derive(Clone)]
pub struct Node {
    pub plane: DPlane,
    /// The part of the plane that is within the node's cell.
    pub winding: Winding,
    /// In front of the plane, and behind it.
    pub children: [Child; 2],
    /// There is only detail from here down, so all of it is within one cluster.
    pub detail: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Child {
    Node(Id<Node>),
    Leaf(Id<Leaf>),
}

#[derive(Clone)]
pub struct Leaf {
    pub filling: Filling,
    pub center: DVec3,
    pub bounds: DBounds,
}

impl Tree {
    pub fn leaf_at(&self, point: DVec3) -> Id<Leaf> {
        let mut at = self.root;
        loop {
            match at {
                Child::Leaf(leaf) => return leaf,
                Child::Node(node) => {
                    let node = &self.nodes[node];
                    at = node.children[usize::from(node.plane.distance(point) < 0.0)];
                }
            }
        }
    }
}

impl Partition for Tree {
    type Child = Child;
    type Leaf = Id<Leaf>;

    #[inline]
    fn fork(&self, at: Child) -> Fork<Self> {
        match at {
            Child::Leaf(leaf) => Fork::Leaf(leaf),
            Child::Node(node) => Fork::Node(self.nodes[node].plane, self.nodes[node].children),
        }
    }
}
