//! Tells the inside of a level from the void around it, by flooding a rough tree through its portals.
//!
//! Half of a map's polygons face the void or a closed pocket. Only what an entity can reach goes
//! into the real tree.

pub mod flood_graph;
pub mod leak;

use formats::{Diagnostic, Log};
use glam::DVec3;
use rayon::prelude::*;
use world::{Entity, Game, Id};

use self::flood_graph::{Basin, Dam, Occupant};
use self::leak::Leak;
use crate::Observer;
use crate::csg::{Fragment, Solids};
use crate::epsilon::{CRACK, HAIRLINE, IN_BRUSH, ON_PLANE};
use crate::input::entities::is_set;
use crate::input::fill::Filling;
use crate::record::{Flood, Teller};
use crate::tree::{Leaf, Tree};

/// What the flood found.
pub enum Verdict {
    Sealed(Inside),
    Leaks(Leak),
    /// No entity stands in open space, so there is no telling which side is the inside.
    Unoccupied,
}

/// The part of space that the level keeps.
pub struct Inside {
    tree: Tree,
    /// For each leaf, whether it is open and an entity can get there.
    open: Vec<bool>,
    /// Those leaves, and the detail that they reach into.
    shell: Vec<bool>,
}

/// Floods `tree` from outside, and then from the entities that stayed dry.
pub fn find_inside(
    tree: Tree,
    solids: &Solids,
    entities: &[&Entity],
    game: Game,
    observer: &dyn Observer,
    log: &mut Log,
) -> Verdict {
    let basin = Basin::new(&tree);
    let (occupants, bystanders) = occupants(&tree, solids, entities);
    let tell = |dam: Dam, inside: &[bool], leak: Option<&Leak>| {
        if let Some(teller) = Teller::to(observer) {
            teller.flood(Flood::new(&basin, dam, inside, &occupants, leak));
        }
    };
    let leaks = |dam: Dam, leak: Leak| {
        tell(dam, &[], Some(&leak));
        Verdict::Leaks(leak)
    };

    // Maps were made for compilers that overlook hairlines, and for id's Quake 2 compiler, in
    // which detail seals. Each of these is tried only if the level leaks without it.
    let dams = [(CRACK, false), (HAIRLINE, false), (CRACK, true), (HAIRLINE, true)];
    let dams @ [strict, lenient, _, loosest] = dams.map(|(gap, detail)| Dam { gap, detail });
    let holding = dams.into_iter().find_map(|dam| {
        let void = basin.void(dam, |_, _| {});
        occupants.iter().all(|occupant| !void[occupant.leaf.index()]).then_some((dam, void))
    });
    let Some((dam, void)) = holding else {
        let dam = if game == Game::Quake2 { loosest } else { lenient };
        return leaks(dam, leak::follow(&basin, &occupants, dam, solids));
    };
    if dam.detail {
        let leak = leak::follow(&basin, &occupants, lenient, solids);
        match game {
            Game::Quake1 => return leaks(lenient, leak.through_detail()),
            Game::Quake2 => log.push(leak.sealed_by_detail()),
        }
    } else if dam.gap == HAIRLINE {
        log.push(leak::follow(&basin, &occupants, strict, solids).hairline());
    }

    let seeds = occupants.iter().map(|occupant| occupant.leaf).chain(bystanders);
    let seeds: Vec<_> = seeds.filter(|leaf| !void[leaf.index()]).collect();
    if seeds.is_empty() {
        log.push(unoccupied());
        tell(dam, &[], None);
        return Verdict::Unoccupied;
    }
    let not_void = |portal, leaf: Id<Leaf>| basin.widths[portal] >= dam.gap && !void[leaf.index()];
    let shell = basin.portals.flood(seeds.iter().copied(), not_void);
    let mut open = basin.flood(seeds, Dam { detail: true, ..dam }, |_, _| {});
    if !open.contains(&true) {
        // Every entity is walled in by detail.
        open = tree
            .leaves
            .iter()
            .zip(&shell)
            .map(|(leaf, &kept)| kept && !leaf.filling.is_opaque())
            .collect();
    }
    basin.add_needles(&mut open, &void, solids);
    tell(dam, &open, None);
    Verdict::Sealed(Inside { tree, open, shell })
}

/// The entities that must be sealed in, and the leaves of those that may be anywhere.
fn occupants<'a>(
    tree: &Tree,
    solids: &Solids,
    entities: &[&'a Entity],
) -> (Vec<Occupant<'a>>, Vec<Id<Leaf>>) {
    let (mut occupants, mut bystanders) = (Vec::new(), Vec::new());
    for &entity in entities.iter().filter(|entity| !is_set(entity, "_nofill")) {
        let Some(origin) = entity.origin() else { continue };
        // One that stands on a wall counts as in the wall, on whichever side of it that is.
        let leaf = tree.leaf_at(origin + DVec3::splat(IN_BRUSH * 0.25));
        if solids.filling_at(origin).seals() || tree.leaves[leaf].filling.seals() {
            continue;
        }
        // A brush entity's origin is only a pivot, and a point entity at zero was never placed.
        if entity.brush_model().is_some() || origin == DVec3::ZERO {
            bystanders.push(leaf);
        } else {
            occupants.push(Occupant { entity, origin, leaf });
        }
    }
    (occupants, bystanders)
}

fn unoccupied() -> Diagnostic {
    Diagnostic::warning(
        "no-entity",
        "no entity stands in open space, so the outside is not removed",
    )
    .with_help("place an `info_player_start` inside the level")
}

impl Inside {
    /// What fills `point`, once all that is not inside has been made solid.
    pub fn fill(&self, point: DVec3, filling: Filling) -> Filling {
        let outside = !filling.is_opaque() && !self.open[self.tree.leaf_at(point).index()];
        if outside { Filling::SOLID } else { filling }
    }

    /// Keeps the polygons that face the inside. Structure also stays where detail covers it: it is
    /// what the mapper built to divide the level into clusters.
    pub fn keep(&self, fragments: Vec<Fragment>, solids: &Solids) -> Vec<Fragment> {
        let faces_inside = |fragment: &Fragment| {
            let (brush, side) = solids.source(fragment);
            let (tree, normal) = (&self.tree, side.plane.normal);
            let mut kept = false;
            let mut land = |leaf: Id<Leaf>, _: &_| {
                kept |= self.open[leaf.index()] || !brush.fill.detail && self.shell[leaf.index()];
            };
            // Lifted clear of any wafer that lies on it.
            let lifted =
                fragment.winding.iter().map(|point| point + normal * 2.0 * IN_BRUSH).collect();
            tree.drop_polygon(tree.root, &lifted, normal, ON_PLANE, &mut land);
            kept
        };
        fragments.into_par_iter().with_min_len(64).filter(faces_inside).collect()
    }
}
