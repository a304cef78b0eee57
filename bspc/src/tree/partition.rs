//! Builds a BSP tree: cuts space along the polygons' planes until no polygon is left in any cell.
//!
//! What fills a leaf is then asked at its centre, and not inferred from which way the last polygon
//! faced. One misplaced sliver can thus spoil a sliver of space, but never a room.

use std::sync::atomic::{AtomicUsize, Ordering};

use formats::Diagnostic;
use glam::DVec3;
use world::{DBounds, DPlane, Id, MAX_TREE_DEPTH, SurfaceFlags, Table, Winding};

use super::cell::Cell;
use super::splitter::{
    Effort, Heuristic, Notes, Pick, Planes, Polygon, Reason, Recipe, Role, Rule, Splitters,
};
use super::{Child, Leaf, Node, Tree, thin_cell};
use crate::csg::{Fragment, Solids};
use crate::epsilon::IN_BRUSH;
use crate::error::CompileError;
use crate::input::fill::Filling;
use crate::observer::Observer;
use crate::record::{Place, Teller};

/// Open space between the brushes and the edge of the tree's box, where the outside flood starts.
const MARGIN: f64 = 64.0;

/// With fewer polygons, handing a subtree to another thread costs more than it saves.
const PARALLEL_POLYGONS: usize = 64;

/// A few hundred brushes that all cross each other make this many. A large level has a twentieth.
const MAX_NODES: usize = 2_000_000;

/// How a tree is to be built, and who is told of it.
pub struct Method<'a> {
    effort: Effort,
    heuristic: Heuristic,
    picks: Option<&'a Pick>,
    teller: Option<Teller<'a>>,
    observer: &'a dyn Observer,
}

impl<'a> Method<'a> {
    /// For a tree that nobody sees.
    pub fn plain(effort: Effort, observer: &'a dyn Observer) -> Self {
        Self { effort, heuristic: Heuristic::Standard, picks: None, teller: None, observer }
    }

    /// For the tree that is drawn.
    pub fn drawn(recipe: &'a Recipe, observer: &'a dyn Observer) -> Self {
        let (heuristic, picks) = (recipe.heuristic.unwrap_or_default(), recipe.picks());
        Self { effort: Effort::Good, heuristic, picks, teller: Teller::to(observer), observer }
    }

    /// The same, for a tree that is not the world's, and so is not recorded.
    pub fn untold(self) -> Self {
        Self { teller: None, ..self }
    }
}

/// The box that a tree divides, if what it holds has these `bounds`.
pub fn space_around(bounds: DBounds) -> DBounds {
    let bounds = if bounds.is_empty() { DBounds::new(DVec3::ZERO, DVec3::ZERO) } else { bounds };
    DBounds::new(bounds.min.floor(), bounds.max.ceil()).grown(MARGIN)
}

/// The tree that is drawn, of the `boundary` of `solids`. `adjust` is as in [`by_polygons`].
pub fn for_drawing(
    solids: &Solids,
    boundary: &[Fragment],
    method: Method,
    adjust: impl Fn(DVec3, Filling) -> Filling + Sync,
) -> Result<Tree, CompileError> {
    let mut polygons: Vec<_> = boundary.iter().map(|fragment| polygon(solids, fragment)).collect();
    for fragment in solids.sky_boundary() {
        polygons.push(Polygon { role: Role::Detail, ..polygon(solids, &fragment) });
    }
    by_polygons(polygons, solids, method, |point, filling| {
        let filling = adjust(point, filling);
        // Detail and structure are the same solid from here on, so their leaves can be one.
        Filling { blocks_vis: filling.blocks_vis || filling.is_opaque(), ..filling }
    })
}

/// A tree of the opaque brushes alone, which is only there to be flooded.
pub fn for_flooding(
    solids: &Solids,
    boundary: &[Fragment],
    observer: &dyn Observer,
) -> Result<Tree, CompileError> {
    let opaque = boundary.iter().filter(|it| solids.source(it).0.fill.substance.is_opaque());
    let polygons = opaque.map(|it| Polygon { role: Role::Structure, ..polygon(solids, it) });
    let adjust =
        |_, filling: Filling| if filling.is_opaque() { filling } else { Filling::default() };
    by_polygons(polygons.collect(), solids, Method::plain(Effort::Rough, observer), adjust)
}

fn polygon(solids: &Solids, fragment: &Fragment) -> Polygon {
    let (brush, side) = solids.source(fragment);
    let role = if side.flags.contains(SurfaceFlags::HINT) {
        Role::Hint
    } else if brush.fill.detail {
        Role::Detail
    } else {
        Role::Structure
    };
    Polygon { plane: side.plane, winding: fragment.winding.clone(), role }
}

/// Cuts the space in and around `solids` by `polygons`. A leaf is filled with what `adjust` makes
/// of its centre and of the brushes there.
pub fn by_polygons(
    polygons: Vec<Polygon>,
    solids: &Solids,
    method: Method,
    adjust: impl Fn(DVec3, Filling) -> Filling + Sync,
) -> Result<Tree, CompileError> {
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
    ) -> Result<Grown, CompileError> {
        let Method { effort, heuristic, ref teller, observer, .. } = self.method;
        observer.proceed()?;
        let rule = Rule { effort, heuristic, pick: at.picks };
        let mut notes = teller.as_ref().map(|_| Notes::default());
        let Some(choice) = splitters.choose(&self.planes, rule, notes.as_mut()) else {
            return Ok(self.leaf(cell, inside, at));
        };
        if at.depth > MAX_TREE_DEPTH / 2 {
            let message = format!("the tree is deeper than its limit of {}", MAX_TREE_DEPTH / 2);
            return Err(Diagnostic::error("too-deep", message).near(choice.place).into());
        }
        if self.nodes.fetch_add(1, Ordering::Relaxed) >= MAX_NODES {
            let message = format!("the tree has more than its limit of {MAX_NODES} nodes");
            return Err(Diagnostic::error("too-many-nodes", message).near(choice.place).into());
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
