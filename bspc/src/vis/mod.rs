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

pub mod ambient;
mod beam;
#[cfg(test)]
mod classic;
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
use formats::Diagnostic;
use glam::{DMat3, DVec3};
use rayon::prelude::*;
use world::{ClusterSet, PortalGraph, Visibility};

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
/// hides little. With more than this many, such a level gets none.
const MAX_OPEN_CLUSTERS: u32 = 4096;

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
/// they do in the order of the tree. There is none for a level that is [`too_open`].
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
    let solver = Solver::new(graph, effort, Level::new(), observer);
    if graph.clusters > MAX_OPEN_CLUSTERS && solver.is_mostly_in_sight() {
        return None;
    }
    solver.run()
}

pub(crate) fn too_open(graph: &PortalGraph) -> Diagnostic {
    let message = format!(
        "the level gets no PVS: its {} clusters mostly see each other, and the limit for such a \
         level is {MAX_OPEN_CLUSTERS}",
        graph.clusters
    );
    Diagnostic::warning("too-open", message)
        .with_help("make terrain, rocks and pillars func_detail")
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

    /// Whether a few clusters, taken at even steps, see more than half of the level on average.
    fn is_mostly_in_sight(&self) -> bool {
        const SAMPLES: u32 = 12;
        let clusters = self.graph.clusters;
        let mut seen = vec![ClusterSet::new(clusters as usize); SAMPLES as usize];
        // Up, and then down. Half of all that is seen lies upwards, so most levels stop there.
        [(1.0, 4), (-1.0, 2)].into_iter().all(|(way, share)| {
            for signs in OCTANTS {
                let frame = DMat3::from_diagonal(signs * way) * self.frames[0];
                let octant = Octant::new(self.graph, frame, false);
                for (sample, seen) in (0..).zip(&mut seen) {
                    let from = clusters / SAMPLES * sample + clusters / SAMPLES / 2;
                    self.flow(&octant, from..from + 1)
                        .targets()
                        .for_each(|target| seen.insert(target));
                }
            }
            seen.iter().map(ClusterSet::count).sum::<usize>() * share
                > (SAMPLES * clusters) as usize
        })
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
