//! The portal graph for the sight lines of one octant, in the order in which they pass through it.
//!
//! Such lines cross an axial portal one way only, so the graph has loops only among tilted
//! portals, and one order serves every source.

use glam::{DMat3, Vec3};
use smallvec::SmallVec;
use world::PortalGraph;

use super::passage::Passage;

pub(super) struct Octant<'a> {
    graph: &'a PortalGraph,
    frame: DMat3,
    /// How far rounding to `f32` can move a point of the level, in a sum of a few terms.
    pub slack: f32,
    /// Each comes before those that it leads to, except where it closes a loop.
    pub passages: Vec<Passage>,
    /// The passages that each passage leads to.
    pub next: Lists,
    /// The passages out of each cluster.
    pub exits: Lists,
    /// For each passage within a tangle of loops, the last passage of that tangle.
    pub tangle_end: Vec<Option<u32>>,
}

impl<'a> Octant<'a> {
    /// `frame` turns the lines of the octant towards +x, +y and +z.
    pub fn new(graph: &'a PortalGraph, frame: DMat3, with_edges: bool) -> Self {
        let points = graph.portals.iter().flat_map(|portal| portal.winding.iter());
        let reach = points.map(|point| point.abs().element_sum()).fold(0.0, f64::max);
        let slack = 8.0 * f32::EPSILON * (reach as f32 + 4096.0);
        let portals = (0..).zip(&graph.portals).filter(|(_, portal)| !portal.winding.is_empty());
        let edge_slack = with_edges.then_some(slack);
        // Each portal gives a passage for each way in which these lines can cross it.
        let mut passages: Vec<_> =
            portals.flat_map(|portal| Passage::through(portal, frame, edge_slack)).collect();
        passages.sort_by_key(|passage| passage.from);
        let exits = Lists::of_runs(graph.clusters, passages.iter().map(|passage| passage.from));
        // A passage leads to those ways out of its cluster that lie ahead of it.
        let next = Lists::new(passages.iter().map(|passage| {
            let exits = exits.get(passage.to).iter().copied();
            exits.filter(|&exit| passage.leads_to(&passages[exit as usize]))
        }));

        // All is numbered anew in the order of the flow, so that a queue of numbers keeps to it.
        let order = flow_order(&passages, &next);
        let mut rank = vec![0; passages.len()];
        for (place, &passage) in (0..).zip(&order) {
            rank[passage as usize] = place;
        }
        let ranks = |lists: &Lists, list| {
            lists
                .get(list)
                .iter()
                .map(|&passage| rank[passage as usize])
                .collect::<SmallVec<[_; 16]>>()
        };
        let next = Lists::new(order.iter().map(|&passage| ranks(&next, passage)));
        let exits = Lists::new((0..graph.clusters).map(|cluster| ranks(&exits, cluster)));
        let mut passages: Vec<_> = passages.into_iter().map(Some).collect();
        let passages: Vec<_> =
            order.iter().filter_map(|&passage| passages[passage as usize].take()).collect();
        Self { graph, frame, slack, tangle_end: tangle_ends(&next), passages, next, exits }
    }

    pub fn corners(&self, passage: &Passage) -> impl Iterator<Item = Vec3> + Clone {
        let winding = &self.graph.portals[passage.portal as usize].winding;
        winding.iter().map(|&point| (self.frame * point).as_vec3())
    }
}

/// A tangle is a run of passages that steps back in the order reach across.
fn tangle_ends(next: &Lists) -> Vec<Option<u32>> {
    let mut ends = vec![None; next.len()];
    let (mut start, mut end) = (u32::MAX, 0);
    for passage in (0..next.len() as u32).rev() {
        if passage < start {
            (start, end) = (u32::MAX, passage);
        }
        start =
            next.get(passage).iter().copied().filter(|&next| next <= passage).fold(start, u32::min);
        ends[passage as usize] = (start <= passage).then_some(end);
    }
    ends
}

/// A topological order (Kahn's). Where only loops are left, the passage that lies farthest back goes
/// first.
fn flow_order(passages: &[Passage], next: &Lists) -> Vec<u32> {
    let mut waiting_for = vec![0u32; passages.len()];
    next.items.iter().for_each(|&passage| waiting_for[passage as usize] += 1);
    let all = 0..passages.len() as u32;
    let mut ready: Vec<u32> =
        all.clone().filter(|&passage| waiting_for[passage as usize] == 0).collect();
    let depth = |passage: u32| {
        passages[passage as usize].min.iter().chain(&passages[passage as usize].max).sum()
    };
    let mut by_depth: Vec<(f32, u32)> = all.map(|passage| (depth(passage), passage)).collect();
    by_depth.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut by_depth = by_depth.into_iter().map(|(_, passage)| passage);

    let mut order = Vec::with_capacity(passages.len());
    while let Some(passage) =
        ready.pop().or_else(|| by_depth.find(|&passage| waiting_for[passage as usize] > 0))
    {
        waiting_for[passage as usize] = 0;
        order.push(passage);
        for &next in next.get(passage) {
            let count = &mut waiting_for[next as usize];
            if *count == 1 {
                ready.push(next);
            }
            *count = count.saturating_sub(1);
        }
    }
    order
}

/// Lists of numbers, end to end in one array.
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    fn new(lists: impl Iterator<Item = impl IntoIterator<Item = u32>>) -> Self {
        let (mut starts, mut items) = (vec![0], Vec::new());
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        Self { starts, items }
    }

    /// For each number below `count`, the places where the sorted `keys` have it.
    fn of_runs(count: u32, keys: impl Iterator<Item = u32>) -> Self {
        let mut starts = vec![0; count as usize + 1];
        keys.for_each(|key| starts[key as usize + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        Self { items: (0..starts[count as usize]).collect(), starts }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}
