//! Groups leaves into the clusters that vis works on, so that detail costs it nothing.

use rayon::prelude::*;
use world::{Cells, Contents, DPlane, Id, LevelData, Partition, PortalGraph, Winding};

use crate::epsilon::{CELL, SLIVER};
use crate::faces::outline;
use crate::portals::Portals;
use crate::tree::cell::Cell;
use crate::tree::{Child, Tree};

/// A level's tree may end this far outside its brushes.
const MARGIN: f64 = 32.0;

/// The cluster of each leaf. An opaque leaf has none.
///
/// A cluster is a cell of the tree that only detail cuts further. It is convex, as vis needs.
pub fn number(tree: &Tree) -> Vec<Option<u32>> {
    /// `current` is the cluster of the leaves around, once one of them has been found open.
    fn visit(tree: &Tree, at: Child, current: &mut Option<u32>, all: &mut (Vec<Option<u32>>, u32)) {
        match at {
            Child::Node(node) => {
                let node = &tree.nodes[node];
                for child in node.children {
                    let fresh = &mut None;
                    visit(tree, child, if node.detail { current } else { fresh }, all);
                }
            }
            Child::Leaf(leaf) if !tree.leaves[leaf].filling.is_opaque() => {
                let (of_leaf, count) = all;
                of_leaf[leaf.index()] = Some(*current.get_or_insert_with(|| {
                    *count += 1;
                    *count - 1
                }));
            }
            Child::Leaf(_) => {}
        }
    }
    let mut all = (vec![None; tree.leaves.len()], 0);
    visit(tree, tree.root, &mut None, &mut all);
    all.0
}

/// The portals between the clusters of a finished level.
///
/// They are cut from its planes as its file has them, and not from the compiler's finer ones. So vis
/// gives the same whether it runs in a compile or alone.
pub fn graph(level: &LevelData) -> PortalGraph {
    let cells = Cells::new(level, level.world(), MARGIN);
    let cluster = |leaf: Id<world::Leaf>| {
        let leaf = &level.leaves[leaf];
        if leaf.contents.contains(Contents::SKY) { None } else { leaf.cluster }
    };
    let blocks = |cluster| level.provenance.vis_blockers.binary_search(&cluster).is_ok();

    // The least and the greatest cluster under each node. Most have one alone, and need no cutting.
    let mut ranges = vec![(u32::MAX, 0); level.nodes.len()];
    let range = |child, ranges: &[(u32, u32)]| match child {
        world::Child::Node(node) => ranges[node.index()],
        world::Child::Leaf(leaf) => cluster(leaf).map_or((u32::MAX, 0), |it| (it, it)),
    };
    let mut dividing = Vec::new();
    for &node in cells.nodes.iter().rev() {
        let [front, back] = level.nodes[node].children.map(|child| range(child, &ranges));
        let (least, most) = (front.0.min(back.0), front.1.max(back.1));
        ranges[node.index()] = (least, most);
        dividing.extend((least < most && front.0.max(back.0) != u32::MAX).then_some(node));
    }

    let portals = dividing.par_iter().with_min_len(16).flat_map_iter(|&node| {
        let (section, mut openings) = (cells.section(node, CELL), Vec::new());
        let is_open = |leaf| cluster(leaf).is_some();
        level.portals_on(world::Child::Node(node), &section, CELL, is_open, |leaves, piece| {
            if let [Some(a), Some(b)] = leaves.map(cluster)
                && a != b
                && blocks(a) == blocks(b)
                && piece.width() > SLIVER
            {
                openings.push(([a, b], piece.clone()));
            }
        });
        joined(openings, level.planes[level.nodes[node].plane].as_f64())
    });
    let mut portals: Vec<_> = portals.collect();
    portals.sort_by_key(|portal| portal.clusters);
    let clusters =
        level.leaves.iter().filter_map(|leaf| leaf.cluster).max().map_or(0, |last| last + 1);
    PortalGraph { clusters, portals }
}

/// The same for a tree that has no detail, and will never be a level.
pub fn graph_of_tree(tree: &Tree, portals: &Portals, of_leaf: &[Option<u32>]) -> PortalGraph {
    let portals = portals.all.iter().flat_map(|portal| {
        let [front, back] = portal.leaves.map(|leaf| of_leaf[leaf.index()]);
        let opening = front.zip(back).map(|pair| (pair.into(), portal.winding.clone()));
        joined(opening.into_iter().collect(), tree.nodes[portal.node].plane)
    });
    PortalGraph { clusters: of_leaf.iter().flatten().count() as u32, portals: portals.collect() }
}

/// One portal for each pair of clusters that has `openings` on `plane`. Only what detail leaves open
/// counts, so a portal may be smaller than the cells' contact.
pub fn joined(mut openings: Vec<([u32; 2], Winding)>, plane: DPlane) -> Vec<world::Portal> {
    openings.sort_by_key(|(pair, _)| *pair);
    let portals = openings.chunk_by(|a, b| a.0 == b.0).filter_map(|openings| {
        let mut points: Vec<_> = openings.iter().flat_map(|(_, it)| it.iter().copied()).collect();
        let winding = outline::convex_hull(&mut points, plane.normal, CELL);
        (winding.len() >= 3).then_some(world::Portal { clusters: openings[0].0, plane, winding })
    });
    portals.collect()
}

/// Whether all that lies outside the level's brushes is solid.
pub fn is_sealed(level: &LevelData) -> bool {
    let (world, mut is_sealed) = (level.world(), true);
    for (plane, side) in Cell::of_box(world.bounds.as_f64().grown(MARGIN)).faces() {
        level.drop_polygon(
            world::Child::Node(world.root),
            side,
            -plane.normal,
            CELL,
            &mut |leaf, _| {
                is_sealed &=
                    level.leaves[leaf].contents.intersects(Contents::SOLID | Contents::SKY);
            },
        );
    }
    is_sealed
}
