//! Builds a BSP tree: cuts space along the polygons' planes until no polygon is left in any cell.
//!
//! What fills a leaf is then asked at its centre, and not inferred from which way the last polygon
//! faced. One misplaced sliver can thus spoil a sliver of space, but never a room.

pub mod cell;
pub mod splitter;
pub mod thin_cell;

use std::sync::atomic::{AtomicUsize, Ordering};

use formats::Diagnostic;
use glam::DVec3;
use world::{DBounds, DPlane, Id, MAX_TREE_DEPTH, Split, Table, Winding};

use self::cell::Cell;
use self::splitter::{
    Effort, Heuristic, Notes, Pick, Planes, Polygon, Reason, Recipe, Rule, Splitters,
};
use crate::Observer;
use crate::csg::Solids;
use crate::epsilon::IN_BRUSH;
use crate::input::fill::Filling;
use crate::record::{Place, Teller};

/// Open space between the brushes and the edge of the tree's box, where the outside flood starts.
const MARGIN: f64 = 64.0;

/// With fewer polygons, handing a subtree to another thread costs more than it saves.
const PARALLEL_POLYGONS: usize = 64;

/// A few hundred brushes that all cross each other make this many. A large level has a twentieth.
const MAX_NODES: usize = 2_000_000;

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

/// How a tree is to be built, and who is told of it.
pub struct Method<'a> {
    effort: Effort,
    heuristic: Heuristic,
    picks: Option<&'a Pick>,
    teller: Option<Teller<'a>>,
}

impl<'a> Method<'a> {
    /// For a tree that nobody sees.
    pub fn plain(effort: Effort) -> Self {
        Self { effort, heuristic: Heuristic::Standard, picks: None, teller: None }
    }

    /// For the tree that is drawn.
    pub fn drawn(recipe: &'a Recipe, observer: &'a dyn Observer) -> Self {
        let (heuristic, picks) = (recipe.heuristic.unwrap_or_default(), recipe.picks());
        Self { effort: Effort::Good, heuristic, picks, teller: Teller::to(observer) }
    }
}

/// The box that a tree divides, if what it holds has these `bounds`.
pub fn space_around(bounds: DBounds) -> DBounds {
    let bounds = if bounds.is_empty() { DBounds::new(DVec3::ZERO, DVec3::ZERO) } else { bounds };
    DBounds::new(bounds.min.floor(), bounds.max.ceil()).grown(MARGIN)
}

/// Cuts the space in and around `solids` by `polygons`. A leaf is filled with what `adjust` makes
/// of its centre and of the brushes there.
pub fn partition(
    polygons: Vec<Polygon>,
    solids: &Solids,
    method: Method,
    adjust: impl Fn(DVec3, Filling) -> Filling + Sync,
) -> Result<Tree, Diagnostic> {
    let bounds = space_around(solids.bounds);
    let (planes, splitters) = Splitters::new(polygons);
    if let Some(teller) = &method.teller {
        teller.walls(bounds, splitters.walls(&planes));
    }
    let root = Branch { depth: 1, place: None, picks: method.picks };
    let builder = Builder { planes, solids, method, adjust, nodes: AtomicUsize::new(0) };
    let grown = builder.grow(Cell::of_box(bounds), bounds.center(), splitters, root)?;
    let (mut nodes, mut leaves) = (Table::default(), Table::default());
    let root = flatten(grown, &mut nodes, &mut leaves);
    Ok(Tree { nodes, leaves, root, bounds })
}

/// A tree while it grows on many threads.
enum Grown {
    Leaf(Leaf),
    Node(Box<(DPlane, Winding, bool, [Grown; 2])>),
}

struct Builder<'a, F> {
    solids: &'a Solids<'a>,
    planes: Planes,
    method: Method<'a>,
    adjust: F,
    nodes: AtomicUsize,
}

/// Where in the tree a cell is.
#[derive(Clone, Copy)]
struct Branch<'a> {
    depth: usize,
    place: Place,
    picks: Option<&'a Pick>,
}

impl Branch<'_> {
    /// The two below the node here. It has a `number` if an observer was told of it.
    fn fork(self, number: Option<u32>) -> [Self; 2] {
        [0, 1].map(|side| Self {
            depth: self.depth + 1,
            place: number.map(|number| (number, side)),
            picks: self.picks.and_then(|pick| pick.below[side].as_deref()),
        })
    }
}

impl<F: Fn(DVec3, Filling) -> Filling + Sync> Builder<'_, F> {
    /// `inside` stands in for the centre of a cell that is too thin to have one.
    fn grow(
        &self,
        cell: Cell,
        inside: DVec3,
        splitters: Splitters,
        at: Branch,
    ) -> Result<Grown, Diagnostic> {
        let Method { effort, heuristic, ref teller, .. } = self.method;
        let rule = Rule { effort, heuristic, pick: at.picks };
        let mut notes = teller.as_ref().map(|_| Notes::default());
        let Some(choice) = splitters.choose(&self.planes, rule, notes.as_mut()) else {
            return Ok(self.leaf(cell, inside, at));
        };
        if at.depth > MAX_TREE_DEPTH / 2 {
            let message = format!("the tree is deeper than its limit of {}", MAX_TREE_DEPTH / 2);
            return Err(Diagnostic::error("too-deep", message).near(choice.place));
        }
        if self.nodes.fetch_add(1, Ordering::Relaxed) >= MAX_NODES {
            let message = format!("the tree has more than its limit of {MAX_NODES} nodes");
            return Err(Diagnostic::error("too-many-nodes", message).near(choice.place));
        }
        let parallel = splitters.len() >= PARALLEL_POLYGONS;
        let ([front_cell, back_cell], winding) = cell.split(&choice.plane);
        let [fronts, backs] = splitters.divide(&choice, notes.as_mut());
        let told = teller.as_ref().zip(notes);
        let number =
            told.map(|(teller, notes)| teller.split(at.place, choice.plane, &winding, notes));
        let [ahead, behind] = at.fork(number);
        let step = choice.plane.normal * 2.0 * IN_BRUSH;
        let front = || self.grow(front_cell, choice.place + step, fronts, ahead);
        let back = || self.grow(back_cell, choice.place - step, backs, behind);
        let (front, back) = if parallel { rayon::join(front, back) } else { (front(), back()) };
        let children = [front?, back?];
        let grown = Grown::node(choice.plane, winding, choice.detail, children, Filling::is_opaque);
        Ok(self.settled(grown, at))
    }

    fn leaf(&self, cell: Cell, inside: DVec3, at: Branch) -> Grown {
        let center = cell.center().unwrap_or(inside);
        let crossing =
            (at.depth < MAX_TREE_DEPTH - 1).then(|| thin_cell::crossing(&cell, self.solids));
        let Some(plane) = crossing.flatten() else {
            let bounds = cell.bounds().union(DBounds::new(center, center));
            let filling = (self.adjust)(center, self.solids.filling_at(center));
            return self.settled(Grown::Leaf(Leaf { filling, center, bounds }), at);
        };
        let ([front, back], winding) = cell.split(&plane);
        let [ahead, behind] = at.fork(self.method.teller.as_ref().map(|teller| {
            let notes = Notes { reason: Reason::Wafer, ..Notes::default() };
            teller.split(at.place, plane, &winding, notes)
        }));
        let children = [self.leaf(front, center, ahead), self.leaf(back, center, behind)];
        // The flood needs the narrow portal between two open parts: it is how it knows a crack.
        let joins = |filling: Filling| filling.is_opaque() || self.method.effort != Effort::Rough;
        self.settled(Grown::node(plane, winding, true, children, joins), at)
    }

    /// Tells of a leaf, which may be a node that was undone.
    fn settled(&self, grown: Grown, at: Branch) -> Grown {
        if let (Some(teller), Grown::Leaf(leaf)) = (&self.method.teller, &grown) {
            teller.leaf(at.place, leaf);
        }
        grown
    }
}

impl Grown {
    /// A node, or one leaf if both children are leaves with the same filling, and it `joins`.
    fn node(
        plane: DPlane,
        winding: Winding,
        detail: bool,
        children: [Self; 2],
        joins: impl Fn(Filling) -> bool,
    ) -> Self {
        match children {
            [Self::Leaf(a), Self::Leaf(b)] if a.filling == b.filling && joins(a.filling) => {
                Self::Leaf(Leaf { bounds: a.bounds.union(b.bounds), ..a })
            }
            children => Self::Node(Box::new((plane, winding, detail, children))),
        }
    }
}

fn flatten(grown: Grown, nodes: &mut Table<Node>, leaves: &mut Table<Leaf>) -> Child {
    match grown {
        Grown::Leaf(leaf) => Child::Leaf(leaves.push(leaf)),
        Grown::Node(node) => {
            let (plane, winding, detail, children) = *node;
            let id =
                nodes.push(Node { plane, winding, detail, children: [Child::Leaf(Id::new(0)); 2] });
            nodes[id].children = children.map(|child| flatten(child, nodes, leaves));
            Child::Node(id)
        }
    }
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

    /// Drops `winding` down the tree from `at`, and calls `land` with each leaf that a piece of it
    /// comes to. A piece that lies on a node goes to the side that `towards` points to.
    pub fn drop_polygon(
        &self,
        mut at: Child,
        winding: &Winding,
        towards: DVec3,
        epsilon: f64,
        land: &mut impl FnMut(Id<Leaf>, &Winding),
    ) {
        loop {
            let node = match at {
                Child::Leaf(leaf) => return land(leaf, winding),
                Child::Node(node) => &self.nodes[node],
            };
            at = match winding.split(&node.plane, epsilon) {
                Split::Front => node.children[0],
                Split::Back => node.children[1],
                Split::On => node.children[usize::from(node.plane.normal.dot(towards) < 0.0)],
                Split::Both { front, back } => {
                    self.drop_polygon(node.children[0], &front, towards, epsilon, land);
                    return self.drop_polygon(node.children[1], &back, towards, epsilon, land);
                }
            };
        }
    }
}
