//! What the world's portals are for: its clusters, its areas, and the view through its fences.

use formats::Log;
use world::Layout;

use super::area::{self, Areas};
use super::cluster::{self, Clusters};
use crate::csg::Solids;
use crate::faces::face::Faces;
use crate::faces::fence;
use crate::input::Input;
use crate::observer::Observer;
use crate::record::Teller;
use crate::tree::Tree;

/// How the world's leaves hang together.
pub struct Links {
    pub clusters: Clusters,
    /// Only in Quake 2.
    pub areas: Option<Areas>,
}

pub fn world(
    tree: &Tree,
    solids: &Solids,
    faces: &mut Faces,
    input: &Input,
    observer: &dyn Observer,
    log: &mut Log,
) -> Links {
    let portals = super::cut(tree, |filling| !filling.is_opaque());
    let clusters = cluster::gather(tree, &portals);
    if let Some(teller) = Teller::to(observer) {
        teller.portals(&portals, &clusters.of_leaf);
    }
    let mut areas = None;
    match input.game.target().layout {
        Layout::Quake1 => fence::show_through(tree, &portals, faces),
        Layout::Quake2 => areas = Some(area::flood(tree, &portals, solids, &input.doorways, log)),
    }
    Links { clusters, areas }
}
