//! Finding the leaf that a point is in.

use glam::Vec3;

use crate::{Child, Id, Leaf, LevelData, Model};

impl LevelData {
    /// The leaf of the world that holds `point`.
    pub fn leaf_at(&self, point: Vec3) -> Id<Leaf> {
        self.model_leaf_at(self.world(), point)
    }

    /// The leaf of `model` that holds `point`, which is in the model's own space.
    pub fn model_leaf_at(&self, model: &Model, point: Vec3) -> Id<Leaf> {
        let mut node = &self.nodes[model.root];
        loop {
            let behind = self.planes[node.plane].distance(point) < 0.0;
            match node.children[usize::from(behind)] {
                Child::Node(next) => node = &self.nodes[next],
                Child::Leaf(leaf) => return leaf,
            }
        }
    }
}
