//! What the world's portals are for: its clusters, its areas, and the view through its fences.

use formats::Log;
use world::{Contents, Layout};

use super::area::{self, Areas};
use super::{Portals, cluster};
use crate::csg::Solids;
use crate::faces::face::Faces;
use crate::faces::fence;
use crate::input::Input;
use crate::observer::Observer;
use crate::record::Teller;
use crate::tree::Tree;

/// How the world's leaves hang together.
pub struct Links {
    /// Of each leaf.
    pub clusters: Vec<Option<u32>>,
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
    let (clusters, teller) = (cluster::number(tree), Teller::to(observer));
    let has_fences = || tree.leaves.iter().any(|it| it.filling.contents.contains(Contents::WINDOW));
    // Vis cuts its own portals, from the finished level.
    let is_needed = match input.game.target().layout {
        Layout::Quake1 => has_fences(),
        Layout::Quake2 => !input.doorways.is_empty(),
    };
    let portals = match is_needed || teller.is_some() {
        true => super::cut(tree, |filling| !filling.is_opaque()),
        false => Portals::new(Vec::new(), tree.leaves.len()),
    };
    if let Some(teller) = teller {
        teller.portals(&portals, &clusters);
    }
    let mut areas = None;
    match input.game.target().layout {
        Layout::Quake1 => fence::show_through(tree, &portals, faces),
        Layout::Quake2 => areas = Some(area::flood(tree, &portals, solids, &input.doorways, log)),
    }
    Links { clusters, areas }
}
