//! A way to watch a frame being culled and sorted.

use world::{Face, Id, Node};

use crate::Camera;

/// Is told of each step of the walk through the world's tree. `()` is no observer, and costs nothing.
pub trait Observer {
    /// A camera to cull for in place of the one that draws, to see from outside what it keeps.
    /// Faces are still sorted for the eye that draws.
    fn culling_camera(&self) -> Option<Camera> {
        None
    }

    /// A node is reached. Those with nothing of the PVS on or below them never are, nor are those
    /// that only lead to one child. If it is not `in_view`, nothing below it is reached.
    fn node(&mut self, _node: Id<Node>, _in_view: bool) {}

    /// A face of the PVS that looks at the eye is reached, front to back. Returns whether to draw it.
    fn face(&mut self, _face: Id<Face>, in_view: bool) -> bool {
        in_view
    }
}

impl Observer for () {}
