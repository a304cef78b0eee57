//! A point's path down a tree: a model's own, or one of its clip hulls.

use super::{Path, Stop, TraceObserver};
use crate::{Child, ClipChild, Contents, DPlane, LevelData};

pub(super) enum Cell<B> {
    Split(DPlane, [B; 2]),
    Filled(Contents),
}

/// A node or a leaf of either kind of tree.
pub(super) trait Branch: Copy {
    fn open(self, level: &LevelData) -> Cell<Self>;
}

impl Branch for Child {
    fn open(self, level: &LevelData) -> Cell<Self> {
        match self {
            Self::Leaf(leaf) => Cell::Filled(level.leaves[leaf].contents),
            Self::Node(node) => {
                let node = &level.nodes[node];
                Cell::Split(level.planes[node.plane].as_f64(), node.children)
            }
        }
    }
}

impl Branch for ClipChild {
    fn open(self, level: &LevelData) -> Cell<Self> {
        match self {
            Self::Leaf(contents) => Cell::Filled(contents),
            Self::Node(node) => {
                let node = &level.clip_nodes[node];
                Cell::Split(level.planes[node.plane].as_f64(), node.children)
            }
        }
    }
}

/// Where `path` first enters a leaf that stops it, less `skin` from the plane that it came through.
pub(super) fn first_stop<B: Branch>(
    level: &LevelData,
    root: B,
    path: &Path,
    skin: f64,
    observer: &mut impl TraceObserver,
) -> Option<Stop> {
    /// A path that ends exactly on a plane may end in the leaf beyond it.
    const PAST_THE_END: f64 = 1.0 + 1e-9;
    let mut branch = root;
    let at_start = loop {
        match branch.open(level) {
            Cell::Split(plane, sides) => {
                branch = sides[usize::from(plane.distance(path.start) < 0.0)]
            }
            Cell::Filled(contents) => break contents,
        }
    };
    if at_start.intersects(path.mask) {
        return Some(Stop::inside(at_start));
    }
    let (entry, contents) = descend(level, (root, 0), path, (0.0, PAST_THE_END), None, observer)?;
    let Some(entry) = entry else { return Some(Stop::inside(contents)) };
    let (from, to) = (entry.distance(path.start), entry.distance(path.end));
    let fraction = (from - skin) / (from - to);
    Some(Stop { fraction, normal: Some(entry.normal), contents, surface: None })
}

/// Follows the part of `path` between the fractions `enter` and `leave`, near side first.
/// `entry` is the plane through which it came into this cell, facing back along the path.
///
/// Each crossing is worked out from the ends of the whole path, so errors do not add up.
fn descend<B: Branch>(
    level: &LevelData,
    (mut branch, mut depth): (B, usize),
    path: &Path,
    (mut enter, leave): (f64, f64),
    mut entry: Option<DPlane>,
    observer: &mut impl TraceObserver,
) -> Option<(Option<DPlane>, Contents)> {
    loop {
        let (plane, sides) = match branch.open(level) {
            Cell::Split(plane, sides) => (plane, sides),
            Cell::Filled(contents) => {
                return contents.intersects(path.mask).then_some((entry, contents));
            }
        };
        let (from, to) = (plane.distance(path.start), plane.distance(path.end));
        let near = usize::from(from < 0.0);
        let crossing = if (from < 0.0) == (to < 0.0) { f64::INFINITY } else { from / (from - to) };
        if crossing >= leave || crossing.is_nan() {
            observer.descend(depth, near, path.between(enter, leave));
            (branch, depth) = (sides[near], depth + 1);
            continue;
        }
        if crossing > enter {
            observer.descend(depth, near, path.between(enter, crossing));
            let below = (sides[near], depth + 1);
            if let Some(stop) = descend(level, below, path, (enter, crossing), entry, observer) {
                return Some(stop);
            }
        }
        if crossing >= enter {
            (enter, entry) = (crossing, Some(if near == 0 { plane } else { plane.flipped() }));
        }
        observer.descend(depth, 1 - near, path.between(enter, leave));
        (branch, depth) = (sides[1 - near], depth + 1);
    }
}
