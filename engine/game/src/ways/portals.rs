//! The portals of a finished level. A .bsp keeps none, but its tree says where they are: each
//! node's plane, cut down to the node's cell, falls into pieces that join one leaf to one leaf.

use glam::DVec3;
use smallvec::SmallVec;
use world::{Bounds, Child, Contents, DBounds, DPlane, Id, Leaf, Level, Split, Winding};

/// The planes of a file are `f32`, and miss each other by about this much.
const EPSILON: f64 = 0.05;

/// The openings between leaves that can be walked in, each with the normal of its plane.
pub(super) fn portals(level: &Level) -> Vec<(Winding, DVec3)> {
    let Bounds { min, max } = level.world().bounds;
    let bounds = DBounds::new(min.as_dvec3(), max.as_dvec3()).grown(1.0);
    let sides = DVec3::AXES.into_iter().flat_map(|axis| {
        [DPlane::new(axis, axis.dot(bounds.max)), DPlane::new(-axis, -axis.dot(bounds.min))]
    });
    let mut search = Search { level, bounds, cell: sides.collect(), found: Vec::new() };
    if bounds.size().is_finite() {
        search.visit(Child::Node(level.world().root));
    }
    search.found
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

struct Search<'a> {
    level: &'a Level,
    bounds: DBounds,
    /// The walls of the node that is being visited. They face out.
    cell: Vec<DPlane>,
    found: Vec<(Winding, DVec3)>,
}

impl Search<'_> {
    fn visit(&mut self, child: Child) {
        let Child::Node(node) = child else { return };
        let (level, node) = (self.level, &self.level.nodes[node]);
        let (plane, [front, back]) = (level.planes[node.plane].as_f64(), node.children);
        let mut section = Winding::covering(&plane, self.bounds);
        if self.cell.iter().rev().all(|wall| section.keep_behind(wall, EPSILON)) {
            open_pieces(level, front, &section, plane.normal, &mut |piece| {
                open_pieces(level, back, piece, -plane.normal, &mut |piece| {
                    self.found.push((piece.clone(), plane.normal));
                });
            });
        }
        for (child, wall) in [(front, plane.flipped()), (back, plane)] {
            self.cell.push(wall);
            self.visit(child);
            self.cell.pop();
        }
    }
}

/// Drops a polygon down a tree that lies `towards` one side of it.
fn open_pieces(
    level: &Level,
    child: Child,
    polygon: &Winding,
    towards: DVec3,
    each: &mut dyn FnMut(&Winding),
) {
    let node = match child {
        Child::Node(node) => &level.nodes[node],
        Child::Leaf(leaf) if is_open(&level.leaves[leaf]) => return each(polygon),
        Child::Leaf(_) => return,
    };
    let plane = level.planes[node.plane].as_f64();
    let mut go = |side: usize, piece: &Winding| {
        open_pieces(level, node.children[side], piece, towards, each);
    };
    match polygon.split(&plane, EPSILON) {
        Split::Front => go(0, polygon),
        Split::Back => go(1, polygon),
        Split::On => go(usize::from(plane.normal.dot(towards) < 0.0), polygon),
        Split::Both { front, back } => {
            go(0, &front);
            go(1, &back);
        }
    }
}
