//! The leaves of a tree, as solids.

use world::{Child, ClipChild, Contents, DBounds, Fork, Level, LevelData, Model, Partition};

use super::solid::{NEAR, Solid, join_all};
use crate::tree::cell::Cell;

/// Hulls may share subtrees, so that a small file can stand for any number of leaves.
const MAX_STEPS: usize = 1 << 20;

/// A level's clip hulls.
pub struct Hulls<'a>(pub &'a LevelData);

impl Partition for Hulls<'_> {
    type Child = ClipChild;
    type Leaf = Contents;

    fn fork(&self, at: ClipChild) -> Fork<Self> {
        match at {
            ClipChild::Leaf(contents) => Fork::Leaf(contents),
            ClipChild::Node(node) => {
                let node = &self.0.clip_nodes[node];
                Fork::Node(self.0.planes[node.plane].as_f64(), node.children)
            }
        }
    }
}

/// Those that are not empty, joined.
pub fn of_tree(level: &Level, model: &Model) -> Vec<Solid> {
    // The void is solid too. A skin of it is kept, in case a room reaches the model's box.
    let bounds = model.bounds.as_f64();
    let bounds = DBounds::new(bounds.min.floor(), bounds.max.ceil()).grown(8.0);
    let contents = |leaf: world::Id<world::Leaf>| {
        Some(level.leaves[leaf].contents - Contents::DETAIL).filter(|it| !it.is_empty())
    };
    join_all(cells(&**level, Child::Node(model.root), bounds, contents))
}

/// The same of a hull, which counts from 1.
pub fn of_hull(level: &Level, model: &Model, hull: usize) -> Vec<Solid> {
    let Some(&root) = model.hulls.get(hull.wrapping_sub(1)) else { return Vec::new() };
    let is_filled = |contents: Contents| (!contents.is_empty()).then_some(contents);
    join_all(cells(&Hulls(level), root, model.bounds.as_f64().grown(64.0), is_filled))
}

/// A solid for each leaf that `contents` gives any for.
pub fn cells<P: Partition>(
    tree: &P,
    root: P::Child,
    bounds: DBounds,
    contents: impl Fn(P::Leaf) -> Option<Contents>,
) -> Vec<Solid> {
    let (mut solids, mut ahead) = (Vec::new(), vec![(root, Cell::of_box(bounds))]);
    for _ in 0..MAX_STEPS {
        let Some((at, cell)) = ahead.pop() else { break };
        let planes = cell.faces().iter().map(|(plane, _)| *plane);
        match tree.fork(at) {
            _ if cell.faces().is_empty() => {}
            Fork::Leaf(leaf) => {
                solids.extend(contents(leaf).and_then(|it| Solid::new(it, planes, bounds)))
            }
            Fork::Node(plane, children) => {
                ahead.extend(children.into_iter().zip(cell.split(&plane).0).rev())
            }
        }
    }
    solids
}

/// Whether it is within a unit of anything but solid. The rest is only the void, filled in.
pub fn is_exposed(level: &Level, model: &Model, solid: &Solid) -> bool {
    let mut is_exposed = solid.contents != Contents::SOLID;
    for (plane, side) in &solid.sides {
        for lift in [0.0, 1.0] {
            let lifted = side.iter().map(|point| point + plane.normal * lift).collect();
            level.drop_polygon(
                Child::Node(model.root),
                &lifted,
                plane.normal,
                NEAR,
                &mut |leaf, _| {
                    is_exposed |= level.leaves[leaf].contents != Contents::SOLID;
                },
            );
        }
    }
    is_exposed
}
