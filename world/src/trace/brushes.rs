//! A box's path past brushes: each side moves out by the box's reach, and the centre is clipped.

use glam::DVec3;

use super::{Path, Stop, Sweep, TraceObserver};
use crate::{Brush, BrushSide, Child, Id, LevelData, Model};

const SKIN: f64 = Sweep::SKIN as f64;

/// A path that stays this far from a side does not touch it. It is less than the skin, so that a
/// box which has stopped at a slope slides along it, and over its seams, in spite of rounding.
const CLEARANCE: f64 = SKIN / 2.0;

pub(super) fn first_stop(
    level: &LevelData,
    model: &Model,
    path: &Path,
    observer: &mut impl TraceObserver,
) -> Option<Stop> {
    let mut search = Search { level, path, observer, stop: None };
    if level.leaf_brushes.is_empty() {
        // Quake 1's list has no tree, but most brushes are dismissed by their first sides.
        model.brushes.ids().for_each(|brush| search.test(brush));
    } else {
        search.descend(Child::Node(model.root), 0, 0.0, 1.0);
    }
    search.stop
}

struct Search<'a, O> {
    level: &'a LevelData,
    path: &'a Path,
    observer: &'a mut O,
    stop: Option<Stop>,
}

impl<O: TraceObserver> Search<'_, O> {
    /// How far the box reaches from its centre along `normal`.
    fn reach(&self, normal: DVec3) -> f64 {
        self.path.half_axes.iter().map(|axis| axis.dot(normal).abs()).sum()
    }

    /// Visits each leaf that the box touches between the fractions `enter` and `leave`.
    fn descend(&mut self, child: Child, depth: usize, enter: f64, leave: f64) {
        let level = self.level;
        let node = match child {
            Child::Node(node) => &level.nodes[node],
            Child::Leaf(leaf) => {
                let brushes = &level.leaf_brushes[level.leaves[leaf].brushes];
                return brushes.iter().for_each(|&brush| self.test(brush));
            }
        };
        let plane = level.planes[node.plane].as_f64();
        // The extra unit covers the skin, and brushes that the compiler kept to one side.
        let reach = self.reach(plane.normal) + 1.0;
        let (from, to) = (plane.distance(self.path.start), plane.distance(self.path.end));
        let near = usize::from(from < to);
        for side in [near, 1 - near] {
            let sign = if side == 0 { 1.0 } else { -1.0 };
            // How far the box pokes into this side, at each end of the path.
            let (from, to) = (sign * from + reach, sign * to + reach);
            let (enter, leave) = match (from >= 0.0, to >= 0.0) {
                (true, true) => (enter, leave),
                (true, false) => (enter, leave.min(from / (from - to))),
                (false, true) => (enter.max(from / (from - to)), leave),
                (false, false) => continue,
            };
            let has_stopped = self.stop.as_ref().is_some_and(|stop| stop.fraction.max(0.0) < enter);
            if enter <= leave && !has_stopped {
                self.observer.descend(depth, side, self.path.between(enter, leave));
                self.descend(node.children[side], depth + 1, enter, leave);
            }
        }
    }

    fn test(&mut self, brush: Id<Brush>) {
        let fraction = |search: &Self| search.stop.as_ref().map(|stop| stop.fraction);
        let before = fraction(self);
        self.clip(&self.level.brushes[brush]);
        self.observer.brush(brush, fraction(self) != before);
    }

    fn clip(&mut self, brush: &Brush) {
        if !brush.contents.intersects(self.path.mask) || brush.sides.is_empty() {
            return;
        }
        let mut entry: Option<(f64, &BrushSide)> = None;
        let mut leave = 1.0f64;
        for side in &self.level.brush_sides[brush.sides] {
            let plane = self.level.planes[side.plane].as_f64();
            let reach = self.reach(plane.normal);
            let from = plane.distance(self.path.start) - reach;
            let to = plane.distance(self.path.end) - reach;
            if from >= 0.0 {
                if to >= from.min(CLEARANCE) {
                    return;
                }
                let fraction = (from - SKIN) / (from - to);
                if entry.is_none_or(|(latest, _)| fraction > latest) {
                    entry = Some((fraction, side));
                }
            } else if to > 0.0 {
                leave = leave.min(from / (from - to));
            }
        }
        let stop = match entry {
            None => Stop { fraction: f64::NEG_INFINITY, ..Stop::inside(brush.contents) },
            Some((fraction, _)) if fraction >= leave => return,
            Some((fraction, side)) => Stop {
                fraction,
                normal: Some(self.level.planes[side.plane].normal.as_dvec3()),
                contents: brush.contents,
                surface: side.surface,
            },
        };
        if self.stop.as_ref().is_none_or(|known| stop.fraction < known.fraction) {
            self.stop = Some(stop);
        }
    }
}
