//! The trees: each face lies on its node and in its cell, and each box holds what is under it.

use formats::{Diagnostic, Log};
use world::{Bounds, Child, Contents, Face, Id, Level, Model, Node, Plane};

use super::{SLACK, about_face, is_sliver, winding};

/// No eye is ever in such a leaf, so no box needs to hold it.
const UNSEEN: Contents = Contents::SOLID.union(Contents::SKY);

pub(super) fn check(level: &Level, log: &mut Log) {
    let mut walk = Walk {
        level,
        log,
        cell: Vec::new(),
        placed: vec![false; level.faces.len()],
        visited: vec![false; level.nodes.len()],
    };
    for model in level.models.iter() {
        walk.node(model, model.root);
    }
    let Walk { placed, .. } = walk;
    for id in level.faces.ids().filter(|id| !placed[id.index()]) {
        let fault = "is on no node, so it is never drawn";
        log.push(about_face(Diagnostic::warning, "face-on-no-node", (level, id), fault));
    }
}

struct Walk<'a> {
    level: &'a Level,
    log: &'a mut Log,
    /// The planes above the current node, each facing into its cell.
    cell: Vec<Plane>,
    placed: Vec<bool>,
    visited: Vec<bool>,
}

impl Walk<'_> {
    fn node(&mut self, model: &Model, id: Id<Node>) {
        if std::mem::replace(&mut self.visited[id.index()], true) {
            return;
        }
        let (level, node) = (self.level, &self.level.nodes[id]);
        for face in node.faces.ids() {
            if let Some((code, fault)) = self.face_fault(model, node, face) {
                let fault = format!("of node {} {fault}", id.index());
                self.log.push(about_face(Diagnostic::error, code, (level, face), &fault));
            }
        }
        let plane = level.planes[node.plane];
        for (child, inward) in node.children.into_iter().zip([plane, plane.flipped()]) {
            // Only the world's boxes are used, and compilers leave rubbish in the others.
            if model.root == level.world().root {
                self.check_box(id, child);
            }
            if let Child::Node(child) = child {
                self.cell.push(inward);
                self.node(model, child);
                self.cell.pop();
            }
        }
    }

    fn face_fault(
        &mut self,
        model: &Model,
        node: &Node,
        id: Id<Face>,
    ) -> Option<(&'static str, &'static str)> {
        let (level, face) = (self.level, &self.level.faces[id]);
        let (own, plane) = (level.planes[face.plane], level.planes[node.plane]);
        let points = || level.face_points(face);
        let on_plane = |point| plane.distance(point).abs() <= SLACK;
        let within = |bounds: Bounds| points().all(|point| bounds.grown(SLACK).contains(point));
        if std::mem::replace(&mut self.placed[id.index()], true) {
            Some(("face-on-two-nodes", "is on another node too"))
        } else if !model.faces.range().contains(&id.index()) {
            Some(("face-of-other-model", "belongs to another model"))
        } else if is_sliver(&winding(level, face)) {
            None
        } else if own.normal.dot(plane.normal) < 0.9 || !points().all(on_plane) {
            Some(("face-off-node", "is not on that node's plane"))
        } else if self.cell.iter().any(|side| points().any(|point| side.distance(point) < -SLACK)) {
            Some(("face-outside-cell", "reaches out of that node's cell"))
        } else if model.root == level.world().root && !within(node.bounds) {
            Some(("face-outside-box", "reaches out of that node's box"))
        } else if !within(model.bounds) {
            Some(("face-outside-model", "reaches out of its model's box"))
        } else {
            None
        }
    }

    fn check_box(&mut self, parent: Id<Node>, child: Child) {
        let level = self.level;
        let (kind, number, bounds) = match child {
            Child::Node(id) => ("node", id.index(), level.nodes[id].bounds),
            Child::Leaf(id) if level.leaves[id].contents.intersects(UNSEEN) => return,
            Child::Leaf(id) => ("leaf", id.index(), level.leaves[id].bounds),
        };
        let outer = level.nodes[parent].bounds.grown(SLACK);
        let holds_nothing = bounds.is_empty() || bounds.min == bounds.max;
        if !(holds_nothing || outer.contains(bounds.min) && outer.contains(bounds.max)) {
            let message = format!("{kind} {number} reaches out of the box of its parent");
            let error = Diagnostic::error("box-outside-parent", message);
            self.log.push(error.near(bounds.center().as_dvec3()));
        }
    }
}
