//! Finds the way by which an entity gets out, and the gap that lets it.

use std::collections::{BinaryHeap, VecDeque};

use formats::{Coordinates, Diagnostic};
use glam::DVec3;
use world::Id;

use crate::csg::Solids;
use crate::input::brush::Brush;
use crate::seal::flood_graph::{Barrier, FloodGraph, Occupant};
use crate::tree::Leaf;

/// A way from an entity to the void.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leak {
    /// The class name of the entity.
    pub entity: String,
    /// The entity's line.
    pub line: u32,
    /// From the entity to the void, through open space.
    pub trail: Vec<DVec3>,
    /// The narrowest place on the way, which is most likely the hole.
    pub gap: DVec3,
    /// The lines of the two brushes nearest to the gap.
    pub gap_lines: Vec<u32>,
    /// Only detail brushes close the gap.
    pub through_detail: bool,
}

/// The shortest of the widest ways out. `barrier` must not hold all of `occupants` in.
pub(crate) fn follow(
    graph: &FloodGraph,
    occupants: &[Occupant],
    barrier: Barrier,
    solids: &Solids,
) -> Leak {
    let mut occupied = vec![None; graph.tree.leaves.len()];
    occupants.iter().rev().for_each(|occupant| occupied[occupant.leaf.index()] = Some(occupant));
    let is_occupied = |leaf: Id<Leaf>| occupied[leaf.index()].is_some();
    let barrier = Barrier { gap: widest_way(graph, barrier, is_occupied), ..barrier };
    let (leaf, way, last) = shortest_way(graph, barrier, is_occupied);
    let occupant = occupied[leaf.index()].unwrap_or(&occupants[0]);

    let center = |portal: &usize| graph.portals.all[*portal].winding.center();
    let mut trail = vec![occupant.origin];
    trail.extend(way.iter().map(center));
    trail.push(graph.tree.leaves[last].center);
    let narrowest = way.iter().min_by(|a, b| graph.widths[**a].total_cmp(&graph.widths[**b]));
    let gap = narrowest.map_or(occupant.origin, center);
    let gap_lines = if way.is_empty() { Vec::new() } else { nearest_walls(solids, gap) };
    let (entity, line) = (occupant.entity.classname().to_owned(), occupant.entity.line);
    Leak { entity, line, trail, gap, gap_lines, through_detail: false }
}

/// The width of the widest thing that can get from the void to a goal.
fn widest_way(graph: &FloodGraph, barrier: Barrier, is_goal: impl Fn(Id<Leaf>) -> bool) -> f64 {
    let mut seen = vec![false; graph.tree.leaves.len()];
    // The bits of a positive number sort as the number does.
    let start = graph.outermost.iter().map(|&leaf| (f64::MAX.to_bits(), leaf));
    let mut open: BinaryHeap<_> = start.collect();
    while let Some((width, leaf)) = open.pop() {
        if graph.stops(leaf, barrier) || std::mem::replace(&mut seen[leaf.index()], true) {
            continue;
        }
        if is_goal(leaf) {
            return f64::from_bits(width);
        }
        let steps = graph.portals.around(leaf);
        open.extend(steps.map(|(portal, next)| (width.min(graph.widths[portal].to_bits()), next)));
    }
    barrier.gap
}

/// The goal nearest to the void, the portals from there outwards, and the leaf where they end.
fn shortest_way(
    graph: &FloodGraph,
    barrier: Barrier,
    is_goal: impl Fn(Id<Leaf>) -> bool,
) -> (Id<Leaf>, Vec<usize>, Id<Leaf>) {
    let mut seen = vec![false; graph.tree.leaves.len()];
    let mut came_by = vec![None; graph.tree.leaves.len()];
    let mut open: VecDeque<_> =
        graph.outermost.iter().copied().filter(|&leaf| !graph.stops(leaf, barrier)).collect();
    open.iter().for_each(|leaf| seen[leaf.index()] = true);
    let mut goal = graph.outermost[0];
    while let Some(leaf) = open.pop_front() {
        goal = leaf;
        if is_goal(leaf) {
            break;
        }
        for (portal, next) in graph.portals.around(leaf) {
            let passes = graph.widths[portal] >= barrier.gap && !graph.stops(next, barrier);
            if passes && !std::mem::replace(&mut seen[next.index()], true) {
                came_by[next.index()] = Some((portal, leaf));
                open.push_back(next);
            }
        }
    }
    let (mut way, mut at) = (Vec::new(), goal);
    while let Some((portal, before)) = came_by[at.index()] {
        way.push(portal);
        at = before;
    }
    (goal, way, at)
}

fn nearest_walls(solids: &Solids, place: DVec3) -> Vec<u32> {
    let distance = |brush: &Brush| {
        brush.distance(place).max(place.distance(place.clamp(brush.bounds.min, brush.bounds.max)))
    };
    let walls = solids.brushes.iter().filter(|brush| brush.fill.seals() && brush.line != 0);
    let mut walls: Vec<_> = walls.map(|brush| (distance(brush), brush.line)).collect();
    walls.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut lines: Vec<_> = walls.iter().take(2).map(|(_, line)| *line).collect();
    lines.sort_unstable();
    lines
}

impl Leak {
    /// The error that tells a mapper of this leak.
    pub fn error(&self) -> Diagnostic {
        self.explain(Diagnostic::error("leak", self.headline()))
    }

    /// The same as a warning, for a compile that goes on.
    pub fn warning(&self) -> Diagnostic {
        self.explain(Diagnostic::warning("leak", self.headline()))
    }

    fn headline(&self) -> String {
        let (entity, origin) = (&self.entity, Coordinates(self.trail[0]));
        format!("the level leaks: `{entity}` at {origin} can reach the void")
    }

    fn explain(&self, message: Diagnostic) -> Diagnostic {
        let message = message.at_line(self.line).in_entity(&self.entity).near(self.trail[0]);
        let message = message.with_note(match self.trail.len() {
            ..=2 => "nothing stands between it and the void: is it outside the level?".to_owned(),
            _ => format!("the gap is near {}{}", Coordinates(self.gap), self.between()),
        });
        if !self.through_detail {
            return message;
        }
        message.with_note(
            "only detail brushes close the gap, and func_detail does not seal a Quake 1 level: \
             put a world brush behind them, or move them into the world",
        )
    }

    fn between(&self) -> String {
        match self.gap_lines[..] {
            [a, b] => format!(", between the brushes at lines {a} and {b}"),
            [a] => format!(", by the brush at line {a}"),
            _ => String::new(),
        }
    }

    pub(crate) fn through_detail(self) -> Self {
        Self { through_detail: true, ..self }
    }

    pub(crate) fn sealed_by_detail(&self) -> Diagnostic {
        self.at_gap("sealed-by-detail", "only detail brushes seal the level")
            .with_help("it compiles, but a world brush behind them would let vis hide more")
    }

    pub(crate) fn hairline(&self) -> Diagnostic {
        self.at_gap("hairline-gap", "a hairline gap to the void is taken as closed")
            .with_help("snap the brushes to the grid, or the gap may show as a line of sparkles")
    }

    fn at_gap(&self, code: &'static str, what: &str) -> Diagnostic {
        let line = self.gap_lines.first().copied().unwrap_or(0);
        Diagnostic::warning(code, format!("{what}{}", self.between())).at_line(line).near(self.gap)
    }
}
