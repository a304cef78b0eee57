//! Finds a level's waypoints and tries the ways between them, once.

use glam::{DVec3, IVec3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use world::{Bounds, Contents, Id, Leaf, Level, PLAYER_BOX, Sweep, Trace, Winding};

use super::portals::{is_open, leaves_in, portals};
use super::tread::{Terrain, sweep};
use super::{Gate, Link, Ways, reach_around};
use crate::Obstacles;
use crate::cast::{Cast, Mover, MoverKind};
use crate::octree::Octree;
use crate::slide::STEP_HEIGHT;

/// Between the waypoints of one wide portal, and of one large leaf.
const SPACING: f32 = 112.0;
/// However wide it is.
const MOST_ACROSS: f32 = 24.0;
/// Waypoints in one cell of this size become one.
const GRAIN: f32 = 40.0;
const LONGEST_LINK: f32 = 512.0;
/// A waypoint is linked to the nearest that can be walked to in each of eight directions. That
/// keeps routes nearly straight with few links, and this many are tried in each.
const TRIES: u8 = 3;

pub(super) fn survey(level: &Level, cast: &Cast, obstacles: &Obstacles) -> Ways {
    let movers = Movers::new(level, cast);
    let trace = |sweep: &Sweep| movers.shorten(sweep, obstacles.shorten(sweep, level.trace(sweep)));
    let terrain = Terrain { level, trace };

    // The narrowest first, so that it is a doorway's middle that others are merged into.
    let mut marks: Vec<_> = portals(level).iter().flat_map(sill_marks).collect();
    marks.sort_by(|a, b| a.1.total_cmp(&b.1));
    let open = level.leaves.ids().filter(|&leaf| is_open(&level.leaves[leaf]));
    let middles = open.flat_map(|leaf| floor_marks(level, leaf));
    let marks: Vec<_> = marks.into_iter().map(|mark| (mark.0, 0.0)).chain(middles).collect();
    let stands = marks.par_iter().filter_map(|&(mark, depth)| stand_near(&terrain, mark, depth));
    let (mut ways, leaves) = gather(level, stands.collect());

    let walks = |from: usize, to: usize| terrain.leads(ways.points[from], ways.points[to], 2.0);
    let nearest = |from: usize| nearest_walks(&ways, from, &leaves[from], |to| walks(from, to));
    let onward: Vec<_> = (0..leaves.len()).into_par_iter().map(nearest).collect();
    let pairs = onward.iter().enumerate().flat_map(|(a, ends)| ends.iter().map(move |&b| (a, b)));
    let pairs: Vec<_> = pairs.collect();
    let back = pairs.par_iter().map(|&(a, b)| (b, a));
    let back: Vec<_> = back.filter(|&(b, a)| !onward[b].contains(&a) && walks(b, a)).collect();

    ways.links_to = vec![Vec::new(); ways.points.len()];
    for (from, to) in pairs.into_iter().chain(back) {
        let (start, end) = (ways.points[from], ways.points[to]);
        let (length, gate) = (start.distance(end) as u32 + 1, movers.gate(start, end));
        ways.links_to[to].push(Link { from: from as u32, length, gate });
    }
    ways
}

/// Places on the lower edge of a portal, each with the width of the opening.
fn sill_marks((portal, normal): &(Winding, DVec3)) -> Vec<(Vec3, f32)> {
    let edges = || portal.edges().map(|(a, b)| (a.as_vec3(), b.as_vec3()));
    if normal.z.abs() > 0.7 {
        // A level portal is crossed where a ramp comes up through it, which is at one of its edges.
        return edges().map(|(a, b)| (a.midpoint(b), f32::MAX)).collect();
    }
    let across = normal.as_vec3().xy().perp().normalize().extend(0.0);
    let ends = edges().map(|edge| edge.0.dot(across));
    let (left, right) = ends.fold((f32::MAX, f32::MIN), |(lo, hi), at| (lo.min(at), hi.max(at)));
    let lowest_at = |at: f32| {
        let crossings = edges().filter_map(|(a, b)| {
            let part = (at - a.dot(across)) / (b - a).dot(across);
            (0.0..=1.0).contains(&part).then(|| a.lerp(b, part))
        });
        crossings.min_by(|a, b| a.z.total_cmp(&b.z))
    };
    spread(left, right).filter_map(lowest_at).map(|mark| (mark, right - left)).collect()
}

/// Places within a leaf, each with how far below it the leaf's floor may be.
fn floor_marks(level: &Level, leaf: Id<Leaf>) -> impl Iterator<Item = (Vec3, f32)> {
    let Bounds { min, max } = level.leaves[leaf].bounds;
    let grid = spread(min.x, max.x).flat_map(move |x| spread(min.y, max.y).map(move |y| (x, y)));
    grid.filter_map(move |(x, y)| {
        let heights = [min.z + 1.0, min.z.midpoint(max.z)].map(|z| Vec3::new(x, y, z));
        let mark = heights.into_iter().find(|&mark| level.leaf_at(mark) == leaf)?;
        Some((mark, mark.z - min.z))
    })
}

/// The middles of equal parts of a span.
fn spread(low: f32, high: f32) -> impl Iterator<Item = f32> {
    let parts = ((high - low) / SPACING).ceil().clamp(0.0, MOST_ACROSS);
    (0..parts as u32).map(move |part| low + (high - low) * (part as f32 + 0.5) / parts)
}

/// Where a box stands with its feet near `mark`, or up to `depth` lower, beside it if need be.
fn stand_near(terrain: &Terrain<impl Fn(&Sweep) -> Trace>, mark: Vec3, depth: f32) -> Option<Vec3> {
    const ASIDE: [[i8; 2]; 9] =
        [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];
    let Bounds { min, max } = PLAYER_BOX;
    let starts = ASIDE.into_iter().flat_map(|aside| {
        let aside = Vec2::from(aside.map(f32::from)) * (max.x + 1.0);
        [STEP_HEIGHT, 1.0].map(|lift| mark + aside.extend(lift - min.z))
    });
    let mut starts = starts.filter(|&it| !terrain.level.contents_at(it).contains(Contents::SOLID));
    let start = starts.find(|&start| !terrain.go(start, Vec3::ZERO).start_solid)?;
    terrain.floor(start, 2.0 * STEP_HEIGHT + depth)
}

/// Makes waypoints of places, and lists the leaves of each.
fn gather(level: &Level, places: Vec<Vec3>) -> (Ways, Vec<Vec<Id<Leaf>>>) {
    let mut ways = Ways { in_leaf: vec![Vec::new(); level.leaves.len()], ..Ways::default() };
    let (mut cells, mut leaves) = (FxHashMap::<IVec3, usize>::default(), Vec::new());
    for place in places {
        let point = *cells.entry((place / GRAIN).floor().as_ivec3()).or_insert_with(|| {
            ways.points.push(place);
            leaves.push(Vec::new());
            leaves.len() - 1
        });
        for leaf in leaves_in(level, reach_around(place)) {
            if !leaves[point].contains(&leaf) {
                leaves[point].push(leaf);
                ways.in_leaf[leaf.index()].push(point as u32);
            }
        }
    }
    (ways, leaves)
}

/// Of the waypoints that share a leaf with this one, those that it is to be linked to.
fn nearest_walks(
    ways: &Ways,
    from: usize,
    leaves: &[Id<Leaf>],
    walks_to: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let here = ways.points[from];
    let mut tries = [TRIES; 8];
    let mut near = ways.nearest_first(leaves, here);
    near.retain(|&to| {
        let way = ways.points[to] - here;
        let is_too_steep = way.z.abs() > STEP_HEIGHT + 1.5 * way.xy().length();
        // The eighths are turned a little, so that the axes do not lie on their borders.
        let turned = way.xy().rotate(Vec2::new(12.0, 5.0));
        let [a, b, c] = [turned.x > 0.0, turned.y > 0.0, turned.x.abs() > turned.y.abs()];
        let left = &mut tries[usize::from(a) << 2 | usize::from(b) << 1 | usize::from(c)];
        if to == from || *left == 0 || is_too_steep || way.length() > LONGEST_LINK {
            return false;
        }
        let is_linked = walks_to(to);
        *left = if is_linked { 0 } else { *left - 1 };
        is_linked
    });
    near
}

/// The movers as they are at the start. What moves freely is left for an enemy to bump into.
struct Movers<'a> {
    level: &'a Level,
    cast: &'a Cast,
    /// Those that are taken for a part of the level: what never moves, and what is walked on.
    fixed: Octree<Id<Mover>>,
    /// Those that bar a way or not, as play goes.
    gates: Octree<Gate>,
}

impl<'a> Movers<'a> {
    fn new(level: &'a Level, cast: &'a Cast) -> Self {
        let (mut fixed, mut gates) = (Vec::new(), Vec::new());
        for (id, mover) in cast.movers.ids().zip(cast.movers.iter()).filter(|it| it.1.solid) {
            let at = |stop: usize| mover.bounds_at(mover.stops[stop].pose).grown(1.0);
            let is_flat = mover.bounds.size().z < mover.bounds.size().xy().min_element() / 2.0;
            let is_named = level.entities[mover.entity.index()].get("targetname").is_some();
            match mover.kind {
                MoverKind::Lift => fixed.push((at(mover.first_stop), id)),
                MoverKind::Wall if !is_named => fixed.push((at(mover.first_stop), id)),
                MoverKind::Pendulum(_) | MoverKind::Crate { .. } | MoverKind::Train => {}
                _ if is_flat => fixed.push((at(mover.first_stop), id)),
                MoverKind::Door
                | MoverKind::SecretDoor
                | MoverKind::Breakable
                | MoverKind::Wall => {
                    gates.extend((0..mover.stops.len()).map(|stop| (at(stop), (id, stop as u8))));
                }
                _ => {}
            }
        }
        let mut movers = Self { level, cast, fixed: Octree::default(), gates: Octree::default() };
        movers.fixed.fill(fixed);
        movers.gates.fill(gates);
        movers
    }

    fn trace(&self, id: Id<Mover>, stop: usize, sweep: &Sweep) -> Trace {
        let mover = &self.cast.movers[id];
        mover.model.map_or(Trace::clear(sweep), |model| {
            let placement = mover.stops[stop].pose.placement();
            self.level.trace_model(&self.level.models[model], &placement, sweep)
        })
    }

    fn shorten(&self, sweep: &Sweep, known: Trace) -> Trace {
        let near = self.fixed.touching(sweep.bounds());
        let traces = near.map(|id| self.trace(id, self.cast.movers[id].first_stop, sweep));
        traces.fold(known, |first, trace| if trace.is_before(&first) { trace } else { first })
    }

    /// What stands across a way. The lip of an open door is low enough to step over.
    fn gate(&self, from: Vec3, to: Vec3) -> Option<Gate> {
        let way = sweep(from, to);
        let shape = Bounds::new(way.shape.min + Vec3::Z * STEP_HEIGHT, way.shape.max);
        let middle = Sweep::ray(from + shape.center(), to + shape.center(), way.mask);
        let bars = |&(id, stop): &Gate| match stop {
            0 => self.trace(id, 0, &way).hit(),
            _ => self.trace(id, stop.into(), &middle).hit(),
        };
        let near = self.gates.touching(Sweep { shape, ..way }.bounds());
        near.filter(bars).min_by_key(|&(id, stop)| (stop, id))
    }
}
