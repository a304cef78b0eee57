//! The directions in which a level's walls run.
//!
//! Beams are tightest against axial portals: turned by 22°, e1m1 gets a PVS that is larger by
//! several percent. So a level is turned until its walls are axial, and where they run more ways
//! than one, it is looked at in each frame and only what is seen in all of them is kept.

use std::collections::BTreeMap;

use glam::{DMat3, DVec2, DVec3};
use world::PortalGraph;

/// Directions are sorted into this many bins for each quarter turn.
const BINS: f64 = 32.0;

/// A direction with less than this share of the upright portals is not worth a frame of its own.
const MIN_SHARE: f64 = 0.2;

/// From one to `most` turns about the upright, the most useful first.
pub(super) fn frames(graph: &PortalGraph, most: usize) -> Vec<DMat3> {
    let upright = graph.portals.iter().filter(|portal| portal.plane.normal.z.abs() < 0.01);
    let mut bins = BTreeMap::<u32, Vec<DVec2>>::new();
    for portal in upright {
        let facing = within_quarter_turn(portal.plane.normal.truncate().normalize());
        let bin = (BINS * facing.y / facing.element_sum()).round() % BINS;
        bins.entry(bin as u32).or_default().push(facing);
    }
    let enough = MIN_SHARE * bins.values().map(Vec::len).sum::<usize>() as f64;
    let mut bins: Vec<_> = bins.into_values().filter(|bin| bin.len() as f64 >= enough).collect();
    bins.sort_by_key(|bin| std::cmp::Reverse(bin.len()));
    let turn = |mut bin: Vec<DVec2>| {
        bin.sort_by(|a, b| a.y.total_cmp(&b.y));
        let median = bin[bin.len() / 2];
        DMat3::from_cols(median.extend(0.0), median.perp().extend(0.0), DVec3::Z).transpose()
    };
    let frames: Vec<_> = bins.into_iter().take(most).map(turn).collect();
    if frames.is_empty() { vec![DMat3::IDENTITY] } else { frames }
}

/// Turns by right angles until x is positive and y is not negative.
fn within_quarter_turn(facing: DVec2) -> DVec2 {
    let turns = [facing, facing.perp(), -facing, -facing.perp()];
    turns.into_iter().find(|turned| turned.x > 0.0 && turned.y >= 0.0).unwrap_or(DVec2::X)
}
