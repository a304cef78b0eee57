//! Groups leaves into the clusters that vis works on, so that detail costs it nothing.

use world::PortalGraph;

use crate::epsilon::CELL;
use crate::faces::outline;
use crate::portals::Portals;
use crate::tree::{Child, Tree};

pub struct Clusters {
    /// For each leaf. An opaque leaf has none.
    pub of_leaf: Vec<Option<u32>>,
    pub graph: PortalGraph,
}

/// A cluster is a cell of the tree that only detail cuts further. It is convex, as vis needs.
pub fn gather(tree: &Tree, portals: &Portals) -> Clusters {
    let mut clusters =
        Clusters { of_leaf: vec![None; tree.leaves.len()], graph: PortalGraph::default() };
    clusters.number(tree, tree.root, &mut None);

    let mut crossings = Vec::new();
    for portal in &portals.all {
        let [front, back] =
            portal.leaves.map(|leaf| (clusters.of_leaf[leaf.index()], tree.leaves[leaf].filling));
        if let (Some(a), Some(b)) = (front.0, back.0)
            && a != b
            && front.1.blocks_vis == back.1.blocks_vis
        {
            crossings.push(([a, b], portal));
        }
    }
    crossings.sort_by_key(|(pair, _)| *pair);
    // Only the openings that detail leaves count, so a portal may be smaller than the cells' contact.
    for openings in crossings.chunk_by(|a, b| a.0 == b.0) {
        let (pair, first) = openings[0];
        let plane = tree.nodes[first.node].plane;
        let points = openings.iter().flat_map(|(_, portal)| portal.winding.iter().copied());
        let winding = outline::convex_hull(&mut points.collect::<Vec<_>>(), plane.normal, CELL);
        if winding.len() >= 3 {
            clusters.graph.portals.push(world::Portal { clusters: pair, plane, winding });
        }
    }
    clusters
}

impl Clusters {
    /// `current` is the cluster of the leaves around, once one of them has been found open.
    fn number(&mut self, tree: &Tree, at: Child, current: &mut Option<u32>) {
        match at {
            Child::Node(node) => {
                let node = &tree.nodes[node];
                for child in node.children {
                    let fresh = &mut None;
                    self.number(tree, child, if node.detail { current } else { fresh });
                }
            }
            Child::Leaf(leaf) if !tree.leaves[leaf].filling.is_opaque() => {
                self.of_leaf[leaf.index()] = Some(*current.get_or_insert_with(|| {
                    self.graph.clusters += 1;
                    self.graph.clusters - 1
                }));
            }
            Child::Leaf(_) => {}
        }
    }
}
