//! The potentially visible set: which clusters have a sight line between them.
//!
//! The classic portal flow follows every chain of portals by itself, and chains multiply. Here all
//! the lines that come to a portal are merged into one bound, so a source visits each portal once.
//!
//! | file | step |
//! | --- | --- |
//! | `classic` | the classic flow, to be read first. The tests hold the rest against it |
//! | `wall_directions` | turn the level until its walls are axial |
//! | `passage`, `octant` | take the lines of one octant, and put the portals in the order that they meet them |
//! | `sources`, `flow` | carry a beam from each source through them, sixteen sources at a time |
//! | `beam`, `shaft` | what a beam is, and how a portal narrows it |
//! | `matrix` | keep a pair only if each sees the other, in every turn of the level |
//! | `coarse` | where that would take too long, do it all for groups of clusters |

pub mod ambient;
mod beam;
#[cfg(test)]
mod classic;
mod coarse;
pub mod distance;
mod flow;
mod hearing;
mod lanes;
mod matrix;
mod octant;
mod passage;
mod queue;
mod shaft;
mod sources;
#[cfg(test)]
mod tests;
mod wall_directions;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch};

use glam::{DMat3, DVec3};
use rayon::prelude::*;
use world::{LevelData, PortalGraph, Visibility};

use self::coarse::Groups;

pub(crate) use self::hearing::hearing;
use self::matrix::{BLOCK, Column, Matrix};
use self::octant::Octant;
use crate::{Observer, VisQuality};

/// Every line runs into one of these, if it is taken from the right end.
const OCTANTS: [DVec3; 4] = [
    DVec3::new(1.0, 1.0, 1.0),
    DVec3::new(-1.0, 1.0, 1.0),
    DVec3::new(1.0, -1.0, 1.0),
    DVec3::new(-1.0, -1.0, 1.0),
];

/// Where most clusters see each other, the work grows with the square of their number and the PVS
/// hides little. So it has a budget, in steps for one octant: so many, and so many more for each
/// cluster. The first takes about a second, and real maps stay far below it.
const LEAST_BUDGET: u64 = 12_000_000;
const BUDGET_PER_CLUSTER: u64 = 1000;
/// A level with no more clusters is within any budget.
const FEW_CLUSTERS: u32 = 600;

/// How hard to try. Any effort gives a PVS that hides nothing in sight.
#[derive(Clone, Copy)]
struct Effort {
    /// The most ways to turn the level; see [`wall_directions`].
    frames: usize,
    /// Follow each line from both of its ends: they do not err in the same places.
    both_ends: bool,
    slanted_edges: bool,
}

impl Effort {
    const FAST: Self = Self { frames: 1, both_ends: false, slanted_edges: false };
    const FULL: Self = Self { frames: 3, both_ends: true, slanted_edges: true };
}

/// The result is symmetric. It comes soonest if clusters with near numbers lie near each other, as
/// they do in the order of the tree.
pub(crate) fn compute(
    graph: &PortalGraph,
    quality: VisQuality,
    observer: &dyn Observer,
) -> Option<Visibility> {
    let effort = match quality {
        VisQuality::None => return None,
        VisQuality::Fast => Effort::FAST,
        VisQuality::Full => Effort::FULL,
    };
    Solver::new(graph, effort, Level::new(), observer).run()
}

/// As [`compute`], for groups of the clusters of `level` if its own would cost too much. It also
/// gives the number of those groups.
pub(crate) fn within_budget(
    level: &LevelData,
    graph: &PortalGraph,
    quality: VisQuality,
    observer: &dyn Observer,
) -> (Option<Visibility>, u32) {
    let budget = LEAST_BUDGET + BUDGET_PER_CLUSTER * u64::from(graph.clusters);
    let excess = |graph: &PortalGraph| match quality {
        VisQuality::None => 0.0,
        _ => steps(graph) as f64 / budget as f64,
    };
    let (mut over, mut most) = (excess(graph), 1.0);
    if over <= 1.0 {
        return (compute(graph, quality, observer), graph.clusters);
    }
    loop {
        most = (most * over.sqrt().max(1.3_f64)).ceil();
        let groups = Groups::of_branches(level, graph.clusters, most as usize);
        let coarse = groups.graph(graph);
        over = excess(&coarse);
        if over <= 1.0 {
            return (
                compute(&coarse, quality, observer).map(|it| groups.widen(&it)),
                coarse.clusters,
            );
        }
    }
}

/// About how many steps the flow takes in one octant, by a few clusters at even intervals.
fn steps(graph: &PortalGraph) -> u64 {
    const SAMPLES: u32 = 16;
    if graph.clusters <= FEW_CLUSTERS {
        return 0;
    }
    let (octant, simd) = (Octant::new(graph, DMat3::IDENTITY, false), Level::new());
    let samples = (0..SAMPLES).into_par_iter().map(|sample| {
        let cluster = graph.clusters / SAMPLES * sample + graph.clusters / SAMPLES / 2;
        dispatch!(simd, simd => flow::steps_from(simd, &octant, cluster))
    });
    samples.sum::<u64>() * u64::from(graph.clusters / SAMPLES)
}

struct Solver<'a> {
    graph: &'a PortalGraph,
    effort: Effort,
    frames: Vec<DMat3>,
    simd: Level,
    observer: &'a dyn Observer,
    blocks_done: AtomicUsize,
}

impl<'a> Solver<'a> {
    fn new(
        graph: &'a PortalGraph,
        effort: Effort,
        simd: Level,
        observer: &'a dyn Observer,
    ) -> Self {
        let frames = wall_directions::frames(graph, effort.frames);
        Self { graph, effort, frames, simd, observer, blocks_done: AtomicUsize::new(0) }
    }

    fn run(&self) -> Option<Visibility> {
        let in_each_frame = self.frames.iter().map(|&frame| self.look_all_round(frame));
        Some(in_each_frame.reduce(Matrix::confirmed_by)?.into_visibility(self.graph.clusters))
    }

    fn look_all_round(&self, frame: DMat3) -> Matrix {
        let mut visible = Matrix::identity(self.graph.clusters);
        for signs in OCTANTS {
            let frame = DMat3::from_diagonal(signs) * frame;
            // Each bound shows too much in its own places, so what both ends show is still enough.
            let back = || self.effort.both_ends.then(|| self.look(-frame));
            let (there, back) = rayon::join(|| self.look(frame), back);
            visible.add_both_ways(back.into_iter().fold(there, Matrix::confirmed_by));
        }
        visible
    }

    fn flow(&self, octant: &Octant, block: Range<u32>) -> Column {
        if self.observer.proceed().is_err() {
            return Column::default();
        }
        dispatch!(self.simd, simd => flow::from_block(simd, octant, block))
    }

    /// What each cluster sees along the lines that `frame` turns towards +x, +y and +z.
    fn look(&self, frame: DMat3) -> Matrix {
        let Effort { both_ends, slanted_edges, .. } = self.effort;
        let clusters = self.graph.clusters;
        let blocks = (clusters as usize).div_ceil(BLOCK);
        let steps = blocks * OCTANTS.len() * self.frames.len() * if both_ends { 2 } else { 1 };
        let octant = Octant::new(self.graph, frame, slanted_edges);
        let columns = (0..blocks).into_par_iter().with_max_len(1).map(|block| {
            let block = (block * BLOCK) as u32..clusters.min(((block + 1) * BLOCK) as u32);
            let column = self.flow(&octant, block);
            self.observer.progress(self.blocks_done.fetch_add(1, Ordering::Relaxed) + 1, steps);
            column
        });
        Matrix(columns.collect())
    }
}
