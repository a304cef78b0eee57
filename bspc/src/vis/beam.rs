//! A bound on the sight lines that get from a source to a gate, for one source in each SIMD lane.
//!
//! Seen from any of the six [`SIDES`], a beam stays under one straight edge. For axial portals,
//! those edges are the separating planes of the classic portal flow; but they are of fixed number,
//! so a beam is clipped without a branch, and two beams merge into one.
//!
//! ```text
//!  up                            edge, with the steepest `slope` of any line
//!   |                           /
//!   |               max ----- knee ---+
//!   |                       / |       |
//!   |                     /   | window|
//!   |     source        /     +-------+
//!   |       |         /
//!   |       + sill
//!   +---------------------------------------- along
//! ```

use fearless_simd::prelude::*;

use super::gate::{Gate, SIDES, Side, Sides, Tilt, axes};
use super::lanes::{FAR, Lanes, Mask, STEEPEST, splat};
use super::shaft::{Shaft, Spot};

/// The lines that have come to a gate so far, by whatever way.
#[derive(Clone, Copy)]
pub(super) struct Beam<S: Simd> {
    /// The box of the window: the part of the gate that they pass through.
    pub min: [Lanes<S>; 3],
    pub max: [Lanes<S>; 3],
    pub slope: Sides<Lanes<S>>,
    /// How far along the edge is where it is level with the top of the window.
    pub knee: Sides<Lanes<S>>,
}

impl<S: Simd> Beam<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        let far = splat(simd, FAR);
        let flat = splat(simd, 1.0 / STEEPEST);
        Self { min: [far; 3], max: [-far; 3], slope: [[flat; 3]; 3], knee: [[far; 3]; 3] }
    }

    /// Takes in every line through `gate`, in the given lanes.
    #[inline(always)]
    pub fn open(&mut self, simd: S, gate: &Gate, lanes: Mask<S>) {
        for i in 0..3 {
            self.min[i] = lanes.select(splat(simd, gate.min[i]), self.min[i]);
            self.max[i] = lanes.select(splat(simd, gate.max[i]), self.max[i]);
        }
        for (i, j, _) in SIDES {
            self.slope[i][j] = lanes.select(splat(simd, STEEPEST), self.slope[i][j]);
            self.knee[i][j] = lanes.select(splat(simd, gate.min[j]), self.knee[i][j]);
        }
    }

    /// Takes in the lines of `shaft` that fall on `spot` of `gate`, in the given lanes.
    #[inline(always)]
    pub fn merge(
        &mut self,
        simd: S,
        shaft: &Shaft<S>,
        gate: &Gate,
        spot: &Spot<S>,
        lanes: Mask<S>,
    ) {
        let axes = axes(gate.axis);
        let mut our_max = spot.max;
        for (a, i) in axes.into_iter().enumerate() {
            our_max[a] = self.max[i];
            self.min[i] = lanes.select(self.min[i].min(spot.min[a]), self.min[i]);
            self.max[i] = lanes.select(self.max[i].max(spot.max[a]), self.max[i]);
        }
        for (i, j, _) in SIDES {
            let slope = self.slope[i][j].max(shaft.beam.slope[i][j]);
            self.slope[i][j] = lanes.select(slope, self.slope[i][j]);
        }
        for (a, b, _) in SIDES {
            // Where an axial gate is seen edge on, the knee is an end of the window.
            if gate.tilt.is_some() || (a != 0 && b != 0) {
                let (i, j) = (axes[a], axes[b]);
                let run = splat(simd, 1.0) / self.slope[i][j];
                let theirs = shaft.soonest(i, j, spot.max[a]).max(spot.min[b]);
                let theirs = theirs + (self.max[i] - spot.max[a]) * run;
                let ours = self.knee[i][j] + (self.max[i] - our_max[a]) * run;
                self.knee[i][j] = lanes.select(ours.min(theirs), self.knee[i][j]);
            }
        }
    }

    /// Takes in the lines of `other`, in the given lanes. Gives those in which any were new.
    #[inline(always)]
    pub fn absorb(&mut self, simd: S, other: &Self, lanes: Mask<S>) -> Mask<S> {
        let mut both = *self;
        let mut grew = Mask::<S>::splat(simd, false);
        for i in 0..3 {
            both.min[i] = self.min[i].min(other.min[i]);
            both.max[i] = self.max[i].max(other.max[i]);
            grew |= other.min[i].simd_lt(self.min[i]) | other.max[i].simd_gt(self.max[i]);
        }
        for (i, j, _) in SIDES {
            both.slope[i][j] = self.slope[i][j].max(other.slope[i][j]);
            let run = splat(simd, 1.0) / both.slope[i][j];
            let ours = self.knee[i][j] + (both.max[i] - self.max[i]) * run;
            let theirs = other.knee[i][j] + (both.max[i] - other.max[i]) * run;
            both.knee[i][j] = ours.min(theirs);
            grew |= other.slope[i][j].simd_gt(self.slope[i][j]) | theirs.simd_lt(ours);
        }
        grew &= lanes;
        for i in 0..3 {
            self.min[i] = grew.select(both.min[i], self.min[i]);
            self.max[i] = grew.select(both.max[i], self.max[i]);
        }
        for (i, j, _) in SIDES {
            self.slope[i][j] = grew.select(both.slope[i][j], self.slope[i][j]);
            self.knee[i][j] = grew.select(both.knee[i][j], self.knee[i][j]);
        }
        grew
    }

    /// The steepest that a line can be on a side, and still cross `tilt` the right way.
    #[inline(always)]
    pub fn crossing_slope(&self, simd: S, tilt: &Tilt, (i, j, k): Side) -> Lanes<S> {
        let normal = tilt.normal;
        let sideways = if normal[k] >= 0.0 {
            self.slope[k][j] * normal[k]
        } else {
            splat(simd, normal[k]) / self.slope[j][k]
        };
        (sideways + normal[j]) * (-1.0 / normal[i])
    }
}
