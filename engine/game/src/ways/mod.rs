//! How enemies find their way, by the level's own leaves and portals.
//!
//! A leaf is convex, so one can go straight from any of its portals to any other. A waypoint stands
//! on the sill of each portal, and those of one leaf are linked wherever a box can really walk
//! between them. Routes are found backwards from their goal, so one search serves all who chase
//! the same player.

mod connect;
mod portals;
mod tread;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use world::{Bounds, Id, Leaf, Level, PLAYER_BOX};

pub(super) use self::tread::{Terrain, burns, sweep};
use super::Obstacles;
use super::cast::{Cast, Mover};

/// No route is longer than this, which bounds a search for one that does not exist.
const LONGEST_ROUTE: u32 = 6000;
/// How many goals' searches are kept.
const SEARCHES: usize = 16;

/// A mover, and the stop at which it bars a link.
type Gate = (Id<Mover>, u8);

#[derive(Clone, Copy)]
struct Link {
    from: u32,
    length: u32,
    gate: Option<Gate>,
}

/// All the ways of a level. Nothing here changes in play.
#[derive(Default)]
pub(super) struct Ways {
    /// The origin of a box that stands at each waypoint.
    pub points: Vec<Vec3>,
    /// For each leaf, its waypoints.
    in_leaf: Vec<Vec<u32>>,
    /// For each waypoint, the links that end at it.
    links_to: Vec<Vec<Link>>,
}

/// The space whose leaves a box at `origin` counts as being in.
fn reach_around(origin: Vec3) -> Bounds {
    PLAYER_BOX.moved(origin).grown(2.0)
}

impl Ways {
    pub fn new(level: &Level, cast: &Cast, obstacles: &Obstacles) -> Self {
        connect::survey(level, cast, obstacles)
    }

    /// The nearest waypoint that `suits`, in the leaves that a box at `origin` is in or else in
    /// those beside them. If none of the nearest few does, the nearest is the best guess.
    pub fn nearest(
        &self,
        level: &Level,
        origin: Vec3,
        suits: impl Fn(Vec3) -> bool,
    ) -> Option<usize> {
        let mut guess = None;
        for (reach, tries) in [(0.0, 3), (64.0, 8)] {
            let leaves = portals::leaves_in(level, reach_around(origin).grown(reach));
            let near = self.nearest_first(&leaves, origin);
            guess = guess.or(near.first().copied());
            if let Some(found) = near.into_iter().take(tries).find(|&it| suits(self.points[it])) {
                return Some(found);
            }
        }
        guess
    }

    fn nearest_first(&self, leaves: &[Id<Leaf>], origin: Vec3) -> Vec<usize> {
        let points = leaves.iter().flat_map(|leaf| &self.in_leaf[leaf.index()]);
        // Height counts for more: what is near but above is on another floor.
        let gap = |point: Vec3| ((point - origin) * Vec3::new(1.0, 1.0, 3.0)).length_squared();
        let mut found: Vec<_> =
            points.map(|&it| (gap(self.points[it as usize]) as u32, it as usize)).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|it| it.1).collect()
    }
}

/// Searches that are under way. They only save time: the answers do not depend on what is kept.
#[derive(Default)]
pub(super) struct Routes {
    /// The most lately used is last.
    searches: Vec<Search>,
    /// For each mover, the stop at which it is in the way, unless an enemy can open it.
    barred: Vec<Option<u8>>,
}

/// Dijkstra's search from a goal, carried only as far as it has been asked.
struct Search {
    goal: usize,
    /// For each waypoint, how far it is from the goal, and the next on the way there.
    best: Vec<(u32, u32)>,
    frontier: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Routes {
    pub fn set_barred(&mut self, barred: impl Iterator<Item = Option<u8>> + Clone) {
        if !barred.clone().eq(self.barred.iter().copied()) {
            *self = Self { searches: Vec::new(), barred: barred.collect() };
        }
    }

    /// The length of the shortest route, and its waypoints from the first to the last.
    pub fn find(
        &mut self,
        ways: &Ways,
        from: usize,
        goal: usize,
    ) -> Option<(u32, impl Iterator<Item = usize>)> {
        let known = self.searches.iter().position(|search| search.goal == goal);
        let mut search =
            known.map_or_else(|| Search::new(ways, goal), |at| self.searches.remove(at));
        search.carry_to(ways, from, &self.barred);
        if self.searches.len() == SEARCHES {
            self.searches.remove(0);
        }
        self.searches.push(search);
        let best = &self.searches.last()?.best;
        let onward = move |&point: &usize| (point != goal).then(|| best[point].1 as usize);
        let length = best[from].0;
        (length <= LONGEST_ROUTE).then(|| (length, std::iter::successors(Some(from), onward)))
    }
}

impl Search {
    fn new(ways: &Ways, goal: usize) -> Self {
        let mut best = vec![(LONGEST_ROUTE + 1, 0); ways.points.len()];
        best[goal].0 = 0;
        Self { goal, best, frontier: [Reverse((0, goal as u32))].into() }
    }

    fn carry_to(&mut self, ways: &Ways, wanted: usize, barred: &[Option<u8>]) {
        let is_shut = |(mover, stop): Gate| barred.get(mover.index()) == Some(&Some(stop));
        while let Some(&Reverse((length, point))) = self.frontier.peek()
            && length < self.best[wanted].0
        {
            self.frontier.pop();
            if length > self.best[point as usize].0 {
                continue;
            }
            for link in &ways.links_to[point as usize] {
                let (length, best) = (length + link.length, &mut self.best[link.from as usize]);
                if length < best.0 && !link.gate.is_some_and(is_shut) {
                    *best = (length, point);
                    self.frontier.push(Reverse((length, link.from)));
                }
            }
        }
    }
}
