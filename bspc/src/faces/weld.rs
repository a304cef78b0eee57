//! Gives corners that are as good as equal one vertex, so that faces meet without a crack.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;
use world::Winding;

use crate::epsilon::WELD;

/// A coordinate within [`WELD`] of a multiple of this becomes that multiple.
const GRID: f64 = 0.125;

#[derive(Default)]
pub struct Vertices {
    points: Vec<DVec3>,
    /// The last point put in each bucket, and for each point the one put there before it.
    last: FxHashMap<IVec3, u32>,
    before: Vec<Option<u32>>,
}

impl Vertices {
    /// The vertex of each point of `winding`, with no edge of zero length.
    pub fn corners(&mut self, winding: &Winding) -> Vec<u32> {
        let mut corners: Vec<_> = winding.iter().map(|&point| self.vertex(point)).collect();
        corners.dedup();
        if corners.len() > 1 && corners.first() == corners.last() {
            corners.pop();
        }
        corners
    }

    fn vertex(&mut self, point: DVec3) -> u32 {
        let on_grid = (point / GRID).round() * GRID + 0.0;
        let point =
            DVec3::select((point - on_grid).abs().cmple(DVec3::splat(WELD)), on_grid, point);
        // Buckets are a unit wide, with their walls off the grid, so that a search seldom needs two.
        let bucket = |point: DVec3| (point + 0.5 * GRID).floor().as_ivec3();
        let (low, high) = (bucket(point - WELD), bucket(point + WELD));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let last = self.last.get(&IVec3::new(x, y, z)).copied();
                    let mut chain = std::iter::successors(last, |&at| self.before[at as usize]);
                    if let Some(found) =
                        chain.find(|&at| self.points[at as usize].abs_diff_eq(point, WELD))
                    {
                        return found;
                    }
                }
            }
        }
        let new = self.points.len() as u32;
        self.points.push(point);
        self.before.push(self.last.insert(bucket(point), new));
        new
    }

    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    pub fn into_points(self) -> Vec<DVec3> {
        self.points
    }
}
