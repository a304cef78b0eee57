//! The world's tree, pruned to the PVS.
//!
//! The PVS changes only when the eye enters another cluster. So that is when we copy out the few
//! nodes that matter, with boxes around just their visible faces; each frame then walks the copy.

use std::ops::Range;

use glam::Vec3A;
use world::{Bounds, Child, Face, Id, Level, Node, SurfaceFlags, Table};

use super::{Extent, Frustum, Pvs};
use crate::Observer;

pub(crate) struct Tree {
    links: Links,
    /// What equals `stamp` is in the PVS, so nothing need be cleared.
    stamp: u32,
    face_stamps: Vec<u32>,
    node_stamps: Vec<u32>,
    root: Option<Id<Branch>>,
    branches: Table<Branch>,
    faces: Vec<(Extent, Id<Face>)>,
    pub open_leaves: usize,
    leaves_in_pvs: usize,
}

struct Branch {
    extent: Extent,
    normal: Vec3A,
    dist: f32,
    node: Id<Node>,
    /// In front of the plane, and behind it.
    children: [Option<Id<Branch>>; 2],
    /// Those that look to the front, and those that look to the back.
    faces: [Range<u32>; 2],
}

/// The ways up the world's tree, which a level does not store.
struct Links {
    parents: Vec<Option<Id<Node>>>,
    /// For each face that is drawn, its node and its box.
    faces: Vec<Option<(Id<Node>, Bounds)>>,
}

impl Links {
    fn new(level: &Level) -> Self {
        let mut links =
            Self { parents: vec![None; level.nodes.len()], faces: vec![None; level.faces.len()] };
        let mut pending = vec![level.world().root];
        while let Some(id) = pending.pop() {
            let node = &level.nodes[id];
            for (index, face) in node.faces.range().zip(&level.faces[node.faces]) {
                let flags = level.surfaces[face.surface].flags;
                // Quake 2's sky is often marked as not drawn too, and is drawn all the same.
                if flags.contains(SurfaceFlags::SKY) || !flags.contains(SurfaceFlags::NO_DRAW) {
                    links.faces[index]
                        .get_or_insert_with(|| (id, Bounds::around(level.face_points(face))));
                }
            }
            for child in node.children {
                if let Child::Node(child) = child {
                    links.parents[child.index()] = Some(id);
                    pending.push(child);
                }
            }
        }
        links
    }
}

impl Tree {
    pub fn new(level: &Level, pvs: &Pvs) -> Self {
        let mut tree = Self {
            links: Links::new(level),
            stamp: 0,
            face_stamps: vec![0; level.faces.len()],
            node_stamps: vec![0; level.nodes.len()],
            root: None,
            branches: Table::default(),
            faces: Vec::new(),
            open_leaves: open_leaves(level),
            leaves_in_pvs: 0,
        };
        tree.prune(level, pvs);
        tree
    }

    pub fn leaves_in_pvs(&self) -> usize {
        self.leaves_in_pvs
    }

    pub fn faces(&self) -> impl ExactSizeIterator<Item = Id<Face>> {
        self.faces.iter().map(|(_, face)| *face)
    }

    pub fn prune(&mut self, level: &Level, pvs: &Pvs) {
        self.stamp = self.stamp.wrapping_add(1);
        if pvs.shows_all() {
            self.leaves_in_pvs = self.open_leaves;
            level.faces.ids().for_each(|face| self.mark(face));
        } else {
            self.leaves_in_pvs = 0;
            for leaf in level.leaves.iter().filter(|leaf| pvs.shows(leaf)) {
                self.leaves_in_pvs += usize::from(is_open(leaf));
                level.leaf_faces[leaf.faces].iter().for_each(|&face| self.mark(face));
            }
        }
        let mut room = std::mem::take(&mut self.branches).into_vec();
        room.clear();
        self.branches = room.into();
        self.faces.clear();
        self.root = self.copy(level, Child::Node(level.world().root)).0;
    }

    fn mark(&mut self, face: Id<Face>) {
        self.face_stamps[face.index()] = self.stamp;
        let mut next = self.links.faces[face.index()].map(|(node, _)| node);
        while let Some(node) = next.filter(|node| self.node_stamps[node.index()] != self.stamp) {
            self.node_stamps[node.index()] = self.stamp;
            next = self.links.parents[node.index()];
        }
    }

    /// Copies what is marked from `child` down. Returns the copy, and a box around its faces.
    fn copy(&mut self, level: &Level, child: Child) -> (Option<Id<Branch>>, Bounds) {
        let id = match child {
            Child::Node(id) if self.node_stamps[id.index()] == self.stamp => id,
            _ => return (None, Bounds::EMPTY),
        };
        let node = &level.nodes[id];
        let (front, front_bounds) = self.copy(level, node.children[0]);
        let (back, back_bounds) = self.copy(level, node.children[1]);
        let mut bounds = front_bounds.union(back_bounds);
        let faces = [false, true].map(|behind| self.copy_faces(level, id, behind, &mut bounds));
        if faces.iter().all(Range::is_empty) && (front.is_none() || back.is_none()) {
            return (front.or(back), bounds);
        }
        let plane = level.planes[node.plane];
        let branch = Branch {
            extent: bounds.into(),
            normal: plane.normal.into(),
            dist: plane.dist,
            node: id,
            children: [front, back],
            faces,
        };
        (Some(self.branches.push(branch)), bounds)
    }

    fn copy_faces(
        &mut self,
        level: &Level,
        id: Id<Node>,
        behind: bool,
        all: &mut Bounds,
    ) -> Range<u32> {
        let (node, first) = (&level.nodes[id], self.faces.len() as u32);
        let normal = level.planes[node.plane].normal;
        for face in node.faces.ids().filter(|face| self.face_stamps[face.index()] == self.stamp) {
            if let Some((owner, bounds)) = self.links.faces[face.index()]
                && owner == id
                && !bounds.is_empty()
                && (level.face_plane(&level.faces[face]).normal.dot(normal) < 0.0) == behind
            {
                self.faces.push((bounds.into(), face));
                *all = all.union(bounds);
            }
        }
        first..self.faces.len() as u32
    }

    /// Adds the faces in `frustum` that look at `eye` to `sorted`, front to back.
    pub fn walk(
        &self,
        eye: Vec3A,
        frustum: &Frustum,
        observer: &mut impl Observer,
        sorted: &mut Vec<Id<Face>>,
    ) {
        Walk { tree: self, eye, frustum, observer, sorted }.descend(self.root);
    }
}

struct Walk<'a, O> {
    tree: &'a Tree,
    eye: Vec3A,
    frustum: &'a Frustum,
    observer: &'a mut O,
    sorted: &'a mut Vec<Id<Face>>,
}

impl<O: Observer> Walk<'_, O> {
    /// Nothing beyond a plane can hide what is on it, and neither can hide what is on the eye's side.
    fn descend(&mut self, mut next: Option<Id<Branch>>) {
        while let Some(branch) = next {
            let branch = &self.tree.branches[branch];
            let in_view = self.frustum.touches(&branch.extent);
            self.observer.node(branch.node, in_view);
            if !in_view {
                return;
            }
            let near = usize::from(branch.normal.dot(self.eye) < branch.dist);
            if branch.children[near].is_some() {
                self.descend(branch.children[near]);
            }
            let Range { start, end } = branch.faces[near];
            for (extent, face) in &self.tree.faces[start as usize..end as usize] {
                if self.observer.face(*face, self.frustum.touches(extent)) {
                    self.sorted.push(*face);
                }
            }
            next = branch.children[1 - near];
        }
    }
}

fn is_open(leaf: &world::Leaf) -> bool {
    !leaf.contents.intersects(world::Contents::SOLID | world::Contents::SKY)
}

/// How many of the world's leaves are open. A door has leaves too, in a tree of its own.
fn open_leaves(level: &Level) -> usize {
    let (mut count, mut waiting) = (0, vec![Child::Node(level.world().root)]);
    while let Some(child) = waiting.pop() {
        match child {
            Child::Leaf(leaf) => count += usize::from(is_open(&level.leaves[leaf])),
            Child::Node(node) => waiting.extend(level.nodes[node].children),
        }
    }
    count
}
