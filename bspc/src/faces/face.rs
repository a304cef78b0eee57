//! A face, as the compiler holds it.

use glam::DVec3;
use world::{Id, Surface};

use crate::input::fill::Substance;
use crate::tree::{Leaf, Node};

/// The faces of one model, in the order of their nodes.
pub struct Faces {
    pub faces: Vec<Face>,
    pub vertices: Vec<DVec3>,
}

#[derive(Clone)]
pub struct Face {
    pub kind: Kind,
    /// Its entity in the map.
    pub entity: u32,
    pub line: u32,
    /// Indices into the vertices.
    pub corners: Vec<u32>,
    /// The open leaves that it looks into.
    pub leaves: Vec<Id<Leaf>>,
}

/// What polygons must have in common to be merged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub node: Id<Node>,
    /// It faces the back of the node's plane.
    pub back: bool,
    pub surface: Id<Surface>,
    pub substance: Substance,
    /// Equal for entities that are lit by the same keys.
    pub lit_like: u32,
}
