//! A tree of boxes with sixteen children to a node, and the beams that are sent through it.
//!
//! A node is tested against the beam around a whole packet of rays, all its children at once, so
//! the cost of finding what is in the way is shared by sixteen rays and sixteen boxes.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use super::lanes::{LANES, LaneSet, Lanes, Wide, each_lane, lanes_of, load};

/// The least and the greatest corner of a box.
pub type Span = [Vec3A; 2];

/// Far outside any level, and still finite when divided by [`LEAST_STEP`].
const FAR: f32 = 1e18;
/// Stands in for a step of zero along an axis, so that nothing is divided by it.
const LEAST_STEP: f32 = 1e-12;
pub const NOTHING: Span = [Vec3A::splat(FAR), Vec3A::splat(-FAR)];
/// Below this depth ranges are halved by count, which keeps the tree within [`MAX_DEPTH`].
const FREE_DEPTH: usize = 8;
const MAX_DEPTH: usize = 16;

#[inline]
pub fn union(a: Span, b: Span) -> Span {
    [a[0].min(b[0]), a[1].max(b[1])]
}

#[inline]
pub fn grown(span: Span, by: f32) -> Span {
    [span[0] - by, span[1] + by]
}

pub fn around(points: impl IntoIterator<Item = Vec3>) -> Span {
    points.into_iter().fold(NOTHING, |all, point| union(all, [point.into(); 2]))
}

#[derive(Clone)]
#[repr(align(64))]
pub struct Node {
    /// The least x, y and z of each child, then the greatest.
    sides: [Lanes; 6],
    pub children: [u32; LANES],
    /// The children that are items; the others are nodes.
    items: LaneSet,
}

impl Node {
    pub const EMPTY: Self = {
        let (low, high) = ([FAR; LANES], [-FAR; LANES]);
        Self { sides: [low, low, low, high, high, high], children: [0; LANES], items: 0 }
    };

    #[inline]
    pub fn set(&mut self, slot: usize, span: Span, child: u32) {
        let sides = span.map(|corner| corner.to_array());
        self.sides.iter_mut().zip(sides.as_flattened()).for_each(|(all, &side)| all[slot] = side);
        self.children[slot] = child;
    }
}

/// A region that can tell which children of a node it touches.
pub trait Region<S: Simd> {
    fn touches(&self, simd: S, node: &Node) -> LaneSet;
}

impl<S: Simd> Region<S> for Span {
    #[inline(always)]
    fn touches(&self, simd: S, node: &Node) -> LaneSet {
        let mut gap = Wide::splat(simd, -FAR);
        let [low, high] = self;
        for axis in 0..3 {
            gap = gap.max(load(simd, &node.sides[axis]) - high[axis]);
            gap = gap.max(-load(simd, &node.sides[axis + 3]) + low[axis]);
        }
        lanes_of(gap.simd_le(0.0))
    }
}

/// The space swept by a box whose two corners each move in a straight line. It can narrow to a
/// lamp, run parallel to the sun, or spread.
pub struct Beam {
    start: [[f32; 3]; 2],
    inverse_step: [[f32; 3]; 2],
    /// Infinity where a side limits how soon a box is reached, minus infinity where how late.
    role: [[f32; 3]; 2],
    pub length: f32,
}

#[inline(always)]
fn inverse(step: Vec3A) -> Vec3A {
    Vec3A::select(step.abs().cmplt(Vec3A::splat(LEAST_STEP)), Vec3A::splat(LEAST_STEP), step)
        .recip()
}

impl Beam {
    #[inline(always)]
    pub fn new(start: Span, step: Span, length: f32) -> Self {
        let inverse = [inverse(step[0]), inverse(step[1])];
        let role = [inverse[0] * f32::NEG_INFINITY, inverse[1] * f32::INFINITY];
        Self {
            start: [start[0].into(), start[1].into()],
            inverse_step: [inverse[0].into(), inverse[1].into()],
            role: [role[0].into(), role[1].into()],
            length,
        }
    }
}

impl<S: Simd> Region<S> for Beam {
    #[inline(always)]
    fn touches(&self, simd: S, node: &Node) -> LaneSet {
        let (mut enter, mut leave) = (Wide::splat(simd, 0.0), Wide::splat(simd, self.length));
        for axis in 0..3 {
            for corner in 0..2 {
                let side = load(simd, &node.sides[axis + 3 * (1 - corner)]);
                let time = (side - self.start[corner][axis]) * self.inverse_step[corner][axis];
                enter = enter.max(time.min(self.role[corner][axis]));
                leave = leave.min(time.max(self.role[corner][axis]));
            }
        }
        lanes_of(enter.simd_le(leave))
    }
}

pub struct Bvh {
    /// The first is the root.
    nodes: Vec<Node>,
}

/// A walk through the items that a region touches.
pub struct Walk<'a> {
    nodes: &'a [Node],
    node: &'a Node,
    items: LaneSet,
    /// Nodes above, each with its children that are still to be visited.
    stack: [(u32, LaneSet); MAX_DEPTH],
    depth: usize,
}

impl Walk<'_> {
    #[inline(always)]
    fn enter<S: Simd>(&mut self, simd: S, region: &impl Region<S>, index: u32) {
        self.node = &self.nodes[index as usize];
        let touched = region.touches(simd, self.node);
        let branches = touched & !self.node.items;
        self.items = touched & self.node.items;
        self.stack[self.depth % MAX_DEPTH] = (index, branches);
        self.depth += usize::from(branches != 0);
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, region: &impl Region<S>) -> Option<u32> {
        while self.items == 0 {
            let (parent, branches) = &mut self.stack[self.depth.checked_sub(1)? % MAX_DEPTH];
            let slot = branches.trailing_zeros() as usize % LANES;
            *branches &= *branches - 1;
            self.depth -= usize::from(*branches == 0);
            let child = self.nodes[*parent as usize].children[slot];
            self.enter(simd, region, child);
        }
        let slot = self.items.trailing_zeros() as usize % LANES;
        self.items &= self.items - 1;
        Some(self.node.children[slot])
    }
}

impl Bvh {
    /// Items are numbered in the order of `spans`.
    pub fn new(spans: impl IntoIterator<Item = Span>) -> Self {
        let mut items: Vec<Item> =
            spans.into_iter().zip(0..).map(|(span, index)| Item { span, index }).collect();
        let mut tree = Self { nodes: Vec::with_capacity(items.len() / 8 + 1) };
        tree.build(Group::new(&mut items), 0);
        tree
    }

    fn build(&mut self, all: Group, depth: usize) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::EMPTY);
        let mut node = Node::EMPTY;
        for (slot, group) in all.divide(depth < FREE_DEPTH).into_iter().enumerate() {
            if let [item] = group.items {
                node.set(slot, item.span, item.index);
                node.items |= 1 << slot;
            } else {
                node.set(slot, group.span, self.build(group, depth + 1));
            }
        }
        self.nodes[index] = node;
        index as u32
    }

    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, region: &impl Region<S>) -> Walk<'_> {
        let (nodes, stack) = (&self.nodes[..], [(0, 0); MAX_DEPTH]);
        let mut walk = Walk { nodes, node: &nodes[0], items: 0, stack, depth: 0 };
        walk.enter(simd, region, 0);
        walk
    }

    /// The items whose boxes touch `span`.
    pub fn touching(&self, simd: fearless_simd::Level, span: Span, items: &mut Vec<u32>) {
        #[inline(always)]
        fn collect<S: Simd>(simd: S, tree: &Bvh, span: Span, items: &mut Vec<u32>) {
            let mut walk = tree.walk(simd, &span);
            while let Some(item) = walk.next(simd, &span) {
                items.push(item);
            }
        }
        items.clear();
        fearless_simd::dispatch!(simd, simd => collect(simd, self, span, items));
    }

    /// The first item that one ray meets, and how far away. `meet` gives the distance to an item,
    /// if that is less than the limit that it is handed. `stack` is scratch space.
    #[inline(always)]
    pub fn first<S: Simd>(
        &self,
        simd: S,
        [origin, direction]: [Vec3A; 2],
        stack: &mut Vec<(f32, u32)>,
        meet: impl Fn(u32, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let (origin, inverse) = (origin.to_array(), inverse(direction).to_array());
        let flip = inverse.map(|inverse| 3 * usize::from(inverse < 0.0));
        let (mut found, mut limit) = (None, FAR);
        stack.push((0.0, 0));
        while let Some((distance, index)) = stack.pop() {
            if distance > limit {
                continue;
            }
            let node = &self.nodes[index as usize];
            let (mut enter, mut leave) = (Wide::splat(simd, 0.0), Wide::splat(simd, limit));
            for axis in 0..3 {
                let near = load(simd, &node.sides[axis + flip[axis]]);
                let far = load(simd, &node.sides[axis + 3 - flip[axis]]);
                enter = enter.max((near - origin[axis]) * inverse[axis]);
                leave = leave.min((far - origin[axis]) * inverse[axis]);
            }
            let touched = lanes_of(enter.simd_le(leave));
            for slot in each_lane(touched & node.items) {
                if let Some(distance) = meet(node.children[slot], limit) {
                    (found, limit) = (Some(node.children[slot]), distance);
                }
            }
            let (enter, base) = (enter.to_array(), stack.len());
            for slot in each_lane(touched & !node.items) {
                stack.push((enter[slot], node.children[slot]));
                // Only the nearest is brought to the top: a full sort costs more than it saves.
                let top = stack.len() - 1;
                if top > base && stack[top - 1].0 < stack[top].0 {
                    stack.swap(top - 1, top);
                }
            }
        }
        found.map(|item| (item, limit))
    }
}

#[derive(Clone, Copy)]
struct Item {
    span: Span,
    index: u32,
}

impl Item {
    fn doubled_center(&self) -> Vec3A {
        self.span[0] + self.span[1]
    }
}

struct Group<'a> {
    items: &'a mut [Item],
    span: Span,
}

fn half_area(span: Span) -> f32 {
    let size = (span[1] - span[0]).max(Vec3A::ZERO);
    size.x * size.y + size.y * size.z + size.z * size.x
}

impl<'a> Group<'a> {
    fn new(items: &'a mut [Item]) -> Self {
        Self { span: items.iter().fold(NOTHING, |all, item| union(all, item.span)), items }
    }

    /// Splits into the children of one node.
    fn divide(self, by_area: bool) -> Vec<Self> {
        let mut groups = Vec::with_capacity(LANES);
        groups.push(self);
        loop {
            // A group that would fill one node is split only if all its items fit in this one.
            let room = LANES - groups.len();
            let open = groups.iter().enumerate().filter(|(_, group)| {
                let count = group.items.len();
                count != 1 && (count <= room + 1 || (count > LANES && room > 0))
            });
            let size = |group: &Self| match by_area {
                true => half_area(group.span),
                false => group.items.len() as f32,
            };
            let Some((largest, _)) = open.max_by(|a, b| size(a.1).total_cmp(&size(b.1))) else {
                return groups;
            };
            let Self { items, .. } = groups.swap_remove(largest);
            if items.len() <= room + 1 {
                groups.extend(items.chunks_mut(1).map(Self::new));
            } else {
                let cut = by_area.then(|| split_by_area(items)).flatten();
                let (left, right) = items.split_at_mut(cut.unwrap_or(items.len() / 2));
                groups.extend([Self::new(left), Self::new(right)]);
            }
        }
    }
}

/// Partitions `items` where the surface area heuristic says, and gives the size of the first part.
fn split_by_area(items: &mut [Item]) -> Option<usize> {
    const BINS: usize = 8;
    let [low, high] = items.iter().fold(NOTHING, |all, i| union(all, [i.doubled_center(); 2]));
    let scale = (BINS as f32 - 0.01) / (high - low).max(Vec3A::ONE);
    let bins_of = |item: &Item| ((item.doubled_center() - low) * scale).as_uvec3();
    let mut bins = [[(NOTHING, 0); BINS]; 3];
    for item in &*items {
        for (row, bin) in bins.iter_mut().zip(bins_of(item).to_array()) {
            let (span, count) = &mut row[bin as usize % BINS];
            (*span, *count) = (union(*span, item.span), *count + 1);
        }
    }
    let join = |a: (Span, usize), b: (Span, usize)| (union(a.0, b.0), a.1 + b.1);
    let cost = |(span, count): (Span, usize)| half_area(span) * count as f32;
    let mut best = (f32::INFINITY, None);
    for (axis, row) in bins.iter().enumerate() {
        let mut after = *row;
        (0..BINS - 1).rev().for_each(|bin| after[bin] = join(after[bin], after[bin + 1]));
        let mut before = row[0];
        for cut in 1..BINS {
            let total = cost(before) + cost(after[cut]);
            if before.1 > 0 && after[cut].1 > 0 && total < best.0 {
                best = (total, Some((axis, cut as u32)));
            }
            before = join(before, row[cut]);
        }
    }
    let (axis, cut) = best.1?;
    let mut first_part = 0;
    for index in 0..items.len() {
        let goes_first = bins_of(&items[index])[axis] < cut;
        items.swap(first_part, index);
        first_part += usize::from(goes_first);
    }
    (1..items.len()).contains(&first_part).then_some(first_part)
}
