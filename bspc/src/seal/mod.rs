//! Tells the inside of a level from the void around it, by flooding a rough tree through its portals.
//!
//! Half of a map's polygons face the void or a closed pocket. Only what an entity can reach goes
//! into the real tree.

pub mod flood_graph;
pub mod leak;

use formats::{Diagnostic, Log};
use glam::DVec3;
use rayon::prelude::*;
use world::{DBounds, Entity, Id, Partition};

use self::flood_graph::{Barrier, FloodGraph, Occupant};
use self::leak::Leak;
use crate::csg::{Fragment, Solids};
use crate::epsilon::{CRACK, HAIRLINE, IN_BRUSH, ON_PLANE, WORLD_LIMIT};
use crate::error::CompileError;
use crate::input::Input;
use crate::input::brush::Brush;
use crate::input::fill::{Fill, Filling};
use crate::input::settings::Filled;
use crate::observer::Observer;
use crate::options::Options;
use crate::record::{Flood, Teller};
use crate::tree::{Leaf, Tree, partition};

/// What the flood found.
enum Verdict {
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

/// The inside of the world if it is sealed, and its leak if it may have one. Where it takes more
/// walls to seal it, the world's brushes and their `boundary` are changed.
pub fn enclose(
    input: &mut Input,
    boundary: &mut Vec<Fragment>,
    options: &Options,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<(Option<Inside>, Option<Leak>), CompileError> {
    if input.settings.filled == Filled::Nothing {
        return Ok((None, None));
    }
    let leak = match flood(&Solids::of_tree(input.world()), boundary, input, observer, log)? {
        Verdict::Sealed(inside) => return Ok((Some(inside), None)),
        Verdict::Unoccupied => return Ok((None, None)),
        Verdict::Leaks(leak) => leak,
    };
    let (mut walled, mut retry_log) = (input.world().to_vec(), Log::default());
    if wall_up(&mut walled, &mut retry_log) {
        let solids = Solids::of_tree(&walled);
        let walls = solids.boundary();
        if let Verdict::Sealed(inside) = flood(&solids, &walls, input, observer, &mut retry_log)? {
            (input.models[0], *boundary) = (walled, walls);
            log.append(retry_log);
            return Ok((Some(inside), None));
        }
    }
    if is_model(input) {
        log.push(model_note());
        return Ok((None, None));
    }
    if !options.allow_leak {
        return Err(CompileError::Leak(leak));
    }
    log.push(leak.warning());
    Ok((None, Some(leak)))
}

/// Makes a wall of each brush that is one to other compilers, and says whether there were any.
fn wall_up(brushes: &mut [Brush], log: &mut Log) -> bool {
    let mut any = false;
    for brush in brushes.iter_mut().filter(|brush| brush.fill.is_wall_elsewhere) {
        let is_seen = brush.sides.iter().any(|side| side.is_drawn());
        (brush.fill, any) = (Fill::SOLID, true);
        if is_seen {
            let message =
                "the level leaks through a fence or a pane, so this one is compiled as a wall";
            let warning = Diagnostic::warning("fence-seals", message).at_line(brush.line);
            let help = "seal the level behind it, or make it func_detail_fence";
            log.push(warning.near(brush.bounds.center()).with_help(help));
        }
    }
    any
}

/// Whether the map is a thing to put into a level, such as a box of shells: no player starts in it,
/// and no entity has brushes on all sides but one, as it has in a room with a hole.
fn is_model(input: &Input) -> bool {
    let walls_around = |origin: DVec3| {
        let ways = (0..3).flat_map(|axis| [(axis, WORLD_LIMIT), (axis, -WORLD_LIMIT)]);
        let is_walled = |&(axis, far): &(usize, f64)| {
            let ray = DBounds::around([origin, origin + DVec3::AXES[axis] * far]);
            input.world().iter().any(|brush| brush.bounds.touches(ray))
        };
        ways.filter(is_walled).count()
    };
    let is_outside = |origin: DVec3| {
        input.world().iter().any(|brush| brush.distance(origin) <= 0.0) || walls_around(origin) < 5
    };
    let entities = || input.exported[1..].iter();
    !entities().any(|entity| entity.classname().starts_with("info_player"))
        && entities().filter_map(Entity::origin).all(is_outside)
}

fn model_note() -> Diagnostic {
    Diagnostic::note(
        "model",
        "the map has no start and encloses nothing, so it is compiled as a model",
    )
}

/// Floods a rough tree from outside, and then from the entities that stayed dry.
fn flood(
    solids: &Solids,
    boundary: &[Fragment],
    input: &Input,
    observer: &dyn Observer,
    log: &mut Log,
) -> Result<Verdict, CompileError> {
    let target = input.game.target();
    let tree = partition::for_flooding(solids, boundary, observer)?;
    let graph = FloodGraph::new(&tree);
    let (occupants, bystanders) = occupants(&tree, solids, &input.exported[1..]);
    let tell = |barrier: Barrier, inside: &[bool], leak: Option<&Leak>| {
        if let Some(teller) = Teller::to(observer) {
            teller.flood(Flood::new(&graph, barrier, inside, &occupants, leak));
        }
    };
    let leaks = |barrier: Barrier, leak: Leak| {
        tell(barrier, &[], Some(&leak));
        Ok(Verdict::Leaks(leak))
    };

    // Maps were made for compilers that overlook hairlines, and for id's Quake 2 compiler, in
    // which detail seals. Each of these is tried only if the level leaks without it.
    let barriers = [(CRACK, false), (HAIRLINE, false), (CRACK, true), (HAIRLINE, true)];
    let barriers @ [strict, lenient, _, loosest] =
        barriers.map(|(gap, detail)| Barrier { gap, detail });
    let holding = barriers.into_iter().find_map(|barrier| {
        let void = graph.void(barrier, |_, _| {});
        occupants.iter().all(|occupant| !void[occupant.leaf.index()]).then_some((barrier, void))
    });
    let Some((barrier, void)) = holding else {
        let barrier = if target.detail_seals { loosest } else { lenient };
        return leaks(barrier, leak::follow(&graph, &occupants, barrier, solids));
    };
    if barrier.detail {
        let leak = leak::follow(&graph, &occupants, lenient, solids);
        if !target.detail_seals {
            return leaks(lenient, leak.through_detail());
        }
        log.push(leak.sealed_by_detail());
    } else if barrier.gap == HAIRLINE {
        log.push(leak::follow(&graph, &occupants, strict, solids).hairline());
    }

    let seeds = occupants.iter().map(|occupant| occupant.leaf).chain(bystanders);
    let mut seeds: Vec<_> = seeds.filter(|leaf| !void[leaf.index()]).collect();
    if seeds.is_empty() {
        let is_room =
            |leaf: Id<Leaf>| !void[leaf.index()] && !tree.leaves[leaf].filling.is_opaque();
        let is_model = !tree.leaves.ids().any(is_room) && is_model(input);
        log.push(if is_model { model_note() } else { unoccupied() });
        tell(barrier, &[], None);
        return Ok(Verdict::Unoccupied);
    }
    if input.settings.filled == Filled::Void {
        let is_room =
            |leaf: &Id<Leaf>| !void[leaf.index()] && !tree.leaves[*leaf].filling.is_opaque();
        seeds = tree.leaves.ids().filter(is_room).collect();
    }
    let not_void =
        |portal, leaf: Id<Leaf>| graph.widths[portal] >= barrier.gap && !void[leaf.index()];
    let shell = graph.portals.flood(seeds.iter().copied(), not_void);
    let mut open = graph.flood(seeds, Barrier { detail: true, ..barrier }, |_, _| {});
    // Every entity may be walled in by detail.
    if !open.contains(&true) || !input.settings.fills_detail {
        open = tree
            .leaves
            .iter()
            .zip(&shell)
            .map(|(leaf, &kept)| kept && !leaf.filling.is_opaque())
            .collect();
    }
    graph.add_needles(&mut open, &void, solids);
    tell(barrier, &open, None);
    Ok(Verdict::Sealed(Inside { tree, open, shell }))
}

/// The entities that must be sealed in, and the leaves of those that may be anywhere.
fn occupants<'a>(
    tree: &Tree,
    solids: &Solids,
    entities: &'a [Entity],
) -> (Vec<Occupant<'a>>, Vec<Id<Leaf>>) {
    let (mut occupants, mut bystanders) = (Vec::new(), Vec::new());
    for entity in entities.iter().filter(|entity| !entity.is_set("_nofill")) {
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

/// What fills `point`, once all that is not `inside` has been made solid.
pub fn fill(inside: Option<&Inside>, point: DVec3, filling: Filling) -> Filling {
    match inside {
        Some(Inside { tree, open, .. })
            if !filling.is_opaque() && !open[tree.leaf_at(point).index()] =>
        {
            Filling::SOLID
        }
        _ => filling,
    }
}

impl Inside {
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
