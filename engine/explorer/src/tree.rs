//! The tree that is on show: a level's own, one of its clip hulls, or one that is being built.

use std::ops::Range;

use bspc::Cell;
use explain::diagram::plane_name;
use glam::{DVec3, Vec3};
use world::{Child, ClipChild, Contents, DBounds, DPlane, Id, Level, Split, Table, Winding};

/// Points this close to a plane count as on it.
pub(super) const ON_PLANE: f64 = 0.01;

/// The nodes of a clip hull may share subtrees, so a small file can stand for a vast tree.
const MAX_PARTS: usize = 1 << 21;

/// Its parts are in the order in which they are built: a node, its front subtree, its back one.
pub(super) struct Tree {
    pub parts: Table<Part>,
    pub bounds: DBounds,
    /// The nodes from this index on have not been split yet, and count as leaves.
    pub grown: usize,
}

/// A node or a leaf. The one solid leaf that many nodes share is a part for each of them.
pub(super) struct Part {
    pub parent: Option<Id<Part>>,
    pub depth: usize,
    /// Among the level's nodes, or among its leaves. A clip hull's leaves have none.
    pub number: Option<usize>,
    pub kind: Kind<Id<Part>>,
    /// The index after the last of its subtree.
    end: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<T> {
    /// Its children are in front of the plane, and behind it.
    Node(DPlane, [T; 2]),
    Leaf(Contents),
}

/// A level cut through a tree.
#[derive(Default)]
pub(super) struct Section {
    pub leaves: Vec<(Id<Part>, Winding)>,
    pub cuts: Vec<(Id<Part>, [DVec3; 2])>,
}

impl Tree {
    pub const ROOT: Id<Part> = Id::new(0);

    /// Copies a tree, of whose parts `open` gives the number and the kind.
    pub fn new<T: Copy>(
        bounds: DBounds,
        root: T,
        mut open: impl FnMut(T) -> (Option<usize>, Kind<T>),
    ) -> Self {
        let mut tree = Self { parts: Table::default(), bounds, grown: usize::MAX };
        tree.copy(root, None, &mut open);
        tree
    }

    fn copy<T: Copy>(
        &mut self,
        item: T,
        parent: Option<Id<Part>>,
        open: &mut impl FnMut(T) -> (Option<usize>, Kind<T>),
    ) -> Id<Part> {
        let (number, kind) = open(item);
        let depth = parent.map_or(0, |parent| self.parts[parent].depth + 1);
        let unopened = Kind::Leaf(Contents::empty());
        let id = self.parts.push(Part { parent, depth, number, kind: unopened, end: 0 });
        self.parts[id].kind = match kind {
            Kind::Node(..) if self.parts.len() > MAX_PARTS => unopened,
            Kind::Node(plane, children) => {
                Kind::Node(plane, children.map(|child| self.copy(child, Some(id), open)))
            }
            Kind::Leaf(contents) => Kind::Leaf(contents),
        };
        self.parts[id].end = self.parts.len();
        id
    }

    pub fn of_level(level: &Level) -> Self {
        Self::new(space_around(level), Child::Node(level.world().root), |child| match child {
            Child::Leaf(id) => (Some(id.index()), Kind::Leaf(level.leaves[id].contents)),
            Child::Node(id) => {
                let node = &level.nodes[id];
                (Some(id.index()), Kind::Node(level.planes[node.plane].as_f64(), node.children))
            }
        })
    }

    pub fn of_hull(level: &Level, root: ClipChild) -> Self {
        Self::new(space_around(level), root, |child| match child {
            ClipChild::Leaf(contents) => (None, Kind::Leaf(contents)),
            ClipChild::Node(id) => {
                let node = &level.clip_nodes[id];
                (Some(id.index()), Kind::Node(level.planes[node.plane].as_f64(), node.children))
            }
        })
    }

    /// The plane and the children of a node that has been split.
    #[inline]
    pub fn fork(&self, part: Id<Part>) -> Option<(DPlane, [Id<Part>; 2])> {
        match self.parts[part].kind {
            Kind::Node(plane, children) if part.index() < self.grown => Some((plane, children)),
            _ => None,
        }
    }

    /// What fills a leaf. A node, split or not, has no answer.
    pub fn contents(&self, part: Id<Part>) -> Option<Contents> {
        match self.parts[part].kind {
            Kind::Leaf(contents) => Some(contents),
            Kind::Node(..) => None,
        }
    }

    pub fn is_solid(&self, part: Id<Part>) -> bool {
        self.contents(part).is_some_and(|it| it.intersects(Contents::SOLID | Contents::SKY))
    }

    /// The indices of `part` and of all below it.
    pub fn subtree(&self, part: Id<Part>) -> Range<usize> {
        part.index()..self.parts[part].end
    }

    /// The leaves below `part`, as far as the tree has grown.
    pub fn leaves_below(&self, part: Id<Part>) -> usize {
        match self.fork(part) {
            None => 1,
            Some(_) if self.parts[part].end <= self.grown => self.subtree(part).len().div_ceil(2),
            Some((_, children)) => children.map(|child| self.leaves_below(child)).iter().sum(),
        }
    }

    /// The parts from the root to `part`, with both.
    pub fn path(&self, part: Id<Part>) -> Vec<Id<Part>> {
        let mut path: Vec<_> =
            std::iter::successors(Some(part), |&part| self.parts[part].parent).collect();
        path.reverse();
        path
    }

    /// For each of the level's `count` nodes, its part.
    pub fn nodes_by_number(&self, count: usize) -> Vec<Id<Part>> {
        let mut parts = vec![Self::ROOT; count];
        for id in self.parts.ids().filter(|&id| self.contents(id).is_none()) {
            self.parts[id].number.into_iter().for_each(|number| parts[number] = id);
        }
        parts
    }

    pub fn leaf_at(&self, point: DVec3) -> Id<Part> {
        let mut part = Self::ROOT;
        while let Some((plane, children)) = self.fork(part) {
            part = children[usize::from(plane.distance(point) < 0.0)];
        }
        part
    }

    /// The node whose plane holds a wall that looks along `normal` at `point`, if one does yet.
    pub fn node_under(&self, point: Vec3, normal: Vec3) -> Option<Id<Part>> {
        let (point, normal) = (point.as_dvec3(), normal.as_dvec3());
        self.path(self.leaf_at(point + normal * 0.1)).into_iter().find(|&part| {
            self.fork(part).is_some_and(|(plane, _)| {
                plane.distance(point).abs() < 0.1 && plane.normal.dot(normal).abs() > 0.9999
            })
        })
    }

    /// The convex space that `part` stands for.
    pub fn cell(&self, part: Id<Part>) -> Cell {
        self.path(part).array_windows().fold(Cell::of_box(self.bounds), |cell, &[node, child]| {
            let Kind::Node(plane, children) = self.parts[node].kind else { return cell };
            let ([front, back], _) = cell.split(&plane);
            if child == children[0] { front } else { back }
        })
    }

    /// What `polygon` falls into as it is dropped down the tree.
    pub fn section(&self, polygon: Winding) -> Section {
        let (mut section, mut pending) = (Section::default(), vec![(Self::ROOT, polygon)]);
        while let Some((part, polygon)) = pending.pop() {
            let Some((plane, children)) = self.fork(part) else {
                section.leaves.push((part, polygon));
                continue;
            };
            match polygon.split(&plane, ON_PLANE) {
                Split::Front | Split::On => pending.push((children[0], polygon)),
                Split::Back => pending.push((children[1], polygon)),
                Split::Both { front, back } => {
                    let is_on = |point: DVec3| plane.distance(point).abs() <= ON_PLANE;
                    let cut = front.edges().find(|&(from, to)| is_on(from) && is_on(to));
                    section.cuts.extend(cut.map(|ends| (part, ends.into())));
                    pending.extend([(children[1], back), (children[0], front)]);
                }
            }
        }
        section
    }

    /// As "node 12 (x = 128)", "leaf 7 (water)" or "a solid leaf".
    pub fn name(&self, part: Id<Part>) -> String {
        match (self.parts[part].kind, self.parts[part].number) {
            (Kind::Node(..), _) if self.fork(part).is_none() => "a cell still to be split".into(),
            (Kind::Node(plane, _), number) => {
                format!("node {} ({})", number.unwrap_or_default(), plane_name(plane))
            }
            (Kind::Leaf(contents), Some(number)) if !self.is_solid(part) => {
                format!("leaf {number} ({})", substance(contents))
            }
            (Kind::Leaf(contents), _) => match substance(contents) {
                "air" => "an open leaf".into(),
                other => format!("a {other} leaf"),
            },
        }
    }
}

fn substance(contents: Contents) -> &'static str {
    const NAMES: [(Contents, &str); 8] = [
        (Contents::SOLID, "solid"),
        (Contents::SKY, "sky"),
        (Contents::WINDOW, "glass"),
        (Contents::LAVA, "lava"),
        (Contents::SLIME, "slime"),
        (Contents::WATER, "water"),
        (Contents::PLAYER_CLIP, "clip"),
        (Contents::MIST, "mist"),
    ];
    NAMES.iter().find(|(flag, _)| contents.contains(*flag)).map_or("air", |(_, name)| name)
}

/// A box around the world's faces, with room for some of the solid outside them.
fn space_around(level: &Level) -> DBounds {
    const MARGIN: f64 = 48.0;
    let points = level.faces[level.world().faces].iter().flat_map(|face| level.face_points(face));
    let bounds = DBounds::around(points.map(|point| point.as_dvec3()));
    if bounds.is_empty() { DBounds::around([DVec3::ZERO]) } else { bounds }.grown(MARGIN)
}
