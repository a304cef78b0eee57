//! The level as a doll's house, behind whatever a step has to show.
//!
//! It is painted leaf by leaf from the back, in the order that the recorded tree gives.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;
use world::{Id, Winding};

use super::svg::{Color, INK, PAPER, Paint, Svg, mix};
use super::view::{LEVEL, Lens, View, middle};
use crate::{Leaf, Part, Recording};

/// Of more polygons than this, the smallest are left out.
const MAX_PIECES: usize = 12_000;

pub const STONE: Color = [229, 225, 215];

/// A part of a wall, and the open leaf that it faces.
struct Piece {
    leaf: Id<Leaf>,
    normal: DVec3,
    winding: Winding,
}

pub struct Scenery {
    /// Shows the whole level.
    pub lens: Lens,
    /// Those that face the eye or stand edge on, furthest first.
    pieces: Vec<Piece>,
    /// The width of a wall's line.
    pub weight: f64,
}

impl Scenery {
    pub fn new(recording: &Recording, view: View) -> Self {
        let walls = recording.walls.iter().map(|wall| &wall.winding);
        let lens = Lens::new(view, recording.bounds.size()).fit(walls, f64::MAX);
        let towards = lens.towards;
        let walls = recording.walls.iter().filter(|wall| wall.plane.normal.dot(towards) > -1e-3);
        let pieces = walls.flat_map(|wall| {
            let normal = wall.plane.normal;
            let pieces = recording.scatter(wall.winding.clone(), normal).into_iter();
            pieces.map(move |(leaf, winding)| Piece { leaf, normal, winding })
        });
        let mut pieces: Vec<_> = pieces.filter(|it| recording.leaves[it.leaf].is_open()).collect();
        pieces.sort_by_cached_key(|piece| std::cmp::Reverse(piece.winding.area() as u64));
        pieces.truncate(MAX_PIECES);
        take_off_the_roof(&mut pieces, recording, towards);
        let rank = ranks(recording, towards);
        pieces.sort_by_key(|piece| rank[piece.leaf.index()]);
        Self { lens, pieces, weight: (lens.scale * 5.0).clamp(0.7, 4.0) }
    }

    /// Paints the whole level, each leaf's walls in its `color`.
    pub fn paint(&self, svg: &mut Svg, color: impl Fn(Id<Leaf>) -> Color) {
        let heights = self.pieces.iter().map(|piece| piece.winding[0].z);
        let (low, high) = heights.fold((f64::MAX, f64::MIN), |(lo, hi), z| (lo.min(z), hi.max(z)));
        let shaded = |piece: &Piece| {
            let depth = (high - piece.winding.center().z) / (high - low).max(1024.0);
            let turn = (1.0 - piece.normal.z.max(0.0)) * (0.22 + 0.1 * piece.normal.x.abs());
            let fill = mix(color(piece.leaf), INK, ((turn + 0.16 * depth) * 50.0).round() / 50.0);
            // A floor's outline only closes the hairs that a renderer leaves between polygons.
            let edge = if piece.normal.z > LEVEL { fill } else { mix(fill, INK, 0.4) };
            Paint::fill(fill).edged(edge, self.weight * 0.3 + 0.2)
        };
        let outlines = self.pieces.iter().map(|it| (shaded(it), self.lens.outline(&*it.winding)));
        let (mut lines, polygons): (Vec<_>, Vec<_>) = outlines.partition(|(_, it)| it.len() < 3);
        for run in polygons.chunk_by(|a, b| a.0 == b.0) {
            svg.shapes(run.iter().map(|(_, outline)| outline), run[0].0);
        }
        if self.lens.view == View::Plan {
            let mut drawn = FxHashSet::default();
            let ends = |line: &[DVec2]| [line[0], line[1]].map(|end| (end * 4.0).as_ivec2());
            lines.retain(|(_, line)| line.len() == 2 && drawn.insert(ends(line)));
            svg.shapes(lines.iter().map(|(_, line)| line), Paint::line(INK, self.weight));
        }
    }

    /// Where the number of `leaf` goes: on its floor, if it has one.
    pub fn place_of(&self, leaf: Id<Leaf>, center: DVec3) -> DVec2 {
        let floors =
            self.pieces.iter().filter(|piece| piece.leaf == leaf && piece.normal.z > LEVEL);
        let corners: Vec<_> = floors.flat_map(|floor| floor.winding.iter()).collect();
        if corners.is_empty() {
            self.lens.point(center)
        } else {
            middle(&self.lens.outline(corners))
        }
    }
}

/// A light shade of `color`, on which dark lines and letters can be read.
pub fn pastel(color: Color) -> Color {
    mix(color, PAPER, 0.45)
}

/// A level that is not sealed keeps its outer skin, which would hide all else.
fn take_off_the_roof(pieces: &mut Vec<Piece>, recording: &Recording, towards: DVec3) {
    let reach = recording.bounds.size().length();
    let is_covered = |piece: &Piece| {
        let from = piece.winding.center() + piece.normal;
        let ray = [from, from + DVec3::splat(0.01), from + towards * reach].into_iter().collect();
        recording.scatter(ray, towards).iter().any(|(leaf, _)| !recording.leaves[*leaf].is_open())
    };
    if recording.leaves[recording.leaf_at(recording.bounds.max - 1.0)].is_open() {
        let covered: Vec<_> = pieces.iter().map(is_covered).collect();
        // A map that is all in the open has no roof to take off.
        if 4 * covered.iter().filter(|&&covered| covered).count() > pieces.len() {
            let mut covered = covered.into_iter();
            pieces.retain(|_| covered.next() == Some(true));
        }
    }
}

/// For each leaf, its place from the back.
fn ranks(recording: &Recording, towards: DVec3) -> Vec<usize> {
    let (mut ranks, mut next) = (vec![0; recording.leaves.len()], 0);
    let mut waiting = vec![recording.root];
    while let Some(part) = waiting.pop() {
        match part {
            Part::Leaf(leaf) => (ranks[leaf.index()], next) = (next, next + 1),
            Part::Split(split) => {
                let split = &recording.splits[split];
                let near = usize::from(split.plane.normal.dot(towards) < 0.0);
                waiting.extend([split.children[near], split.children[1 - near]]);
            }
        }
    }
    ranks
}
