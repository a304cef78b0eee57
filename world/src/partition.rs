//! Sending polygons down a BSP tree. That is how its portals are found, as no file keeps them.

use glam::DVec3;

use crate::{Child, DBounds, DPlane, Id, Leaf, LevelData, Model, Node, Split, Winding};

/// A place in a tree.
pub enum Fork<P: Partition + ?Sized> {
    /// A plane, with what is in front of it and behind it.
    Node(DPlane, [P::Child; 2]),
    Leaf(P::Leaf),
}

/// A BSP tree: a finished level's, or the one that the compiler is working on.
pub trait Partition {
    type Child: Copy;
    type Leaf: Copy;

    fn fork(&self, at: Self::Child) -> Fork<Self>;

    /// Drops `winding` down the tree from `at`, and calls `land` with each leaf that a piece of it
    /// comes to. A piece that lies on a node goes to the side that `towards` points to.
    fn drop_polygon(
        &self,
        mut at: Self::Child,
        winding: &Winding,
        towards: DVec3,
        epsilon: f64,
        land: &mut impl FnMut(Self::Leaf, &Winding),
    ) {
        loop {
            let (plane, children) = match self.fork(at) {
                Fork::Leaf(leaf) => return land(leaf, winding),
                Fork::Node(plane, children) => (plane, children),
            };
            at = match winding.split(&plane, epsilon) {
                Split::Front => children[0],
                Split::Back => children[1],
                Split::On => children[usize::from(plane.normal.dot(towards) < 0.0)],
                Split::Both { front, back } => {
                    self.drop_polygon(children[0], &front, towards, epsilon, land);
                    return self.drop_polygon(children[1], &back, towards, epsilon, land);
                }
            };
        }
    }

    /// Calls `each` with the portals on one node between leaves that are both `wanted`.
    ///
    /// The node's `section`, which is its plane within its cell, is all that its two subtrees share.
    /// Dropped down the front one and then down the back one, it falls into pieces that each join
    /// one leaf to one leaf.
    fn portals_on(
        &self,
        node: Self::Child,
        section: &Winding,
        epsilon: f64,
        wanted: impl Fn(Self::Leaf) -> bool,
        mut each: impl FnMut([Self::Leaf; 2], &Winding),
    ) {
        let Fork::Node(DPlane { normal, .. }, [fronts, backs]) = self.fork(node) else { return };
        if section.is_empty() {
            return;
        }
        self.drop_polygon(fronts, section, normal, epsilon, &mut |front, piece| {
            if wanted(front) {
                self.drop_polygon(backs, piece, -normal, epsilon, &mut |back, piece| {
                    if wanted(back) {
                        each([front, back], piece);
                    }
                });
            }
        });
    }
}

impl Partition for LevelData {
    type Child = Child;
    type Leaf = Id<Leaf>;

    #[inline]
    fn fork(&self, at: Child) -> Fork<Self> {
        match at {
            Child::Leaf(leaf) => Fork::Leaf(leaf),
            Child::Node(node) => {
                let node = &self.nodes[node];
                Fork::Node(self.planes[node.plane].as_f64(), node.children)
            }
        }
    }
}

/// The convex cells that one model's tree cuts space into.
pub struct Cells<'a> {
    level: &'a LevelData,
    /// The model's nodes: each before its children, and front subtrees before back ones.
    pub nodes: Vec<Id<Node>>,
    /// For each node of the level, the one above it, and which side of that it is on.
    parents: Vec<Option<(Id<Node>, usize)>>,
    /// The root's cell.
    pub bounds: DBounds,
}

impl<'a> Cells<'a> {
    /// The root's cell is the model's box, and a `margin` all round.
    pub fn new(level: &'a LevelData, model: &Model, margin: f64) -> Self {
        let (mut nodes, mut parents) = (Vec::new(), vec![None; level.nodes.len()]);
        let mut ahead = vec![model.root];
        while let Some(node) = ahead.pop() {
            nodes.push(node);
            for side in [1, 0] {
                if let Child::Node(child) = level.nodes[node].children[side] {
                    parents[child.index()] = Some((node, side));
                    ahead.push(child);
                }
            }
        }
        let bounds = model.bounds.as_f64().grown(margin);
        Self { level, nodes, parents, bounds }
    }

    /// The part of a node's plane that is within its cell.
    pub fn section(&self, node: Id<Node>, epsilon: f64) -> Winding {
        let plane = |node: Id<Node>| self.level.planes[self.level.nodes[node].plane].as_f64();
        let above = |&(node, _): &(Id<Node>, usize)| self.parents[node.index()];
        let ancestry = std::iter::successors(self.parents[node.index()], above);
        let walls =
            ancestry.map(|(it, side)| if side == 0 { plane(it).flipped() } else { plane(it) });
        let mut section = Winding::covering(&plane(node), self.bounds);
        walls.chain(self.bounds.planes()).all(|wall| section.keep_behind(&wall, epsilon));
        section
    }
}
