//! Tracing a point through a hull: a tree of planes that have been moved out by the size of a box.
//!
//! Our own game has its traces in `world`. These are apart from them because Quake's rules rest on
//! their every quirk: where they stop, and what they say of a start that is inside a wall.

use glam::Vec3;
use world::{Bounds, Child, ClipChild, Contents, Level};

use crate::machine::EntityId;

/// What fills a point, by the numbers that games know.
pub(super) const EMPTY: i32 = -1;
pub(super) const SOLID: i32 = -2;
pub(super) const WATER: i32 = -3;

/// A trace stops this far short of a plane.
const GAP: f64 = 1.0 / 32.0;
/// The low corner of the box that each hull was made for.
const HULL_CORNERS: [Vec3; 3] =
    [Vec3::ZERO, Vec3::new(-16.0, -16.0, -24.0), Vec3::new(-32.0, -32.0, -24.0)];

#[derive(Clone, Copy)]
pub(super) struct Node {
    normal: Vec3,
    dist: f32,
    /// Which axis the normal is, or 3.
    axis: usize,
    /// Front and back. One below 0 is what fills that side.
    children: [i32; 2],
}

impl Node {
    #[inline]
    fn distance(&self, point: Vec3) -> f32 {
        match self.axis {
            0..3 => point[self.axis] - self.dist,
            _ => (self.normal.as_dvec3().dot(point.as_dvec3()) - f64::from(self.dist)) as f32,
        }
    }
}

/// The hulls of all the models of one level.
pub(super) struct Hulls {
    nodes: Vec<Node>,
    roots: Vec<[i32; 3]>,
}

impl Hulls {
    pub fn new(level: &Level) -> Self {
        let node = |plane, children| {
            let world::Plane { normal, dist } = level.planes[plane];
            let axis = Vec3::AXES.iter().position(|&axis| axis == normal).unwrap_or(3);
            Node { normal, dist, axis, children }
        };
        let drawn = |child| match child {
            Child::Node(node) => node.index() as i32,
            Child::Leaf(leaf) => number_of(level.leaves[leaf].contents),
        };
        let clipped = |child| match child {
            ClipChild::Node(node) => (level.nodes.len() + node.index()) as i32,
            ClipChild::Leaf(contents) => number_of(contents),
        };
        let nodes = level.nodes.iter().map(|it| node(it.plane, it.children.map(drawn)));
        let clip_nodes = level.clip_nodes.iter().map(|it| node(it.plane, it.children.map(clipped)));
        let roots = level.models.iter().map(|model| {
            let hull = |number: usize| model.hulls.get(number).map_or(EMPTY, |&root| clipped(root));
            [model.root.index() as i32, hull(0), hull(1)]
        });
        Self { nodes: nodes.chain(clip_nodes).collect(), roots: roots.collect() }
    }

    /// The hull of a model for what has this box, and where to put it for a model at (0, 0, 0).
    pub fn fitting(&self, model: usize, size: Bounds) -> (Hull<'_>, Vec3) {
        let number = match size.max.x - size.min.x {
            ..3.0 => 0,
            ..=32.0 => 1,
            _ => 2,
        };
        (
            Hull { nodes: &self.nodes, root: self.roots[model][number] },
            HULL_CORNERS[number] - size.min,
        )
    }

    pub fn contents(&self, point: Vec3) -> i32 {
        Hull { nodes: &self.nodes, root: self.roots[0][0] }.contents(self.roots[0][0], point)
    }
}

fn number_of(contents: Contents) -> i32 {
    let kinds = [
        (Contents::SKY, -6),
        (Contents::SOLID, SOLID),
        (Contents::LAVA, -5),
        (Contents::SLIME, -4),
        (Contents::WATER, WATER),
    ];
    kinds.iter().find(|kind| contents.contains(kind.0)).map_or(EMPTY, |kind| kind.1)
}

/// The six planes of a solid box.
pub(super) fn box_nodes(bounds: Bounds) -> [Node; 6] {
    std::array::from_fn(|number| {
        let (axis, inside) = (number / 2, if number == 5 { SOLID } else { number as i32 + 1 });
        let (dist, children) = match number % 2 {
            0 => (bounds.max[axis], [EMPTY, inside]),
            _ => (bounds.min[axis], [inside, EMPTY]),
        };
        Node { normal: Vec3::AXES[axis], dist, axis, children }
    })
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trace {
    pub fraction: f32,
    pub end: Vec3,
    /// Of the plane that stopped it.
    pub normal: Vec3,
    pub dist: f32,
    pub hit: Option<EntityId>,
    pub all_solid: bool,
    pub start_solid: bool,
    pub in_open: bool,
    pub in_water: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Hull<'a> {
    pub nodes: &'a [Node],
    pub root: i32,
}

/// A point of a trace, and how far along it that is.
type Stop = (f32, Vec3);

impl Hull<'_> {
    /// With the hull moved to `offset`.
    pub fn trace(&self, start: Vec3, end: Vec3, offset: Vec3) -> Trace {
        let mut trace = Trace { fraction: 1.0, end, all_solid: true, ..Trace::default() };
        self.follow(self.root, (0.0, start - offset), (1.0, end - offset), &mut trace);
        if trace.fraction != 1.0 {
            trace.end += offset;
        }
        trace
    }

    fn contents(&self, mut child: i32, point: Vec3) -> i32 {
        while let Ok(index) = usize::try_from(child) {
            let node = &self.nodes[index];
            child = node.children[usize::from(node.distance(point) < 0.0)];
        }
        child
    }

    /// Returns whether it came through to `to`.
    fn follow(&self, mut child: i32, from: Stop, to: Stop, trace: &mut Trace) -> bool {
        // Go down to the first plane that it crosses, or to a leaf.
        let (node, before, after) = loop {
            let Ok(index) = usize::try_from(child) else {
                trace.start_solid |= child == SOLID;
                trace.all_solid &= child == SOLID;
                trace.in_open |= child == EMPTY;
                trace.in_water |= child < SOLID;
                return true;
            };
            let node = &self.nodes[index];
            let (before, after) = (node.distance(from.1), node.distance(to.1));
            if (before < 0.0) != (after < 0.0) {
                break (node, before, after);
            }
            child = node.children[usize::from(before < 0.0)];
        };
        let is_behind = before < 0.0;
        let short = f64::from(before) + if is_behind { GAP } else { -GAP };
        let mut part = ((short / f64::from(before - after)) as f32).clamp(0.0, 1.0);
        let at = |part: f32| (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part);
        let [near, far] = [is_behind, !is_behind].map(|side| node.children[usize::from(side)]);
        if !self.follow(near, from, at(part), trace) {
            return false;
        }
        if self.contents(far, at(part).1) != SOLID {
            return self.follow(far, at(part), to, trace);
        }
        if trace.all_solid {
            return false;
        }
        (trace.normal, trace.dist) =
            if is_behind { (-node.normal, -node.dist) } else { (node.normal, node.dist) };
        // In a sharp corner, the gap from one wall can be inside another.
        while self.contents(self.root, at(part).1) == SOLID && part >= 0.1 {
            part -= 0.1;
        }
        (trace.fraction, trace.end) = at(part);
        false
    }
}
