//! The portals and the leaves that can be walked in.

use glam::DVec3;
use smallvec::SmallVec;
use world::{Bounds, Cells, Child, Contents, Id, Leaf, Level, Partition, Winding};

/// The planes of a file are `f32`, and miss each other by about this much.
const EPSILON: f64 = 0.05;

/// The openings between leaves that can be walked in, each with the normal of its plane.
pub(super) fn portals(level: &Level) -> Vec<(Winding, DVec3)> {
    let (cells, mut found) = (Cells::new(level, level.world(), 1.0), Vec::new());
    if !cells.bounds.size().is_finite() {
        return found;
    }
    for &node in &cells.nodes {
        let normal = level.planes[level.nodes[node].plane].normal.as_dvec3();
        let (section, is_open) = (cells.section(node, EPSILON), |it| is_open(&level.leaves[it]));
        level.portals_on(Child::Node(node), &section, EPSILON, is_open, |_, piece| {
            found.push((piece.clone(), normal));
        });
    }
    found
}

/// The open leaves that a box reaches into.
pub(super) fn leaves_in(level: &Level, bounds: Bounds) -> SmallVec<[Id<Leaf>; 16]> {
    let mut ahead = SmallVec::<[Child; 32]>::from_slice(&[Child::Node(level.world().root)]);
    let mut leaves = SmallVec::new();
    while let Some(child) = ahead.pop() {
        match child {
            Child::Leaf(leaf) => leaves.extend(is_open(&level.leaves[leaf]).then_some(leaf)),
            Child::Node(node) => {
                let node = &level.nodes[node];
                let (least, most) = level.planes[node.plane].distances(bounds);
                ahead.extend((most >= 0.0).then_some(node.children[0]));
                ahead.extend((least <= 0.0).then_some(node.children[1]));
            }
        }
    }
    leaves
}

pub(super) fn is_open(leaf: &Leaf) -> bool {
    !leaf.contents.intersects(Contents::SOLID | Contents::WINDOW | Contents::SKY)
}
