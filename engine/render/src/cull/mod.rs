//! From all the faces of a level to those that may be seen, nearest first.

mod frustum;
mod pvs;
mod tree;

pub(crate) use frustum::{Extent, Frustum};
pub(crate) use pvs::Pvs;
pub(crate) use tree::Tree;
