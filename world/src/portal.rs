//! The openings between the convex parts of a level.

use crate::{DPlane, Winding};

/// An opening between two clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    /// The cluster in front of the plane, and the one behind it.
    pub clusters: [u32; 2],
    pub plane: DPlane,
    /// Faces the way that the plane does.
    pub winding: Winding,
}

/// All that visibility needs to know of a level: convex clusters, and the portals between them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PortalGraph {
    pub clusters: u32,
    pub portals: Vec<Portal>,
}
