//! From all the faces of a level to those that may be seen, nearest first.

mod frustum;
mod pvs;
mod tree;

pub(crate) use frustum::Extent;
pub use frustum::Frustum;
pub(crate) use pvs::Pvs;
pub(crate) use tree::Tree;
