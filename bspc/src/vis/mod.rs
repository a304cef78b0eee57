//! The potentially visible set: which clusters have a sight line between them.
//!
//! The classic portal flow follows every chain of portals by itself, and chains multiply. Here all
//! the lines that come to a portal are merged into one bound, so a source visits each portal once.
//! docs/visibility.md tells the whole method.

mod beam;
mod flow;
mod gate;
mod hearing;
mod matrix;
mod octant;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch};
use glam::DVec3;
use rayon::prelude::*;
use world::{PortalGraph, Visibility};

pub(crate) use self::hearing::hearing;
use self::matrix::{BLOCK, Matrix};
use self::octant::Octant;
use crate::{Observer, VisQuality};

/// Every line runs into one of these, if it is taken from the right end.
const OCTANTS: [DVec3; 4] = [
    DVec3::new(1.0, 1.0, 1.0),
    DVec3::new(-1.0, 1.0, 1.0),
    DVec3::new(1.0, -1.0, 1.0),
    DVec3::new(-1.0, -1.0, 1.0),
];

/// The result is symmetric. It comes soonest if clusters with near numbers lie near each other, as
/// they do in the order of the tree.
pub(crate) fn compute(
    graph: &PortalGraph,
    quality: VisQuality,
    observer: &dyn Observer,
) -> Option<Visibility> {
    let from_both_ends = match quality {
        VisQuality::None => return None,
        VisQuality::Fast => false,
        VisQuality::Full => true,
    };
    Some(look_all_round(Level::new(), graph, from_both_ends, observer))
}

fn look_all_round(
    level: Level,
    graph: &PortalGraph,
    from_both_ends: bool,
    observer: &dyn Observer,
) -> Visibility {
    let blocks = (graph.clusters as usize).div_ceil(BLOCK);
    let steps = blocks * OCTANTS.len() * if from_both_ends { 2 } else { 1 };
    let done = AtomicUsize::new(0);
    let look = |signs: DVec3| {
        let octant = Octant::new(graph, signs);
        let columns = (0..blocks).into_par_iter().with_max_len(1).map(|block| {
            let block = (block * BLOCK) as u32..graph.clusters.min(((block + 1) * BLOCK) as u32);
            let column = dispatch!(level, simd => flow::from_block(simd, &octant, block));
            observer.progress(done.fetch_add(1, Ordering::Relaxed) + 1, steps);
            column
        });
        Matrix(columns.collect())
    };
    let mut visible = Matrix::identity(graph.clusters);
    for signs in OCTANTS {
        let (mut there, back) =
            rayon::join(|| look(signs), || from_both_ends.then(|| look(-signs)));
        // Each end errs on the safe side, but not in the same places.
        if let Some(back) = back {
            there.confirm(&back);
        }
        visible.add_both_ways(there);
    }
    visible.into_visibility(graph.clusters)
}
