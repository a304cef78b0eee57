//! Tells the inside of a level from the void around it, by flooding a rough tree through its portals.
//!
//! Half of a map's polygons face the void or a closed pocket. Only what an entity can reach goes
//! into the real tree.

use formats::{Diagnostic, Log};
use glam::DVec3;
use rayon::prelude::*;
use world::{Entity, Game, Id};

use crate::Observer;
use crate::csg::{Fragment, Solids};
use crate::epsilon::{CRACK, HAIRLINE, IN_BRUSH, ON_PLANE};
use crate::leak::{self, Leak};
use crate::portal::{self, Portals};
use crate::record::{Flood, Teller};
use crate::source::is_set;
use crate::tree::{Filling, Leaf, Tree};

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

/// A rough tree, made ready for flooding.
pub struct Basin<'a> {
    pub tree: &'a Tree,
    pub portals: Portals,
    pub widths: Vec<f64>,
    pub outermost: Vec<Id<Leaf>>,
}

/// What stops a flood.
#[derive(Clone, Copy)]
pub struct Dam {
    /// Portals narrower than this.
    pub gap: f64,
    /// Solid detail.
    pub detail: bool,
}

/// An entity that stands in open space.
pub struct Occupant<'a> {
    pub entity: &'a Entity,
    pub origin: DVec3,
    pub leaf: Id<Leaf>,
}

impl Basin<'_> {
    pub fn stops(&self, leaf: Id<Leaf>, dam: Dam) -> bool {
        let filling = self.tree.leaves[leaf].filling;
        filling.seals() || dam.detail && filling.is_opaque()
    }

    /// `enter` hears of each portal by which the flood first comes to a leaf.
    fn flood(
        &self,
        seeds: impl IntoIterator<Item = Id<Leaf>>,
        dam: Dam,
        mut enter: impl FnMut(usize, Id<Leaf>),
    ) -> Vec<bool> {
        let seeds = seeds.into_iter().filter(|&leaf| !self.stops(leaf, dam));
        self.portals.flood(seeds, |portal, leaf| {
            let passes = self.widths[portal] >= dam.gap && !self.stops(leaf, dam);
            if passes {
                enter(portal, leaf);
            }
            passes
        })
    }

    /// The leaves that the flood from outside reaches.
    pub fn void(&self, dam: Dam, enter: impl FnMut(usize, Id<Leaf>)) -> Vec<bool> {
        self.flood(self.outermost.iter().copied(), dam, enter)
    }

    /// Adds to `reached` the leaves that are too slender to have a wide portal, but stand in the
    /// open and not in a crack between brushes.
    fn add_needles(&self, reached: &mut [bool], void: &[bool], solids: &Solids) {
        let in_the_open = |leaf: Id<Leaf>| {
            let Leaf { center, filling, .. } = self.tree.leaves[leaf];
            let blocked = |step: DVec3| solids.filling_at(center + step * HAIRLINE).is_opaque();
            !filling.is_opaque()
                && self.portals.around(leaf).all(|(portal, _)| self.widths[portal] < HAIRLINE)
                && !DVec3::AXES.into_iter().any(|axis| blocked(axis) && blocked(-axis))
        };
        let seeds = self.tree.leaves.ids().filter(|leaf| reached[leaf.index()]);
        let grown = self.portals.flood(seeds, |_, leaf| !void[leaf.index()] && in_the_open(leaf));
        reached.copy_from_slice(&grown);
    }
}

pub fn find_inside(
    tree: Tree,
    solids: &Solids,
    entities: &[&Entity],
    game: Game,
    observer: &dyn Observer,
    log: &mut Log,
) -> Verdict {
    let portals = portal::cut(&tree, |filling| !filling.seals());
    let widths = portals.all.par_iter().map(|portal| portal::width(&portal.winding)).collect();
    let basin = Basin { outermost: portal::outermost(&tree), tree: &tree, portals, widths };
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
    let dams = dams.map(|(gap, detail)| Dam { gap, detail });
    let holding = dams.into_iter().find_map(|dam| {
        let void = basin.void(dam, |_, _| {});
        occupants.iter().all(|occupant| !void[occupant.leaf.index()]).then_some((dam, void))
    });
    let Some((dam, void)) = holding else {
        let dam = dams[if game == Game::Quake2 { 3 } else { 1 }];
        return leaks(dam, leak::follow(&basin, &occupants, dam, solids));
    };
    if dam.detail {
        let leak = leak::follow(&basin, &occupants, dams[1], solids);
        match game {
            Game::Quake1 => return leaks(dams[1], leak.through_detail()),
            Game::Quake2 => log.push(leak.sealed_by_detail()),
        }
    } else if dam.gap == HAIRLINE {
        log.push(leak::follow(&basin, &occupants, dams[0], solids).hairline());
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
