//! Finding the leaf that a point is in.

use glam::Vec3;

use crate::{Child, Id, Leaf, LevelData, Model, Node};

impl LevelData {
    /// The leaf of the world that holds `point`.
    pub fn leaf_at(&self, point: Vec3) -> Id<Leaf> {
        self.model_leaf_at(self.world(), point)
    }

    /// The leaf of `model` that holds `point`, which is in the model's own space.
    pub fn model_leaf_at(&self, model: &Model, point: Vec3) -> Id<Leaf> {
        self.leaf_at_observed(model, point, |_, _| {})
    }

    /// The same, and tells `tested` of each node on the way, with how far in front `point` is.
    #[inline]
    pub fn leaf_at_observed(
        &self,
        model: &Model,
        point: Vec3,
        mut tested: impl FnMut(Id<Node>, f32),
    ) -> Id<Leaf> {
        let mut id = model.root;
        loop {
            let node = &self.nodes[id];
            let distance = self.planes[node.plane].distance(point);
            tested(id, distance);
            match node.children[usize::from(distance < 0.0)] {
                Child::Node(next) => id = next,
                Child::Leaf(leaf) => return leaf,
            }
        }
    }
}
