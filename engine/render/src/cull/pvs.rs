//! The potentially visible set of the cluster that the eye is in.

use glam::Vec3;
use world::{Bounds, Child, ClusterSet, Leaf, Level};

#[derive(Default)]
pub(crate) struct Pvs {
    /// `None` where all counts as visible: in solid, outside the world, or with no PVS to go by.
    cluster: Option<u32>,
    row: ClusterSet,
}

impl Pvs {
    /// Follows the eye, or shows all if there is none. Returns whether the set has changed.
    pub fn update(&mut self, level: &Level, eye: Option<Vec3>) -> bool {
        let Some(visibility) = &level.visibility else { return false };
        let cluster = eye.and_then(|eye| level.leaves[level.leaf_at(eye)].cluster);
        if cluster == self.cluster {
            return false;
        }
        self.cluster = cluster;
        if let Some(cluster) = cluster {
            visibility.row_into(cluster, &mut self.row);
        }
        true
    }

    pub fn shows_all(&self) -> bool {
        self.cluster.is_none()
    }

    pub fn shows(&self, leaf: &Leaf) -> bool {
        let own = leaf.cluster == self.cluster;
        self.shows_all() || own || leaf.cluster.is_some_and(|cluster| self.row.contains(cluster))
    }

    /// Whether `bounds` touch a visible leaf.
    pub fn shows_box(&self, level: &Level, bounds: Bounds) -> bool {
        self.shows_all() || self.shows_below(level, Child::Node(level.world().root), bounds)
    }

    fn shows_below(&self, level: &Level, child: Child, bounds: Bounds) -> bool {
        match child {
            Child::Leaf(leaf) => self.shows(&level.leaves[leaf]),
            Child::Node(node) => {
                let node = &level.nodes[node];
                let (least, most) = level.planes[node.plane].distances(bounds);
                (most >= 0.0 && self.shows_below(level, node.children[0], bounds))
                    || (least <= 0.0 && self.shows_below(level, node.children[1], bounds))
            }
        }
    }
}
